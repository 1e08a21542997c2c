"""Trees beside XGBoost, and `farrow score-pairs` beside the three-way join that it replaces."""

import sys
from collections.abc import Iterator
from pathlib import Path

from bench.harness import BUILD, FARROW, ROOT, Cached, Job, Run, Word, call, scaled

PYTHON_PATH = {"PYTHONPATH": f"{ROOT}:{ROOT / 'python'}"}


def generated(name: str, function: str, *arguments: object) -> Cached:
    def make(path: Path) -> None:
        from bench import pairs_data  # listing the jobs should not wait for NumPy

        getattr(pairs_data, function)(path, *arguments)

    return Cached(name, make)


def tables(pairs: int, viewers: int, entities: int, embedding: int = 0) -> Cached:
    sizes = (scaled(pairs), scaled(viewers), scaled(entities), embedding)
    return generated("pairs-" + "-".join(map(str, sizes)), "write_tables", *sizes)


def large_tables() -> Cached:
    return tables(5_000_000, 1_000_000, 200_000)


def train_linear(path: Path) -> None:
    rows = generated("pairs-training.parquet", "write_training_rows")
    call(FARROW, "train", rows, "-o", path)


TREES = generated("pairs-trees.ubj", "write_booster")
TREES_WITH_DOT = generated("pairs-trees-dot.ubj", "write_booster", "affinity")
LINEAR = Cached("pairs-linear.model", train_linear)


class Member:
    """A file in a folder that is made when first needed."""

    def __init__(self, folder: Cached, name: str) -> None:
        self.folder, self.name = folder, name

    def __fspath__(self) -> str:
        return f"{self.folder}/{self.name}"

    __str__ = __fspath__


def score_pairs(model: Cached, data: Cached, *options: Word, name: str = "farrow") -> Run:
    words: list[Word] = [FARROW, "score-pairs", model, "--on", "viewer,entity", "-o", "out.parquet"]
    for table in ("pairs", "viewers", "entities"):
        words += [f"--{table}", Member(data, f"{table}.parquet")]
    return Run([*words, *options], name)


def in_python(name: str, *words: Word, goal: float | None = None) -> Run:
    command = [sys.executable, "-m", "bench.pairs_peers", *words]
    return Run(command, name, goal, env=PYTHON_PATH, self_timed=True)


def run_example(folder: Path) -> None:
    call(ROOT / "examples/follow/run", folder)


def jobs() -> Iterator[Job]:
    for rows in (1000, scaled(2_000_000)):
        ours = in_python("farrow", "predict", TREES, rows, "farrow")
        theirs = in_python("XGBoost", "predict", TREES, rows, "xgboost", goal=2)
        yield Job(f"100 trees on {rows:,} rows", "Python", ours, [theirs])

    large = large_tables()
    for size, data in (("1,000", tables(1000, 200, 100)), ("skewed", large)):
        goal = 2 if data is large else None
        peer = in_python("DuckDB and XGBoost", "join_in_duckdb", TREES, data, goal=goal)
        yield Job(f"join of {size} pairs", "shell", score_pairs(TREES, data), [peer])

    plans = {"three-way plan": "--plan=join", "4x4 grid": "--grid=4x4", "top 3": "--top=3"}
    others = [score_pairs(TREES, large, option, name=name) for name, option in plans.items()]
    yield Job("plans, trees", "shell", score_pairs(TREES, large), others)
    others = [
        score_pairs(LINEAR, large, f"--plan={plan}", name=f"{plan} plan")
        for plan in ("grid", "join")
    ]
    yield Job("plans, linear", "shell", score_pairs(LINEAR, large), others)

    heavy = tables(5_000_000, 20_000, 1_000_000, embedding=256)
    options = ("--dot=affinity=embedding:embedding", "--memory-limit=256MB")
    yield Job("1.1 GB of entities in 256 MB", "shell", score_pairs(TREES_WITH_DOT, heavy, *options))

    example = Cached("follow-example", run_example)
    files = (Member(example, "trees.model"), Member(example, "one_list.tsv"))
    rerank = Run([BUILD / "examples/follow-rerank", *files], self_timed=True)
    yield Job("re-rank one list", "C", rerank, limit=0.001)
