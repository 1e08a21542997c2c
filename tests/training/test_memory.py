"""Training takes the model and under 256 MB, whatever the input's size."""

import subprocess
import sys

import pytest


@pytest.mark.slow
def test_memory_stays_flat_on_a_long_stream(build, tmp_path):
    source = subprocess.Popen(
        [build / "farrow", "dataset", "criteo", "--rows", "2500000"], stdout=subprocess.PIPE
    )
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, build / "farrow", "train", "-", "-o", tmp_path / "m"]
    peak = int(subprocess.check_output(command, stdin=source.stdout)) << 10
    assert source.wait() == 0
    assert peak < (tmp_path / "m").stat().st_size + (256 << 20)
