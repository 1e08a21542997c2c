"""The Spark session of bench/spark.py. It answers each request, a line of JSON, with a measure."""

import json
import os
import select
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import pyarrow as pa
from farrow.spark import FarrowClassifier
from farrow.spark.pairs import score_pairs
from pyspark.ml import Pipeline
from pyspark.ml.classification import LogisticRegression
from pyspark.ml.feature import HashingTF, SQLTransformer
from pyspark.sql import SparkSession

from bench.pairs_data import FEATURES

IDLE_SECONDS = 15
WARMING_ROWS = 20_000
FOUR_GRAMS = (
    "SELECT label, transform(sequence(1, greatest(length(lowered) - 3, 1)), "
    "i -> substring(lowered, i, 4)) AS grams FROM (SELECT *, lower(text) AS lowered FROM __THIS__)"
)
SETTINGS: dict[str, Any] = {
    "spark.ui.enabled": False,
    "spark.ui.showConsoleProgress": False,
    "spark.log.level": "ERROR",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.memory": "8g",
    "spark.executor.memory": "3g",
    "spark.sql.shuffle.partitions": 8,
    "spark.sql.execution.arrow.maxRecordsPerBatch": 65536,
}

Figures = dict[str, Any]
"""The fields of a harness.Measure."""

Way = Callable[[Any, str, str, Path], int]
"""Takes the session, the model, the tables and a work folder; gives the bytes that it wrote."""


def join_in_spark(spark: Any, model: str, data: str, work: Path, broadcast: bool) -> int:
    content, names = Path(model).read_bytes(), list(FEATURES)

    def predict(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        import xgboost

        booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(content))
        for rows in batches:
            scores = booster.inplace_predict(pa.table(rows.select(names)))
            yield pa.record_batch(
                [rows["viewer"], rows["entity"], scores], ["viewer", "entity", "score"]
            )

    joined = spark.read.parquet(f"{data}/pairs.parquet")
    for table, key in (("viewers", "viewer"), ("entities", "entity")):
        side = spark.read.parquet(f"{data}/{table}.parquet")
        joined = joined.join(side.hint("broadcast" if broadcast else "shuffle_hash"), key, "left")
    scored = joined.mapInArrow(predict, "viewer long, entity long, score float")
    scored.write.parquet(str(work / "scores"), "overwrite")
    return 0


def join_in_farrow(
    spark: Any, model: str, data: str, work: Path, cells: str = "", **options: str
) -> int:
    pairs, *sides = (f"{data}/{table}.parquet" for table in ("pairs", "viewers", "entities"))
    kept = work / f"cells-{Path(data).name}"
    if cells == "keep":
        options["keep_cells"] = str(kept)
    pairs = str(kept) if cells == "use" else pairs
    output = work / f"scores-{time.monotonic_ns()}"
    return score_pairs(
        spark, model, pairs, sides[0], sides[1], output, on="viewer,entity", **options
    ).intermediate_bytes


WAYS: dict[str, Way] = {
    "shuffle join and XGBoost": partial(join_in_spark, broadcast=False),
    "broadcast join and XGBoost": partial(join_in_spark, broadcast=True),
    "by default": join_in_farrow,
    "on 2x2, with the partitioning": partial(join_in_farrow, grid="2x2", cells="keep"),
    "on 2x2, from their cells": partial(join_in_farrow, grid="2x2", cells="use"),
}


def shuffled_bytes(spark: Any) -> int:
    context = spark.sparkContext._jsc.sc()
    context.listenerBus().waitUntilEmpty()
    executors = context.statusStore().executorList(True)
    return sum(executors.apply(i).totalShuffleWrite() for i in range(executors.size()))


def resident_bytes(process: int) -> int:
    """Of a process and all below it."""
    total = 0
    with suppress(OSError):  # it may end meanwhile
        total = int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf(
            "SC_PAGESIZE"
        )
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(resident_bytes(int(child)) for child in children.read_text().split())
    return total


def measured(call: Callable[[], Any]) -> tuple[Any, Figures]:
    sizes, done = [], threading.Event()

    def watch() -> None:
        while not done.wait(1):
            sizes.append(resident_bytes(os.getpid()))

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    result = call()
    seconds = time.perf_counter() - start
    done.set()
    return result, {"seconds": seconds, "peak_bytes": max([resident_bytes(os.getpid()), *sizes])}


def join(spark: Any, work: Path, way: str, model: str, warming: str, data: str) -> Figures:
    """Its note has Spark's shuffle writes and farrow's work files. A broadcast is not counted."""
    for tables in warming, data:
        if "from their cells" in way and not (work / f"cells-{Path(tables).name}").exists():
            WAYS["on 2x2, with the partitioning"](spark, model, tables, work)
    WAYS[way](spark, model, warming, work)
    before = shuffled_bytes(spark)
    written, figures = measured(lambda: WAYS[way](spark, model, data, work))
    moved = written + shuffled_bytes(spark) - before
    return {**figures, "note": f"{moved / 1e6:.0f} MB shuffled"}


def accuracy(model: Any, rows: Any) -> float:
    return float(model.transform(rows).selectExpr("avg(int(prediction = label))").first()[0])


@cache
def warm_estimator(spark: Any, name: str, test: str) -> Any:
    hashing = HashingTF(inputCol="grams", outputCol="features", binary=True)
    stages = [SQLTransformer(statement=FOUR_GRAMS), hashing, LogisticRegression(maxIter=10)]
    own = FarrowClassifier(featuresCol="text", ngrams=4, passes=1)
    estimator = own if name == "farrow" else Pipeline(stages=stages)
    few = spark.read.parquet(test).limit(WARMING_ROWS)
    accuracy(estimator.fit(few), few)
    return estimator


@cache
def fitted(spark: Any, name: str, data: str, test: str) -> tuple[Any, Figures]:
    estimator, rows = warm_estimator(spark, name, test), spark.read.parquet(data)
    before = shuffled_bytes(spark)
    model, figures = measured(lambda: estimator.fit(rows))
    return model, {**figures, "note": f"{(shuffled_bytes(spark) - before) / 1e6:.0f} MB shuffled"}


def train(spark: Any, work: Path, name: str, data: str, test: str) -> Figures:
    model, figures = fitted(spark, name, data, test)
    return {**figures, "quality": accuracy(model, spark.read.parquet(test))}


def predict(spark: Any, work: Path, name: str, data: str, test: str) -> Figures:
    model = fitted(spark, name, data, test)[0]
    return measured(lambda: accuracy(model, spark.read.parquet(data)))[1]


def serve(master: str) -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever Spark prints is no reply
    spark = SparkSession.builder.master(master).config(map=SETTINGS).getOrCreate()
    with tempfile.TemporaryDirectory() as work:
        while select.select([sys.stdin], [], [], IDLE_SECONDS)[0] and (
            line := sys.stdin.readline()
        ):
            function, *arguments = json.loads(line)
            figures = globals()[function](spark, Path(work), *arguments)
            print(json.dumps(figures), file=replies, flush=True)
    spark.stop()


if __name__ == "__main__":
    serve(sys.argv[1])
