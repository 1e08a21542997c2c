"""Runs cases through farrow, on any engine.

Usage, in tests/: python -m oracle.replay [PATTERN...]       shows what differs from Pig
"""

import os
import subprocess
import sys
import tempfile
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path

from oracle.cases import HERE, corpus, outcome

FARROW = Path(os.environ.get("FARROW_BUILD", HERE.parent.parent / "build")) / "farrow"


def replay(case, command, folder, engine_arguments=()):
    """Returns the outcome in an empty `folder`, and what farrow wrote to standard error."""
    result = subprocess.run(
        [command, "run", *engine_arguments, *case.prepare(folder)],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env={**os.environ, "TZ": "UTC"},
        timeout=300,
    )
    printed, log = (data.decode(errors="replace") for data in (result.stdout, result.stderr))
    return outcome(folder, printed, result.returncode), log


def check(case, command, folder, engine_arguments=()):
    actual, log = replay(case, command, folder, engine_arguments)
    assert "Sanitizer" not in log and "runtime error:" not in log, log
    assert case.comparable(actual) == case.comparable(case.expected), f"{case.script}\n{log}"


def show_differences(cases):
    """Prints what is different in each case, and returns how many are."""
    differences = 0
    for case in cases:
        with tempfile.TemporaryDirectory() as folder:
            actual, log = replay(case, FARROW, Path(folder))
        if not case.agrees(actual):
            differences += 1
            ours, pigs = (Counter(case.comparable(rows)) for rows in (actual, case.expected))
            print(f"-- {case.name}", *log.splitlines()[:3], sep="\n   ")
            print("   only farrow:", [*(ours - pigs)][:4] or "(the order)" * (ours == pigs))
            print("   only Pig:   ", [*(pigs - ours)][:4])
    print(f"farrow differs from Pig on {differences} of {len(cases)} scripts")
    return differences


if __name__ == "__main__":
    patterns = sys.argv[1:] or ["*"]
    chosen = [case for case in corpus() if any(fnmatch(case.name, text) for text in patterns)]
    sys.exit(show_differences(chosen) > 0)
