"""include/farrow.h through ctypes, which releases the GIL for every call."""

import ctypes
import os
import threading
import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_bool, c_char_p, c_double, c_int, c_int32, c_size_t, c_void_p
from typing import Any

from farrow import native


class FarrowError(ValueError):
    """Bad data, a bad model file or bad options. The message names the place and the cause."""


class Error(ctypes.Structure):
    _fields_ = (("status", c_int), ("message", ctypes.c_char * 1024))


EXCEPTIONS: dict[int, type[Exception]] = {3: OSError, 4: MemoryError}  # by farrow_status
Report = ctypes.CFUNCTYPE(c_bool, c_void_p, c_char_p, c_double)


class Progress(ctypes.Structure):
    _fields_ = (("report", Report), ("context", c_void_p))


class Training(ctypes.Structure):
    _fields_ = (("options", c_char_p), ("initial", c_void_p), ("progress", Progress))


class Library:
    """A shared library's functions. One whose last parameter is Error raises when it fails."""

    def __init__(self, file: str, prefix: str, prototypes: Mapping[str, tuple[Any, ...]]) -> None:
        shared = ctypes.CDLL(native.find(file))
        for name, (result, *parameters) in prototypes.items():
            function = shared[prefix + name]
            function.restype = result
            function.argtypes = [c_void_p if each is Error else each for each in parameters]
            setattr(self, name, _raising(function) if Error in parameters else function)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        raise AttributeError(name)


def _raising(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: object) -> Any:
        error = Error()
        result = function(*arguments, ctypes.byref(error))
        if not result:
            raise EXCEPTIONS.get(error.status, FarrowError)(error.message.decode(errors="replace"))
        return result

    return call


Pointer = c_void_p
c = Library(
    "libfarrow.so",
    "farrow_",
    {
        "version": (c_char_p,),
        "free": (None, Pointer),
        "batch_create": (Pointer, Error),
        "batch_destroy": (None, Pointer),
        "batch_add_arrow": (c_bool, Pointer, c_char_p, Pointer, Pointer, Error),
        "read_libsvm": (c_bool, c_char_p, c_size_t, Pointer, Pointer, Error),
        "model_load": (Pointer, c_char_p, Error),
        "model_save": (c_bool, Pointer, c_char_p, Error),
        "model_decode": (Pointer, c_char_p, c_size_t, Error),
        "model_encode": (Pointer, Pointer, Pointer, Error),
        "model_merge": (Pointer, Pointer, c_size_t, c_char_p, Error),
        "model_destroy": (None, Pointer),
        "model_class": (c_char_p, Pointer, c_size_t),
        "model_input": (c_char_p, Pointer, c_size_t),
        "model_find_class": (c_int32, Pointer, c_char_p),
        "model_member_count": (c_size_t, Pointer),
        "model_notes": (Pointer, Pointer, Pointer),
        "model_weights": (c_bool, Pointer, Pointer, Pointer, Error),
        "train": (Pointer, Pointer, c_size_t, Pointer, Error),
        "spool_create": (Pointer, c_bool, Error),
        "spool_add": (c_bool, Pointer, Pointer, Error),
        "spool_train": (Pointer, Pointer, Pointer, Error),
        "spool_destroy": (None, Pointer),
        "training_option": (c_char_p, c_size_t, Pointer),
        "predict": (c_bool, Pointer, Pointer, c_size_t, c_char_p, Pointer, Pointer, Error),
        "explain": (c_bool, Pointer, Pointer, c_size_t, Pointer, Pointer, Error),
    },
)

__version__: str = c.version().decode()


class Handle:
    """A C object that is destroyed with this one. ctypes passes it as its address."""

    def __init__(self, address: int, destroy: Callable[[int], None]) -> None:
        self._as_parameter_ = address
        weakref.finalize(self, destroy, address).atexit = False


def c_path(path: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:  # where C would take it to end
        raise FarrowError(f"the path {path!r} has a zero byte in it")
    return encoded


def addresses(handles: list[Any]) -> Any:
    return (Pointer * len(handles))(*(handle._as_parameter_ for handle in handles))


def interruptibly[T](job: Callable[[Progress], T]) -> T:
    """Runs a long call on another thread, so that this one can still hear Ctrl-C."""
    if threading.current_thread() is not threading.main_thread():
        return job(Progress())
    leaving = threading.Event()
    progress = Progress(Report(lambda context, stage, fraction: not leaving.is_set()))
    with ThreadPoolExecutor(1) as worker:
        try:
            return worker.submit(job, progress).result()
        finally:
            leaving.set()
