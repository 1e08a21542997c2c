"""Python beside the command and scikit-learn, and the C library's time for one row.

The Python runs time the call alone, on rows that are in memory already.
"""

import csv
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bench.harness import BUILD, FARROW, ROOT, Job, Run, Word
from bench.inputs import Data, generated, large, small

PAPER = {"passes": 1, "ngrams": 4, "words": 0}
PAPER_FLAGS = [word for name, value in PAPER.items() for word in (f"--{name}", value)]
ROWS_FOR_SCIKIT_LEARN = 200_000


def call(function: Callable[..., object], *files: Word, **details: Any) -> Run:
    command = [sys.executable, "-m", "bench.python", function.__name__, *files]
    return Run(command, env={"PYTHONPATH": f"{ROOT}:{ROOT}/python"}, self_timed=True, **details)


def printed_accuracy(folder: Path) -> float:
    return float((folder / "stdout").read_text().split("accuracy=")[1])


def against_the_command(name: str, data: Data) -> Iterator[Job]:
    flags = PAPER_FLAGS if "tweets" in name else PAPER_FLAGS[:2]
    command = [FARROW, "train", data.train, "-o", "model", *flags]
    ours = call(fit, data.train, data.test, quality=printed_accuracy)
    peer = Run(command, "the command", 1 / 1.5, data.accuracy)
    yield Job(f"fit, {name}", "Python", ours, [peer], tolerance=0.005)
    model = data.model(*flags)
    peer = Run([FARROW, "predict", model, data.train, "-o", "out"], "the command", 1 / 1.5)
    yield Job(f"predict, {name}", "Python", call(predict, model, data.train), [peer])


def jobs() -> Iterator[Job]:
    tweets, rcv1 = large("tweets"), large("rcv1")
    yield from against_the_command("tweets", tweets)
    yield from against_the_command("rcv1", rcv1)
    yield from against_the_command("1,000 tweets", small("tweets"))

    files = (generated("tweets", ROWS_FOR_SCIKIT_LEARN), tweets.test)
    name = "HashingVectorizer and SGDClassifier"
    peer = call(fit_scikit_learn, *files, name=name, goal=30, quality=printed_accuracy)
    ours = call(fit_list, *files, quality=printed_accuracy)
    yield Job("fit, a list of 200,000 tweets", "Python", ours, [peer], tolerance=0)

    peer = call(load_svmlight_file, rcv1.train, name="load_svmlight_file", goal=15)
    yield Job("load_libsvm, rcv1", "Python", call(load_libsvm, rcv1.train), [peer])

    for name, flags in (("4-grams", PAPER_FLAGS), ("default features", ["--passes", 1])):
        run = Run([BUILD / "bench/one_row", tweets.model(*flags), tweets.test], self_timed=True)
        yield Job(f"a million calls on one tweet each, {name}", "C", run, limit=2)


def timed(function: Callable[..., Any], *arguments: object) -> Any:
    start = time.perf_counter()
    result = function(*arguments)
    print(f"seconds={time.perf_counter() - start}")
    return result


def read(path: str) -> tuple[Any, Any]:
    import pandas
    from farrow import load_libsvm

    if path.endswith(".svm"):
        return load_libsvm(path, 1 << 20)
    rows = pandas.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE)
    return rows["text"], rows["label"]


def fit_and_test(estimator: Any, train: str, test: str, hold: Callable[[Any], Any]) -> None:
    X, y = read(train)
    timed(estimator.fit, hold(X), y)
    print(f"accuracy={estimator.score(*read(test))}")


def fit(train: str, test: str, hold: Callable[[Any], Any] = lambda X: X) -> None:
    from farrow import FarrowClassifier

    options = {"passes": 1} if train.endswith(".svm") else PAPER
    fit_and_test(FarrowClassifier(**options), train, test, hold)


def fit_list(train: str, test: str) -> None:
    fit(train, test, list)


def fit_scikit_learn(train: str, test: str) -> None:
    """One pass over the same 4-grams."""
    from sklearn.feature_extraction.text import HashingVectorizer
    from sklearn.linear_model import SGDClassifier
    from sklearn.pipeline import make_pipeline

    vectorizer = HashingVectorizer(analyzer="char", ngram_range=(4, 4), binary=True)
    learner = SGDClassifier("log_loss", alpha=1e-6, max_iter=1, tol=None, random_state=0)
    fit_and_test(make_pipeline(vectorizer, learner), train, test, list)


def predict(model: str, data: str) -> None:
    import farrow

    timed(farrow.load(model).predict, read(data)[0])


def load_libsvm(path: str) -> None:
    import farrow

    timed(farrow.load_libsvm, path)


def load_svmlight_file(path: str) -> None:
    from sklearn import datasets

    timed(datasets.load_svmlight_file, path)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
