"""Training on a DataFrame: a member in each task, and only models come back to the driver."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema

from farrow.library import FarrowError
from farrow.model import Model, Spool, load, merge
from farrow.options import spell
from farrow.spark import shipping
from farrow.spark.bridge import bridge, strings

COLUMN_OPTIONS = ("label", "weight", "order_by", "validate_key", "validate_time")
FEATURE_OPTIONS = ("ngrams", "words", "keep_case", "bits", "kinds", "cross")  # a model fixes them
MOST_CLASSES = 10_000  # a task stops listing labels here, as those of a regression are endless
USUAL_ROUNDS = 3  # in the first, each task also chooses its own settings

Learn = Callable[[Iterable[pa.RecordBatch], Mapping[str, Any], bytes | None], bytes]
"""Trains one member, given its rows, further options, and perhaps a model to go on from."""


class Member(NamedTuple):
    """What a task that had rows sends back."""

    model: bytes | None
    problem: str | None
    labels: list[str]
    rows: int


MEMBER = pa.schema(
    zip(Member._fields, (pa.binary(), pa.string(), pa.list_(pa.string()), pa.int64()), strict=True)
)


def task_threads() -> int:
    context = TaskContext.get()
    return int(context.cpus()) if context else 1


def _train_member(
    pieces: Iterable[pa.RecordBatch], label: str, learn: Callable[[Any], bytes]
) -> Member:
    labels: set[str] = set()
    sizes: list[int] = []

    def watched() -> Iterator[pa.RecordBatch]:
        for piece in pieces:
            sizes.append(len(piece))
            if len(labels) < MOST_CLASSES and not pa.types.is_nested(piece[label].type):
                labels.update(map(spell, piece[label].unique().drop_null().to_pylist()))
            yield piece

    try:
        model, problem = learn(watched()), None
    except FarrowError as error:  # a retry would fail alike
        model, problem = None, str(error)
    return Member(model, problem, sorted(labels), sum(sizes))


def _models(members: list[Member]) -> list[Model]:
    if not members:
        raise FarrowError("there are no rows to train on")
    for member in members:
        if member.problem:
            raise FarrowError(member.problem)
    return [load(member.model or b"") for member in members]


@dataclass(frozen=True)
class Trainer:
    learn: Learn
    label: str
    tasks: int
    combine: str | None
    """With "average", the tasks make one model between them. Otherwise each makes a member."""
    passes: int | None = None
    initial: Model | None = None
    in_order: bool = False

    def _round(self, rows: DataFrame, initial: Model | None, **options: Any) -> list[Member]:
        shared = rows.sparkSession.sparkContext.broadcast(initial and bytes(initial))
        learn, label = self.learn, self.label

        def task(pieces: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            if (first := next(filter(len, pieces), None)) is not None:
                member = _train_member(
                    chain([first], pieces), label, lambda rows: learn(rows, options, shared.value)
                )
                yield pa.RecordBatch.from_pylist([member._asdict()], MEMBER)

        try:
            return [
                Member(*row) for row in rows.mapInArrow(task, from_arrow_schema(MEMBER)).collect()
            ]
        finally:
            shared.destroy()

    def _first_round(self, rows: DataFrame, **options: Any) -> list[Member]:
        """Finding the classes first costs a pass, so they are named only if a task lacks one."""
        members = self._round(rows, self.initial, **options)
        labels = {label for member in members for label in member.labels}
        if all(set(member.labels) == labels for member in members):
            return members
        trained = next((member.model for member in members if member.model), None)
        if trained and not load(trained).classes:  # a regression
            return members
        classes = sorted(labels)
        bridge.check_labels(strings(classes))  # which naming them would pass over
        return self._round(rows, self.initial, **options, classes=classes)

    def _average(self, rows: DataFrame) -> tuple[Model, list[Member]]:
        """Iterative parameter mixing (McDonald, Hall and Mann, 2010)."""
        members = self._first_round(rows, **({"passes": 1} if self.passes else {}))
        models = _models(members)
        model, further = merge(models, "average"), (self.passes or USUAL_ROUNDS) - 1
        if "progressive loss" not in dict(models[0].notes):  # only online learners can go on
            return model, members
        if model.members > 1:  # they binned a table's numbers apart, so all go on from one of them
            model, further = models[0], max(further, 1)
        for _ in range(further):
            model = merge(_models(self._round(rows, model, passes=1)), "average")
        return model, members

    def _deal(self, rows: DataFrame) -> DataFrame:
        """Each task gets an even sample, so that input which is sorted by label does no harm."""
        if not self.in_order:
            return rows.repartition(self.tasks)
        numbered = rows.withColumn("_place", sql.monotonically_increasing_id())
        return numbered.repartition(self.tasks).sortWithinPartitions("_place").drop("_place")

    def train(self, rows: DataFrame) -> tuple[Model, int]:
        """The model, and the number of rows that it learned from."""
        shipping.send_package(rows.sparkSession)
        rows = self._deal(rows)
        if self.tasks > 1 and self.combine == "average":
            try:
                model, members = self._average(rows if self.passes == 1 else rows.persist())
            finally:
                rows.unpersist()
        else:
            members = self._first_round(rows)
            models = _models(members)
            model = merge(models, self.combine) if len(models) > 1 else models[0]
        return model, sum(member.rows for member in members)


def train(rows: DataFrame, options: Mapping[str, Any]) -> Model:
    """With `ensemble`, that many members. Otherwise one model, averaged over all cores."""
    given = dict(options)
    members, combine = given.pop("ensemble", None), given.pop("combine", None)

    def learn(
        pieces: Iterable[pa.RecordBatch], more: Mapping[str, Any], initial: bytes | None
    ) -> bytes:
        spool = Spool(pieces, keep_order=False)  # a shuffle delivers rows in no fixed order
        settings = {"threads": task_threads(), **given, **more}
        settings["classes"] = given.get("classes") or more.get("classes")
        settings |= dict.fromkeys(FEATURE_OPTIONS if initial else ())
        return bytes(spool.train(load(initial) if initial else None, **settings))

    tasks = members or rows.sparkSession.sparkContext.defaultParallelism
    rule = combine if members or combine else "average"
    return Trainer(learn, given["label"], tasks, rule, given.get("passes")).train(rows)[0]
