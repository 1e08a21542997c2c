"""The Spark session of bench/pairs_spark.py. Each way to join first warms up on small tables."""

import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from bench.pairs_data import FEATURES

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
    from farrow.spark.pairs import score_pairs

    pairs, *sides = (f"{data}/{table}.parquet" for table in ("pairs", "viewers", "entities"))
    if cells == "keep":
        options["keep_cells"] = str(work / "cells")
    pairs = str(work / "cells") if cells == "use" else pairs
    output = work / f"scores-{time.monotonic_ns()}"
    return score_pairs(
        spark, model, pairs, sides[0], sides[1], output, on="viewer,entity", **options
    ).intermediate_bytes


WAYS: dict[str, Way] = {
    "shuffle join and XGBoost": partial(join_in_spark, broadcast=False),
    "broadcast join and XGBoost": partial(join_in_spark, broadcast=True),
    "farrow, by default": join_in_farrow,
    "farrow, 2x2, partitioning the pairs": partial(join_in_farrow, grid="2x2", cells="keep"),
    "farrow, 2x2, pairs in cells already": partial(join_in_farrow, grid="2x2", cells="use"),
}


def shuffled_bytes(spark: Any) -> int:
    context = spark.sparkContext._jsc.sc()
    context.listenerBus().waitUntilEmpty()
    executors = context.statusStore().executorList(True)
    return sum(executors.apply(i).totalShuffleWrite() for i in range(executors.size()))


def compare(model: str, small: str, large: str, only: str = "") -> None:
    from pyspark.sql import SparkSession

    settings: dict[str, Any] = {
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "3g",
        "spark.executor.memory": "3g",
        "spark.sql.shuffle.partitions": 8,
        "spark.sql.execution.arrow.maxRecordsPerBatch": 65536,
    }
    spark = (
        SparkSession.builder.master("local-cluster[2,1,3072]").config(map=settings).getOrCreate()
    )
    print("| Join | Seconds | Times as fast | Intermediate MB |\n|---|--:|--:|--:|")
    first = None
    with tempfile.TemporaryDirectory() as folder:
        for name, way in WAYS.items():
            if only not in name:
                continue
            way(spark, model, small, Path(folder, "small"))
            before, start = shuffled_bytes(spark), time.perf_counter()
            written = way(spark, model, large, Path(folder, "large"))
            seconds = time.perf_counter() - start
            megabytes = (written + shuffled_bytes(spark) - before) / 1e6
            first = first or seconds
            print(
                f"| {name} | {seconds:.1f} | {first / seconds:.1f} | {megabytes:.0f} |", flush=True
            )
    spark.stop()


if __name__ == "__main__":
    compare(*sys.argv[1:])
