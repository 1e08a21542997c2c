"""Shapes of input that the defaults were not tuned on, beside Vowpal Wabbit."""

import gzip
import itertools
import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from bench.harness import FARROW, Cached, Job, Run, scaled
from bench.inputs import Data, derived, generated, large
from bench.peers import Wabbit, labelled_lines, on_one_core
from bench.training import FOUR_GRAMS, ONE_PASS, SPARSE_SHAPES, predict, train

Rows = Iterator[tuple[bytes, bytes]]
CLASSES = 100
WORDS = ("--ngrams", 0, "--words", 1)


def retold(name: str, retell: Callable[[Rows], Rows], tweets: int) -> Data:
    """Generated tweets, made into other labelled text."""

    def convert(source: Path, target: Path) -> None:
        with open(target, "wb") as out:
            out.write(b"label\ttext\n")
            out.writelines(b"%s\t%s\n" % row for row in retell(labelled_lines(source)))

    files = generated("tweets", scaled(tweets)), generated("tweets", 100_000, seed=2)
    return Data(*(derived(file, f".{name}.tsv", convert) for file in files))


def as_documents(rows: Rows) -> Rows:
    """A hundred tweets each, of which only the first few bear on the label."""
    while chunk := list(itertools.islice(rows, 100)):
        label = chunk[0][0]
        texts = [text for i, (other, text) in enumerate(chunk) if other == label or i > 40]
        yield label, b" ".join(texts)


def in_chinese(rows: Rows) -> Rows:
    """Each word becomes two Chinese characters, and the spaces go."""
    spellings: dict[bytes, bytes] = {}

    def spell(word: bytes) -> bytes:
        high, low = divmod(len(spellings), 3000)
        return (chr(0x4E00 + low) + chr(0x4E00 + (low * 7 + high * 131) % 3000)).encode()

    for label, text in rows:
        words = text.split()
        for word in words:
            if word not in spellings:
                spellings[word] = spell(word)
        yield label, b"".join(map(spellings.__getitem__, words))


def by_character(text: bytes) -> bytes:
    return " ".join(text.decode()).encode()


def with_topics(rows: Rows) -> Rows:
    """A class for each row, and two words that usually belong to that class."""
    random = np.random.default_rng(0)
    for _, text in rows:
        topic, other, first, second = random.integers(CLASSES, size=4)
        words = topic, first % 20, other if second < 30 else topic, second % 20
        yield b"%d" % topic, text + b" t%dw%d t%dw%d" % words


def dense(rows: int, seed: int) -> Cached:
    def make(path: Path) -> None:
        weights = np.random.default_rng(0).normal(size=200) / 4
        random = np.random.default_rng(seed)
        line = "%d " + " ".join(f"{index + 1}:%.4f" for index in range(len(weights))) + "\n"
        with open(path, "w") as out:
            for _ in range(rows):
                row = random.normal(size=len(weights))
                out.write(line % (row @ weights > random.logistic(), *row.tolist()))

    return Cached(f"dense-{rows}-{seed}.svm", make)


def compress(source: Path, target: Path) -> None:
    with open(source, "rb") as plain, gzip.open(target, "wb", compresslevel=6) as packed:
        shutil.copyfileobj(plain, packed)


def scatter(source: Path, folder: Path) -> None:
    folder.mkdir()
    with open(source, "rb") as lines:
        size = source.stat().st_size // 5000
        for number, chunk in enumerate(iter(lambda: lines.readlines(size), [])):
            (folder / f"part-{number:05}").write_bytes(b"".join(chunk))


def pair(name: str, vw: Wabbit, *options: str | int, tolerance: float = 0.005) -> Iterator[Job]:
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


def jobs() -> Iterator[Job]:
    yield from pair("long documents", Wabbit(retold("long", as_documents, 2_000_000)), *WORDS)
    chinese = Wabbit(retold("zh", in_chinese, 1_000_000), ("--ngram", 2), split=by_character)
    yield from pair("Chinese text", chinese)
    yield from pair("dense rows", Wabbit(Data(dense(scaled(80_000), 1), dense(10_000, 2))))
    yield from pair("24-bit table", Wabbit(large("criteo"), ("-b", 24)), "--bits", 24)
    topics = Wabbit(retold("topics", with_topics, 300_000), ("-b", 24), classes=CLASSES)
    yield from pair(f"{CLASSES} classes", topics, *WORDS)
    yield from ensembles()
    yield from stored_otherwise()
