"""A workflow whose scripts run on Spark."""

import pytest

FLOW = """
nodes:
  - {name: keep, type: pig, config: {pig.script: keep.pig, param.least: 1}}
  - name: check
    type: check
    dependsOn: [keep]
    config: {data: kept, columns: "n:int", rows.min: 2, range.n: 2..3}
"""


@pytest.mark.spark
def test_a_flow_runs_its_scripts_on_spark(attached, farrow, tmp_path):
    (tmp_path / "main.flow").write_text(FLOW)
    (tmp_path / "numbers").write_text("1\n2\n3\n")
    (tmp_path / "keep.pig").write_text(
        "a = LOAD 'numbers' AS (n:int); b = FILTER a BY n > $least; STORE b INTO 'kept';"
    )
    without_spark = {"PYSPARK_DRIVER_PYTHON": "false"}
    farrow("flow", "run", ".", "-x", "spark", env=without_spark, fails=True)
    assert "keep, attempt 1: failed" in farrow("flow", "log", ".").stdout
    farrow("flow", "run", ".", "--resume")
    assert "passed  range.n" in farrow("flow", "log", ".", "check").stdout
