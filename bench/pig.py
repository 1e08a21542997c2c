"""Pig Latin queries after PigMix's, beside Apache Pig's local mode and hand-written DuckDB SQL.

Each run's quality is a checksum of the rows that it stored, so the three must show the same one.
"""

import hashlib
import re
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.harness import FARROW, ROOT, Cached, Job, Run, Word, call, scaled

SOURCES = ROOT / "bench" / "pigmix"
LARGE_VIEWS = 4_000_000  # about 1 GB
SMALL_VIEWS = 1000
APACHE_PIG: list[Word] = [ROOT / "tools/apache-pig", "-Xmx4g", "org.apache.pig.Main", "-x", "local"]
TSV = "FORMAT csv, DELIMITER '\\t', HEADER false, QUOTE ''"


def queries(file: str) -> dict[str, str]:
    """Each query of the file by its name, after the statements that all of them begin with."""
    preamble, *parts = re.split(r"(?m)^-- query (.*)$", (SOURCES / file).read_text())
    return {name: preamble + text for name, text in zip(parts[::2], parts[1::2], strict=True)}


def write_tables(views: int, folder: Path) -> None:
    folder.mkdir()
    script = folder / "_tables.sql"
    script.write_text((SOURCES / "tables.sql").read_text().format(views=views, folder=folder))
    call(FARROW, "run", script)


def script(text: str, suffix: str) -> Cached:
    name = f"pigmix-{hashlib.sha256(text.encode()).hexdigest()[:12]}{suffix}"
    return Cached(name, lambda path: path.write_text(text))


def checksum(folder: Path) -> float:
    """A number in [0, 1) that depends on the stored lines, and not on their order."""
    total = 0
    for output in folder.glob("out*"):
        for part in output.glob("part-*") if output.is_dir() else [output]:
            with part.open("rb") as lines:
                total += sum(map(zlib.crc32, lines))
    return total % 9973 / 9973


class Parameter:
    """`name=PATH`, spelt only when it is needed, since that makes the file."""

    def __init__(self, name: str, path: Cached) -> None:
        self.name = name
        self.path = path

    def __fspath__(self) -> str:
        return f"{self.name}={self.path}"

    __str__ = __fspath__


def runs(name: str, views: int) -> tuple[Run, Run, Run]:
    """The query by farrow, by hand in SQL, and by Apache Pig."""
    tables = Cached(f"pigmix-{views}", partial(write_tables, views))
    data: tuple[Word, Word] = ("-p", Parameter("data", tables))
    latin = script(queries("queries.pig")[name], ".pig")
    by_hand = script(queries("queries.sql")[name].replace("(TSV)", f"({TSV})"), ".sql")
    return (
        Run([FARROW, "run", *data, latin], quality=checksum),
        Run([FARROW, "run", *data, by_hand], "DuckDB SQL", 1 / 1.3, checksum),
        Run([*APACHE_PIG, *data, latin], "Apache Pig", 20, checksum),
    )


def jobs() -> Iterator[Job]:
    first = "skewed join, then group"
    ours, *peers = runs(first, SMALL_VIEWS)
    yield Job(f"{first}, 1,000 rows", "Pig", ours, peers, limit=0.1, tolerance=0)
    for name in queries("queries.pig"):
        ours, *peers = runs(name, scaled(LARGE_VIEWS))
        yield Job(f"{name}, 1 GB", "Pig", ours, peers, tolerance=0, group="PigMix-like")
