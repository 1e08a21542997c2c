"""The pages that describe the functions."""

import re
import subprocess


def test_the_reference_is_what_the_tables_say(root, build):
    generated = subprocess.check_output([build / "tools/function_reference"], text=True)
    remedy = "run: ./dev exec build/tools/function_reference > docs/functions.md"
    assert (root / "docs/functions.md").read_text() == generated, remedy


def test_the_examples_of_the_sql_page_run(farrow, root, tmp_path):
    page = (root / "docs/sql.md").read_text()
    farrow(*re.search(r"`farrow (dataset [^`]*)`", page)[1].split())
    (tmp_path / "page.sql").write_text("".join(re.findall(r"```sql\n(.*?)```", page, re.DOTALL)))
    printed = farrow("run", "page.sql").stdout.splitlines()
    assert {"500", "1000"} < set(printed)
    assert printed[-1] == "true"
