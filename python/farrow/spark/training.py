"""Training on a DataFrame: a member in each task, and only models come back to the driver."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame

from farrow.library import FarrowError
from farrow.model import Model, Spool, load, merge
from farrow.options import spell
from farrow.spark import shipping

COLUMN_OPTIONS = ("label", "weight", "order_by", "validate_key", "validate_time")
MOST_CLASSES = 100_000  # a task stops listing labels here, as those of a regression are endless
TASK_RESULT = "model binary, labels array<string>, problem string"


def task_threads() -> int:
    context = TaskContext.get()
    return int(context.cpus()) if context else 1


@dataclass(frozen=True)
class Member:
    """What a task that had rows sent back."""

    model: bytes | None
    labels: list[str]
    problem: str | None


def _noting_labels(
    pieces: Iterable[pa.RecordBatch], column: str, labels: set[str]
) -> Iterator[pa.RecordBatch]:
    for piece in pieces:
        if len(labels) < MOST_CLASSES and column in piece.schema.names:
            labels.update(map(spell, piece[column].unique().drop_null().to_pylist()))
        yield piece


def _train_members(
    rows: DataFrame, options: Mapping[str, Any], initial: Model | None = None
) -> list[Member]:
    shared = rows.sparkSession.sparkContext.broadcast(initial and bytes(initial))

    def task(pieces: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        labels: set[str] = set()
        model, problem = None, None
        pieces = _noting_labels(pieces, options.get("label", "label"), labels)
        spool = Spool(pieces, keep_order=False)  # a shuffle delivers rows in no fixed order
        if not spool.rows:
            return
        try:
            start = shared.value and load(shared.value)
            model = bytes(spool.train(start, **{"threads": task_threads(), **options}))
        except FarrowError as error:  # a retry would fail alike
            problem = str(error)
        names = pa.array([sorted(labels)], pa.list_(pa.string()))
        columns = [pa.array([model], pa.binary()), names, pa.array([problem], pa.string())]
        yield pa.record_batch(columns, ["model", "labels", "problem"])

    try:
        return [Member(*row) for row in rows.mapInArrow(task, TASK_RESULT).collect()]
    finally:
        shared.destroy()


def _models(members: list[Member]) -> list[Model]:
    if not members:
        raise FarrowError("there are no rows to train on")
    for member in members:
        if member.problem:
            raise FarrowError(member.problem)
    return [load(member.model or b"") for member in members]


def _first_round(rows: DataFrame, options: dict[str, Any]) -> list[Model]:
    """Finding the classes first would cost a pass, so they are named only if a task lacks one."""
    members = _train_members(rows, options)
    labels = {label for member in members for label in member.labels}
    lacking = [member for member in members if set(member.labels) != labels]
    if lacking and "classes" not in options and options.get("loss") != "squared":
        members = _train_members(rows, {**options, "classes": sorted(labels)})
    return _models(members)


@contextmanager
def _kept(rows: DataFrame) -> Iterator[DataFrame]:
    try:
        yield rows.persist()
    finally:
        rows.unpersist()


def _average(rows: DataFrame, options: dict[str, Any]) -> Model:
    """Iterative parameter mixing (McDonald, Hall and Mann, 2010)."""
    passes = options.get("passes")
    with _kept(rows):
        models = _first_round(rows, {**options, "passes": passes and 1})
        model = merge(models, "average")
        further = int(passes or 1) - 1
        if model.members > 1:  # they binned a table's numbers apart, so all go on from one of them
            model, further = models[0], max(further, 1)
        for _ in range(further):
            model = merge(_models(_train_members(rows, {**options, "passes": 1}, model)), "average")
    return model


def train(rows: DataFrame, options: Mapping[str, Any]) -> Model:
    """With `ensemble`, that many members. Otherwise one model, averaged over the cluster's cores.

    Rows are dealt out evenly first, so that input which is sorted by label does no harm.
    """
    shipping.send_package(rows.sparkSession)
    given = {name: value for name, value in options.items() if value is not None}
    members, combine = given.pop("ensemble", None), given.pop("combine", None)
    tasks = int(members or rows.sparkSession.sparkContext.defaultParallelism)
    rows = rows.repartition(tasks)
    if tasks > 1 and (combine or ("probability" if members else "average")) == "average":
        return _average(rows, given)
    return merge(_first_round(rows, given), combine)
