"""What a benchmark module is written with.

A module of bench/ takes part by defining `jobs() -> Iterator[Job]`. Listing jobs must be quick, so
inputs are `Cached` files, which are made only when a job that was asked for needs them.
"""

import fcntl
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("FARROW_BUILD", ROOT / "build"))
FARROW = BUILD / "farrow"
CACHE = Path(os.environ.get("FARROW_BENCH_CACHE", ROOT / ".cache" / "bench"))

Word = str | int | float | os.PathLike[str]


class Unavailable(Exception):
    """Something that a job needs is not installed. The message says how to get it."""


@dataclass(frozen=True)
class Run:
    """One process to time. Each starts in an empty folder of its own, so outputs need no path."""

    command: Sequence[Word]
    name: str = "farrow"
    goal: float | None = None
    """On a peer: how many times as fast farrow is meant to be."""
    quality: Callable[[Path], float] | None = None
    """Measures the result, given the run's folder, where the file `stdout` has what it printed."""
    env: Mapping[str, str] = field(default_factory=dict)
    self_timed: bool = False
    """The process prints `seconds=S` for the part that counts, such as a call after its imports."""
    measure: Callable[[], Measure] | None = None
    """Measures it in another way, as in a Spark session. `command` then only lists its needs."""


@dataclass(frozen=True)
class Job:
    name: str
    interface: str
    """One of: shell, Pig, SQL, Python, C, Spark."""
    ours: Run
    peers: Sequence[Run] = ()
    limit: float | None = None
    """A goal in seconds."""
    tolerance: float | None = None
    """How far farrow's quality may be below a peer's."""
    group: str | None = None
    """Jobs of a group also get a row for the geometric mean of their ratios to each peer."""


@dataclass(frozen=True)
class Cached(os.PathLike[str]):
    """A file or folder that `make` writes the first time that its path is asked for."""

    name: str
    make: Callable[[Path], object]

    def __fspath__(self) -> str:
        path = CACHE / self.name
        CACHE.mkdir(parents=True, exist_ok=True)
        with open(CACHE / f".{self.name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not path.exists():
                print(f"making {self.name}", file=sys.stderr)
                with tempfile.TemporaryDirectory(dir=CACHE) as folder:
                    self.make(Path(folder, self.name))
                    Path(folder, self.name).rename(path)
        return str(path)

    def __str__(self) -> str:
        return self.__fspath__()


def call(*command: Word, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """Runs a command that must succeed, untimed, and returns what it printed."""
    words = [str(word) for word in command]
    environment = {**os.environ, **(env or {})}
    done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(words)} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def scaled(rows: int) -> int:
    """The size of a large input, after --scale."""
    return max(min(rows, 1000), round(rows * float(os.environ.get("FARROW_BENCH_SCALE", 1))))


@dataclass(frozen=True)
class Program(os.PathLike[str]):
    """A peer's executable, on the PATH or in the conda environment of bench/ENVIRONMENT.yml."""

    name: str
    remedy: str = ""
    environment: str | None = None

    def __fspath__(self) -> str:
        search = None
        if self.environment:
            suffix = "bench" if self.environment == "environment" else self.environment
            folder = ROOT / f".env-{suffix}"
            call(ROOT / "tools/environment", ROOT / f"bench/{self.environment}.yml", folder)
            search = folder / "bin"
        found = shutil.which(self.name, path=search)
        if not found:
            raise Unavailable(f"{self.name} is missing; {self.remedy}")
        return found

    def __str__(self) -> str:
        return self.__fspath__()


@dataclass
class Measure:
    seconds: float = float("inf")
    peak_bytes: int = 0
    quality: float | None = None
    note: str = ""


def time_once(run: Run, best: Measure) -> None:
    words = [str(word) for word in run.command]
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        folder = Path(name)
        with open(folder / "stdout", "wb") as stdout:
            done = subprocess.run(
                [BUILD / "bench/stopwatch", ".stopwatch", *words],
                cwd=folder,
                env={**os.environ, **run.env},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=subprocess.PIPE,
            )
        if done.returncode:
            problem = done.stderr[-2000:].decode(errors="replace")
            raise RuntimeError(f"{' '.join(words)} failed:\n{problem}")
        seconds, peak_bytes = (folder / ".stopwatch").read_text().split()
        if run.self_timed:
            seconds = re.findall(r"seconds=(\S+)", (folder / "stdout").read_text())[-1]
        best.seconds = min(best.seconds, float(seconds))
        best.peak_bytes = max(best.peak_bytes, int(peak_bytes))
        if run.quality and best.quality is None:
            best.quality = run.quality(folder)


def read_inputs(run: Run) -> None:
    """Brings them into the page cache, so that a run with one turn does not time the disk."""
    named = [Path(word) for word in run.command if isinstance(word, Cached)]
    for path in (*named, *(part for folder in named for part in folder.rglob("*"))):
        if path.is_file():
            with open(path, "rb") as file, open(os.devnull, "wb") as nowhere:
                shutil.copyfileobj(file, nowhere)


def time_side_by_side(runs: Sequence[Run], repeats: int, patience: float) -> list[Measure]:
    """The best of some turns each. A run that takes over `patience` seconds gets one turn."""
    measures = [run.measure() if run.measure else Measure() for run in runs]
    for turn in range(repeats):
        for run, best in zip(runs, measures, strict=True):
            if not run.measure and (turn == 0 or best.seconds <= patience):
                if turn == 0:
                    read_inputs(run)
                time_once(run, best)
    return measures
