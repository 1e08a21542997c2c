"""Seeded data with a known signal, and helpers for reading the command's output."""

import csv
import io

import numpy as np

GOOD = ["great", "superb", "lovely", "fine", "moving", "bright"]
BAD = ["awful", "dull", "poor", "weak", "boring", "flat"]
PLAIN = [f"{a}{b}{c}" for a in "bcdfgklm" for b in ("a", "ee", "io", "u") for c in "nprst"]


def sparse_rows(rows, features=200, classes=2, seed=0, density=0.05):
    """A dense array with mostly zeros, and labels drawn from a softmax over it."""
    truth = np.random.default_rng(99).normal(size=(features, classes)) * 2
    random = np.random.default_rng(seed)
    x = (random.random((rows, features)) < density) * random.random((rows, features)).round(3)
    return x, (x @ truth + random.gumbel(size=(rows, classes))).argmax(axis=1)


def write_libsvm(path, x, y):
    with open(path, "w") as file:
        for row, label in zip(x, y, strict=True):
            entries = "".join(f" {i + 1}:{row[i]:.9g}" for i in np.flatnonzero(row))
            file.write(f"{label}{entries}\n")
    return path


def reviews(rows, seed=0):
    random = np.random.default_rng(seed)
    for _ in range(rows):
        good = random.random() < 0.5
        words = [*random.choice(PLAIN, 7), *random.choice(GOOD if good else BAD, 2)]
        yield "pos" if good != (random.random() < 0.05) else "neg", " ".join(words)


def write_table(path, header, rows):
    with open(path, "w", newline="") as file:
        delimiter = "\t" if path.suffix == ".tsv" else ","
        csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows([header, *rows])
    return path


def write_reviews(path, rows, seed=0):
    return write_table(path, ["label", "text"], reviews(rows, seed))


def table(result):
    return list(csv.DictReader(io.StringIO(result.stdout), delimiter="\t", quoting=csv.QUOTE_NONE))


def column(result, name):
    return np.array([float(row[name]) for row in table(result)])


def accuracy(result, labels):
    return np.mean([row["label"] == str(y) for row, y in zip(table(result), labels, strict=True)])


def note(result, *names):
    """The rest of the summary's line that starts with these words."""
    words = " ".join(names).split()
    lines = (line.split() for line in (result.stderr + result.stdout).splitlines())
    return next(" ".join(line[len(words) :]) for line in lines if line[: len(words)] == words)
