"""Pig's file commands, on Hadoop's file systems."""

import shutil
import tempfile
from pathlib import Path
from typing import BinaryIO

from pyspark.sql import SparkSession

from farrow.library import FarrowError
from farrow.spark.storage import HadoopPath


def _concatenate(paths: list[HadoopPath], output: BinaryIO) -> None:
    for path in paths:
        if path.is_folder():
            _concatenate([file for file in (path / "*").glob() if file.name[0] not in "._"], output)
            continue
        with tempfile.TemporaryDirectory() as folder:
            path.download(Path(folder, "copy"))
            with open(Path(folder, "copy"), "rb") as copy:
                shutil.copyfileobj(copy, output)


def _remove(path: HadoopPath) -> None:
    """An empty parameter turns `rmf $OUT/` into the root."""
    if f"{path.working_folder()}/".startswith(f"{str(path).rstrip('/')}/"):
        raise FarrowError(f"will not remove {path}, which holds the working folder")
    path.remove()


def _matches(paths: list[HadoopPath], may_be_absent: bool = False) -> list[HadoopPath]:
    for path in paths:
        if not may_be_absent and not path.glob():
            raise FileNotFoundError(f"{path} does not exist")
    return [match for path in paths for match in path.glob()]


def obey(spark: SparkSession, words: list[str], output: BinaryIO) -> None:
    command, paths = words[0], [HadoopPath(spark, word) for word in words[1:] or ["."]]
    if command in ("rm", "rmf"):
        for path in _matches(paths, may_be_absent=command == "rmf"):
            _remove(path)
    elif command in ("cp", "mv"):
        into = paths[-1].is_folder()
        for source in _matches(paths[:-1]):
            target = paths[-1] / source.name if into else paths[-1]
            target.check_absent()
            (source.copy if command == "cp" else source.rename)(target)
    elif command == "cat":
        _concatenate(_matches(paths), output)
    elif command == "getmerge":  # whose target is on this machine
        with tempfile.TemporaryDirectory(dir=Path(words[-1]).parent) as folder:
            with open(Path(folder, "merged"), "wb") as merged:
                _concatenate(_matches(paths[:-1]), merged)
            Path(folder, "merged").replace(words[-1])
    elif command == "ls":
        for path in _matches(paths):
            for file in (path / "*").glob() if path.is_folder() else [path]:
                output.write(f"{file}\n".encode())
    else:
        for path in paths:
            if command == "mkdir":
                path.make_folder()
            elif not path.exists():
                path.write(b"")
