"""Pig and SQL jobs, what the history keeps of them, and the example flows."""

import json
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

DOUBLE = """
    numbers = LOAD 'numbers.tsv' AS (n:int);
    kept = FILTER numbers BY n > $least;
    STORE kept INTO 'kept';
"""


def test_scripts_run_with_parameters_and_are_measured(project):
    project.write(
        {
            "numbers.tsv": "1\n2\n3\n4\n",
            "keep.pig": DOUBLE,
            "sum.sql": "COPY (SELECT sum(c0::INT) * $times FROM read_pig('kept', fields := 1))"
            " TO 'sum' (HEADER false)",
            "values": "times = 10",
        }
    )
    project.flow(
        project.shell("choose", """echo '{"least": 2}' > $JOB_OUTPUT_PROP_FILE"""),
        project.node(
            "keep", "pig-0.12.0", after="choose", pig__script="keep.pig", param__least="${least}"
        ),
        project.node(
            "sum", "sql", after="keep", sql__script="sum.sql", paramfile="values", outputs="sum"
        ),
    )
    project("run")
    assert project.lines("sum") == ["70"]
    _, keep, total = project.status()["attempts"]
    figures = ("rows_in", "bytes_in", "rows_out", "bytes_out", "output_files")
    assert [keep[name] for name in figures] == [4, 8, 2, 4, 1]
    assert keep["tasks"] >= 1 and keep["cpu_seconds"] > 0 and keep["peak_bytes"] > 1e6
    assert total["bytes_out"] == 3


@pytest.mark.parametrize(
    ("type", "script", "message"),
    [
        ("pig", "a = LOAD 'x' AS (n:int);\nb = FILTER a BY m > 1;", "s.pig:2"),
        ("pig", DOUBLE, "least"),
        ("sql", "SELECT 1;\nSELEC 2;", "s.sql:2"),
        ("pig", None, "s.pig"),
    ],
)
def test_script_errors_are_found_before_anything_runs(project, type, script, message):
    project.write({f"s.{type}": script} if script else {})
    job = project.node("script", type, after="first", **{f"{type}__script": f"s.{type}"})
    project.flow(project.shell("first"), job)
    assert message in project("run", fails=True)
    assert project.lines() == []


def test_a_script_that_failed_halfway_can_be_resumed(project):
    second = "exec;\nlate = LOAD 'late.tsv';\nSTORE late INTO 'copied';"
    project.write({"numbers.tsv": "5\n", "s.pig": DOUBLE + second})
    project.flow(project.node("s", "pig", pig__script="s.pig", param__least=0))
    project("run", fails=True)
    assert (project.folder / "kept").exists()
    project.write({"late.tsv": "x\n"})
    project("run", "--resume")
    assert not list(project.folder.glob(".kept*"))
    assert "already exists" in project("run", fails=True)  # another run's output is never touched


def test_an_output_replaced_after_a_crash_is_left_alone(project):
    stall = "exec;\nsh sh stall.sh;"
    project.write(
        {"numbers.tsv": "5\n", "s.pig": DOUBLE + stall, "stall.sh": "echo > stalled; sleep 60"}
    )
    project.flow(project.node("s", "pig", pig__script="s.pig", param__least=0))
    runner = project.start()
    project.wait_for("stalled")
    runner.kill()
    runner.wait()
    time.sleep(0.02)  # file times are coarse
    project.write({"kept/mine": "by hand"})
    assert "already exists" in project("run", "--resume", fails=True)
    assert project.lines("kept/mine") == ["by hand"]


def test_a_script_that_an_earlier_job_writes(project):
    script = project.node("s", "sql", after="write", sql__script="s.sql", farrow__check="false")
    project.flow(project.shell("write", "echo 'SELECT 6 * 7' > s.sql"), script)
    assert "42" in project("run")


