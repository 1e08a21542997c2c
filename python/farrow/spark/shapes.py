"""A plan's shapes, which arrive as [name, type, children], as the types of Arrow and Spark."""

from typing import Any

import pyarrow as pa
from pyspark.sql import types
from pyspark.sql.pandas.types import from_arrow_type

from farrow import tables
from farrow.spark.bridge import convert

Shape = list[Any]

# The values of fw_type.
PLAIN = (
    *(pa.null(), pa.bool_(), pa.int32(), pa.int64(), pa.uint64(), pa.float32(), pa.float64()),
    *(pa.timestamp("us", "UTC"), pa.string(), pa.binary()),
)
LIST, MAP, STRUCT = range(len(PLAIN), len(PLAIN) + 3)
TIMESTAMP, TEXT = PLAIN.index(pa.timestamp("us", "UTC")), PLAIN.index(pa.string())

IN_SQL = {pa.null(): pa.binary(), pa.uint64(): pa.int64()}  # as engines/spark/dialect.c has them


def is_big_number(shape: Shape) -> bool:
    """Pig's are held as a struct of their text, which keeps its name in SQL."""
    return [child[0] for child in shape[2]] in (["biginteger"], ["bigdecimal"])


def _nest(kind: int, children: list[pa.DataType], names: list[str]) -> pa.DataType:
    if kind == STRUCT:
        return pa.struct(zip(names, children, strict=True))
    return pa.list_(*children) if kind == LIST else pa.map_(*children)


def in_c(shape: Shape) -> pa.DataType:
    _, kind, children = shape
    if kind < LIST:
        return PLAIN[kind]
    return _nest(kind, [in_c(child) for child in children], [child[0] for child in children])


def in_sql(shape: Shape) -> pa.DataType:
    """A tuple's fields are f0, f1, ... there."""
    _, kind, children = shape
    if kind < LIST:
        return IN_SQL.get(PLAIN[kind], PLAIN[kind])
    names = [children[0][0]] if is_big_number(shape) else [f"f{i}" for i in range(len(children))]
    return _nest(kind, [in_sql(child) for child in children], names)


def in_spark(shape: Shape) -> Any:
    return from_arrow_type(in_sql(shape))


def _named_like(kind: pa.DataType, model: pa.DataType) -> pa.DataType:
    if kind.id != model.id or not pa.types.is_nested(kind):
        return kind
    if pa.types.is_map(kind):
        return pa.map_(kind.key_type, _named_like(kind.item_type, model.item_type))
    children = [
        _named_like(kind.field(i).type, model.field(i).type) for i in range(kind.num_fields)
    ]
    names = [model.field(i).name for i in range(kind.num_fields)]
    return _nest(STRUCT if pa.types.is_struct(kind) else LIST, children, names)


def conform(values: pa.Array, wanted: pa.DataType) -> pa.Array:
    """A cast that matches fields by position, where pyarrow's goes by name."""
    if values.type == wanted:
        return values
    return convert(values.view(_named_like(values.type, wanted)), wanted)


def with_names(rows: pa.RecordBatch, shape: Shape) -> tables.Exported:
    """The rows of a query, under Pig's names."""
    struct = rows.to_struct_array()
    return tables.Exported(struct.view(_named_like(struct.type, in_c(shape))))


def of_spark(name: str, kind: Any) -> Shape:
    """The shape that a column of a Parquet file is read as."""
    if isinstance(kind, types.StructType):
        return [name, STRUCT, [of_spark(field.name, field.dataType) for field in kind]]
    if isinstance(kind, types.ArrayType):
        return [name, LIST, [of_spark("", kind.elementType)]]
    if isinstance(kind, types.MapType):
        return [name, MAP, [of_spark("", kind.keyType), of_spark("", kind.valueType)]]
    plain = {
        **dict.fromkeys(("byte", "short", "integer"), pa.int32()),
        **dict.fromkeys(("double", "decimal"), pa.float64()),
        **dict.fromkeys(("date", "timestamp", "timestamp_ntz"), PLAIN[TIMESTAMP]),
        **{"boolean": pa.bool_(), "long": pa.int64(), "float": pa.float32(), "binary": pa.binary()},
    }
    return [name, PLAIN.index(plain.get(kind.typeName(), pa.string())), []]
