"""Lin and Kolcz's experiment: accuracy against training size and the size of an ensemble.

    ./dev bench experiment           1M, 10M and 100M generated tweets, and the real ones
    ./dev bench "experiment:1 3"     other sizes, in millions

As in their paper: logistic regression on byte 4-grams, one pass, members on disjoint partitions,
majority vote. It writes docs/benchmarks/ensembles.svg. Finished trials are kept in .cache/bench/,
under the program's own hash, so a run that is stopped goes on where it was.
"""

import functools
import hashlib
import os
import random
import subprocess
import tempfile
from collections.abc import Callable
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
TRIALS = int(os.environ.get("FARROW_TRIALS", 10))
Trial = Callable[[int, int, int, Path], float]  # rows, members, seed, a folder


def training(members: int, seed: int, model: Path) -> list[Word]:
    ensemble = ("--ensemble", members, "--combine", "vote") if members > 1 else ()
    return [FARROW, "train", "-o", model, *ONE_PASS, *FOUR_GRAMS, *ensemble, "--seed", seed]


def on_generated(rows: int, members: int, seed: int, folder: Path) -> float:
    """Piped, since 100M tweets would take 8 GB. They come in random order already."""
    command = [FARROW, "dataset", "tweets", "--rows", rows, "--seed", 100 + seed]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as source:
        words = map(str, [*training(members, seed, folder / "model"), "-", "--no-shuffle"])
        subprocess.run(list(words), stdin=source.stdout, capture_output=True, check=True)
    return evaluate(folder / "model", generated("tweets", 200_000, seed=2))


def on_real(rows: int, members: int, seed: int, folder: Path) -> float:
    data = public_data() / "sentiment140-100k"
    header, *lines = (data / "train.tsv").read_bytes().splitlines(keepends=True)
    (folder / "train.tsv").write_bytes(header + b"".join(random.Random(seed).sample(lines, rows)))
    call(*training(members, seed, folder / "model"), folder / "train.tsv")
    return evaluate(folder / "model", data / "test.tsv")


@functools.cache
def program_hash() -> str:
    return hashlib.sha256(FARROW.read_bytes()).hexdigest()[:12]


def accuracy(trial: Trial, rows: int, members: int, seed: int) -> float:
    def make(path: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path.write_text(str(trial(rows, members, seed, Path(folder))))

    name = f"trial-{program_hash()}-{trial.__name__}-{rows}-{members}-{seed}"
    return float(Path(Cached(name, make)).read_text())


def estimate(trial: Trial, rows: int, members: int, trials: int) -> Estimate:
    """The mean, and half the width of its 95% interval."""
    each = [accuracy(trial, rows, members, seed) for seed in range(trials)]
    return Estimate(fmean(each), student.ppf(0.975, trials - 1) * stdev(each) / trials**0.5)


def panel(title: str, trial: Trial, sizes: list[int], trials: int) -> Panel:
    series = {
        f"{rows:,} tweets": [estimate(trial, rows, members, trials) for members in MEMBERS]
        for rows in sizes
    }
    rows = [
        [name, *(f"{one.mean:.4f} ± {one.margin:.4f}" for one in line)]
        for name, line in series.items()
    ]
    print(f"{title}, {trials} trials\n\n{markdown(['Members', *map(str, MEMBERS)], rows)}\n")
    return Panel(title, series)


def main(*millions: str) -> None:
    sizes = [round(float(size) * 1e6) for size in millions or ("1", "10", "100")]
    panels = [
        panel("Real tweets (Sentiment140)", on_real, [5000, 20_000, 80_000], 10),
        panel("Generated tweets", on_generated, sizes, TRIALS),
    ]
    plot = draw(panels, MEMBERS, across="members of the ensemble", up="accuracy")
    (ROOT / "docs/benchmarks/ensembles.svg").write_text(plot)
