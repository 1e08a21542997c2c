"""A reader written from docs/model-format.md alone scores as farrow does."""

import ctypes
import io
import math
import re
import struct
import sys
from itertools import combinations, pairwise, starmap

import pytest
from training.samples import column, reviews, write_table

MASK = (1 << 64) - 1
GOLDEN = 0x9E3779B97F4A7C15


def xxh3(data, seed=0):
    function = ctypes.CDLL(f"{sys.prefix}/lib/libxxhash.so").XXH3_64bits_withSeed
    function.restype = ctypes.c_uint64
    return function(data, ctypes.c_size_t(len(data)), ctypes.c_uint64(seed))


def mix(x):
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & MASK
    x = (x ^ x >> 27) * 0x94D049BB133111EB & MASK
    return x ^ x >> 31


def pair(a, b):
    return mix(mix(a + GOLDEN & MASK) ^ b)


def integer(data):
    return int.from_bytes(data, "little")


def respelt(character):
    point = ord(character)
    both = bytes([point if point < 128 else point % 128 + 128, point // 128 % 256])
    return both if point >= 0x3000 else both[:1]


def hash_word(word, seed):
    if len(word) > 16:
        return xxh3(word, seed)
    return mix(mix(integer(word[:8]) ^ seed) ^ integer(word[8:]))


class Reader(io.BytesIO):
    def take(self, layout):
        values = struct.unpack("<" + layout, self.read(struct.calcsize("<" + layout)))
        return values[0] if len(layout) == 1 else values

    def text(self):
        return self.read(self.take("Q"))

    def many(self, read_one):
        return [read_one() for _ in range(self.take("I"))]

    def table(self, rows):
        layout = self.take("I")
        used = range(rows)
        if layout == 1:
            bitmap = self.read((rows + 7) // 8)
            used = [row for row in used if bitmap[row // 8] >> row % 8 & 1]
        elif layout == 2:
            used = self.many(lambda: self.take("I"))
        return {row: self.take("f") for row in used}


class Model:
    def __init__(self, data):
        assert data[:8] == b"\x89FRW\r\n\x1a\n"
        assert xxh3(data[:-8]) == int.from_bytes(data[-8:], "little")
        file = Reader(data[8:-8])
        assert file.take("I") == 1
        self.classes, _ = file.many(file.text), file.take("I")
        self.inputs = file.many(file.text)
        file.text(), file.take("I"), file.text()
        assert (file.take("I"), file.text(), file.take("II")) == (1, b"linear", (0, 1))
        file.take("d"), file.many(lambda: file.take("I")), file.many(lambda: file.take("I"))
        self.bits, *self.sizes, self.text_flags = file.take("6I")
        self.fields = []
        for _ in self.inputs:
            kind, _, seed, centre, spread, count = file.take("IIQddQ")
            self.fields.append((kind, seed, centre, spread, file.take(f"{count}d")))
        assert file.take("I") == 0
        self.weights = file.table((1 << self.bits) + 1)
        file.text(), file.text()
        assert file.read() == b""

    def text_entries(self, seed, value):
        text = b" " + value.strip().lower().encode() + b" "
        cells = [respelt(c) for c in text.decode()]
        cells = cells if self.text_flags & 2 else [bytes([byte]) for byte in text]
        runs = (
            b"".join(cells[i:j]) for i, j in combinations(range(len(cells) + 1), 2) if j - i < 9
        )
        emphasis = {
            ((integer(gram) ^ pair(seed, len(gram))) * GOLDEN & MASK) >> 64 - self.bits: 1
            for gram in runs
            if self.sizes[0] <= len(gram) <= self.sizes[1]
        }
        words = re.findall(rb"[a-z0-9'\x80-\xff]+|[^a-z0-9'\x80-\xff\s]+", text)
        hashes = [hash_word(word, seed) for word in words]
        emphasis |= {h >> 64 - self.bits: 4 for h in [*hashes, *starmap(pair, pairwise(hashes))]}
        return [(slot << 64 - self.bits, e / len(emphasis) ** 0.5) for slot, e in emphasis.items()]

    def score(self, row):
        entries = []
        for (kind, seed, centre, spread, edges), value in zip(self.fields, row, strict=True):
            if kind == 3:
                entries += self.text_entries(seed, value)
            elif value == "":
                entries.append((pair(seed, 0), 1))
            elif kind == 2:
                entries.append((xxh3(value.encode(), seed), 1))
            else:
                entries.append((pair(seed, 1), max(-10, min(10, (value - centre) / spread))))
                bin_number = sum(edge <= value for edge in edges)
                entries.append((pair(seed, 2), 3 * (bin_number / len(edges) - 0.5)))
                entries.append((pair(seed, 100 + bin_number), 1))
        margin = sum(self.weights.get(h >> 64 - self.bits, 0) * value for h, value in entries)
        return 1 / (1 + math.exp(-margin - self.weights[1 << self.bits]))


ROWS = [
    [
        label,
        f"{text.title()}, ÉTÉ!! it's {'很好😀 неплохо incomprehensibility' * (i % 3)}",
        "" if i % 5 == 0 else i * 0.37 % 9,
        "abc"[i % 3],
    ]
    for i, (label, text) in enumerate(reviews(200))
]


@pytest.fixture
def data(tmp_path):
    return write_table(tmp_path / "a.tsv", ["label", "text", "size", "group"], ROWS)


@pytest.mark.parametrize("cpu", ["portable", "avx2", "best"])
@pytest.mark.parametrize(  # and a size for each layout of the table
    "options", [(6,), (16, "--ngrams", "2-8", "--words", "1-2"), (22,)]
)
def test_the_documented_format_gives_the_same_scores(
    farrow, data, tmp_path, monkeypatch, options, cpu
):
    monkeypatch.setenv("FARROW_CPU", cpu)
    farrow("train", data, "-o", "m", "--bits", *options)
    model = Model((tmp_path / "m").read_bytes())
    assert (model.classes, model.inputs) == ([b"neg", b"pos"], [b"text", b"size", b"group"])
    expected = [model.score(row[1:]) for row in ROWS]
    assert column(farrow("predict", "m", data), "score") == pytest.approx(expected, abs=1e-5)


def test_a_model_of_the_first_format_still_opens(farrow, data, root):
    path = root / "tests" / "training" / "format-1.model"
    expected = [Model(path.read_bytes()).score(row[1:]) for row in ROWS]
    assert column(farrow("predict", path, data), "score") == pytest.approx(expected, abs=1e-5)


@pytest.mark.address_sanitizer
def test_a_changed_or_cut_file_is_refused(farrow, data, tmp_path):
    farrow("train", data, "-o", "m", "--bits", 6)
    whole = (tmp_path / "m").read_bytes()
    for at in [*range(0, len(whole), len(whole) // 15), len(whole) - 1]:
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]):
            (tmp_path / "bad").write_bytes(damaged)
            assert farrow("predict", "bad", data, fails=True).stderr.startswith("farrow: bad: ")
