"""Gathers binaries and the libraries that they need into one folder that works anywhere.

Usage: python -m farrow.bundle FOLDER BINARY...

A wheel holds such a folder, and Spark's executors are sent one. Each library gets a private name,
so that it neither replaces nor is replaced by another version in the same process. The new names
and search path are no longer than the old, so files are patched in place and keep their layout,
including the footer that DuckDB reads.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

ON_DEMAND = ("libduckdb.so", "libopenblas.so.0", "libxgboost.so")  # see core/library.h
ON_EVERY_SYSTEM = re.compile(r"ld-linux|lib(c|dl|gcc_s|m|mvec|pthread|rt|util)\.so")

SYMBOL_SIZE, ST_INFO, STB_GLOBAL, STB_GNU_UNIQUE = 24, 4, 0x10, 0xA0  # of 64-bit ELF


def _output(*command: str | Path, **variables: str) -> str:
    environment = {**os.environ, "LC_ALL": "C", **variables}
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, check=True
    ).stdout


def _libraries(binary: Path, on_demand: Iterable[str]) -> dict[str, Path]:
    """What the dynamic linker would load, by name. It passes over what is not installed."""
    listing = _output("ldd", binary, LD_PRELOAD=" ".join(on_demand))
    found = re.findall(r"^\s*(lib\S+) => (/.+) \(0x", listing, re.MULTILINE)
    return {name: Path(path) for name, path in found if not ON_EVERY_SYSTEM.match(name)}


def _unshare_symbols(content: bytearray, headers: str) -> None:
    """A "unique" symbol is one for the whole process, which would mix two copies of libstdc++."""
    table = re.findall(r"DYNSYM +\w+ (\w+) (\w+)", headers)[0]
    start, size = (int(number, 16) for number in table)
    bindings = slice(start + ST_INFO, start + size, SYMBOL_SIZE)
    content[bindings] = (
        STB_GLOBAL | info & 0xF if info & 0xF0 == STB_GNU_UNIQUE else info
        for info in content[bindings]
    )


def _copy(source: Path, target: Path, renamed: Iterable[str]) -> None:
    headers = _output("readelf", "--wide", "--dynamic", "--sections", source)
    names = b"|".join(re.escape(name.removeprefix("lib")).encode() for name in renamed)
    content = bytearray(
        re.sub(rb"lib(?=(?:%s)\0)" % (names or b"(?!)"), b"fw_", source.read_bytes())
    )
    for path in re.findall(r"Library r(?:un)?path: \[(.*)\]", headers):
        content = content.replace(f"\0{path}\0".encode(), b"\0$ORIGIN".ljust(len(path) + 2, b"\0"))
    _unshare_symbols(content, headers)
    target.write_bytes(content)
    target.chmod(0o755)


def gather(folder: Path, binaries: Iterable[Path], on_demand: Iterable[str] = ON_DEMAND) -> None:
    """The binaries must have been linked with some search path, which becomes the folder."""
    sources = {re.sub(r"\.so[.0-9]*$", ".so", binary.name): binary for binary in binaries}
    libraries: dict[str, Path] = {}
    for binary in sources.values():
        libraries |= _libraries(binary, on_demand)
    sources |= {"fw_" + name.removeprefix("lib"): path for name, path in libraries.items()}
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in sources.items():
        _copy(source, folder / name, libraries)


if __name__ == "__main__":
    gather(Path(sys.argv[1]), map(Path, sys.argv[2:]))
