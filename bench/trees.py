"""Trees beside XGBoost: scoring by farrow's kernel, and training, which XGBoost does for both."""

from collections.abc import Iterator
from dataclasses import replace

from bench.harness import FARROW, Job, Run, Word, scaled
from bench.inputs import SMALL_ROWS, Data
from bench.pairs import TREES, generated
from bench.sql import script
from bench.timing import in_python, printed_quality

FOREST = generated("pairs-forest.ubj", "write_forest")


def rows_in_parquet(rows: int) -> Data:
    sizes = ((rows, 2), (20_000, 3))
    return Data(
        *(generated(f"trees-{n}-{s}.parquet", "write_training_rows", n, s) for n, s in sizes)
    )


def in_memory(name: str, model: Word, rows: int, *tiers: str) -> Iterator[Job]:
    arguments = ("pairs_calls.predict", str(rows))
    ours = in_python(*arguments, "farrow", model)
    goal = 2 if rows > SMALL_ROWS else None
    peer = in_python(*arguments, "xgboost", model, name="XGBoost's inplace_predict", goal=goal)
    yield Job(f"{name}, {rows:,} rows", "Python", ours, [peer])
    for tier in tiers:
        limited = replace(ours, env={**ours.env, "FARROW_CPU": tier})
        yield Job(f"{name}, {rows:,} rows, {tier} kernels", "Python", limited, [peer])


def from_a_file(rows: int) -> Iterator[Job]:
    file, is_small = rows_in_parquet(rows).train, rows == SMALL_ROWS
    name = "pyarrow and XGBoost"
    peer = in_python(
        "pairs_calls.predict_file", TREES, file, name=name, goal=None if is_small else 2
    )
    query = "COPY (SELECT farrow_predict({}, rows).score FROM {} rows) TO 'scores.parquet'"
    for interface, ours in (
        ("shell", Run([FARROW, "predict", TREES, file, "-o", "scores"])),
        ("SQL", script(query, TREES, file)),
    ):
        title = f"100 trees, {rows:,} rows of Parquet"
        yield Job(title, interface, ours, [peer], 0.1 if is_small else None)


def training(rows: int) -> Job:
    data = rows_in_parquet(rows)
    options = ("--learner", "boosted_trees", "--trees", 100)
    ours = Run([FARROW, "train", data.train, "-o", "model", *options], quality=data.accuracy)
    files = (data.train, data.test)
    peer = in_python("pairs_calls.train_file", *files, name="XGBoost", quality=printed_quality)
    return Job(f"train 100 trees, {rows:,} rows", "shell", ours, [peer], tolerance=0.01)


def jobs() -> Iterator[Job]:
    yield from in_memory("100 trees", TREES, scaled(1_000_000), "avx2", "portable")
    yield from in_memory("100 trees", TREES, SMALL_ROWS)
    yield from in_memory("a forest of depth 12", FOREST, scaled(500_000))
    for rows in scaled(1_000_000), SMALL_ROWS:
        yield from from_a_file(rows)
    yield from map(training, (scaled(100_000), SMALL_ROWS))
