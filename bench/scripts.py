"""Training through a Pig script, beside the same training on the command line."""

from collections.abc import Iterator
from pathlib import Path

from bench.harness import FARROW, Cached, Job, Run, Word
from bench.inputs import Data, derived, large, small
from bench.training import FOUR_GRAMS, ONE_PASS, train

SHUFFLED = """
rows = FOREACH rows GENERATE *, RANDOM() AS random;
rows = ORDER rows BY random PARALLEL {members};
"""
FILTERED = "rows = FILTER rows BY label IS NOT NULL;"  # which sends the rows through the engine


def without_header(source: Path, target: Path) -> None:
    target.write_bytes(source.read_bytes().partition(b"\n")[2])


def script(name: str, data: Cached, load: str, steps: str, builder: str) -> Cached:
    def write(path: Path) -> None:
        path.write_text(
            f"rows = LOAD '{data}' {load};{steps}STORE rows INTO 'model' USING {builder};"
        )

    return Cached(f"{data.name}-{name}.pig", write)


def jobs_for(shape: str, data: Data, label: str) -> Iterator[Job]:
    options: tuple[Word, ...] = ONE_PASS
    rows, load = data.train, "USING SVMLightStorage() AS (label:int, features:map[])"
    builder = "FeaturesLRClassifierBuilder('passes=1')"
    if shape == "tweets":
        options = (*ONE_PASS, *FOUR_GRAMS)
        rows, load = derived(data.train, ".rows", without_header), "AS (label:int, text:chararray)"
        builder = "TextLRClassifierBuilder('passes=1 ngrams=4 words=0')"
    for name, steps, members in (
        ("shuffled", SHUFFLED.format(members=1), 1),
        ("ensemble", SHUFFLED.format(members=5), 5),
        ("filtered", FILTERED, 1),
    ):
        ours = Run([FARROW, "run", script(name, rows, load, steps, builder)], quality=data.accuracy)
        shell = train(data, *options, "--ensemble", members)
        goal = None if name == "filtered" else 1 / 1.5
        peer = Run(shell.command, "farrow train", goal, data.accuracy)
        yield Job(f"{label}one pass, {shape}, {name}", "Pig", ours, [peer], tolerance=0.01)


def jobs() -> Iterator[Job]:
    for shape in ("rcv1", "criteo", "tweets"):
        yield from jobs_for(shape, large(shape), "")
    yield next(jobs_for("tweets", small("tweets"), "1,000 rows, "))
