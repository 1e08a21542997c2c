"""Generated inputs that any benchmark module may use. Each is made once, into .cache/bench/."""

import glob
import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.harness import CACHE, FARROW, Cached, Word, call, scaled

# Rows that make 150 to 400 MB of each shape.
LARGE_ROWS = {"tweets": 2_000_000, "rcv1": 200_000, "criteo": 600_000}
SMALL_ROWS = 1000
TEST_ROWS = 50_000


def generated(shape: str, rows: int, seed: int = 1, options: tuple[Word, ...] = ()) -> Cached:
    """Tweets are TSV with the header `label text`; the other shapes are libsvm."""
    extension = "csv" if "csv" in options else "tsv" if shape == "tweets" else "svm"
    name = f"{shape}{''.join(map(str, options))}-{rows}-{seed}.{extension}"
    command = (FARROW, "dataset", shape, "--rows", rows, "--seed", seed, *options)
    return Cached(name, lambda path: call(*command, "-o", path))


def derived(source: Cached, suffix: str, convert: Callable[[Path, Path], object]) -> Cached:
    """The file that `convert(source, target)` makes of another."""
    return Cached(source.name + suffix, lambda path: convert(Path(source), path))


@dataclass(frozen=True)
class Data:
    train: Cached
    test: Cached

    def model(self, *options: Word) -> Cached:
        """Trained again after each build, since a model shows the code that made it."""
        build = zlib.crc32(bytes(FARROW))
        stem = f"{self.train.name}{''.join(map(str, options))}.{build:08x}"

        def make(path: Path) -> None:
            for stale in CACHE.glob(f"{glob.escape(stem)}-*.model"):
                stale.unlink()
            call(FARROW, "train", self.train, "-o", path, *options)

        return Cached(f"{stem}-{FARROW.stat().st_mtime_ns}.model", make)

    def accuracy(self, folder: Path) -> float:
        """A Run's quality: the held-out accuracy of the `model` that it wrote."""
        return evaluate(folder / "model", self.test)


def large(shape: str) -> Data:
    return Data(generated(shape, scaled(LARGE_ROWS[shape])), generated(shape, TEST_ROWS, seed=2))


def small(shape: str) -> Data:
    return Data(generated(shape, SMALL_ROWS), generated(shape, TEST_ROWS, seed=2))


def evaluate(model: Word, data: Word, measure: str = "accuracy", *options: Word) -> float:
    return float(json.loads(call(FARROW, "eval", model, data, "--json", *options))[measure])
