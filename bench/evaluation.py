"""`farrow eval` and the SQL measures beside scikit-learn's. For VW, see bench/training.py."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench.harness import FARROW, Cached, Job, Run, call, scaled
from bench.inputs import SMALL_ROWS, large, small
from bench.peers import on_one_core
from bench.sql import script
from bench.timing import in_python, printed_quality, timed
from bench.training import ONE_PASS, evaluate

IN_SCIKIT_LEARN = {
    "auc": "roc_auc_score",
    "average_precision": "average_precision_score",
    "log_loss": "log_loss",
}


def measure_file(measure: str, path: str) -> None:
    """Reading the file counts, as it does in SQL."""
    import pandas  # noqa: F401 (pyarrow would import it while the clock runs)
    import pyarrow.parquet
    from sklearn import metrics

    def read_and_measure() -> object:
        columns = (column.to_numpy() for column in pyarrow.parquet.read_table(path).columns)
        return getattr(metrics, IN_SCIKIT_LEARN[measure])(*columns)

    print(f"quality={timed(read_and_measure)}")


def measure_predictions(model: str, data: str) -> None:
    """What `farrow eval` reports, from rows that were read and scored beforehand."""
    import farrow
    from sklearn import metrics

    X, labels = farrow.load_libsvm(data)
    actual, scores = labels > 0, farrow.load(model).predict(X).score

    def measure() -> None:
        for name in IN_SCIKIT_LEARN.values():
            getattr(metrics, name)(actual, scores)
        metrics.precision_recall_fscore_support(actual, scores > 0.5)

    timed(measure)


def scored_rows(rows: int) -> Cached:
    query = (
        "COPY (SELECT (farrow_random(i, 1) < score)::INT AS label, score "
        f"FROM (SELECT i, farrow_random(i) AS score FROM range({rows}) rows(i))) TO {{}}"
    )
    return Cached(f"scores-{rows}.parquet", lambda path: call(*script(query, path).command))


def last_printed(folder: Path) -> float:
    return float((folder / "stdout").read_text().split()[-1])


def jobs() -> Iterator[Job]:
    for name, data in ("criteo", large("criteo")), ("1,000 rows of criteo", small("criteo")):
        ours = evaluate(data, *ONE_PASS)
        files = (data.model(*ONE_PASS), data.train)
        title = "scikit-learn, the measures alone"
        peers = [in_python("evaluation.measure_predictions", *files, name=title, goal=2)]
        peers += [on_one_core(ours)] * (name == "criteo")
        yield Job(f"read, score and measure, {name}", "shell", ours, peers)
        folds = Run([FARROW, "cross-validate", data.train, *ONE_PASS])
        yield Job(f"five folds, {name}", "shell", folds)
    for rows in scaled(10_000_000), SMALL_ROWS:
        file, is_small = scored_rows(rows), rows == SMALL_ROWS
        for measure in IN_SCIKIT_LEARN:
            ours = script(f"SELECT farrow_{measure}(label, score) FROM {{}}", file)
            peer = in_python(
                "evaluation.measure_file",
                measure,
                file,
                name="scikit-learn",
                goal=None if is_small else 2,
                quality=printed_quality,
            )
            ours = replace(ours, quality=last_printed)
            yield Job(f"{measure}, {rows:,} scores", "SQL", ours, [peer], 0.1 if is_small else None)
