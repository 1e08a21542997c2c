"""Training, loading and applying models."""

import ctypes
import os
from collections.abc import Callable, Iterable, Sequence
from itertools import count, takewhile
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from farrow import tables
from farrow.library import (
    FarrowError,
    Handle,
    Progress,
    Training,
    addresses,
    c,
    c_path,
    interruptibly,
)
from farrow.options import encode

Path = str | os.PathLike[str]
Floats = NDArray[np.float64]

QUICK_ROWS = 10_000  # scoring fewer ends before Ctrl-C matters
OUTPUTS = ("labels", "confidence", "scores", "probabilities", "margins")  # of farrow_predictions


class Predictions(NamedTuple):
    """A value a row. Where the input is null, `label` is None and the numbers are NaN."""

    label: NDArray[np.object_]
    """The predicted class, as text; None for regression."""
    confidence: Floats
    """The probability of that class."""
    score: Floats
    """With two classes, the probability of the positive one; for regression, the value."""


class Model(Handle):
    """A trained model, which never changes. Threads may share it, and it can be pickled.

    Get one from `train`, `load` or `merge`.
    """

    def __init__(self, address: int) -> None:
        super().__init__(address, c.model_destroy)
        self.classes = self._names(c.model_class)
        """Empty for regression. Of two classes, the second is the positive one."""
        self.inputs = self._names(c.model_input)
        """The columns that it reads. An unnamed input is ""."""
        self.members: int = c.model_member_count(self)

    def _names(self, name_at: Callable[[Model, int], bytes | None]) -> tuple[str, ...]:
        names = takewhile(lambda name: name is not None, (name_at(self, i) for i in count()))
        return tuple((name or b"").decode(errors="replace") for name in names)

    def __repr__(self) -> str:
        return f"<farrow.Model classes={self.classes} inputs={self.inputs} members={self.members}>"

    def __reduce__(self) -> tuple[Callable[[bytes], Model], tuple[bytes]]:
        return load, (bytes(self),)

    def __bytes__(self) -> bytes:
        """The model file."""
        size = ctypes.c_size_t()
        encoded = Handle(c.model_encode(self, ctypes.byref(size)), c.free)
        return bytes((ctypes.c_char * size.value).from_address(encoded._as_parameter_))

    def save(self, path: Path) -> None:
        """Replaces the file atomically."""
        c.model_save(self, c_path(path))

    @property
    def notes(self) -> list[tuple[str, str]]:
        """What training saw and chose, as names and values."""
        size = ctypes.c_size_t()
        text = ctypes.string_at(c.model_notes(self, ctypes.byref(size)), size.value)
        lines = (line.partition("\t") for line in text.decode(errors="replace").split("\n") if line)
        return [(name, value) for name, _, value in lines]

    def outputs(self, data: Any, wanted: Sequence[str], **options: object) -> list[NDArray[Any]]:
        """The `wanted` arrays of the C library's farrow_predictions."""
        rows = tables.table(data)
        widths = {"probabilities": (len(self.classes),)}
        if len(self.classes) > 2:
            widths["margins"] = (len(self.classes),)
        arrays = {
            name: np.empty((len(rows), *widths.get(name, ())), "i4" if name == "labels" else "f8")
            for name in wanted
        }
        places = [arrays[name].ctypes.data if name in arrays else None for name in OUTPUTS]

        def score(progress: Progress) -> list[NDArray[Any]]:
            batches = tables.batches(rows)
            out = (ctypes.c_void_p * len(OUTPUTS))(*places)
            watcher = ctypes.byref(progress)
            c.predict(self, addresses(batches), len(batches), encode(options), watcher, out)
            return list(arrays.values())

        return score(Progress()) if len(rows) < QUICK_ROWS else interruptibly(score)

    def predict(
        self, data: Any, *, threads: int | None = None, combine: str | None = None
    ) -> Predictions:
        """`combine` overrides an ensemble's rule: "vote", "probability" or "average"."""
        indices, confidence, score = self.outputs(
            data, OUTPUTS[:3], threads=threads, combine=combine
        )
        return Predictions(np.array([*self.classes, None], object)[indices], confidence, score)

    def predict_proba(self, data: Any, *, threads: int | None = None) -> Floats:
        """A row for each of the data's, and a column for each of `classes`."""
        return self.outputs(data, ["probabilities"], threads=threads)[0]

    def explain(self, data: Any, top: int = 5) -> pa.Table:
        """Each row's margin, and the features that contribute most to it."""
        if top < 0:
            raise FarrowError(f"top is {top}, but must be 0 or more")
        rows = tables.table(data)
        batches = tables.batches(rows) or [
            tables.Batch(pa.RecordBatch.from_pylist([], rows.schema))
        ]
        pieces = [tables.receive(c.explain, self, batch, top) for batch in batches]
        return tables.table(pa.chunked_array(pieces))

    def weights(self) -> pa.Table:
        """The intercept and every weight that is not zero."""
        return tables.table(tables.receive(c.model_weights, self))


