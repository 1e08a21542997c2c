"""The C function table as Spark SQL functions over Arrow batches."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute
from pyspark import SparkFiles
from pyspark.sql import SparkSession
from pyspark.sql.functions import ArrowUDFType, arrow_udf
from pyspark.sql.pandas.types import from_arrow_type

from farrow.library import FarrowError
from farrow.model import Model
from farrow.spark import bridge, shipping, storage
from farrow.spark.bridge import Function, arrow_type, convert, signed

PREFIX = "farrow_"
# These act on the files or the memory of one process.
NOT_ON_SPARK = [
    PREFIX + name for name in ("save", "store", "load", "unload", "warnings", "disable_files")
]


def arrow_function(function: Callable[..., Any], result: Any, aggregate: bool = False) -> Any:
    """A UDF. `result` is a Spark type, its name, or an Arrow type."""
    result = from_arrow_type(result) if isinstance(result, pa.DataType) else result
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "It is preferred to specify type hints")
        return arrow_udf(
            function, result, ArrowUDFType.GROUPED_AGG if aggregate else ArrowUDFType.SCALAR
        )


def local_paths(names: pa.Array, files: Mapping[str, str]) -> pa.Array:
    """Where this executor has the models that were sent under these names."""
    encoded = names.dictionary_encode()
    for name in set(encoded.dictionary.to_pylist()) - files.keys():
        raise FarrowError(f"no model '{name}' was sent; list it in register(spark, models=...)")
    paths = [SparkFiles.get(files[name]) for name in encoded.dictionary.to_pylist()]
    return pa.array(paths, pa.string()).take(encoded.indices)


def _is_number(kind: pa.DataType) -> bool:
    return bool(
        pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    )


def _fits(given: pa.DataType, declared: str) -> bool:
    if declared == "any" or pa.types.is_null(given):
        return True
    wanted = arrow_type(declared)
    widens = pa.types.is_integer(given) if pa.types.is_integer(wanted) else _is_number(given)
    return bool(given.id == wanted.id or (widens and _is_number(wanted)))


def _declared_types(function: Function, count: int) -> list[str]:
    if function.variadic and count >= len(function.arguments) - 1:
        return (function.arguments + function.arguments[-1:] * count)[:count]
    return function.arguments


def _call(
    overloads: Sequence[Function], arguments: Sequence[pa.Array], files: Mapping[str, str]
) -> pa.Array:
    takes_model = (overloads[0].usage or "").startswith("model")
    for function in overloads:
        declared = _declared_types(function, len(arguments))
        pairs = list(zip(arguments, declared, strict=False))
        if len(declared) == len(arguments) and all(_fits(a.type, kind) for a, kind in pairs):
            typed = [a if kind == "any" else convert(a, arrow_type(kind)) for a, kind in pairs]
            if takes_model and pa.types.is_string(typed[0].type):
                typed[0] = local_paths(typed[0], files)
            result = arrow_type(function.result)
            return convert(bridge.session().call(function.index, typed, result), signed(result))
    given = ", ".join(str(argument.type) for argument in arguments)
    known = " or ".join(f"({', '.join(function.arguments)})" for function in overloads)
    raise FarrowError(f"{overloads[0].name} takes {known}, not ({given})")


def _define(spark: SparkSession, overloads: Sequence[Function], files: Mapping[str, str]) -> None:
    first = overloads[0]

    def function(*arguments: pa.Array) -> Any:
        result = _call(overloads, arguments, files)
        return result[0] if first.aggregate else result

    result = signed(arrow_type(first.result))
    spark.udf.register(first.name, arrow_function(function, result, first.aggregate))


def register(
    spark: SparkSession, models: Iterable[str] | Mapping[str, Model | str] = ()
) -> list[str]:
    """Defines farrow's SQL functions in the session, and gives their names.

    `models` are sent to the executors as they are now. Each is a path that Spark can read, or a
    name and a path or farrow.Model. Queries use that path or name: farrow_predict('name', text).
    """
    shipping.send_package(spark)
    named = models if isinstance(models, Mapping) else {str(path): path for path in models}
    files = {
        name: shipping.send_file(
            spark, bytes(model if isinstance(model, Model) else storage.load(spark, model))
        )
        for name, model in named.items()
    }
    by_name: dict[str, list[Function]] = {}
    for function in bridge.session().functions:
        if function.name and function.name.startswith(PREFIX) and function.name not in NOT_ON_SPARK:
            by_name.setdefault(function.name, []).append(function)
    for overloads in by_name.values():
        _define(spark, overloads, files)
    return list(by_name)
