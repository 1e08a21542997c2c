"""Whether time is linear and memory flat: at the benchmark's size, at ten times it, and on one
stream of more than 2^32 non-zeros. It runs only when named, as `./dev bench scale[:WORDS]`.

A larger input is the same file named again and again, which needs no more disk.
"""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from bench.harness import FARROW, Measure, Run, Word, scaled, time_once, time_side_by_side
from bench.inputs import Data, generated, large
from bench.table import markdown, spell_seconds
from bench.training import FOUR_GRAMS, ONE_PASS

TIMES = 10
STREAM_ENTRIES = 2**32 + 2**26
PIECE_ROWS = 100_000

Command = Callable[[Sequence[Word]], Sequence[Word]]


def sql(query: str) -> Command:
    def command(files: Sequence[Word]) -> Sequence[Word]:
        text = query.replace("FILES", str([str(file) for file in files]))
        return ["sh", "-c", 'echo "$1" >query.sql && exec "$0" run query.sql', FARROW, text]

    return command


def commands(shape: str, data: Data) -> Iterator[tuple[str, Command]]:
    options = (*ONE_PASS, *FOUR_GRAMS) if shape == "tweets" else ONE_PASS
    model = data.model(*options)
    yield "one pass", lambda files: [FARROW, "train", *files, *options, "-o", "model"]
    yield "predict", lambda files: [FARROW, "predict", model, *files, "-o", "/dev/null"]
    yield "eval", lambda files: [FARROW, "eval", model, *files]
    if shape == "rcv1":
        yield "default training", lambda files: [FARROW, "train", *files, "-o", "model"]
        training = "SELECT octet_length(farrow_train(label, features, 'passes=1'))"
        yield "one pass in SQL", sql(f"{training} FROM read_libsvm(FILES);")


def megabytes(measure: Measure) -> str:
    return f"{measure.peak_bytes / 2**20:.0f} MB"


def growth_rows(wanted: str) -> Iterator[list[str]]:
    for shape in "rcv1", "criteo", "tweets":
        data = large(shape)
        for job, command in commands(shape, data):
            if wanted in (name := f"{job}, {shape}"):
                runs = [Run(command([data.train] * times)) for times in (1, TIMES)]
                once, more = time_side_by_side(runs, repeats=2, patience=3)
                seconds = [spell_seconds(once.seconds), spell_seconds(more.seconds)]
                growth = f"{more.seconds / once.seconds:.1f}x"
                yield [name, *seconds, growth, megabytes(once), megabytes(more)]


def through_pipe(piece: Path, repeats: int, *words: Word) -> Sequence[Word]:
    producer = f"for _ in $(seq {repeats}); do cat {shlex.quote(str(piece))}; done"
    return ["bash", "-o", "pipefail", "-c", f'{producer} | "$@" 2>&1', "-", FARROW, *words]


def stream_rows() -> Iterator[list[str]]:
    """Training copies a pipe to TMPDIR, packed, which here takes about 33 GB."""
    data = Data(generated("criteo", PIECE_ROWS), large("criteo").test)
    piece = Path(data.train)
    entries = piece.read_bytes().count(b":")
    repeats = -(-scaled(STREAM_ENTRIES) // entries)
    rows = repeats * PIECE_ROWS

    def check_count(folder: Path) -> float:
        counts = re.findall(r"\d+", (folder / "stdout").read_text().replace(",", ""))
        if str(rows) not in counts:
            raise RuntimeError(f"farrow did not report all {rows} rows")
        return data.accuracy(folder) if (folder / "model").exists() else 0

    streamed: dict[str, list[Word]] = {
        "one pass": ["train", "-", *ONE_PASS, "-o", "model"],
        "eval": ["eval", data.model(*ONE_PASS), "-"],
    }
    for name, words in streamed.items():
        run = Run(through_pipe(piece, repeats, *words), quality=check_count)
        time_once(run, measure := Measure())
        accuracy = f"{measure.quality:.4f}" if measure.quality else ""
        sizes = [f"{rows:,}", f"{repeats * entries:,}"]
        yield [name, *sizes, spell_seconds(measure.seconds), megabytes(measure), accuracy]


def main(*words: str) -> None:
    wanted = " ".join(words)
    if rows := list(growth_rows(wanted)):
        larger = f"at {TIMES}x"
        print(markdown(["Job", "Time", larger, "Growth", "Peak memory", larger], rows))
    if wanted in "stream":
        header = ["Through a pipe", "Rows", "Non-zeros", "Time", "Peak memory", "Accuracy"]
        print("\n" + markdown(header, list(stream_rows())))
