"""Runs the code that a page of the manual shows: in order, in one folder, as a reader would.

Blocks of `sh`, `sql`, `pig` and `python` are run, and neighbours in one language form one script.
A word after the language, which readers do not see, changes that:

    file=NAME   the block is saved under this name
    by=PATH     another test or script runs it
    spark       it runs only where Spark is asked for

tests/docs/setup/PAGE.sh makes the files that a page takes for granted. If one of them is
prelude.LANGUAGE, it starts each script in that language.
"""

import itertools
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"

RUNNERS = {
    "sh": ["bash", "-euo", "pipefail"],
    "sql": ["farrow", "run"],
    "pig": ["farrow", "run"],
    "python": ["python"],
}


@dataclass
class Block:
    language: str
    tag: str
    value: str
    code: str


def blocks_of(page):
    fence = r"^```(\w*) ?(\w*)=?(.*?)\n(.*?)^```$"
    return [
        Block(*parts) for parts in re.findall(fence, page.read_text(), re.MULTILINE | re.DOTALL)
    ]


def run_script(path, folder):
    environment = {
        **os.environ,
        "PATH": f"{BUILD}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{BUILD}/meson-uninstalled:{os.environ['PKG_CONFIG_PATH']}",
        "CPATH": str(ROOT / "include"),
        "LIBRARY_PATH": str(BUILD / "api"),
        "LD_LIBRARY_PATH": str(BUILD / "api"),
        "ROOT": str(ROOT),
    }
    done = subprocess.run(
        [*RUNNERS[path.suffix[1:]], path],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"{path.read_text()}\n{done.stderr}"
    return done.stdout


def run_page(page, folder, spark=False):
    """Gives what the page's code printed."""
    (folder / "examples").symlink_to(ROOT / "examples")
    if (setup := ROOT / "tests/docs/setup" / f"{page.stem}.sh").exists():
        run_script(setup, folder)
    to_run = []
    for block in blocks_of(page):
        assert block.tag in ("", "file", "by", "spark"), block
        assert block.tag != "by" or (ROOT / block.value).exists(), block
        if block.tag == "file":
            (folder / block.value).parent.mkdir(parents=True, exist_ok=True)
            (folder / block.value).write_text(block.code)
        elif block.language in RUNNERS and block.tag == ("spark" if spark else ""):
            to_run.append(block)
    printed = ""
    for language, blocks in itertools.groupby(to_run, lambda block: block.language):
        prelude, script = folder / f"prelude.{language}", folder / f"page.{language}"
        start = prelude.read_text() if prelude.exists() else ""
        script.write_text(start + "".join(block.code for block in blocks))
        printed += run_script(script, folder)
    return printed
