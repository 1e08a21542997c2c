"""Vowpal Wabbit and LIBLINEAR, each given its own best input format, converted beforehand."""

import json
import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from bench.harness import ROOT, Cached, Program, Run, Word, call
from bench.inputs import Data, derived

VW: tuple[Word, ...] = (
    Program("python", environment="environment"),
    ROOT / "bench/vw_driver.py",
    "--quiet",
)
LIBLINEAR_TRAIN = Program("liblinear-train", "install Debian's liblinear-tools")
LIBLINEAR_PREDICT = Program("liblinear-predict", "install Debian's liblinear-tools")


def labelled_lines(path: Path) -> Iterator[tuple[bytes, bytes]]:
    """The label and the rest of each row, of libsvm or of TSV with a header."""
    with open(path, "rb") as lines:
        if path.suffix == ".tsv":
            next(lines)
        for line in lines:
            label, _, rest = line.rstrip(b"\n").partition(b"\t" if path.suffix == ".tsv" else b" ")
            yield label, rest


def vw_label(label: bytes, classes: int) -> bytes:
    """Two generated classes are -1 and 1. More are numbered from 0, and VW's from 1."""
    return b"%d" % (int(label) + 1) if classes > 2 else label


def as_words(text: bytes) -> bytes:
    return text.replace(b":", b" ").replace(b"|", b" ")


def without_ones(features: bytes) -> bytes:
    return (features + b" ").replace(b":1 ", b" ").rstrip()


@dataclass(frozen=True)
class Wabbit:
    """VW on some data."""

    data: Data
    options: tuple[Word, ...] = ()
    classes: int = 2
    loss: str = "logistic"
    split: Callable[[bytes], bytes] = as_words

    def text(self, source: Cached) -> Cached:
        def convert(path: Path, target: Path) -> None:
            spell = self.split if path.suffix == ".tsv" else without_ones
            with open(target, "wb") as out:
                for label, rest in labelled_lines(path):
                    out.write(b"%s | %s\n" % (vw_label(label, self.classes), spell(rest)))

        return derived(source, ".vw", convert)

    def learning(self) -> tuple[Word, ...]:
        reduction = ("--oaa", self.classes) if self.classes > 2 else ()
        return (*VW, "--loss_function", self.loss, *reduction, *self.options)

    def made_by(self, flag: str, suffix: str) -> Cached:
        name = f"{self.data.train.name}{''.join(map(str, self.options))}.vw.{suffix}"
        text = self.text(self.data.train)
        return Cached(name, lambda path: call(*self.learning(), "-d", text, flag, path))

    def accuracy(self, folder: Path) -> float:
        test = self.text(self.data.test)
        call(*VW, "-t", "-i", "model", "-d", test, "-p", "guesses", cwd=folder)
        guesses = [float(line.split()[0]) for line in (folder / "guesses").read_text().splitlines()]
        labels = [int(label) for label, _ in labelled_lines(Path(test))]
        pairs = zip(guesses, labels, strict=True)
        return fmean(a == b if self.classes > 2 else (a > 0) == (b > 0) for a, b in pairs)

    def train(self, goal: float | None, *source: Word, name: str = "VW") -> Run:
        source = source or ("-d", self.text(self.data.train))
        command = [*self.learning(), *source, "-f", "model"]
        return Run(command, name, goal, self.accuracy, self_timed=True)

    def train_from_cache(self, goal: float) -> Run:
        cache = self.made_by("--cache_file", "cache")
        return self.train(goal, "--cache_file", cache, name="VW from its cache")

    def test(self, goal: float | None, *options: Word) -> Run:
        """On the training rows, which are the large file."""
        command = [*VW, "-t", "-i", self.made_by("-f", "model"), "-d", self.text(self.data.train)]
        return Run([*command, *options], "VW", goal, self_timed=True)

    def predict(self, goal: float | None) -> Run:
        return self.test(goal, "-p", "predictions")


def liblinear_command(data: Data, cost: float) -> list[Word]:
    return [LIBLINEAR_TRAIN, "-q", "-s", 0, "-B", 1, "-c", cost, data.train, "model"]


def liblinear_accuracy(data: Data, folder: Path) -> float:
    printed = call(LIBLINEAR_PREDICT, data.test, "model", "guesses", cwd=folder)
    right, rows = re.findall(r"\((\d+)/(\d+)\)", printed)[0]
    return int(right) / int(rows)


def liblinear(data: Data, goal: float, cost: float = 1) -> Run:
    def accuracy(folder: Path) -> float:
        return liblinear_accuracy(data, folder)

    return Run(liblinear_command(data, cost), "LIBLINEAR", goal, accuracy)


def climb(score: Callable[[float], float]) -> dict[float, float]:
    """Scores of C = 1 and of powers of 2 on either side, for as long as they improve."""
    scores = {1.0: score(1.0)}
    for step in 0.5, 2.0:
        cost = max(scores, key=scores.__getitem__)
        while cost * step not in scores:
            scores[cost * step] = score(cost * step)
            if scores[cost * step] <= scores[cost]:
                break
            cost *= step
    return scores


def tuned_liblinear(data: Data, goal: float) -> Run:
    """Timed once with its default C, and credited with its best C's accuracy on the test rows."""

    def accuracy_at(cost: float) -> float:
        with tempfile.TemporaryDirectory() as folder:
            call(*liblinear_command(data, cost), cwd=Path(folder))
            return liblinear_accuracy(data, Path(folder))

    tuning = derived(
        data.train, ".tuning.json", lambda _, path: path.write_text(json.dumps(climb(accuracy_at)))
    )
    return replace(
        liblinear(data, goal),
        name="LIBLINEAR, quality at its best C",
        quality=lambda _: float(max(json.loads(Path(tuning).read_text()).values())),
    )


def reading(path: Word) -> Run:
    """The floor under any job: copying the bytes out of the page cache."""
    return Run(["sh", "-c", 'cat "$0" >/dev/null', path], "reading the bytes")


def on_one_core(run: Run, goal: float = 1.7) -> Run:
    return Run(["taskset", "-c", 0, *run.command], "farrow on one core", goal)
