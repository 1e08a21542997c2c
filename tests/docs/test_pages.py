"""The code in the manual runs as it is shown. tests/pages.py says how."""

import re
import subprocess

import pytest
from pages import ROOT, RUNNERS, blocks_of, run_page

PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if any(block.language in RUNNERS for block in blocks_of(page))
]

# Beyond succeeding, a page must print these.
EXPECTED = {
    "c": [r"\Agood\t.*\nbad\t"],
    "evaluation": [r'"auc": 0\.[78]'],
    "pig": [r"^\(0\.[6-9]\d*\)$"],
    "python": [r"\A\['good'\]$", r"^\[\('good',\)\]\n\Z"],
    "sql": [r"^500$", r"^1000$", r"^true\n\Z"],
    "tutorial": [r"^\(0\.(6[5-9]|[7-9])\d*\)$"],
}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_code_of_a_page_runs(page, tmp_path):
    printed = run_page(page, tmp_path)
    for pattern in EXPECTED.get(page.stem, []):
        assert re.search(pattern, printed, re.MULTILINE), printed


@pytest.mark.slow
def test_the_readme_shows_what_the_demo_prints(root):
    printed = subprocess.check_output([root / "examples/demo"], text=True)
    assert f"\n{printed.splitlines()[-1]}\n" in (root / "README.md").read_text()