@pytest.mark.address_sanitizer
def test_status_points_out_waste_and_draws_the_run(project, tmp_path):
    tasks = [{"kind": "task", "name": f"t{i}", "seconds": 30 if i == 2 else 1} for i in range(4)]
    report = "".join(f"echo '{json.dumps(task)}' >> $FARROW_STATS\n" for task in tasks)
    project.flow(
        project.shell(
            "scatter", "mkdir out; for n in $(seq 30); do echo > out/$n; done", outputs="out"
        ),
        project.shell("skewed", report),
        project.node(
            "<b>&", "command", after="scatter skewed", command="sh -c 'echo \"<script>\"; exit 1'"
        ),
    )
    project("run", fails=True)
    text = project("status", "--report", "page.html")
    assert "scatter: writes 30 files" in text and "skewed: task t2 took 30.0 s" in text
    page = (tmp_path / "page.html").read_text()
    assert [page.count(f'class="{kind}') for kind in ("box", "edge", "bar")] == [3, 2, 3]
    assert "&lt;b&gt;&amp;" in page and "&lt;script&gt;" in page and "<script" not in page


def test_status_points_out_slow_jobs_and_repeated_reading(project):
    """The history's times are overwritten, so that no job has to be slow."""
    project.flow(*(project.shell(name, inputs="large") for name in "abc"))
    with open(project.folder / "large", "wb") as sparse:
        sparse.truncate(200_000_000)
    project("run")
    project("run")
    with closing(sqlite3.connect(project.folder / ".farrow/history.sqlite")) as history, history:
        history.execute("UPDATE attempts SET seconds = iif(run = 2 AND job = 'b', 90, 2)")
    assert [(one["job"], one["finding"].split(";")[0]) for one in project.status()["waste"]] == [
        ("b", "took 90.0 s, and the other 2 jobs took 4.0 s together"),
        ("b", "took 90.0 s, against a usual 2.0 s"),
        ("a", f"is one of 3 jobs that read all 200 MB of {project.folder}/large"),
    ]


def test_a_long_log_keeps_its_end_in_the_history(project):
    project.flow(project.shell("loud", "seq 400000"))
    assert len(project("run")) < 1000
    log = project("log", "loud")
    assert log.endswith("400000\n") and len(log) < 1.1e6
    assert len(project.lines(".farrow/attempt-1.log")) == 400000


def test_the_retraining_example(project, root, farrow, tmp_path):
    shutil.copytree(root / "examples/retrain", project.folder, ignore=shutil.ignore_patterns(".*"))
    common = "-p", f"root={tmp_path}/a b", "--from", "2025-01-01"
    project("due", *common, "--to", "2025-01-01", "-p", "rows=6000")
    serving = {path.name: path.read_bytes() for path in (tmp_path / "a b/serving").iterdir()}
    assert farrow("predict", "a b/serving", "-", stdin="text\nhello\n").stdout.count("\n") == 2
    said = project("due", *common, "--to", "2025-01-02", "-p", "rows=100", fails=True)
    assert "100 rows, against 6000" in said
    assert serving == {
        path.name: path.read_bytes() for path in (tmp_path / "a b/serving").iterdir()
    }


def test_the_email_example(project, root, farrow, tmp_path):
    shutil.copytree(root / "examples/email", project.folder, ignore=shutil.ignore_patterns(".*"))
    farrow("dataset", "network", "--rows", 300, "-o", "network")
    parameters = "-p", f"input={tmp_path}/network", "-p", f"root={tmp_path}/mail"
    project("run", *parameters)
    assert "Subject:" in next((tmp_path / "mail/run-1/praise").glob("part-*")).read_text()

    script = project.folder / "busier_connections.pig"
    discreet = script.read_text()
    script.write_text(discreet.replace("BY NOT private", "BY id > -1"))
    assert "FAILED  forbid.private_shown" in project("run", *parameters, fails=True)
    assert not (tmp_path / "mail/run-2/praise").exists()

    script.write_text(discreet)
    said = project("run", "--resume")
    assert "count_views (earlier)" in said and "assemble (earlier)" not in said
    assert (tmp_path / "mail/run-2/praise").exists()
