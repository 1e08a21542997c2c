"""Sending executors what they need, since they share no disk with the driver."""

import atexit
import ctypes
import hashlib
import io
import os
import shutil
import tempfile
import zipfile
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

from pyspark import SparkContext
from pyspark.sql import SparkSession

from farrow import bundle, native
from farrow.library import Handle, c
from farrow.spark.bridge import bridge

LIBRARIES = ("libfarrow.so", "libfarrow_spark.so")

_sent: WeakKeyDictionary[SparkContext, set[str]] = WeakKeyDictionary()


@cache
def _outbox() -> Path:
    """Executors that start later still fetch from here, so it lasts as long as the driver."""
    folder = tempfile.mkdtemp(prefix="farrow-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


@cache
def _package_archive() -> Path:
    """This package and its libraries. Executors never use DuckDB."""
    package, folder = Path(native.PACKAGE), _outbox() / "lib"
    binaries = [Path(native.find(name)) for name in LIBRARIES]
    bundle.gather(folder, binaries, [name for name in bundle.ON_DEMAND if "duckdb" not in name])
    with zipfile.ZipFile(_outbox() / "farrow.zip", "w") as archive:
        for file in package.rglob("*.py"):
            archive.write(file, file.relative_to(package.parent))
        for file in folder.iterdir():
            archive.write(file, f"farrow/lib/{file.name}")
    shutil.rmtree(folder)
    return _outbox() / "farrow.zip"


def _is_new(spark: SparkSession, name: str) -> bool:
    sent = _sent.setdefault(spark.sparkContext, set())
    is_new = name not in sent
    sent.add(name)
    return is_new


def send_package(spark: SparkSession) -> None:
    if _is_new(spark, "farrow.zip"):
        spark.sparkContext.addPyFile(str(_package_archive()))


def send_file(spark: SparkSession, content: bytes, is_zip: bool = False) -> str:
    """Gives the name under which pyspark.SparkFiles finds it. A zip file arrives as a folder."""
    name = "farrow-" + hashlib.sha256(content).hexdigest()[:32] + ".zip" * is_zip
    if _is_new(spark, name):
        (_outbox() / name).write_bytes(content)
        context = spark.sparkContext
        (context.addArchive if is_zip else context.addFile)(str(_outbox() / name))
    return name


def send_schema(spark: SparkSession, schema: str | None) -> str:
    """The same for the .proto or .thrift files of some records, with all that they import."""
    size = ctypes.c_size_t()
    listed = Handle(bridge.schema_files(schema and os.fsencode(schema), ctypes.byref(size)), c.free)
    names = os.fsdecode(ctypes.string_at(listed._as_parameter_, size.value)).split("\0")[:-1]
    paths = [os.path.abspath(name) for name in names]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in paths:  # whole, since an import may start from any folder above
            archive.writestr(zipfile.ZipInfo(path.lstrip("/")), Path(path).read_bytes())
    return send_file(spark, content.getvalue(), is_zip=True) + os.path.commonpath(paths)
