"""Shapes of input that the defaults were not tuned on, beside Vowpal Wabbit."""

import gzip
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench.harness import FARROW, Job, Run, Word, scaled
from bench.inputs import LARGE_ROWS, Data, derived, generated, large
from bench.peers import Wabbit, as_words, on_one_core
from bench.training import FOUR_GRAMS, ONE_PASS, SPARSE_SHAPES, predict, train

CLASSES = 100
WORDS = ("--ngrams", 0, "--words", 1)


def shaped(shape: str, rows: int, *options: Word) -> Data:
    train_rows, test_rows = scaled(rows), min(rows // 4, 50_000)
    return Data(generated(shape, train_rows, 1, options), generated(shape, test_rows, 2, options))


def by_character(text: bytes) -> bytes:
    return " ".join(as_words(text).decode()).encode()


def compress(source: Path, target: Path) -> None:
    with open(source, "rb") as plain, gzip.open(target, "wb", compresslevel=6) as packed:
        shutil.copyfileobj(plain, packed)


def scatter(source: Path, folder: Path) -> None:
    folder.mkdir()
    with open(source, "rb") as lines:
        size = source.stat().st_size // 5000
        for number, chunk in enumerate(iter(lambda: lines.readlines(size), [])):
            (folder / f"part-{number:05}").write_bytes(b"".join(chunk))


def pair(name: str, vw: Wabbit, *options: Word, tolerance: float = 0.005) -> Iterator[Job]:
    ours = train(vw.data, *ONE_PASS, *options)
    yield Job(f"one pass, {name}", "shell", ours, [vw.train(2)], tolerance=tolerance)
    yield Job(f"predict, {name}", "shell", predict(vw.data, *ONE_PASS, *options), [vw.predict(2)])


def stored_otherwise() -> Iterator[Job]:
    data = large("rcv1")
    vw = Wabbit(data, ("-b", SPARSE_SHAPES["rcv1"]))
    text = vw.text(data.train)
    ours = train(replace(data, train=derived(data.train, ".gz", compress)), *ONE_PASS)
    theirs = vw.train(2, "--compressed", "-d", derived(text, ".gz", compress))
    yield Job("one pass, gzip", "shell", ours, [theirs], tolerance=0.005)
    ours = train(replace(data, train=derived(data.train, ".parts", scatter)), *ONE_PASS)
    theirs = vw.train(2, name="VW, from one file")
    yield Job("one pass, 5,000 small files", "shell", ours, [theirs], tolerance=0.005)


def ensembles() -> Iterator[Job]:
    """VW has no ensemble over partitions. Its one model does the same number of updates."""
    data = large("tweets")
    options = (*ONE_PASS, *FOUR_GRAMS, "--ensemble", 41)
    ours = train(data, *options)
    one_model = Wabbit(data).train(None, name="VW, one model of words")
    yield Job("one pass, 41 members", "shell", ours, [one_model, on_one_core(ours)])
    few = Data(generated("tweets", scaled(200_000)), data.test)
    scoring = Run([FARROW, "predict", data.model(*options), few.train, "-o", "predictions"])
    bagged = replace(Wabbit(few, ("--bootstrap", 41)).predict(2), name="VW, bootstrap of 41")
    yield Job("predict, 41 members", "shell", scoring, [bagged])


def tables() -> Iterator[Job]:
    """VW reads the same rows, with their features made beforehand."""
    table = shaped("criteo", LARGE_ROWS["criteo"], "--format", "csv")
    vw = Wabbit(large("criteo"), ("-b", SPARSE_SHAPES["criteo"]))
    ours = train(table, *ONE_PASS)
    yield Job("one pass, a CSV table", "shell", ours, [vw.train(2)], tolerance=0.005)
    yield Job("predict, a CSV table", "shell", predict(table, *ONE_PASS), [vw.predict(2)])


def other_learners() -> Iterator[Job]:
    data = large("criteo")
    bits = ("-b", SPARSE_SHAPES["criteo"])
    for name, ours, theirs in (
        ("Pegasos", ("--learner", "pegasos", "--loss", "hinge"), Wabbit(data, bits, loss="hinge")),
        ("FTRL", ("--learner", "ftrl"), Wabbit(data, (*bits, "--ftrl"))),
    ):
        run = train(data, *ONE_PASS, *ours)
        yield Job(f"one pass, {name}", "shell", run, [theirs.train(2)], tolerance=0.005)
    regression = replace(train(data, *ONE_PASS, "--loss", "squared"), quality=None)
    peer = replace(Wabbit(data, bits, loss="squared").train(2), quality=None)
    yield Job("one pass, regression", "shell", regression, [peer])


def jobs() -> Iterator[Job]:
    yield from pair("long documents", Wabbit(shaped("tweets", 16_000, "--length", 1500)), *WORDS)
    chinese = Wabbit(shaped("tweets", 1_000_000, "--chinese"), ("--ngram", 2), split=by_character)
    yield from pair("Chinese text", chinese)
    yield from pair("dense rows", Wabbit(shaped("dense", 150_000)))
    # Hashed pairs of words reach all of the table, which small libsvm indices would not.
    bigrams = Wabbit(large("tweets"), ("-b", 24, "--ngram", 2))
    yield from pair("24-bit table", bigrams, "--ngrams", 0, "--words", "1-2", "--bits", 24)
    topics = Wabbit(shaped("tweets", 500_000, "--classes", CLASSES), ("-b", 24), classes=CLASSES)
    yield from pair(f"{CLASSES} classes", topics, *WORDS)
    yield from ensembles()
    yield from stored_otherwise()
    yield from tables()
    yield from other_learners()
