"""STORE and DUMP. Store functions run on the executors, and Spark commits what they write."""

import ctypes
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
from pyspark import SparkFiles
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import to_arrow_schema

from farrow.library import FarrowError, Handle, c
from farrow.options import encode
from farrow.spark import shapes, shipping, storage, training
from farrow.spark.bridge import Next, StoreJob, bridge, strings
from farrow.spark.storage import HadoopPath

Step = dict[str, Any]  # see engines/spark/plan_json.c

CHUNK_BYTES = 1 << 20
CODECS = {".gz": "gzip", ".bz2": "bzip2", ".bz": "bzip2"}

# One of training.FEATURE_OPTIONS and its value, or else a quoted text to be kept.
_QUOTED = r"""(?:'[^']*')+|(?:"[^"]*")+"""
_NAMES = "|".join(training.FEATURE_OPTIONS).replace("_", "[_-]")
FEATURE_OPTION = re.compile(
    rf"({_QUOTED})|(?<![^\s,])(?:no[_-])?(?:{_NAMES})(?:=(?:{_QUOTED}|\S*?))?(?=\s|$|,[\w-]+=)"
)


@contextmanager
def _written(
    step: Step,
    schema: pa.Schema,
    pieces: Iterable[pa.RecordBatch],
    *more_arguments: str,
    seed: int = 0,
) -> Iterator[tuple[Path, int]]:
    """A local folder with what the store function makes of the rows, and their number."""
    lent = [shapes.with_names(pa.RecordBatch.from_pylist([], schema), step["shape"])]
    rest = iter(pieces)
    failures: list[BaseException] = []

    def lend_next() -> int | None:
        try:
            lent[1:] = [shapes.with_names(next(rest), step["shape"])]
            return lent[1].array
        except BaseException as failure:  # nothing can be raised through C
            failures.append(failure)
            return None

    arguments = [*step["words"], *more_arguments]
    rows = ctypes.c_uint64()
    packing = ".lzo" * step["path"].rstrip("/").endswith(".lzo")  # Hadoop does the other kinds
    with tempfile.TemporaryDirectory(packing) as folder:
        what = (step["store"].encode(), strings(arguments), len(arguments), folder.encode())
        how = (step["sorted"], seed, training.task_threads())
        job = StoreJob(*what, *how, lent[0].schema, lent[0].array, Next(lend_next))
        try:
            bridge.store(ctypes.byref(job), ctypes.byref(rows))
        finally:
            if failures and not isinstance(failures[0], StopIteration):
                raise failures[0]
        yield Path(folder), rows.value


def _chunks(file: BinaryIO, ending: bytes) -> Iterator[pa.RecordBatch]:
    """The file, cut at some of the bytes `ending`, which Spark puts back after each row."""
    waiting = b""
    while more := file.read(CHUNK_BYTES):
        chunk, found, waiting = (waiting + more).rpartition(ending)
        if found:
            yield pa.record_batch({"lines": pa.array([chunk], pa.binary())})
    if waiting:
        yield pa.record_batch({"lines": pa.array([waiting], pa.binary())})


