"""`farrow score-pairs` beside the three-way join that it replaces."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench.harness import BUILD, FARROW, ROOT, Cached, Job, Run, Word, call, scaled
from bench.inputs import Data
from bench.timing import in_python

TABLES = ("pairs", "viewers", "entities")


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


def small_tables() -> Cached:
    return tables(1000, 200, 100)


TREES = generated("pairs-trees.ubj", "write_booster")
TREES_WITH_DOT = generated("pairs-trees-dot.ubj", "write_booster", "affinity")
TRAINING_ROWS = generated("pairs-training.parquet", "write_training_rows", 100_000, 1)


class Member:
    """A file in a folder that is made when first needed."""

    def __init__(self, folder: Cached, name: str) -> None:
        self.folder, self.name = folder, name

    def __fspath__(self) -> str:
        return f"{self.folder}/{self.name}"

    __str__ = __fspath__


def score_pairs(model: Cached, data: Cached, *options: Word, name: str = "farrow") -> Run:
    words: list[Word] = [FARROW, "score-pairs", model, "--on", "viewer,entity", "-o", "out.parquet"]
    for table in TABLES:
        words += [f"--{table}", Member(data, f"{table}.parquet")]
    return Run([*words, *options], name)


def as_a_script(data: Cached) -> Run:
    def write(path: Path) -> None:
        loads = (f"{t} = LOAD '{data}/{t}.parquet' USING ParquetLoader();" for t in TABLES)
        path.write_text(
            f"{''.join(loads)} scored = SCORE pairs BY (viewer, entity), viewers BY viewer, "
            f"entities BY entity USING '{TREES}'; STORE scored INTO 'out' USING ParquetStorer();"
        )

    return Run([FARROW, "run", Cached(f"{data.name}.pig", write)])


def run_example(folder: Path) -> None:
    call(ROOT / "examples/follow/run", folder)


def jobs() -> Iterator[Job]:
    large = large_tables()
    for size, data in ("1,000", small_tables()), ("skewed", large):
        goal, limit = (2, None) if data is large else (None, 0.1)
        name = "DuckDB and XGBoost"
        peer = in_python("pairs_calls.join_in_duckdb", TREES, data, name=name, goal=goal)
        yield Job(f"join of {size} pairs", "shell", score_pairs(TREES, data), [peer], limit)
        command = replace(score_pairs(TREES, data), name="the command line", goal=1 / 1.5)
        yield Job(f"join of {size} pairs", "Pig", as_a_script(data), [command], limit)

    plans = {"three-way plan": "--plan=join", "4x4 grid": "--grid=4x4", "top 3": "--top=3"}
    others = [score_pairs(TREES, large, option, name=name) for name, option in plans.items()]
    yield Job("plans, trees", "shell", score_pairs(TREES, large), others)
    linear = Data(TRAINING_ROWS, TRAINING_ROWS).model()
    others = [
        score_pairs(linear, large, f"--plan={plan}", name=f"{plan} plan")
        for plan in ("grid", "join")
    ]
    yield Job("plans, linear", "shell", score_pairs(linear, large), others)

    heavy = tables(5_000_000, 20_000, 1_000_000, embedding=256)
    options = ("--dot=affinity=embedding:embedding", "--memory-limit=256MB")
    yield Job("1.1 GB of entities in 256 MB", "shell", score_pairs(TREES_WITH_DOT, heavy, *options))

    example = Cached("follow-example", run_example)
    files = (Member(example, "trees.model"), Member(example, "one_list.tsv"))
    rerank = Run([BUILD / "examples/follow-rerank", *files], self_timed=True)
    yield Job("re-rank one list", "C", rerank, limit=0.001)
