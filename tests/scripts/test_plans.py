"""What scripts are lowered to, and that it holds under a memory limit."""

import json
from collections import defaultdict

import pytest

TOP = "g = GROUP p BY name; r = FOREACH g {{ o = ORDER p BY age DESC; t = LIMIT o 1; {}; }};"


@pytest.mark.parametrize(
    "script",
    [
        "r = FOREACH (GROUP p BY name) GENERATE group, COUNT(p), SUM(p.age), AVG(p.mark);",
        "r = FOREACH (FILTER (GROUP p BY name) BY COUNT(p) > 1) GENERATE MAX(p.age);",
        "r = FOREACH (GROUP p ALL) { d = DISTINCT p.name; f = FILTER p BY age > 9;"
        "GENERATE COUNT(d), MIN(f.mark); };",
        "q = FILTER p BY age > 9; g = COGROUP p BY name, q BY name;"
        "r = FOREACH (FILTER g BY IsEmpty(q)) GENERATE FLATTEN(p);",
        "r = FOREACH (GROUP p BY name) GENERATE FLATTEN(p), COUNT(p);",
        TOP.format("GENERATE group, FLATTEN(t)"),
        "r = FOREACH (GROUP p BY name) GENERATE FLATTEN(TOP(2, 1, p));",
    ],
)
def test_no_bag_is_built(pig, people, script):
    sql = pig(people + script + "EXPLAIN r;").stdout
    assert "SELECT" in sql and "list(" not in sql


def test_the_bags_of_a_top_k_hold_only_those_rows(pig, people):
    sql = pig(people + TOP.format("GENERATE t.mark") + "EXPLAIN r;").stdout
    assert sql.index("row_number()") < sql.index("list(")


def test_unused_columns_are_not_loaded(pig, people):
    sql = pig(people + "r = FOREACH (ORDER p BY age) GENERATE age; EXPLAIN r;").stdout
    assert "SELECT c1 FROM load" in sql


def test_a_shared_relation_is_computed_once(pig, people, stored, tmp_path):
    script = """s = STREAM p THROUGH `echo run >> runs; cat` AS (name, age:int);
        SPLIT s INTO young IF age < 21, old OTHERWISE;
        STORE young INTO 'young'; STORE old INTO 'old';"""
    pig(people + script)
    assert (tmp_path / "runs").read_text() == "run\n"
    assert (len(stored("young")), stored("old")) == (3, ["bob\t31"])


def test_a_pipe_serves_several_readers(pig):
    script = "a = LOAD '-' AS (n:int); b = FILTER a BY n > 1; DUMP a; DUMP b;"
    assert pig(script, stdin="1\n2\n").rows == ["(1)", "(2)", "(2)"]


@pytest.mark.parametrize("again", ["EXEC; DUMP a;", "b = LOAD '-'; DUMP b;"])
def test_a_second_reading_of_a_pipe_is_refused(pig, again):
    result = pig(f"a = LOAD '-'; DUMP a;\n{again}", stdin="1\n", status=6)
    assert result.rows == [] and "'-' is a pipe, and can be read only once" in result.stderr


def test_parquet_files_of_different_types_keep_their_values(pig, farrow, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "write.sql").write_text("""COPY (SELECT 1 AS x) TO 'parts/1.parquet';
        COPY (SELECT 0.5::DOUBLE AS x) TO 'parts/2.parquet';""")
    farrow("run", "write.sql")
    result = pig("a = LOAD 'parts' USING ParquetLoader(); b = SAMPLE a 1.0; DUMP b;")
    assert result.rows == ["(1.0)", "(0.5)"]


def test_csv_with_no_schema_is_never_cut_short(pig, tmp_path):
    script = "a = LOAD 'wide.csv' USING CSVExcelStorage(); b = FOREACH a GENERATE $255; DUMP b;"
    (tmp_path / "wide.csv").write_text("1," * 255 + "2,,\n")
    assert pig(script).rows == ["(2)"]
    (tmp_path / "wide.csv").write_text("1\n" + "1," * 256 + "2\n")
    assert "wide.csv:2: the row has 257 fields" in pig(script, status=6).stderr


def test_a_pipe_is_kept_where_building_bags_may_be_tried_again(pig):
    sql = pig("a = LOAD '-' AS (n:int); g = GROUP a BY n; EXPLAIN g;").stdout
    loading, grouping, _ = sql.split(";\n")[:3]
    assert "FROM load" in loading and "list(" in grouping and "FROM load" not in grouping


def test_failed_casts_are_counted(pig, tmp_path):
    (tmp_path / "data").write_text("1\nx\ny\n")
    result = pig("a = LOAD 'data' AS (n:int); DUMP a;")
    assert result.rows == ["(1)", "()", "()"]
    assert "2 values could not be read as int" in result.stderr


def test_a_long_chain_of_statements(pig, people):
    steps = "p = FOREACH p GENERATE name, age + 1 AS age;\n" * 400
    assert pig(people + steps + "DUMP p;").rows[0] == "(ann,420)"


@pytest.mark.slow
def test_bags_joins_and_sorts_of_four_times_the_memory_limit(pig, stored, tmp_path):
    rows, groups = 2_000_000, 50_021
    with (tmp_path / "data").open("w") as data:
        data.writelines(f"{n * 7919 % groups}\t{n}\t{n:0116d}\n" for n in range(rows))
    assert (tmp_path / "data").stat().st_size > 4 * 64e6
    script = """a = LOAD 'data' AS (key:int, n:int, text:chararray);
        sizes = FOREACH (GROUP a BY key) GENERATE group, SIZE(BagToString(a.text, ''));
        STORE sizes INTO 'sizes';
        EXEC;
        b = LOAD 'data' AS (key:int, n:int, text:chararray);
        j = FOREACH (JOIN a BY n, b BY n) GENERATE a::n AS n, b::key AS key, b::text AS text;
        j = FOREACH (ORDER j BY n DESC) GENERATE (int)text;
        STORE j INTO 'sorted';"""
    pig(script, "--memory-limit", "64MB")
    sizes = defaultdict(int)
    for n in range(rows):
        sizes[n * 7919 % groups] += 116
    assert sorted(stored("sizes")) == sorted(f"{key}\t{size}" for key, size in sizes.items())
    assert stored("sorted") == [str(n) for n in reversed(range(rows))]


@pytest.mark.slow
def test_a_sort_of_wide_rows_of_four_times_the_memory_limit(pig, stored, tmp_path):
    rows = 260_003
    with (tmp_path / "data").open("w") as data:
        data.writelines(f"{n * 7919 % rows}\t{n * 7919 % rows:01000d}\n" for n in range(rows))
    script = """a = LOAD 'data' AS (key:int, text:chararray);
        b = FOREACH (ORDER a BY key DESC) GENERATE (int)text; STORE b INTO 'sorted';"""
    pig(script, "--memory-limit", "64MB")
    assert stored("sorted") == [str(n) for n in reversed(range(rows))]


def test_statistics_for_a_flow(pig, people, tmp_path):
    pig(people + "q = FILTER p BY age > 9; STORE q INTO 'out';", env={"FARROW_STATS": "stats"})
    events = [json.loads(line) for line in (tmp_path / "stats").read_text().splitlines()]
    assert events[:2] == [
        {"kind": "input", "path": str(tmp_path / "people"), "rows": 4},
        {"kind": "store", "path": str(tmp_path / "out"), "rows": 3},
    ]
