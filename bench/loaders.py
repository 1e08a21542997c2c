"""Reading alone: each of our loaders beside the best other readers of its format. Then training
from the formats that DuckDB reads."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from bench.harness import ROOT, Cached, Job, Program, Run, Word, call, scaled
from bench.inputs import SMALL_ROWS, Data, derived, large, small
from bench.peers import Wabbit, on_one_core, reading
from bench.sql import script
from bench.training import FOUR_GRAMS, ONE_PASS, train

ELEPHANT_BIRD = ROOT / "tools/elephant-bird"
SCHEMAS = ROOT / "tests/records/data"
RECORDS = 500_000
PARTS = 5000


def in_python(name: str, imports: str, expression: str, path: Word) -> Run:
    """Times an expression that reads `path`, but not the imports."""
    program = (
        f"import sys, time, {imports}; path = sys.argv[1]; start = time.perf_counter(); "
        f"{expression}; print(f'seconds={{time.perf_counter() - start}}')"
    )
    return Run([sys.executable, "-c", program, path], name, 2, self_timed=True)


def count_all(reader: str, *paths: Word) -> Run:
    """Counting each column makes the reader decode them all."""
    return script(f"SELECT count(COLUMNS(*)) FROM {reader}", *paths)


def records(name: str, count: int) -> Cached:
    def make(path: Path) -> None:
        str(Program("mvn", "Elephant Bird needs Java and Maven"))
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


def libsvm_job(name: str, path: Cached, limit: float | None = None) -> Job:
    load = "sklearn.datasets.load_svmlight_file(path)"
    peers = (
        [] if limit else [in_python("scikit-learn", "sklearn.datasets", load, path), reading(path)]
    )
    return Job(f"libsvm, {name}", "SQL", count_all("read_libsvm({})", path), peers, limit)


def compressed(source: Cached, program: str, suffix: str) -> Cached:
    def convert(plain: Path, packed: Path) -> None:
        with open(packed, "wb") as out:
            subprocess.run([program, "-c", plain], stdout=out, check=True)

    return derived(source, suffix, convert)


def scatter(source: Path, folder: Path) -> None:
    """Each part has the header."""
    folder.mkdir()
    with open(source, "rb") as lines:
        header, size = lines.readline(), source.stat().st_size // PARTS
        for number, chunk in enumerate(iter(lambda: lines.readlines(size), [])):
            (folder / f"{number:05}.tsv").write_bytes(b"".join([header, *chunk]))


def tsv_job(name: str, path: Cached, pattern: str = "", limit: float | None = None) -> Job:
    read_csv = f"read_csv({{}} || '{pattern}', delim = '\t', quote = '', all_varchar = true)"
    polars = (
        f"polars.read_csv(path + '{pattern}', separator='\\t', quote_char=None, infer_schema=False)"
    )
    peers = [
        Run(count_all(read_csv, path).command, "DuckDB's read_csv", 2),
        in_python("Polars", "polars", polars, path),
    ]
    return Job(
        f"TSV, {name}", "SQL", count_all("read_tsv({})", path), [] if limit else peers, limit
    )


def saved_as(options: str) -> Callable[[Path, Path], object]:
    def convert(source: Path, target: Path) -> None:
        call(*script(f"COPY (FROM read_tsv({{}})) TO {{}} ({options})", source, target).command)

    return convert


def table_jobs() -> Iterator[Job]:
    """VW reads the same tweets from its own format, and takes only their words."""
    formats = [
        ("CSV", ".csv", "FORMAT csv"),
        ("quoted CSV", ".quoted.csv", "FORMAT csv, FORCE_QUOTE *"),
        ("JSON lines", ".jsonl", "FORMAT json"),
        ("Parquet", ".table.parquet", "FORMAT parquet"),
    ]
    for name, suffix, options in formats:

        def ours(data: Data, suffix: str = suffix, options: str = options) -> Run:
            saved = replace(data, train=derived(data.train, suffix, saved_as(options)))
            return train(saved, *ONE_PASS, *FOUR_GRAMS)

        tweets = large("tweets")
        peers = [Wabbit(tweets).train(2)]
        yield Job(f"one pass, tweets in {name}", "shell", ours(tweets), peers, tolerance=0.035)
        yield Job(f"one pass, 1,000 tweets in {name}", "shell", ours(small("tweets")), limit=0.1)


def jobs() -> Iterator[Job]:
    for shape in ["rcv1", "criteo"]:
        yield libsvm_job(shape, large(shape).train)
    yield libsvm_job("1,000 rows", small("rcv1").train, limit=0.1)
    tweets = large("tweets").train
    yield tsv_job("tweets", tweets)
    yield tsv_job("gzip", compressed(tweets, "gzip", ".gz"))
    yield tsv_job("zstd", compressed(tweets, "zstd", ".zst"))
    yield tsv_job(f"{PARTS:,} files", derived(tweets, ".files", scatter), "/*")
    yield tsv_job("1,000 rows", small("tweets").train, limit=0.1)
    yield from table_jobs()
    yield from record_jobs("protobuf", "status", "status.proto")
    yield from record_jobs("thrift", "event", "event.thrift")
