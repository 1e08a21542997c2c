"""Default training beside tuned LIBLINEAR on public data: `./dev bench quality[:SET...]`.

FARROW_DATA names a folder of sets, each a folder with `train` and `test` as .svm, .tsv or .csv.
The peer is LIBLINEAR's logistic regression, as scikit-learn embeds it. Its C, and the way of making
features, are chosen on a fifth of the training rows. It is tuned once, and kept in .cache/.
"""

import csv
import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_svmlight_files
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    KBinsDiscretizer,
    OneHotEncoder,
    StandardScaler,
)

from bench.harness import FARROW, ROOT, Cached, call
from bench.inputs import evaluate
from bench.table import markdown, spell_seconds

COSTS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100)
MOST_BEHIND = 0.01
Split = tuple[Any, Any, Any, Any]  # training rows and labels, then test rows and labels


def public_data() -> Path:
    folder = Path(os.environ.get("FARROW_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        sys.exit("the public data sets are absent; FARROW_DATA names their folder")
    return folder


def label_of(train: Path) -> str:
    """`label`, or in a table without one, the last column."""
    with open(train) as lines:
        names = next(lines).strip().split(",")
    return names[-1] if train.suffix == ".csv" and "label" not in names else "label"


def read_table(path: Path) -> Any:
    if path.suffix == ".csv":
        return pd.read_csv(path)
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, dtype=str, na_filter=False)


def byte_four_grams(text: str) -> list[bytes]:
    data = text.encode()
    return [data[at : at + 4] for at in range(len(data) - 3)]


def featurised(train: Path, test: Path) -> Iterator[Split]:
    """Each way of making features that the peer may choose from."""
    if train.suffix == ".svm":
        yield tuple(load_svmlight_files([train, test]))
        return
    rows, test_rows = read_table(train), read_table(test)
    labels, test_labels = rows.pop(label_of(train)), test_rows.pop(label_of(train))
    if train.suffix == ".tsv":
        rows, test_rows = rows["text"], test_rows["text"]
        encoders = [
            CountVectorizer(analyzer=byte_four_grams, binary=True),
            TfidfVectorizer(analyzer="char", ngram_range=(2, 5), sublinear_tf=True),
        ]
    else:
        numbers = list(rows.select_dtypes("number"))
        filler = {name: -1 if name in numbers else "" for name in rows}
        rows, test_rows = rows.fillna(filler), test_rows.fillna(filler)
        encoders = [
            make_column_transformer(
                (make_pipeline(FunctionTransformer(squash), StandardScaler()), numbers),
                (KBinsDiscretizer(bins), numbers),
                remainder=OneHotEncoder(handle_unknown="ignore"),
                sparse_threshold=1,
            )
            for squash in (None, np.arcsinh)
            for bins in (5, 20)
        ]
    for encoder in encoders:
        yield encoder.fit_transform(rows), labels, encoder.transform(test_rows), test_labels


def fit_and_score(cost: float, measure: str, split: Split) -> float:
    rows, labels, test_rows, test_labels = split
    rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    model = OneVsRestClassifier(LogisticRegression(alpha=1 / cost, solver="liblinear")).fit(
        rows, labels
    )
    if measure == "auc":
        return float(roc_auc_score(test_labels, model.decision_function(test_rows)))
    return float(model.score(test_rows, test_labels))


def tune(train: Path, test: Path, measure: str) -> float:
    trials = []
    for split in featurised(train, test):
        rows, held, labels, held_labels = train_test_split(
            *split[:2], test_size=0.2, random_state=0
        )
        for cost in COSTS:
            score = fit_and_score(cost, measure, (rows, labels, held, held_labels))
            trials.append((score, cost, split))
    _, cost, split = max(trials, key=lambda trial: trial[0])
    return fit_and_score(cost, measure, split)


def compare(train: Path) -> tuple[float, list[str]]:
    test = train.with_stem("test")
    name = train.parent.name
    measure = "auc" if train.suffix == ".csv" else "accuracy"  # the tables' classes are lopsided
    tuned = Cached(
        f"tuned-{name}.json", lambda path: path.write_text(json.dumps(tune(train, test, measure)))
    )
    theirs = float(json.loads(Path(tuned).read_text()))
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        call(FARROW, "train", train, "--label", label_of(train), "-o", Path(folder, "model"))
        seconds = time.perf_counter() - start
        ours = evaluate(Path(folder, "model"), test, measure)
    figures = [f"{ours:.4f}", f"{theirs:.4f}", f"{ours - theirs:+.4f}", spell_seconds(seconds)]
    return ours - theirs, [name, measure, *figures]


def main(*names: str) -> None:
    files = sorted(public_data().glob("*/train.*"))
    results = [compare(train) for train in files if not names or train.parent.name in names]
    leads = [lead for lead, _ in results]
    header = ("Set", "Measure", "farrow", "Tuned LIBLINEAR", "Lead", "Training time")
    print(markdown(header, [row for _, row in results]))
    met = fmean(leads) > 0 and min(leads) >= -MOST_BEHIND
    print(
        f"\nMean lead {fmean(leads):+.4f}, worst {min(leads):+.4f}. The goal, ahead on average and "
        f"never behind by more than {MOST_BEHIND}, is {'met' if met else 'MISSED'}."
    )
