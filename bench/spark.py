"""farrow beside MLlib, in one Spark session, on tweets as 4-grams: `./dev bench spark`.

Both read the same Parquet file. Each is run on a few rows first, to warm the JVM up.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bench.harness import ROOT, Cached
from bench.inputs import derived, large
from bench.table import markdown, spell_seconds

GOALS = {"training": 10, "scoring": 3}
WARMING_ROWS = 20_000
FOUR_GRAMS = (
    "SELECT label, transform(sequence(1, greatest(length(lowered) - 3, 1)), "
    "i -> substring(lowered, i, 4)) AS grams FROM (SELECT *, lower(text) AS lowered FROM __THIS__)"
)


def timed(job: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    start = time.perf_counter()
    return job(*arguments), time.perf_counter() - start


def accuracy(model: Any, rows: Any) -> float:
    return float(model.transform(rows).selectExpr("avg(int(prediction = label))").first()[0])


def shuffled_bytes(spark: Any) -> int:
    summaries = spark.sparkContext._jsc.sc().statusStore().executorList(True)
    return sum(summaries.apply(i).totalShuffleWrite() for i in range(summaries.size()))


def compare(spark: Any, train: Any, test: Any, names: list[str]) -> dict[str, dict[str, float]]:
    from farrow.spark import FarrowClassifier
    from pyspark.ml import Pipeline
    from pyspark.ml.classification import LogisticRegression
    from pyspark.ml.feature import HashingTF, SQLTransformer

    hashing = HashingTF(inputCol="grams", outputCol="features", binary=True)
    stages = [SQLTransformer(statement=FOUR_GRAMS), hashing, LogisticRegression(maxIter=10)]
    estimators = {
        "farrow": FarrowClassifier(featuresCol="text", ngrams=4, passes=1),
        "MLlib": Pipeline(stages=stages),
    }
    results = {}
    for name in names:
        accuracy(estimators[name].fit(test.limit(WARMING_ROWS)), test)
        before = shuffled_bytes(spark)
        model, training = timed(estimators[name].fit, train)
        scoring = timed(accuracy, model, train)[1]
        shuffled = (shuffled_bytes(spark) - before) / train.count()
        results[name] = {"training": training, "scoring": scoring, "shuffled": shuffled}
        results[name]["accuracy"] = accuracy(model, test)
        print(name, json.dumps(results[name]), file=sys.stderr)
    return results


def measure(names: list[str]) -> None:
    from pyspark.sql import SparkSession

    settings = {"spark.driver.memory": "8g", "spark.ui.enabled": False, "spark.log.level": "ERROR"}
    spark = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
    data = large("tweets")
    train, test = (spark.read.parquet(str(as_parquet(file))) for file in (data.train, data.test))
    results = compare(spark, train, test, names)
    columns = ("training", "scoring")
    rows = [
        [
            name,
            *(spell_seconds(each[c]) for c in columns),
            f"{each['accuracy']:.4f}",
            f"{each['shuffled']:.0f}",
        ]
        for name, each in results.items()
    ]
    print(markdown(("", "Training", "Scoring", "Held-out accuracy", "Shuffled bytes a row"), rows))
    for job, goal in GOALS.items() if len(results) == 2 else ():
        ratio = results["MLlib"][job] / results["farrow"][job]
        verdict = "met" if ratio >= goal else "MISSED"
        print(f"\nfarrow's {job} is {ratio:.1f}x MLlib's speed; {goal}x is {verdict}.")


def as_parquet(tweets: Cached) -> Cached:
    def convert(source: Path, target: Path) -> None:
        import pyarrow.compute
        import pyarrow.csv
        import pyarrow.parquet

        layout = pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False)
        rows = pyarrow.csv.read_csv(source, parse_options=layout)
        label = pyarrow.compute.greater(rows["label"], 0).cast("int32")  # MLlib wants 0 and 1
        pyarrow.parquet.write_table(rows.set_column(0, "label", label), target, 100_000)

    return derived(tweets, ".spark.parquet", convert)


def main(*names: str) -> None:
    command = [str(ROOT / "dev"), "spark", "python", "-m", "bench.spark", *names]
    subprocess.run(command, cwd=ROOT, check=True)


if __name__ == "__main__":
    measure(sys.argv[1:] or ["farrow", "MLlib"])