def load(source: Path | bytes) -> Model:
    """A model from any interface: a file, a folder that a STORE wrote, or a file's bytes."""
    if isinstance(source, bytes | bytearray | memoryview):
        return Model(c.model_decode(bytes(source), len(source)))
    return Model(c.model_load(c_path(source)))


def _model(given: object) -> Model:
    if not isinstance(given, Model):
        raise TypeError(
            f"expected a farrow.Model, not {type(given).__name__}; "
            "use farrow.load(path), or an estimator's model_"
        )
    return given


def merge(models: Iterable[Model], combine: str | None = None) -> Model:
    """An ensemble of the models; with combine="average", one model of their mean weights."""
    members = list(map(_model, models))
    return Model(c.model_merge(addresses(members), len(members), combine and combine.encode()))


def with_column(rows: pa.Table, name: str, values: Any) -> pa.Table:
    added = tables.column(values)
    if name in rows.column_names:
        raise FarrowError(f"the input has a column '{name}' already; drop it from the input")
    if len(added) != len(rows):
        raise FarrowError(f"'{name}' has {len(added)} rows, and the input has {len(rows)}")
    return rows.append_column(name, added)


def with_label(rows: pa.Table, labels: Any, name: str | None) -> tuple[pa.Table, str]:
    """A Series keeps its own name, so that `farrow eval` finds that column in a file."""
    own = getattr(labels, "name", None)
    name = name or (own if own and isinstance(own, str) else "label")
    return with_column(rows, name, labels), name


def train(data: Any, labels: Any = None, *, initial: Model | None = None, **options: Any) -> Model:
    """Trains on `data`, whose column "label" is the label unless `labels` are given.

    The options are those of `farrow train`. Training goes on from `initial`, if there is one.
    A pyarrow.RecordBatchReader is read in bounded memory.
    """
    if isinstance(data, pa.RecordBatchReader) and labels is None:
        return Spool(data, keep_order=True).train(initial, **options)
    rows = tables.table(data)
    if labels is not None:
        rows, options["label"] = with_label(rows, labels, options.get("label"))
    elif rows.column_names == [tables.UNNAMED]:
        raise FarrowError("there are no labels; pass them as the second argument")
    batches = tables.batches(rows)
    return _run(lambda job: c.train(addresses(batches), len(batches), job), initial, options)


class Spool(Handle):
    """Rows to train on, which spill to TMPDIR. Training empties it."""

    def __init__(self, pieces: Iterable[pa.RecordBatch], keep_order: bool) -> None:
        super().__init__(c.spool_create(keep_order), c.spool_destroy)
        for piece in pieces:
            c.spool_add(self, tables.Batch(piece))

    def train(self, initial: Model | None = None, **options: Any) -> Model:
        return _run(lambda job: c.spool_train(self, job), initial, options)


def _run(start: Callable[[Any], int], initial: Model | None, options: dict[str, Any]) -> Model:
    def job(progress: Progress) -> Model:
        address = None if initial is None else _model(initial)._as_parameter_
        return Model(start(ctypes.byref(Training(encode(options), address, progress))))

    return interruptibly(job)