def _store_files(step: Step, rows: DataFrame, folder: HadoopPath) -> dict[str, Any]:
    """Spark writes only lines. To it, a file of lzop's, which ends in NUL, is lines that do."""
    spark, schema = rows.sparkSession, to_arrow_schema(rows.schema, timezone="UTC")
    count = spark.sparkContext.accumulator(0)
    with _written(step, schema, []) as (local, _):
        side_files = {file.name: file.read_bytes() for file in local.glob(".*")}
        is_lzo = any(local.glob("part-*.lzo"))
    ending = b"\0" if is_lzo else b"\n"
    has_schema = re.search("Protobuf|Thrift", step["store"])
    sent = has_schema and shipping.send_schema(spark, [*step["words"], None][1])

    def task(pieces: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        words = [step["words"][0], SparkFiles.get(sent)] if sent else step["words"]
        with _written({**step, "words": words}, schema, pieces) as (local, written):
            for part in local.glob("part-*"):
                with open(part, "rb") as file:
                    yield from _chunks(file, ending)
        count.add(written)

    chunks = rows.mapInArrow(task, "lines binary").selectExpr("CAST(lines AS STRING)")
    codec = "none" if is_lzo else CODECS.get(Path(step["path"]).suffix, "none")
    chunks.write.text(str(folder), codec, ending.decode())
    for part in (folder / "part-*.txt").glob() if is_lzo else ():
        part.rename(folder / f"{part.name.removesuffix('.txt')}.lzo")
    for name, content in side_files.items():
        (folder / name).write(content)
    return {"rows": count.value}


def _portable(value: Column, shape: shapes.Shape) -> Column:
    """As other programs would want it: with Pig's names within, and a datetime without its zone."""
    _, kind, children = shape
    if shapes.is_big_number(shape):
        return value[children[0][0]]
    if kind == shapes.STRUCT:
        fields = _portable_fields([value[f"f{i}"] for i in range(len(children))], children)
        return sql.when(value.isNotNull(), sql.struct(*fields))
    if kind == shapes.LIST:
        return sql.transform(value, lambda item: _portable(item, children[0]))
    if kind == shapes.MAP:
        return sql.transform_values(value, lambda key, item: _portable(item, children[1]))
    return sql.date_trunc("millisecond", value) if kind == shapes.TIMESTAMP else value


def _portable_fields(values: list[Column], fields: list[shapes.Shape]) -> list[Column]:
    pairs = enumerate(zip(values, fields, strict=True))
    return [_portable(value, field).alias(field[0] or f"value_{i}") for i, (value, field) in pairs]


def _store_parquet(step: Step, rows: DataFrame, folder: HadoopPath) -> dict[str, Any]:
    columns = _portable_fields([rows[name] for name in rows.columns], step["shape"][2])
    rows.select(*columns).write.parquet(str(folder))
    return {"rows": rows.sparkSession.read.parquet(str(folder)).count()}


def _store_model(step: Step, rows: DataFrame, folder: HadoopPath, seed: int) -> dict[str, Any]:
    settings, schema = step["training"], to_arrow_schema(rows.schema, timezone="UTC")

    def learn(
        pieces: Iterable[pa.RecordBatch], options: Mapping[str, Any], initial: bytes | None
    ) -> bytes:
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(initial or b"")
            alone = {"ensemble": 1, "initial": initial and file.name, **options}
            words = [FEATURE_OPTION.sub(r"\1", word) if initial else word for word in step["words"]]
            member = {**step, "words": words}
            with _written(member, schema, pieces, encode(alone).decode(), seed=seed) as (local, _):
                return next(local.glob("part-*")).read_bytes()

    names = [column[0] for column in step["shape"][2]]
    trainer = training.Trainer(
        learn,
        label=rows.columns[names.index(settings["label"]) if settings["label"] else 0],
        tasks=settings["ensemble"] or 1,
        combine=settings["combine"],
        passes=settings["passes"] or None,
        initial=settings["initial"] and storage.load(rows.sparkSession, settings["initial"]),
        in_order=step["sorted"],
    )
    model, count = trainer.train(rows)
    (folder / "part-00000.model").write(bytes(model))
    (folder / "_SUCCESS").write(b"")
    return {"rows": count, "notes": "".join(f"{name}\t{value}\n" for name, value in model.notes)}


def check(step: Step) -> None:
    if step["training"] and step["training"]["bagging"]:
        raise FarrowError("bagging cannot run on Spark, where each member has a part of the rows")
    if any(kernel["name"].startswith("pig_Bloom_") for kernel in step["kernels"]):
        raise FarrowError("Bloom cannot run on Spark; JOIN with the keys instead")


def store(step: Step, rows: DataFrame, seed: int) -> dict[str, Any]:
    """The folder appears whole or not at all."""
    with HadoopPath(rows.sparkSession, step["path"]).staged(step["overwrites"]) as folder:
        if step["training"]:
            return _store_model(step, rows, folder, seed)
        return (_store_files if step["store"] else _store_parquet)(step, rows, folder)


def _dumped(shape: shapes.Shape, pieces: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for piece in pieces:
        named, size = shapes.with_names(piece, shape), ctypes.c_size_t()
        text = Handle(bridge.dump(named.schema, named.array, ctypes.byref(size)), c.free)
        yield pa.record_batch(
            {"lines": pa.array([ctypes.string_at(text._as_parameter_, size.value)], pa.binary())}
        )


def dump(step: Step, rows: DataFrame, output: BinaryIO) -> None:
    printed = rows.mapInArrow(lambda pieces: _dumped(step["shape"], pieces), "lines binary")
    for (lines,) in printed.toLocalIterator():
        output.write(lines)
