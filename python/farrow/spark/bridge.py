"""engines/spark/bridge.h through ctypes, and the types that cross it."""

import ctypes
import json
from collections.abc import Sequence
from ctypes import c_bool, c_char_p, c_int64, c_size_t, c_uint64
from dataclasses import dataclass
from functools import cache
from typing import Any

import pyarrow as pa

from farrow import tables
from farrow.library import Error, Handle, Library, Pointer, c

bridge = Library(
    "libfarrow_spark.so",
    "farrow_spark_",
    {
        "open": (Pointer, Error),
        "close": (None, Pointer),
        "add_plugin": (c_bool, Pointer, c_char_p, Error),
        "functions": (Pointer, Pointer, Error),
        "type": (c_bool, c_char_p, Pointer, Error),
        "call": (c_bool, Pointer, c_size_t, *[Pointer] * 4, Error),
        "warnings": (Pointer, Pointer, Error),
        "reader_create": (Pointer, c_char_p, *[Pointer] * 4, Error),
        "reader_destroy": (None, Pointer),
        "parse": (c_bool, Pointer, Pointer, c_size_t, c_uint64, c_char_p, Pointer, Pointer, Error),
        "open_file": (c_bool, Pointer, c_char_p, Error),
        "read": (c_bool, *[Pointer] * 4, Error),
        "skipped_rows": (c_uint64, Pointer),
        "schema_files": (Pointer, c_char_p, Pointer, Error),
        "check_labels": (c_bool, Pointer, Error),
        "store": (c_bool, Pointer, Pointer, Error),
        "dump": (Pointer, *[Pointer] * 3, Error),
    },
)


Next = ctypes.CFUNCTYPE(Pointer)


class StoreJob(ctypes.Structure):
    _fields_ = (
        ("function", c_char_p),
        ("arguments", ctypes.POINTER(c_char_p)),
        ("argument_count", c_size_t),
        ("folder", c_char_p),
        ("sorted", c_bool),
        ("seed", c_int64),
        ("threads", c_size_t),
        ("schema", Pointer),
        ("no_rows", Pointer),
        ("next", Next),
    )


def strings(words: Sequence[str]) -> Any:
    """A C array that ends with NULL."""
    return (c_char_p * (len(words) + 1))(*(word.encode() for word in words))


def take_text(address: int) -> str:
    text = ctypes.string_at(address).decode()
    c.free(address)
    return text


@cache
def arrow_type(notation: str) -> pa.DataType:
    schema = (c_int64 * 9)()
    bridge.type(notation.encode(), schema)
    return pa.DataType._import_from_c(ctypes.addressof(schema))


def signed(kind: pa.DataType) -> pa.DataType:
    """Spark has no unsigned integers, so it holds their bits in longs."""
    if pa.types.is_map(kind):
        return pa.map_(signed(kind.key_type), signed(kind.item_type))
    if pa.types.is_list(kind):
        return pa.list_(signed(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct([(field.name, signed(field.type)) for field in kind])
    return pa.int64() if kind == pa.uint64() else kind


def convert(values: pa.Array, kind: pa.DataType) -> pa.Array:
    return values if values.type == kind else values.cast(kind, safe=False)


@dataclass(frozen=True)
class Function:
    """A row of the function table."""

    index: int
    name: str | None
    arguments: list[str]
    variadic: bool
    result: str
    aggregate: bool
    usage: str | None


class Session(Handle):
    def __init__(self, plugins: Sequence[str]) -> None:
        super().__init__(bridge.open(), bridge.close)
        for path in plugins:
            bridge.add_plugin(self, path.encode())
        rows = json.loads(take_text(bridge.functions(self)))
        self.functions = [Function(index, **row) for index, row in enumerate(rows)]

    def call(self, index: int, arguments: Sequence[pa.Array], result: pa.DataType) -> pa.Array:
        fields = [pa.nulls(len(arguments[0]), result), *arguments]
        given = tables.Exported(pa.record_batch(fields, [""] * len(fields)))
        return tables.receive(bridge.call, self, index, given.schema, given.array)

    def take_warnings(self) -> dict[str, int]:
        lines = (line.split("\t", 1) for line in take_text(bridge.warnings(self)).splitlines())
        return {warning: int(count) for count, warning in lines}


@cache
def session(*plugins: str) -> Session:
    """The worker's, which keeps its loaded models from task to task."""
    return Session(plugins)
