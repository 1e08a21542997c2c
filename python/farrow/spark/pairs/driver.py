"""Plans the join, partitions what has to be, and runs a task for each cell."""

import math
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

import pyarrow as pa
import pyarrow.dataset as ds
from pyspark import Accumulator
from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_type

from farrow import options as farrow_options
from farrow.library import FarrowError
from farrow.model import Model
from farrow.spark import shipping, storage
from farrow.spark.pairs import files, tasks
from farrow.spark.pairs.files import Table
from farrow.spark.pairs.kernel import (
    ENTITIES,
    PAIRS,
    TABLE_NAMES,
    VIEWERS,
    Kernel,
    Recipe,
    Settings,
    Strategy,
)
from farrow.spark.storage import HadoopPath

Path = str | os.PathLike[str]
MOST_TASK_ROWS = 50_000_000


@dataclass(frozen=True)
class Report:
    plan: str
    pairs: int
    without_viewer: int
    without_entity: int
    intermediate_bytes: int
    """Of the files that were written on the way. Spark counts its own shuffles."""


def column(name: str) -> Column:
    return sql.col("`" + name.replace("`", "``") + "`")


class Join:
    def __init__(self, spark: SparkSession, work: HadoopPath) -> None:
        self.spark = spark
        self.work = work
        self.parallelism = spark.sparkContext.defaultParallelism
        self.intermediate_bytes = 0

    def run_tasks[T](self, calls: Sequence[Callable[[], T]]) -> list[T]:
        """A fault in the data is handed back, since retrying the task would not mend it."""
        spread = self.spark.sparkContext.parallelize(calls, max(len(calls), 1))
        results = spread.map(tasks.attempt).collect() if calls else []
        for result in results:
            if isinstance(result, FarrowError):
                raise result
        return cast("list[T]", results)

    def split(self, table: Table, total_rows: int) -> list[Table]:
        """Parts that keep every core busy, when the job has `total_rows` in all."""
        share = table.rows * self.parallelism / max(total_rows, 1)
        return table.split(max(round(share), math.ceil(table.rows / MOST_TASK_ROWS)))

    def count_bytes(self, table: Table) -> Table:
        for piece in table.pieces:
            self.intermediate_bytes += piece.filesystem.get_file_info(piece.path).size
        return table

    def open_table(self, number: int, given: Path | DataFrame) -> Table:
        if isinstance(given, DataFrame):
            folder = str(self.work / TABLE_NAMES[number])
            given.write.parquet(folder)
            return self.count_bytes(Table.open([folder]))
        found = HadoopPath(self.spark, given).glob()
        if not found:
            raise FileNotFoundError(f"{given} does not exist")
        return Table.open([str(path) for path in found])

    def measure(self, recipe: Recipe, read: pa.Schema, number: int, table: Table) -> list[int]:
        is_needed = number != PAIRS and any(map(tasks.is_variable, read))
        parts = self.split(table, table.rows) if is_needed else []
        sizes = self.run_tasks([partial(tasks.measure, recipe, number, part) for part in parts])
        return [table.rows, sum(size[0] for size in sizes), sum(size[1] for size in sizes)]

    def partition(
        self, table: Table, names: list[str], keys: list[pa.Field], grid: str, kept: Path | None
    ) -> dict[int, Table]:
        """Writes the table by cell. With `kept`, the files stay there as grid=VxE/cell=N/."""
        folder = str(self.work / "cells")
        parts = self.split(table, table.rows)
        calls = [partial(files.deal, part, names, keys, grid, folder) for part in parts]
        written = [file for each in self.run_tasks(calls) for file in each]
        uris = [f"{folder}/{name}" for _, name in written]
        if kept:
            target = HadoopPath(self.spark, kept)
            with target.staged() as unfinished:
                unfinished.make_folder()
                for cell, name in written:
                    (unfinished / f"grid={grid}/cell={cell}").make_folder()
                    (self.work / "cells" / name).rename(
                        unfinished / f"grid={grid}/cell={cell}/{name}"
                    )
            uris = [f"{target}/grid={grid}/cell={cell}/{name}" for cell, name in written]
        pieces = defaultdict(list)
        for (cell, _), uri in zip(written, uris, strict=True):
            system, path = files.split_uri(uri)
            pieces[cell].append(ds.ParquetFileFormat().make_fragment(path, system))
        return {cell: self.count_bytes(replace(table, pieces=own)) for cell, own in pieces.items()}

    def cut(
        self, number: int, table: Table, read: pa.Schema, strategy: Strategy, kept: Path | None
    ) -> dict[int, Table]:
        """The table's slices, or the pairs' cells, but for the empty ones."""
        grid = (strategy.grid, f"{strategy.viewer_slices}x1", f"{strategy.entity_slices}x1")[number]
        keys = tasks.keys_of(read, number)
        if number == PAIRS and kept:
            names = [name for name in table.schema.names if name not in ("grid", "cell")]
            return self.partition(table, list(dict.fromkeys(read.names + names)), keys, grid, kept)
        if number == PAIRS and strategy.uses_stored_cells:
            return table.stored_cells()[1]
        if grid == "1x1":
            return {0: table}
        return self.partition(table, list(dict.fromkeys(read.names)), keys, grid, None)

    def score_cells(
        self, scoring: tasks.Scoring, tables: list[Table], parts: list[dict[int, Table]]
    ) -> list[tasks.Outcome]:
        """An empty cell gets a task too, so that every slice is checked for repeated keys."""
        calls, total_rows = [], tables[PAIRS].rows
        for cell in range(scoring.strategy.viewer_slices * scoring.strategy.entity_slices):
            places = (cell, *divmod(cell, scoring.strategy.entity_slices))
            pairs, *slices = (
                own.get(place, replace(table, pieces=[]))
                for own, place, table in zip(parts, places, tables, strict=True)
            )
            for some in self.split(pairs, total_rows):
                calls.append(partial(scoring.score_cell, cell, [some, *slices]))
        return self.run_tasks(calls)

    def score_joined(
        self, scoring: tasks.Scoring, inputs: Sequence[Path | DataFrame], reads: list[pa.Schema]
    ) -> list[tasks.Outcome]:
        frames = []
        for number, (given, read) in enumerate(zip(inputs, reads, strict=True)):
            whole = given if isinstance(given, DataFrame) else self.spark.read.parquet(str(given))
            columns = [column(name) for name in read.names]
            for i, key in enumerate(tasks.keys_of(read, number)):
                columns[i] = columns[i].cast(from_arrow_type(key.type))
            frames.append(whole.select(columns).toDF(*(f"t{number}c{i}" for i in range(len(read)))))
        joined = frames[PAIRS]
        for number in (VIEWERS, ENTITIES):
            key = sql.col(f"t{number}c0")
            repeated = frames[number].groupBy(key).count().where(key.isNotNull()).where("count > 1")
            if first := repeated.first():
                raise FarrowError(
                    f"{TABLE_NAMES[number]}: the key {first[0]} is repeated; keep one row for each"
                )
            joined = joined.join(frames[number], sql.col(f"t0c{number - 1}") == key, "left")
        rows = joined.mapInArrow(scoring.score_joined, "a string, b long, c long, d long").collect()
        return [(row.a, row.b, row.c, row.d) for row in rows]

    def deliver(
        self, scoring: tasks.Scoring, names: list[str], top: int, output: HadoopPath
    ) -> None:
        """Only the files of the attempts that Spark accepted become the result."""
        accepted = self.work / "accepted" if top else output
        accepted.make_folder()
        for number, name in enumerate(names or [files.write(scoring.folder, scoring.result, [])]):
            (self.work / "scores" / name).rename(accepted / f"part-{number:05}.parquet")
        if not top:
            (output / "_SUCCESS").write(b"")
            return
        self.count_bytes(Table.open([str(accepted)]))
        viewer, entity, score = map(column, scoring.result.names)
        order = (score.desc(), entity.asc_nulls_last())
        rank = sql.row_number().over(Window.partitionBy(viewer).orderBy(*order))
        ranked = self.spark.read.parquet(str(accepted)).select("*", rank.alias("farrow_rank"))
        ranked.where(f"farrow_rank <= {top}").drop("farrow_rank").write.parquet(
            str(output), "append"
        )


