"""`farrow run script.sql`."""

import os
import signal
import subprocess
import time

import pytest

pytestmark = pytest.mark.address_sanitizer


@pytest.fixture
def sql(farrow, tmp_path):
    def run(script, *words, **how):
        (tmp_path / "job.sql").write_text(script)
        return farrow("run", "job.sql", *words, **how)

    return run


def test_a_script_trains_scores_and_prints(sql, reviews):
    header, path, name, auc = sql(
        """\ufeff-- train; then score
        CREATE VIEW reviews AS FROM read_tsv('reviews.tsv');
        SELECT farrow_save(farrow_train(label, text), 'model') AS "saved;to" FROM reviews;
        /* a /* nested; */ comment */ ;;
        SELECT farrow_auc(label, farrow_predict('model', text).score) AS auc FROM reviews -- done"""
    ).stdout.split()
    assert (header, path, name) == ("saved;to", "model", "auc")
    assert float(auc) > 0.87


def test_large_inputs_keep_their_order_and_give_one_model(sql, farrow):
    """Enough rows for scoring to take spare threads, and for training to hoard them."""
    farrow("dataset", "tweets", "--rows", "150000", "-o", "tweets.tsv")
    train = "SELECT md5(farrow_train(label, text, 'passes=1 ngrams=4 words=0')) AS m FROM"
    script = f"""
        CREATE TABLE t AS FROM read_tsv('tweets.tsv');
        SELECT farrow_save(farrow_train(label, text, 'passes=1'), 'model') FROM (FROM t LIMIT 2000);
        {train} read_tsv('tweets.tsv');
        {train} (FROM t ORDER BY text);
        SELECT farrow_predict('model', text).score FROM read_tsv('tweets.tsv') LIMIT 30000"""
    lines = sql(script, "--threads", "3").stdout.splitlines()
    assert lines[3] == lines[5]
    expected = farrow("predict", "model", "tweets.tsv").stdout.splitlines()[1:30001]
    assert [float(line) for line in lines[7:]] == pytest.approx(
        [float(line.split("\t")[2]) for line in expected], abs=1e-8
    )


def test_values_of_any_type_stay_in_their_cells(sql):
    printed = sql(
        r"""CREATE TABLE t (a INT);
        WITH v AS (SELECT 1) INSERT INTO t FROM v;
        SELECT e'x\t;\'y\n' AS s, $q$;$q$ AS d, [a, NULL] AS l, NULL AS n, 1.10 AS m,
               TIME '10:30:00' AS t, TIMESTAMPTZ '2020-01-01 01:00:00+01' AS z FROM t""",
        env={"TZ": "Asia/Tokyo"},
    ).stdout
    assert printed.splitlines() == [
        "s\td\tl\tn\tm\tt\tz",
        "x\\t;'y\\n\t;\t[1, NULL]\t\t1.10\t10:30:00\t2020-01-01 00:00:00+00",
    ]


def test_other_statements_print_rows_only_if_they_have_some(sql):
    script = "CHECKPOINT; PREPARE p AS SELECT {a: [$1, NULL], m: MAP {'k': 1}} AS v; EXECUTE p(2)"
    assert sql(script).stdout == "v\n{a: [2, NULL], m: {k=1}}\n"


def test_skipped_rows_are_reported(sql):
    script = "SELECT count(*) AS n FROM read_libsvm('-', skip_bad_rows := true)"
    result = sql(script, stdin="1 1:1\n0 1:x\n")
    assert (result.stdout, result.stderr) == ("n\n1\n", "warning: 1 bad rows were skipped\n")


def test_an_error_names_its_line_and_stops_the_script(sql, tmp_path):
    failed = sql(
        "SELECT 1 AS a;\n\n-- next\nSELECT nothing;\nCOPY (SELECT 1) TO 'later.csv'", fails=True
    )
    assert failed.stdout == "a\n1\n"
    assert "job.sql:4:" in failed.stderr and "nothing" in failed.stderr
    assert not (tmp_path / "later.csv").exists()


def test_an_error_late_in_a_result_is_not_taken_for_its_end(sql):
    late = "SELECT if(i = 900000, error('late'), i) FROM range(1000000) t(i)"
    assert "late" in sql(late, fails=True).stderr


@pytest.mark.parametrize(
    "call",
    [
        "farrow_train(y, x\nORDER BY x)",
        '"FARROW_AUC"(y, x) /* all */ OVER ()',
        "farrow_auc(y, x) FILTER (x > (0)) OVER w",
    ],
)
def test_forms_that_would_crash_are_refused_before_any_work(sql, call):
    failed = sql(f"SELECT 1;\nSELECT {call} FROM (VALUES (1, 2)) t(y, x)", fails=True)
    assert failed.stdout == ""
    assert "job.sql:2:" in failed.stderr and "order_by=" in failed.stderr


def test_an_order_inside_an_argument_is_allowed(sql):
    query = (
        "SELECT farrow_auc(i, i + (SELECT 1 ORDER BY 1)) AS 'OVER' FROM range(2) t(i) ORDER BY 1"
    )
    assert float(sql(query).stdout.split()[1]) == 1


def test_nothing_is_downloaded_and_scratch_space_is_private(sql, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    names = "'autoinstall_known_extensions', 'autoload_known_extensions', 'temp_directory'"
    query = f"SELECT value FROM duckdb_settings() WHERE name IN ({names}) ORDER BY name"
    _, install, load, folder = sql(query, env={"TMPDIR": str(scratch)}).stdout.split()
    assert (install, load, os.path.dirname(folder)) == ("false", "false", str(scratch))
    assert os.listdir(scratch) == []


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_script_leaves_no_scratch_folder_for_long(sql, build, tmp_path, how):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    (tmp_path / "endless.sql").write_text(
        "SELECT 1; SELECT max(hash(i)) FROM range(1000000000000) t(i)"
    )
    env = {**os.environ, "TMPDIR": str(scratch)}
    command = [build / "farrow", "run", tmp_path / "endless.sql"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        time.sleep(0.1)
        sql("SELECT 1", env=env)
        (folder,) = scratch.iterdir()
        assert folder.stat().st_mode & 0o777 == 0o700
        process.send_signal(how)
        assert process.wait(timeout=20) != 0
    if how == signal.SIGKILL:
        sql("SELECT 1", env=env)
    assert os.listdir(scratch) == []


def test_groups_train_and_score_side_by_side(sql, reviews):
    script = """
        CREATE TABLE t AS SELECT *, hash(text) % 7 AS g FROM read_tsv('reviews.tsv');
        CREATE TABLE models AS SELECT g, farrow_train(label, text, 'passes=1') AS m
            FROM t GROUP BY g;
        SELECT farrow_auc(label, farrow_predict(m, text).score) AS auc
            FROM t JOIN models USING (g)"""
    assert float(sql(script).stdout.split()[1]) > 0.85
