"""Users' data as Arrow tables, and those as the C library's batches.

A lone input, such as a list of texts or a matrix, is a table's one column with the name "".
"""

import ctypes
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa

from farrow.library import FarrowError, Handle, c

UNNAMED = ""
BATCH_BYTES = 256 << 20  # far enough below the 2 GB of a batch to allow for uneven rows
BATCH_ENTRIES = 1 << 28

_capsule_address = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def is_instance(data: object, module: str, name: str) -> bool:
    """isinstance, for a package that may not be imported or even installed."""
    return module in sys.modules and isinstance(data, getattr(sys.modules[module], name))


@contextmanager
def _converting() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowInvalid, pa.ArrowTypeError) as problem:
        raise FarrowError("; ".join(map(str, problem.args))) from None


def is_sparse(data: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(data))


def has_text(matrix: Any) -> bool:
    if matrix.dtype.kind == "O":
        return any(issubclass(kind, str) for kind in set(map(type, matrix.flat)))
    return matrix.dtype.kind in "UT"


def _floats(values: Any) -> Any:
    return values if values.dtype == np.float32 else values.astype(np.float64, copy=False)


def _borrow(numbers: Any) -> pa.Array:
    """pyarrow.array would import pandas, which takes longer than most jobs."""
    if numbers.dtype == bool:
        kind, content = pa.bool_(), np.packbits(numbers, bitorder="little")
    else:
        kind = pa.from_numpy_dtype(numbers.dtype)
        content = np.ascontiguousarray(numbers, numbers.dtype.newbyteorder("="))
    return pa.Array.from_buffers(kind, len(numbers), [None, pa.py_buffer(content)])


def _is_plain_numbers(values: Any) -> bool:
    """Whether this is a NumPy vector of numbers or booleans, with none missing."""
    is_vector = type(values) is np.ndarray and values.ndim == 1
    return is_vector and values.dtype.kind in "biuf" and not np.isnan(values).any()


def _sparse_column(matrix: Any) -> pa.ChunkedArray:
    matrix = matrix.tocsr()
    starts = matrix.indptr
    cuts = np.searchsorted(starts, np.arange(BATCH_ENTRIES, starts[-1], BATCH_ENTRIES)).tolist()
    chunks = []
    for first, end in zip([0, *cuts], [*cuts, matrix.shape[0]], strict=True):
        entries = slice(starts[first], starts[end])
        offsets = (starts[first : end + 1] - starts[first]).astype(np.int32)
        keys, values = _borrow(matrix.indices[entries]), _borrow(_floats(matrix.data[entries]))
        chunks.append(pa.MapArray.from_arrays(_borrow(offsets), keys, values))
    return pa.chunked_array(chunks)


def _matrix_table(matrix: Any) -> pa.Table:
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise FarrowError(f"a matrix must have rows and columns, not the shape {matrix.shape}")
    if has_text(matrix):
        return pa.table({f"x{i}": column(matrix[:, i]) for i in range(matrix.shape[1])})
    values = _borrow(_floats(matrix).ravel())
    return pa.table({UNNAMED: pa.FixedSizeListArray.from_arrays(values, matrix.shape[1])})


def column(values: Any) -> pa.ChunkedArray:
    """One-dimensional data. NaN and None in pandas, NumPy and lists are missing."""
    if hasattr(values, "__arrow_c_stream__") and not is_instance(values, "pandas", "Series"):
        return pa.chunked_array(values)
    if isinstance(values, str | bytes):
        raise FarrowError(
            "expected many rows, not one string; put it in a list, or if it names a file, read that"
        )
    if _is_plain_numbers(values):
        return pa.chunked_array([_borrow(values)])
    if isinstance(values, np.ndarray) and values.dtype.kind == "T":  # which pyarrow does not know
        values = values.astype(object)
    with _converting():
        array = pa.array(values, from_pandas=True)
    return array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])


def table(data: Any) -> pa.Table:
    """Any of the inputs that docs/python.md lists. Nothing loops over rows in Python."""
    if isinstance(data, pa.Table):
        return data
    if is_instance(data, "polars", "LazyFrame"):
        return table(data.collect())
    if is_sparse(data):
        return pa.table({UNNAMED: _sparse_column(data)})
    if is_instance(data, "pandas", "DataFrame"):
        if not any(isinstance(name, str) for name in data.columns):
            return _matrix_table(data.to_numpy())
        with _converting():
            return pa.Table.from_pandas(data, preserve_index=False)
    if isinstance(data, Mapping):
        with _converting():
            return pa.table({name: column(values) for name, values in data.items()})
    if isinstance(data, np.ndarray) and data.ndim != 1:
        return _matrix_table(np.asarray(data))
    values = column(data)
    if pa.types.is_struct(values.type):
        return pa.Table.from_arrays(values.flatten(), [field.name for field in values.type])
    return pa.table({UNNAMED: values})


class Exported:
    """The two structs of the Arrow C Data Interface, which are released with this object."""

    def __init__(self, rows: pa.RecordBatch | pa.Array) -> None:
        self._capsules = rows.__arrow_c_array__()
        self.schema: int = _capsule_address(self._capsules[0], b"arrow_schema")
        self.array: int = _capsule_address(self._capsules[1], b"arrow_array")


def receive(fill: Callable[..., object], *arguments: object) -> pa.Array:
    """The array that a C function writes into an ArrowSchema and ArrowArray after `arguments`."""
    schema, array = (ctypes.c_int64 * 9)(), (ctypes.c_int64 * 10)()
    fill(*arguments, schema, array)
    return pa.Array._import_from_c(ctypes.addressof(array), ctypes.addressof(schema))


class Batch(Handle):
    """A farrow_batch that borrows a record batch's memory."""

    def __init__(self, rows: pa.RecordBatch) -> None:
        super().__init__(c.batch_create(), c.batch_destroy)
        self._rows = Exported(rows)
        c.batch_add_arrow(self, None, self._rows.schema, self._rows.array)


def batches(rows: pa.Table) -> list[Batch]:
    most_rows = max(1, len(rows) * BATCH_BYTES // max(rows.get_total_buffer_size(), BATCH_BYTES))
    return [Batch(piece) for piece in rows.to_batches(most_rows) if len(piece)]
