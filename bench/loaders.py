"""Reading alone: each of our loaders beside the best other reader of its format."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from bench.harness import ROOT, Cached, Job, Program, Run, Word, scaled
from bench.inputs import SMALL_ROWS, large
from bench.peers import on_one_core, reading
from bench.sql import script

ELEPHANT_BIRD = ROOT / "tools/elephant-bird"
SCHEMAS = ROOT / "tests/records/data"
RECORDS = 500_000

SCIKIT_LEARN = """
import sys, time
from sklearn.datasets import load_svmlight_file
start = time.perf_counter()
load_svmlight_file(sys.argv[1])
print(f"seconds={time.perf_counter() - start}")
"""


def count_all(reader: str, *paths: Word) -> Run:
    """Counting each column makes the reader decode them all."""
    return script(f"SELECT count(COLUMNS(*)) FROM {reader}", *paths)


def records(name: str, count: int) -> Cached:
    def make(path: Path) -> None:
        str(Program("mvn", "Elephant Bird needs Java 17 and Maven"))
        with open(path, "wb") as out:
            subprocess.run(
                [ELEPHANT_BIRD, "write", name, "block", str(count)], stdout=out, check=True
            )

    return Cached(f"{name}-{count}.block", make)


def record_jobs(kind: str, name: str, schema: str) -> Iterator[Job]:
    reader = f"read_{kind}({{}}, schema := {{}})"
    paths = records(name, scaled(RECORDS)), SCHEMAS / schema
    peer = Run([ELEPHANT_BIRD, "time", name, paths[0]], "Elephant Bird", 2, self_timed=True)
    whole = count_all(reader, *paths)
    yield Job(f"{kind}, every field", "SQL", whole, [peer])
    yield Job(f"{kind}, every field, on one core", "SQL", Run(on_one_core(whole).command), [peer])
    one_field = script(f"SELECT sum(length(text)) FROM {reader}", *paths)
    yield Job(f"{kind}, one field", "SQL", one_field, [peer])
    few = count_all(reader, records(name, SMALL_ROWS), SCHEMAS / schema)
    yield Job(f"{kind}, 1,000 records", "SQL", few, limit=0.1)


def jobs() -> Iterator[Job]:
    for shape in ["rcv1", "criteo"]:
        data = large(shape).train
        peer = Run([sys.executable, "-c", SCIKIT_LEARN, data], "scikit-learn", 2, self_timed=True)
        yield Job(
            f"libsvm, {shape}", "SQL", count_all("read_libsvm({})", data), [peer, reading(data)]
        )
    tweets = large("tweets").train
    read_csv = count_all("read_csv({}, delim = '\t', quote = '', all_varchar = true)", tweets)
    peers = [Run(read_csv.command, "DuckDB's read_csv", 2), reading(tweets)]
    yield Job("TSV, tweets", "SQL", count_all("read_tsv({})", tweets), peers)
    yield from record_jobs("protobuf", "status", "status.proto")
    yield from record_jobs("thrift", "event", "event.thrift")
