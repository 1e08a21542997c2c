"""Parquet tables that tasks read and write themselves, so that no row passes through the JVM."""

import re
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from pyarrow import fs

from farrow.library import FarrowError
from farrow.spark import bridge

BATCH_ROWS = 1 << 15
DEALING_BYTES = 64 << 20
STORED_CELL = re.compile(r"/grid=(\d+x\d+)/(?:.*/)?cell=(\d+)/")


@dataclass(frozen=True)
class Table:
    """Some files, or some of their row groups."""

    pieces: Sequence[ds.ParquetFileFragment]
    schema: pa.Schema

    @staticmethod
    def open(uris: Sequence[str]) -> Table:
        """Each is a file or a folder."""
        found = [
            ds.dataset(path, filesystem=system, partitioning="hive")
            for system, path in map(split_uri, uris)
        ]
        pieces = [piece for dataset in found for piece in dataset.get_fragments()]
        if not pieces:
            raise FarrowError(f"{uris[0]} holds no Parquet files")
        schemas = [dataset.schema for dataset in found] + [each.physical_schema for each in pieces]
        return Table(pieces, pa.unify_schemas(schemas, promote_options="permissive"))

    @property
    def rows(self) -> int:
        return sum(group.num_rows for piece in self.pieces for group in piece.row_groups)

    def split(self, count: int) -> list[Table]:
        """At most `count` runs of row groups, and at least one."""
        groups = [(piece, group.id) for piece in self.pieces for group in piece.row_groups]
        parts = []
        for numbers in np.array_split(np.arange(len(groups)), max(min(count, len(groups)), 1)):
            wanted = defaultdict(list)
            for piece, group in (groups[number] for number in numbers):
                wanted[piece].append(group)
            pieces = [piece.subset(row_group_ids=ids) for piece, ids in wanted.items()]
            parts.append(replace(self, pieces=pieces))
        return parts

    def batches(self, names: Sequence[str]) -> Iterator[pa.RecordBatch]:
        """A row group at a time, since a scan would read ahead without bound."""
        for piece in self.pieces:
            for group in piece.split_by_row_group():
                rows = group.to_table(self.schema, list(dict.fromkeys(names)), use_threads=False)
                yield from rows.select(names).to_batches(BATCH_ROWS)

    def stored_cells(self) -> tuple[str | None, dict[int, Table]]:
        """The grid that every file is in a cell of, and those cells."""
        grids, cells = set(), defaultdict(list)
        for piece in self.pieces:
            if not (place := STORED_CELL.search(piece.path)):
                return None, {}
            grids.add(place[1])
            cells[int(place[2])].append(piece)
        grid = grids.pop()
        viewer_slices, entity_slices = map(int, grid.split("x"))
        if grids or max(cells) >= viewer_slices * entity_slices:
            return None, {}
        return grid, {cell: replace(self, pieces=pieces) for cell, pieces in cells.items()}


def split_uri(uri: str) -> tuple[fs.FileSystem, str]:
    """From a path as Hadoop writes it."""
    if uri.startswith("file:"):
        return fs.LocalFileSystem(), re.sub(r"^file:/*", "/", uri)
    system, path = fs.FileSystem.from_uri(re.sub(r"^s3[an]:", "s3:", uri))
    return system, path


def with_keys(rows: pa.RecordBatch, keys: Sequence[pa.Field]) -> list[pa.Array]:
    """The columns, with the first ones converted to the keys' types."""
    return [*(rows[i].cast(key.type) for i, key in enumerate(keys)), *rows.columns[len(keys) :]]


def write(folder: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> str:
    """Gives the file's name. It is new, so a task that is retried spoils nothing."""
    system, path = split_uri(folder)
    system.create_dir(path)
    name = f"{uuid.uuid4().hex}.parquet"
    plain = {"use_dictionary": False, "write_statistics": False}
    with pq.ParquetWriter(f"{path}/{name}", schema, system, **plain) as writer:
        for batch in batches:
            writer.write_batch(batch)
    return name


def _cells_of(keys: Sequence[pa.Array], grid: str) -> pa.Array:
    session, count = bridge.session(), len(keys[0])
    function = next(each for each in session.functions if each.name == "farrow_pair_cell")
    arguments = [pa.repeat(grid, count), *keys, pa.nulls(count)][:3]
    return session.call(function.index, arguments, pa.int32())


def deal(
    table: Table, names: Sequence[str], keys: Sequence[pa.Field], grid: str, folder: str
) -> list[tuple[int, str]]:
    """Writes the rows by cell, and gives each file's cell and name. One key needs a grid of Nx1."""
    waiting: defaultdict[int, list[pa.RecordBatch]] = defaultdict(list)
    written = []

    def flush() -> None:
        while waiting:
            cell, batches = waiting.popitem()
            written.append((cell, write(folder, batches[0].schema, [pa.concat_batches(batches)])))

    size = 0
    for rows in table.batches(names):
        cells = _cells_of([rows[key.name].cast(key.type) for key in keys], grid).to_numpy()
        in_order, start = rows.take(np.argsort(cells.astype(np.int16), kind="stable")), 0
        for cell, count in enumerate(np.bincount(cells).tolist()):
            if count:
                waiting[cell].append(in_order.slice(start, count))
                start += count
        size += in_order.get_total_buffer_size()
        if size >= DEALING_BYTES:
            flush()
            size = 0
    flush()
    return written
