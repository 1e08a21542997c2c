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
    """`data=FOLDER`, spelt only when it is needed, since that makes the folder."""

    def __init__(self, folder: Cached) -> None:
        self.folder = folder

    def __fspath__(self) -> str:
        return f"data={self.folder}"

    __str__ = __fspath__


def job(name: str, pig: str, sql: str, views: int, group: str | None) -> Job:
    data: tuple[Word, Word] = (
        "-p",
        Parameter(Cached(f"pigmix-{views}", partial(write_tables, views))),
    )
    latin = script(pig, ".pig")
    by_hand = script(sql.replace("(TSV)", f"({TSV})"), ".sql")
    apache: list[Word] = [
        ROOT / "tools" / "apache-pig",
        "-Xmx4g",
        "org.apache.pig.Main",
        "-x",
        "local",
    ]
    return Job(
        name,
        "Pig",
        Run([FARROW, "run", *data, latin], quality=checksum),
        [
            Run([FARROW, "run", *data, by_hand], "DuckDB SQL", 1 / 1.3, checksum),
            Run([*apache, *data, latin], "Apache Pig", 20, checksum),
        ],
        tolerance=0,
        group=group,
    )


def jobs() -> Iterator[Job]:
    pig, sql = queries("queries.pig"), queries("queries.sql")
    first = "skewed join, then group"
    yield job(f"{first}, 1,000 rows", pig[first], sql[first], SMALL_VIEWS, None)
    for name in pig:
        yield job(name, pig[name], sql[name], scaled(LARGE_VIEWS), "PigMix-like queries")
