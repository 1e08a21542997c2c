"""Scripts on DuckDB 2.0. The other tests run them on the environment's 1.5."""

import pytest
from oracle import cases, replay

SHARE = 20
GAPS = cases.known_gaps()
SAMPLE = [case for case in cases.corpus() if case.name not in GAPS][::SHARE]


@pytest.fixture(autouse=True)
def newer_library(root, monkeypatch):
    library = root / ".cache/duckdb-2.0/package/libduckdb.so"
    if not library.exists():
        pytest.skip("DuckDB 2.0 is absent; `tools/fetch duckdb-2.0` gets it")
    monkeypatch.setenv("FARROW_LIBDUCKDB", str(library))


def test_the_engine_is_the_newer_one(farrow, tmp_path):
    (tmp_path / "version.sql").write_text("SELECT version();")
    assert "\nv2." in farrow("run", "version.sql").stdout


@pytest.mark.parametrize("case", SAMPLE, ids=lambda case: case.name)
def test_outcome_is_pigs(case, build, tmp_path):
    replay.check(case, build / "farrow", tmp_path, ["--no-fetch"])


def test_a_pipe_loses_no_rows_to_a_second_binding(pig):
    """2.0 binds a CREATE TABLE AS twice."""
    script = """a = LOAD '-' AS (n:long); g = GROUP a ALL;
        total = FOREACH g GENERATE SUM(a.n); DUMP total; b = FILTER a BY n < 1; DUMP b;"""
    lines = "".join(f"{n}\n" for n in range(200_000))
    assert pig(script, stdin=lines).rows == [f"({sum(range(200_000))})", "(0)"]
