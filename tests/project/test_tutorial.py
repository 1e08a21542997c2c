"""The tutorial's commands run as they are shown."""

import os
import re
import subprocess


def test_the_tutorial_runs(root, build, tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (root / "docs" / "tutorial.md").read_text(), re.DOTALL)
    result = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", "".join(blocks)],
        cwd=tmp_path,
        env={**os.environ, "PATH": f"{build}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert float(re.search(r"^\((0\.\d+)\)$", result.stdout, re.MULTILINE)[1]) > 0.65
