"""Timing a Python call in a process of its own. Imports and reading its inputs are not counted."""

import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from bench.harness import ROOT, Run, Word

PYTHON_PATH = {"PYTHONPATH": f"{ROOT}:{ROOT / 'python'}"}


def in_python(function: str, *arguments: Word, **details: Any) -> Run:
    """`function` is MODULE.NAME within bench/. It takes texts, and calls `timed` once."""
    command = [sys.executable, "-m", "bench.timing", function, *arguments]
    return Run(command, env=PYTHON_PATH, self_timed=True, **details)


def timed(function: Callable[..., Any], *arguments: object) -> Any:
    start = time.perf_counter()
    result = function(*arguments)
    print(f"seconds={time.perf_counter() - start}")
    return result


def printed_quality(folder: Path) -> float:
    """A Run's quality, where its process ends by printing `quality=Q`."""
    return float((folder / "stdout").read_text().split("quality=")[1])


if __name__ == "__main__":
    module, name = sys.argv[1].split(".")
    getattr(import_module(f"bench.{module}"), name)(*sys.argv[2:])
