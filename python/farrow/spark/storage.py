"""Files as the driver sees them: through Hadoop's file systems, so that any of their paths work."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession

from farrow import model


class HadoopPath:
    def __init__(self, spark: SparkSession, path: object) -> None:
        self.spark = spark
        self._package: Any = spark._jvm.org.apache.hadoop.fs
        self._configuration = spark._jsparkSession.sessionState().newHadoopConf()
        given = self._package.Path(str(path))
        self._system = given.getFileSystem(self._configuration)
        self._path = self._system.makeQualified(given)

    def __str__(self) -> str:
        return str(self._path.toString())

    def __truediv__(self, name: str) -> HadoopPath:
        return HadoopPath(self.spark, f"{self}/{name}")

    @property
    def name(self) -> str:
        return str(self._path.getName())

    def exists(self) -> bool:
        return bool(self._system.exists(self._path))

    def is_folder(self) -> bool:
        return self.exists() and bool(self._system.getFileStatus(self._path).isDirectory())

    def glob(self) -> list[HadoopPath]:
        found = self._system.globStatus(self._path) or []
        return [HadoopPath(self.spark, status.getPath().toString()) for status in found]

    def make_folder(self) -> None:
        self._system.mkdirs(self._path)

    def remove(self) -> None:
        self._system.delete(self._path, True)

    def rename(self, target: HadoopPath) -> None:
        if not self._system.rename(self._path, target._path):
            raise OSError(f"cannot move {self} to {target}")

    def copy(self, target: HadoopPath) -> None:
        ends = (self._system, self._path, target._system, target._path)
        self._package.FileUtil.copy(*ends, False, self._configuration)

    def download(self, target: Path) -> None:
        if not self.exists():
            raise FileNotFoundError(f"{self} does not exist")
        self._system.copyToLocalFile(False, self._path, self._package.Path(target.as_uri()), True)

    def write(self, content: bytes) -> None:
        system = self._system
        if system.getScheme() == "file":  # Hadoop's checksum would go stale when others rewrite it
            system = system.getRawFileSystem()
        stream = system.create(self._path, False)
        try:
            stream.write(content)
        finally:
            stream.close()

    @contextmanager
    def staged(self, replace: bool = False) -> Iterator[HadoopPath]:
        """A hidden place to write, which becomes this path only if the block succeeds."""
        parent = HadoopPath(self.spark, self._path.getParent().toString())
        unfinished = parent / f".unfinished-{uuid.uuid4().hex}"
        try:
            yield unfinished
            if replace:
                self.remove()
            self.check_absent()
            unfinished.rename(self)
        finally:
            unfinished.remove()

    def check_absent(self) -> None:
        if self.exists():
            raise FileExistsError(f"{self} already exists; remove it, or choose another path")

    def working_folder(self) -> str:
        return str(self._system.getWorkingDirectory().toString())


def load(spark: SparkSession, path: object) -> model.Model:
    """A model file or folder at any path that Spark can read."""
    with tempfile.TemporaryDirectory() as folder:
        source = HadoopPath(spark, path)
        source.download(Path(folder, source.name))
        return model.load(Path(folder, source.name))


def save(spark: SparkSession, trained: model.Model, path: object) -> None:
    """Writes the model file, which appears whole or not at all. An existing one is refused."""
    with HadoopPath(spark, path).staged() as file:
        file.write(bytes(trained))
