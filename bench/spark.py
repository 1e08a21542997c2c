"""farrow on Spark, beside MLlib and beside Spark's own joins feeding XGBoost.

The runs for one master share a session, which bench/spark_driver.py holds. Each is timed once,
after the same on a few rows. Peak memory is that of all the session's processes together.
"""

import json
import os
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from bench.harness import FARROW, Cached, Job, Measure, Program, Run, Word
from bench.inputs import SMALL_ROWS, derived, generated, large, small
from bench.pairs import TREES, large_tables, small_tables, tables
from bench.timing import PYTHON_PATH

PYTHON = Program("python", environment="spark-xgboost")
ONE_PROCESS, TWO_EXECUTORS = "local[*]", "local-cluster[2,1,3072]"


def environment() -> dict[str, str]:
    java = Path(PYTHON).parent.parent / "lib/jvm"
    own = {"JAVA_HOME": str(java), "PYSPARK_PYTHON": str(PYTHON), "SPARK_LOCAL_IP": "127.0.0.1"}
    return {**os.environ, **PYTHON_PATH, **own}


@cache
def session(master: str) -> subprocess.Popen[str]:
    command = [str(PYTHON), "-m", "bench.spark_driver", master]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment())


def in_session(master: str, name: str, *request: Word, goal: float | None = None) -> Run:
    """`request` is a function of the driver, and its arguments."""

    @cache
    def measure() -> Measure:
        if session(master).poll() is not None:  # it ends when it is left idle
            session.cache_clear()
        driver = session(master)
        assert driver.stdin and driver.stdout
        print(json.dumps([str(word) for word in request]), file=driver.stdin, flush=True)
        if not (reply := driver.stdout.readline()):
            raise RuntimeError("the Spark session failed")
        return Measure(**json.loads(reply))

    return Run([PYTHON, *request], name, goal, measure=measure)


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


def learning_jobs() -> Iterator[Job]:
    for name, data, goals in (
        ("1,000 tweets", small("tweets"), (2, 2)),
        ("tweets", large("tweets"), (10, 3)),
    ):
        files = (as_parquet(data.train), as_parquet(data.test))
        for verb, goal in zip(("train", "predict"), goals, strict=True):
            ours = in_session(ONE_PROCESS, "farrow", verb, "farrow", *files)
            peer = in_session(ONE_PROCESS, "MLlib", verb, "MLlib", *files, goal=goal)
            tolerance = 0 if name == "tweets" else None
            yield Job(f"{verb}, {name} as 4-grams", "Spark", ours, [peer], tolerance=tolerance)


def join_jobs() -> Iterator[Job]:
    def join(way: str, data: Cached, goal: float | None = None) -> Run:
        warming = tables(300_000, 60_000, 12_000)
        return in_session(TWO_EXECUTORS, way, "join", way, TREES, warming, data, goal=goal)

    shuffle, broadcast = "shuffle join and XGBoost", "broadcast join and XGBoost"
    few, many = small_tables(), large_tables()
    yield Job("join of 1,000 pairs", "Spark", join("by default", few), [join(broadcast, few)])
    peers = [join(shuffle, many, 5), join(broadcast, many)]
    yield Job("join of skewed pairs", "Spark", join("by default", many), peers)
    for way in "on 2x2, with the partitioning", "on 2x2, from their cells":
        yield Job(f"join of skewed pairs {way}", "Spark", join(way, many), peers[:1])


def script_job() -> Job:
    """The whole command, so with the start of Spark."""
    rows = generated("tweets", SMALL_ROWS, options=("--no-header",))

    def write(path: Path) -> None:
        load = f"rows = LOAD '{rows}' AS (label:int, text:chararray);"
        path.write_text(f"{load} STORE rows INTO 'model' USING TextLRClassifierBuilder();")

    script = Cached(f"{rows.name}.spark.pig", write)
    shell = 'JAVA_HOME=${0%/bin/*}/lib/jvm PYSPARK_PYTHON=$0 SPARK_LOCAL_IP=127.0.0.1 exec "$@"'
    words = (FARROW, "run", "-x", "spark", "--master", ONE_PROCESS, script)
    ours = Run(["sh", "-c", shell, PYTHON, *words], quality=small("tweets").accuracy)
    return Job("train from a Pig script, 1,000 tweets", "Spark", ours)


def jobs() -> Iterator[Job]:
    yield from learning_jobs()
    yield from join_jobs()
    yield script_job()
