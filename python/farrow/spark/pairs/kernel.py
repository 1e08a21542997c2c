"""engines/spark/bridge_pairs.h through ctypes."""

import ctypes
import json
from collections.abc import Iterable, Sequence
from ctypes import c_bool, c_char_p, c_size_t
from dataclasses import dataclass

import pyarrow as pa

from farrow import tables
from farrow.library import Error, Handle, Library, Pointer
from farrow.spark.bridge import take_text

PAIRS, VIEWERS, ENTITIES = range(3)
TABLE_NAMES = ("pairs", "viewers", "entities")

c = Library(
    "libfarrow_spark.so",
    "farrow_spark_pairs_",
    {
        "settings": (Pointer, c_char_p, Error),
        "open": (Pointer, c_char_p, *[c_char_p, c_size_t] * 2, Pointer, Pointer, Error),
        "close": (None, Pointer),
        "read": (c_bool, Pointer, c_size_t, Pointer, Error),
        "choose": (Pointer, Pointer, Pointer, c_char_p, Error),
        "start": (c_bool, Pointer, c_char_p, c_char_p, *[c_size_t] * 3, Error),
        "add": (c_bool, Pointer, c_size_t, Pointer, Pointer, Error),
        "index": (c_bool, Pointer, Error),
        "score": (c_bool, *[Pointer] * 6, Error),
    },
)


@dataclass(frozen=True)
class Settings:
    """The options that the driver acts on."""

    top: int
    times: str | None
    keep_cells: str | None

    @staticmethod
    def parse(options: bytes) -> Settings:
        return Settings(**json.loads(take_text(c.settings(options))))


@dataclass(frozen=True)
class Strategy:
    plan: str
    viewer_slices: int
    entity_slices: int
    uses_stored_cells: bool
    description: str

    @property
    def grid(self) -> str:
        return f"{self.viewer_slices}x{self.entity_slices}"


@dataclass(frozen=True)
class Recipe:
    """All that a task needs to make a kernel."""

    options: bytes
    model: bytes
    second_model: bytes | None
    schemas: Sequence[pa.Schema]


class Kernel(Handle):
    def __init__(self, recipe: Recipe) -> None:
        empty = [pa.array([], pa.struct(schema)) for schema in recipe.schemas]
        shapes = tables.Exported(pa.record_batch(empty, list(TABLE_NAMES)))
        second = recipe.second_model
        models = (recipe.model, len(recipe.model), second, len(second or b""))
        super().__init__(c.open(recipe.options, *models, shapes.schema, shapes.array), c.close)
        self.counts = (ctypes.c_uint64 * 3)()
        """Of the pairs, of those with no viewer, and of those with no entity."""

    def read(self, table: int) -> pa.Schema:
        schema = (ctypes.c_int64 * 9)()
        c.read(self, table, schema)
        return pa.Schema._import_from_c(ctypes.addressof(schema))

    def choose(self, sizes: Iterable[Sequence[float]], stored_grid: str | None) -> Strategy:
        flat = (ctypes.c_double * 9)(*(size for table in sizes for size in table))
        stored = stored_grid.encode() if stored_grid else None
        return Strategy(**json.loads(take_text(c.choose(self, flat, stored))))

    def start(self, strategy: Strategy, cell: int = 0, viewers: int = 0, entities: int = 0) -> None:
        """The last two are the rows of its slices, which it has none of if the rows come joined."""
        c.start(self, strategy.plan.encode(), strategy.grid.encode(), cell, viewers, entities)

    def hold(self, *slices: Iterable[pa.RecordBatch]) -> None:
        for table, batches in enumerate(slices, VIEWERS):
            for rows in map(tables.Exported, batches):
                c.add(self, table, rows.schema, rows.array)
        c.index(self)

    def score(self, pairs: pa.RecordBatch) -> pa.Array:
        rows = tables.Exported(pairs)
        return tables.receive(
            lambda *out: c.score(self, rows.schema, rows.array, self.counts, *out)
        )
