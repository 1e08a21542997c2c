"""Reading a libsvm file into a sparse matrix."""

import ctypes
import os
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.sparse import csr_matrix

from farrow.library import FarrowError, Handle, c, c_path, interruptibly


class Libsvm(ctypes.Structure):
    _fields_ = (
        ("rows", ctypes.c_size_t),
        ("columns", ctypes.c_size_t),
        ("labels", ctypes.c_void_p),
        ("starts", ctypes.c_void_p),
        ("indices", ctypes.c_void_p),
        ("values", ctypes.c_void_p),
    )


def _adopt(address: int, dtype: DTypeLike, count: int) -> NDArray[Any]:
    """An array that frees the C library's memory when it is done with it."""
    memory: Any = (ctypes.c_char * (count * np.dtype(dtype).itemsize)).from_address(address)
    memory.owner = Handle(address, c.free)
    return np.frombuffer(memory, dtype)


def load_libsvm(
    path: str | os.PathLike[str], n_features: int | None = None, *, threads: int = 0
) -> tuple[csr_matrix, NDArray[np.float64]]:
    """The float32 matrix and the labels of a file (perhaps compressed), a folder or a glob.

    Column j holds index j, so that a model trained on the matrix also scores the file. A file that
    counts from 1 therefore leaves column 0 empty.
    """
    data = Libsvm()
    file = c_path(path)
    interruptibly(
        lambda progress: c.read_libsvm(file, threads, *map(ctypes.byref, (progress, data)))
    )
    labels = _adopt(data.labels, np.float64, data.rows)
    starts = _adopt(data.starts, np.int64, data.rows + 1)
    indices = _adopt(data.indices, np.int32, int(starts[-1]))
    values = _adopt(data.values, np.float32, int(starts[-1]))
    if n_features is not None and n_features < data.columns:
        raise FarrowError(f"{path} has the index {data.columns - 1}, so n_features must exceed it")
    if len(indices) <= np.iinfo(np.int32).max:  # or SciPy would widen the indices to match
        starts = starts.astype(np.int32)
    return csr_matrix((values, indices, starts), (data.rows, n_features or data.columns)), labels
