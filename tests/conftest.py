"""Fixtures that every suite shares."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("FARROW_BUILD", ROOT / "build"))

# The tests already run side by side, and the peers' idle threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which is not part of the repository."""
    folder = Path(os.environ.get("FARROW_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public data sets are absent; FARROW_DATA names their folder")
    return folder


@pytest.fixture
def farrow(tmp_path):
    """Runs the command in tmp_path. It must succeed, or with fails=True report an error."""

    def run(*words, fails=False, stdin="", env=None):
        result = subprocess.run(
            [BUILD / "farrow", *map(str, words)],
            cwd=tmp_path,
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            env={**os.environ, **(env or {})},
            timeout=300,
        )
        result.stdout = result.stdout.decode(errors="surrogateescape")
        result.stderr = result.stderr.decode(errors="surrogateescape")
        assert "Sanitizer" not in result.stderr, result.stderr
        assert "runtime error:" not in result.stderr, result.stderr
        assert result.returncode > 0 if fails else result.returncode == 0, result.stderr
        return result

    return run
