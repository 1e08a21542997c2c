"""A plan's scans as DataFrames.

Spark lists, splits and reads the files, and farrow's loaders parse the bytes on the executors.
"""

import ctypes
import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as compute
from pyspark import Accumulator, SparkFiles
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema

from farrow import tables
from farrow.library import FarrowError, Handle
from farrow.spark import shapes, shipping
from farrow.spark.bridge import bridge, strings
from farrow.spark.storage import HadoopPath

Scan = dict[str, Any]  # see engines/spark/plan_json.c

NOT_FOR_HADOOP = (".lzo", ".xz", ".zst")  # so farrow decompresses these, a whole file a task
GUARD = r"^'(?='*[-=+@\t\r])"  # what keeps a field from being a spreadsheet's formula


def schema_of(scan: Scan) -> pa.Schema:
    columns = enumerate(scan["shape"][2])
    fields = [(f"c{i}", shapes.in_sql(column)) for i, column in columns if scan["wanted"][i]]
    return pa.schema([*fields, ("id", pa.int64())])


def _files(spark: SparkSession, paths: list[str]) -> tuple[Any, list[str]]:
    places = [HadoopPath(spark, path) for path in paths]
    for place in places:
        if not place.glob():
            raise FileNotFoundError(f"{place} does not exist")
    return spark.read.option("recursiveFileLookup", True), [str(place) for place in places]


def read_parquet(spark: SparkSession, paths: list[str]) -> DataFrame:
    reader, places = _files(spark, paths)
    return reader.parquet(*places)


class _Reader(Handle):
    def __init__(self, scan: Scan, options: list[str]) -> None:
        self._wanted = (ctypes.c_bool * len(scan["wanted"]))(*scan["wanted"])
        self._declared = scan["declared"] and tables.Exported(
            pa.nulls(0, shapes.in_c(scan["declared"]))
        )
        declared = (self._declared.schema, self._declared.array) if self._declared else (None, None)
        address = bridge.reader_create(
            scan["loader"].encode(), strings(options), *declared, self._wanted
        )
        super().__init__(address, bridge.reader_destroy)
        self._schema = schema_of(scan)

    def skipped_rows(self) -> int:
        return int(bridge.skipped_rows(self))

    def _finish(self, parsed: pa.StructArray, split: tuple[str, int]) -> pa.RecordBatch:
        """A row is known by its split and its place there, which every retry agrees on."""
        *columns, positions = parsed.flatten()
        columns = [column for column, wanted in zip(columns, self._wanted, strict=True) if wanted]
        base = np.frombuffer(hashlib.sha256(repr(split).encode()).digest(), np.int64)[0]
        columns.append(pa.array(positions.to_numpy() + base))
        return pa.record_batch(
            list(map(shapes.conform, columns, self._schema.types, strict=True)), self._schema
        )

    def lines(self, pieces: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Each piece has lines, and the path and first byte of their splits."""
        split, position = None, 0
        for piece in pieces:
            ends = [compute.run_end_encode(piece[name]).run_ends for name in ("path", "start")]
            first = 0
            for end in np.union1d(*ends).tolist():
                here = (piece["path"][first].as_py(), piece["start"][first].as_py())
                split, position = here, position if here == split else here[1]
                lines = compute.binary_join_element_wise(piece["line"][first:end], b"", b"\n")
                text = lines.buffers()[2]
                place = (text.address, text.size, position, here[0].encode())
                yield self._finish(tables.receive(bridge.parse, self, *place), here)
                first, position = end, position + text.size

    def files(self, pieces: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Each piece has whole files, and their paths."""
        for path, content in (row for piece in pieces for row in zip(*piece.columns, strict=True)):
            with tempfile.TemporaryDirectory() as folder:
                copy = Path(folder, "copy", path.as_py().rpartition("/")[2])
                copy.parent.mkdir()
                copy.write_bytes(content.as_buffer())
                try:
                    bridge.open_file(self, bytes(copy.parent))
                    finished = ctypes.c_bool()
                    while not finished:
                        rows = tables.receive(bridge.read, self, ctypes.byref(finished))
                        yield self._finish(rows, (path.as_py(), 0))
                except (FarrowError, OSError) as error:
                    raise FarrowError(str(error).replace(str(copy), path.as_py())) from None


def _by_loader(spark: SparkSession, scan: Scan, warnings: Accumulator) -> DataFrame:
    reader, places = _files(spark, scan["paths"])
    rows = reader.text(places)
    whole = scan["binary"] or any(file.endswith(NOT_FOR_HADOOP) for file in rows.inputFiles())
    if whole:
        rows = reader.format("binaryFile").load(places).select("path", "content")
    else:
        split = ("_metadata.file_path AS path", "_metadata.file_block_start AS start")
        rows = rows.selectExpr("CAST(value AS BINARY) AS line", *split)
    options = dict(zip(scan["options"][::2], scan["options"][1::2], strict=True))
    has_schema = scan["loader"] in ("protobuf", "thrift")
    sent = has_schema and shipping.send_schema(spark, options.get("schema"))

    def task(pieces: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        here = {**options, "schema": SparkFiles.get(sent)} if sent else options
        reader = _Reader(scan, [word for option in here.items() for word in option])
        yield from reader.files(pieces) if whole else reader.lines(pieces)
        warnings.add({"corrupt records were skipped": reader.skipped_rows()})

    return rows.mapInArrow(task, from_arrow_schema(schema_of(scan)))


def read(spark: SparkSession, scan: Scan, warnings: Accumulator) -> DataFrame:
    if scan["format"] == "loader":
        return _by_loader(spark, scan, warnings)
    columns = scan["shape"][2]
    if scan["format"] == "parquet":
        rows = read_parquet(spark, scan["paths"])
        identity = sql.xxhash64("_metadata.file_path", "_metadata.row_index")
    else:
        reader, places = _files(spark, scan["paths"])
        texts = ", ".join(f"c{i} string" for i in range(len(columns)))
        excel = {
            "escape": '"',
            "multiLine": True,
            "unescapedQuoteHandling": "STOP_AT_CLOSING_QUOTE",
        }
        rows = reader.csv(places, texts, scan["delimiter"], header=scan["header"], **excel)
        rows = rows.select(
            *(sql.regexp_replace(name, GUARD, "").alias(name) for name in rows.columns)
        )
        identity = sql.monotonically_increasing_id()
    typed = (
        rows[i].cast(shapes.in_spark(column)).alias(f"c{i}") for i, column in enumerate(columns)
    )
    return rows.select(*typed, identity.alias("id"))
