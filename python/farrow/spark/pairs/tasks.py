"""What runs on the executors."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from farrow.library import FarrowError
from farrow.spark.pairs import files
from farrow.spark.pairs.files import Table
from farrow.spark.pairs.kernel import ENTITIES, PAIRS, VIEWERS, Kernel, Recipe, Strategy

Outcome = tuple[str, int, int, int]
"""A task's file, and its kernel's counts."""


def attempt(call: Callable[[], object]) -> object:
    try:
        return call()
    except FarrowError as fault:
        return fault


def keys_of(read: pa.Schema, table: int) -> list[pa.Field]:
    return list(read)[: 2 if table == PAIRS else 1]


def read_rows(kernel: Kernel, number: int, table: Table) -> Iterator[pa.RecordBatch]:
    read = kernel.read(number)
    for rows in table.batches(read.names):
        yield pa.record_batch(files.with_keys(rows, keys_of(read, number)), read.names)


def measure(recipe: Recipe, number: int, table: Table) -> tuple[int, int]:
    """The bytes of a table's text keys, and of its strings and lists."""
    read = Kernel(recipe).read(number)
    names = [field.name for field in read if is_variable(field)]
    key_bytes = all_bytes = 0
    for rows in table.batches(names):
        sizes = [decoded(column).nbytes for column in rows.columns]
        key_bytes += sizes[0] if is_variable(read[0]) else 0
        all_bytes += sum(sizes)
    return key_bytes, all_bytes - key_bytes


def is_variable(field: pa.Field) -> bool:
    return not pa.types.is_primitive(field.type)


def decoded(column: pa.Array) -> pa.Array:
    return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column


@dataclass(frozen=True)
class Scoring:
    recipe: Recipe
    strategy: Strategy
    result: pa.Schema
    folder: str

    def _write(self, kernel: Kernel, batches: Iterable[pa.RecordBatch]) -> Outcome:
        def score(rows: pa.RecordBatch) -> pa.RecordBatch:
            keys = files.with_keys(rows, list(self.result)[:2])[:2]
            return pa.record_batch([*keys, kernel.score(rows)], self.result)

        name = files.write(self.folder, self.result, map(score, batches))
        return name, kernel.counts[0], kernel.counts[1], kernel.counts[2]

    def score_cell(self, cell: int, tables: Sequence[Table]) -> Outcome:
        """`tables` are some of the cell's pairs, and its two slices."""
        kernel = Kernel(self.recipe)
        kernel.start(self.strategy, cell, tables[VIEWERS].rows, tables[ENTITIES].rows)
        kernel.hold(*(read_rows(kernel, number, tables[number]) for number in (VIEWERS, ENTITIES)))
        return self._write(kernel, read_rows(kernel, PAIRS, tables[PAIRS]))

    def score_joined(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        kernel = Kernel(self.recipe)
        kernel.start(self.strategy)
        yield pa.record_batch([[value] for value in self._write(kernel, batches)], list("abcd"))
