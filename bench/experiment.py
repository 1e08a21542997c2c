"""Lin and Kolcz's experiment: accuracy against training size and the size of an ensemble.

    ./dev bench experiment                       1M, 10M and 100M generated tweets, 10 trials each
    ./dev bench "experiment:1x5 100x1/1,5,41"    MILLIONSxTRIALS, and after a slash, the members

As in their paper: logistic regression on byte 4-grams, one pass, members on disjoint partitions,
majority vote. It writes docs/benchmarks/ensembles.svg. Finished trials are kept in .cache/bench/,
under the program's own hash, so a run that is stopped goes on where it was.
"""

import functools
import hashlib
import json
import random
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev

from scipy.stats import t as student

from bench.harness import FARROW, ROOT, Cached, Word, call
from bench.inputs import evaluate, generated
from bench.plot import Estimate, Panel, draw
from bench.quality import public_data
from bench.table import markdown
from bench.training import FOUR_GRAMS, ONE_PASS

MEMBERS = (1, 3, 5, 11, 21, 41)
Draw = Callable[[int, int, Path], Word]  # writes a trial's training rows, and gives the test rows


@dataclass(frozen=True)
class Size:
    rows: int
    trials: int = 10
    members: tuple[int, ...] = MEMBERS

    @staticmethod
    def parse(text: str) -> Size:
        amount, _, members = text.partition("/")
        millions, _, trials = amount.partition("x")
        chosen = tuple(map(int, members.split(","))) if members else MEMBERS
        return Size(round(float(millions) * 1e6), int(trials or 10), chosen)


def draw_generated(rows: int, seed: int, path: Path) -> Word:
    call(FARROW, "dataset", "tweets", "--rows", rows, "--seed", 100 + seed, "-o", path)
    return generated("tweets", 200_000, seed=2)


def draw_real(rows: int, seed: int, path: Path) -> Word:
    data = public_data() / "sentiment140-100k"
    header, *lines = (data / "train.tsv").read_bytes().splitlines(keepends=True)
    path.write_bytes(header + b"".join(random.Random(seed).sample(lines, rows)))
    return data / "test.tsv"


@functools.cache
def program_hash() -> str:
    return hashlib.sha256(FARROW.read_bytes()).hexdigest()[:12]


def trial(draw_rows: Draw, size: Size, seed: int) -> list[float]:
    """The accuracy of each size of ensemble, all trained on the same rows."""

    def make(path: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            rows, model = Path(folder, "train.tsv"), Path(folder, "model")
            test = draw_rows(size.rows, seed, rows)
            accuracies = []
            for members in size.members:
                ensemble = ("--ensemble", members, "--combine", "vote") if members > 1 else ()
                options = [*ONE_PASS, *FOUR_GRAMS, *ensemble, "--seed", seed, "--keep-state", "no"]
                call(FARROW, "train", rows, "-o", model, *map(str, options))
                accuracies.append(evaluate(model, test))
        path.write_text(json.dumps(accuracies))

    parts = (program_hash(), draw_rows.__name__, size.rows, seed, *size.members)
    return list(json.loads(Path(Cached("-".join(map(str, ["trial", *parts])), make)).read_text()))


def estimate(each: tuple[float, ...]) -> Estimate:
    """The mean, and half the width of its 95% interval, which one trial does not have."""
    count = len(each)
    margin = student.ppf(0.975, count - 1) * stdev(each) / count**0.5 if count > 1 else 0
    return Estimate(fmean(each), margin)


def spell(one: Estimate | None) -> str:
    return f"{one.mean:.4f}" + f" ± {one.margin:.4f}" * bool(one.margin) if one else ""


def panel(title: str, draw_rows: Draw, sizes: list[Size]) -> Panel:
    series, rows = {}, []
    columns = sorted({members for size in sizes for members in size.members})
    for size in sizes:
        trials = [trial(draw_rows, size, seed) for seed in range(size.trials)]
        line = dict(zip(size.members, map(estimate, zip(*trials, strict=True)), strict=True))
        series[f"{size.rows:,}"] = line
        rows.append([f"{size.rows:,}", str(size.trials), *(spell(line.get(n)) for n in columns)])
    print(f"{title}\n\n{markdown(['Tweets', 'Trials', *map(str, columns)], rows)}\n", flush=True)
    return Panel(title, series)


def main(*sizes: str) -> None:
    panels = [
        panel("Real tweets (Sentiment140)", draw_real, [Size(5000), Size(20_000), Size(80_000)]),
        panel("Generated tweets", draw_generated, [*map(Size.parse, sizes or ("1", "10", "100"))]),
    ]
    plot = draw(panels, MEMBERS, across="members of the ensemble", up="accuracy")
    (ROOT / "docs/benchmarks/ensembles.svg").write_text(plot)
