"""The page that describes the functions."""

import subprocess


def test_the_reference_is_what_the_tables_say(root, build):
    generated = subprocess.check_output([build / "tools/function_reference"], text=True)
    remedy = "run: ./dev exec build/tools/function_reference > docs/functions.md"
    assert (root / "docs/functions.md").read_text() == generated, remedy