def result_schema(pairs: Table, read: pa.Schema) -> pa.Schema:
    """Integer keys that were widened for the join get their own type back."""
    own = [pairs.schema.field(key.name) for key in tasks.keys_of(read, PAIRS)]
    keys = [
        (key.name, key.type if pa.types.is_signed_integer(key.type) else pa.string()) for key in own
    ]
    return pa.schema([*keys, ("score", pa.float64())])


def stored_grid(pairs: Table, read: pa.Schema) -> str | None:
    """Integer keys that are compared as text no longer hash to the cells that they are in."""
    for key in tasks.keys_of(read, PAIRS):
        if pa.types.is_integer(key.type) != pa.types.is_integer(pairs.schema.field(key.name).type):
            return None
    return pairs.stored_cells()[0]


def score_pairs(
    spark: SparkSession,
    model: Path | Model,
    pairs: Path | DataFrame,
    viewers: Path | DataFrame,
    entities: Path | DataFrame,
    output: Path,
    options: str = "",
    **keywords: Any,
) -> Report:
    """Writes the keys and `score` to the new Parquet folder `output`.

    The options are those of `farrow score-pairs`, as keywords or in one string. Paths are Parquet,
    on storage that every executor can reach. `memory_limit` is for each task.
    """
    encoded = options.encode() + b" " + farrow_options.encode(keywords)
    settings = Settings.parse(encoded)
    first = bytes(model if isinstance(model, Model) else storage.load(spark, model))
    second = bytes(storage.load(spark, settings.times)) if settings.times else None
    shipping.send_package(spark)
    inputs = (pairs, viewers, entities)
    with HadoopPath(spark, output).staged() as folder:
        join = Join(spark, folder / "work")
        tables = [join.open_table(number, given) for number, given in enumerate(inputs)]
        recipe = Recipe(encoded, first, second, [table.schema for table in tables])
        kernel = Kernel(recipe)
        reads = [kernel.read(number) for number in range(3)]
        sizes = [join.measure(recipe, reads[i], i, tables[i]) for i in range(3)]
        strategy = kernel.choose(sizes, stored_grid(tables[PAIRS], reads[PAIRS]))
        result = result_schema(tables[PAIRS], reads[PAIRS])
        scoring = tasks.Scoring(recipe, strategy, result, str(join.work / "scores"))
        if strategy.plan == "join":
            outcomes = join.score_joined(scoring, inputs, reads)
        else:
            parts = [
                join.cut(i, tables[i], reads[i], strategy, settings.keep_cells) for i in range(3)
            ]
            outcomes = join.score_cells(scoring, tables, parts)
        join.deliver(scoring, [outcome[0] for outcome in outcomes], settings.top, folder)
        join.work.remove()
    total, without_viewer, without_entity = (
        sum(int(each[i]) for each in outcomes) for i in (1, 2, 3)
    )
    return Report(
        strategy.description, total, without_viewer, without_entity, join.intermediate_bytes
    )


def perform_step(
    spark: SparkSession, step: dict[str, Any], warnings: Accumulator
) -> dict[str, Any]:
    """A Pig script's SCORE, as pig/plan.h describes it."""
    given = zip(step["words"], TABLE_NAMES, strict=True)
    pairs, viewers, entities = (path or f"{step['path']}-{name}" for path, name in given)
    report = score_pairs(
        spark, step["models"][0], pairs, viewers, entities, step["path"], step["text"]
    )
    warnings.add(
        {
            "pairs had no viewer row": report.without_viewer,
            "pairs had no entity row": report.without_entity,
        }
    )
    return {"rows": report.pairs, "notes": f"plan\t{report.plan}\n"}
