"""What bench/python.py times. Rows are in memory first, in the form that a user would hold."""

from functools import partial
from typing import Any

import farrow
import pyarrow.csv
from sklearn import datasets
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.pipeline import make_pipeline

from bench.timing import timed

one_epoch = partial(SGDClassifier, "log_loss", max_iter=1, tol=None, random_state=0)
four_grams = partial(HashingVectorizer, analyzer="char", ngram_range=(4, 4), binary=True)

ESTIMATORS = {
    "default": farrow.FarrowClassifier,
    "one pass": partial(farrow.FarrowClassifier, passes=1),
    "4-grams": partial(farrow.FarrowClassifier, passes=1, ngrams=4, words=0),
    "SGDClassifier": one_epoch,
    "LogisticRegression": LogisticRegression,
    "HashingVectorizer and SGDClassifier": lambda: make_pipeline(
        four_grams(), one_epoch(alpha=1e-6)
    ),
}


def read(path: str, form: str) -> tuple[Any, Any]:
    if form in ("CSR", "NumPy"):
        X, y = farrow.load_libsvm(path, 1 << 20 if form == "CSR" else None)
        return (X if form == "CSR" else X[:, 1:].toarray()), y
    as_tsv = pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False)
    rows = pyarrow.csv.read_csv(path, parse_options=None if form == "DataFrame" else as_tsv)
    if form == "DataFrame":
        return rows.drop_columns("label").to_pandas(), rows["label"].to_numpy()
    texts = rows["text"].to_pylist() if form == "list" else rows["text"].to_pandas()
    return texts, rows["label"].to_numpy()


def fit(estimator: str, form: str, train: str, test: str) -> None:
    fitted = timed(ESTIMATORS[estimator]().fit, *read(train, form))
    print(f"quality={fitted.score(*read(test, form))}")


def predict_proba(estimator: str, form: str, few: str, many: str) -> None:
    """How much it learned from makes no difference to the time."""
    timed(ESTIMATORS[estimator]().fit(*read(few, form)).predict_proba, read(many, form)[0])


def predict(model: str, form: str, data: str) -> None:
    timed(farrow.load(model).predict, read(data, form)[0])


def load_libsvm(path: str) -> None:
    timed(farrow.load_libsvm, path)


def load_svmlight_file(path: str) -> None:
    timed(datasets.load_svmlight_file, path)
