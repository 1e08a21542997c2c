"""The commands on the pages about workflows and evaluation run as they are shown."""

import os
import re
import subprocess

import pytest


@pytest.mark.slow
@pytest.mark.parametrize("page", ["workflows.md", "evaluation.md"])
def test_the_commands_run(root, build, tmp_path, page):
    blocks = re.findall(r"```sh\n(.*?)```", (root / "docs" / page).read_text(), re.DOTALL)
    (tmp_path / "examples").symlink_to(root / "examples")
    path = {**os.environ, "PATH": f"{build}:{os.environ['PATH']}"}
    subprocess.run(["bash", "-euc", "".join(blocks)], cwd=tmp_path, env=path, check=True)
    assert list(tmp_path.glob("*.html"))
