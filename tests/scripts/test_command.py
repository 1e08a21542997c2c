"""`farrow run`: flags, exit codes, file commands, formats, users' functions and the shell."""

import os
import pty
import subprocess

import pytest

SHOW = "r = FOREACH (LIMIT p 1) GENERATE {}; DUMP r;"


def test_flags_in_pigs_spelling_and_ours(pig, people, tmp_path):
    (tmp_path / "file").write_text("# comment\na = 1\nb = 'two words' # why\nc = lost\n")
    script = people + "%default d `echo four`\n" + SHOW.format("$a, '$b', '$c', '$d'")
    for flags in (
        ("-x", "local", "-param", "c=x,y", "-param_file", "file", "-Dk=v", "-l", "log", "-w"),
        ("--param=c=x,y", "--param-file", "file", "-x", "MapReduce"),
    ):
        assert pig(script, *flags).rows == ["(1,two words,x,y,four)"]


def test_statements_from_a_flag_or_a_pipe(farrow, people):
    script = people + SHOW.format("name")
    assert farrow("run", "-e", script).stdout == farrow("run", stdin=script).stdout == "(ann)\n"


def test_exit_codes(pig, farrow, people, stored):
    two = "a = LOAD 'absent'; STORE a INTO 'bad'; STORE p INTO '{}';"
    pig(people + two.format("kept"), status=3)
    assert len(stored("kept")) == 4
    pig(people + two.format("skipped"), "-F", status=2)
    assert stored("skipped") == []
    assert (
        "already exists"
        in pig(people + "STORE p INTO 'new'; STORE p INTO 'kept';", status=6).stderr
    )
    assert stored("new") == []
    pig("a = LOAD '$undefined';", status=5)
    pig(people, "-nonsense", status=7)
    assert farrow("run", "-c", "-e", people, fails=True).returncode == 4


def test_what_reads_a_failed_store_is_not_run(pig, people, stored):
    pig(people + "STORE p INTO 'middle';")
    script = """r = FOREACH p GENERATE age % 0;
        STORE r INTO 'middle' USING PigStorage('\\t', '-overwrite true');
        m = LOAD 'middle'; STORE m INTO 'end';"""
    pig(people + script, status=2)
    assert (len(stored("middle")), stored("end")) == (4, [])


def test_check_and_dryrun_run_nothing(pig, tmp_path):
    script = "%declare n `touch ran`\nsh touch ran\na = LOAD '$in'; STORE a INTO 'out';"
    assert "script.pig syntax OK" in pig(script, "-check", "-p", "in=absent").stderr
    pig("sh touch ran\na = LOAD '$in';", "-r", "-p", "in=x")
    assert (tmp_path / "script.pig.substituted").read_text() == "sh touch ran\na = LOAD 'x';"
    assert sorted(os.listdir(tmp_path)) == ["script.pig", "script.pig.substituted"]


@pytest.mark.parametrize("loader", ["PigStorage()", "JsonLoader()", "ParquetLoader()"])
def test_check_allows_for_a_schema_that_an_earlier_job_will_leave(pig, loader):
    script = f"a = LOAD 'later' USING {loader}; b = FILTER a BY id > 1;"
    pig(script, "--check")
    pig(script, status=6)
    pig("x = LOAD 'later'; y = LIMIT;" + script, "--check", status=6)


@pytest.mark.address_sanitizer
def test_file_commands(pig, people, tmp_path):
    script = """STORE p INTO 'out';
        mkdir 'a folder'
        cp out 'a folder/copy';
        cd 'a folder'
        fs -mv copy moved
        fs -getmerge moved merged
        cat moved
        rmf mov* absent
        sh ls"""
    text = "ann\t20\t3.5\nbob\t31\t2.25\nann\t9\t\ncy\t20\t4.0\n"
    assert pig(people + script).stdout == text + "merged\n"
    assert (tmp_path / "a folder/merged").read_text() == text


def test_rmf_spares_the_working_folder(pig, people, tmp_path):
    assert "working folder" in pig("rmf ./$out", "-p", "out=", status=6).stderr
    assert (tmp_path / "people").exists()


@pytest.mark.address_sanitizer
def test_parquet_keeps_names_and_nested_values(pig, farrow, people, tmp_path):
    rows = """g = GROUP (FILTER p BY name == 'bob') BY name;
        g = FOREACH g GENERATE group AS name, $1 AS marks, ['k'#(1, 'x')] AS m, 12BI AS big,
            ToDate('2020-01-02T03:04:05.678Z') AS time;"""
    load = (
        "h = LOAD 'out' USING ParquetLoader(); h = FOREACH h GENERATE marks.age, m#'k', big, time;"
    )
    expected = ["({(31)},(1,x),12,2020-01-02T03:04:05.678Z)"]
    store = "STORE g INTO 'out' USING parquet.pig.ParquetStorer();"
    assert pig(people + rows + store + load + "DUMP h;").rows == expected
    assert pig(load + "h = SAMPLE h 1.0; DUMP h;").rows == expected
    (tmp_path / "read.sql").write_text("SELECT marks[1].mark AS $column FROM 'out/*.parquet';")
    assert farrow("run", "read.sql", "-p", "column=m").stdout == "m\n2.25\n"


