import subprocess

import pytest


@pytest.mark.slow
def test_a_second_of_each_target(root):
    result = subprocess.run(
        [root / "tools/fuzz", "1"], capture_output=True, text=True, errors="replace"
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.count(" runs, ") == 9