def test_parquet_from_another_writer(pig, farrow, tmp_path):
    (tmp_path / "write.sql").write_text("""COPY (
        SELECT 7::TINYINT AS small, 1.5::DECIMAL(4, 1) AS price, ['a', 'b'] AS tags,
            DATE '2020-01-02' AS day, MAP {1: 'one'} AS names) TO 'a.parquet'""")
    farrow("run", "write.sql")
    script = """a = LOAD 'a.parquet' USING ParquetLoader();
        b = FOREACH a GENERATE small * price, FLATTEN(tags), GetDay(day), names#'1'; DUMP b;"""
    assert pig(script).rows == ["(10.5,a,2,one)", "(10.5,b,2,one)"]


def test_sql_macros(pig, people, tmp_path):
    (tmp_path / "macros.sql").write_text("""CREATE MACRO decade(age) AS age // 10 * 10;
        CREATE MACRO ends(name) AS {first: name[1], last: name[-1]};""")
    script = "REGISTER 'macros.sql';" + people + SHOW.format("decade(age + 5), ends(name).last")
    assert pig(script).rows == ["(20,n)"]
    assert "no function called other" in pig(script + SHOW.format("other(1)"), status=6).stderr


def test_stream_with_shipped_and_named_files(pig, people, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/first.sh").write_text('cut -d, -f1 "$1" | sort -u > "$2"\n')
    script = """DEFINE first `bash first.sh in out` SHIP('bin/first.sh')
            INPUT('in' USING PigStreaming(',')) OUTPUT('out');
        r = STREAM p THROUGH first AS (name); DUMP r;"""
    assert pig(people + script).rows == ["(ann)", "(bob)", "(cy)"]
    assert sorted(os.listdir(tmp_path)) == ["bin", "people", "script.pig"]


def test_the_shell_survives_errors_and_keeps_history(build, people, tmp_path):
    typed = [
        people,
        "r = FILTER p BY oops;\n",
        "r = FILTER p\n",
        "BY age > 30;\n",
        "dump r\n",
        "quit\n",
    ]
    keyboard, terminal = pty.openpty()
    shell = subprocess.Popen(
        [build / "farrow", "run"],
        cwd=tmp_path,
        env={**os.environ, "HOME": str(tmp_path), "TERM": "dumb"},
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
    )
    screen = b""
    for count, line in enumerate(typed):
        while screen.count(b"grunt> ") + screen.count(b">> ") <= count:
            screen += os.read(keyboard, 4096)
        os.write(keyboard, line.encode())
    assert shell.wait(30) == 0
    os.close(keyboard), os.close(terminal)
    assert b"there is no field oops" in screen and b"(bob,31,2.25)" in screen
    assert "oops" in (tmp_path / ".farrow_history").read_text()


def test_a_property_on_the_command_line_is_a_set(pig, people):
    script = people + "r = FOREACH (LIMIT p 1) GENERATE ToDate(0L); DUMP r;"
    result = pig(script, "-Dpig.datetime.default.tz=Asia/Tokyo")
    assert result.rows == ["(1970-01-01T09:00:00.000+09:00)"]


def test_a_script_on_the_path_is_shipped(pig, people, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "first.pl").write_text("print scalar <STDIN>;")
    path = f"{tmp_path / 'bin'}:{os.environ['PATH']}"
    script = people + "r = STREAM p THROUGH `perl first.pl`; DUMP r;"
    assert pig(script, env={"PATH": path}).rows == ["(ann,20,3.5)"]


def test_a_bloom_filter_has_all_its_keys_and_few_others(pig, tmp_path):
    (tmp_path / "numbers").write_text("".join(f"{n}\n" for n in range(20_000)))
    result = pig("""a = LOAD 'numbers' AS (n:long); keys = FILTER a BY n < 2000;
        DEFINE build BuildBloom('jenkins', '2000', '0.01');
        built = FOREACH (GROUP keys ALL) GENERATE build(keys); STORE built INTO 'bloom';
        DEFINE within Bloom('bloom'); b = LOAD 'numbers'; r = FILTER b BY within($0); DUMP r;""")
    assert result.rows[:2000] == [f"({n})" for n in range(2000)]
    assert len(result.rows) - 2000 == pytest.approx(180, abs=60)
