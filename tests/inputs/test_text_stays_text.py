"""Whatever a path, a label, a column's name or a value holds, it is only ever text."""

import csv
import html.parser
import http.server
import json
import os
import re
import subprocess
import sys
import threading

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ODD = "a'b\"c`d\\e$(f) <i>&amp;;--%s?*[1]{2,3}\x1b[31m\x9b\n\t\ré"
NAMES = ['it\'s "$x" `y`;--', "a*?[b]{c,d}", "back\\slash", "k=v", "~", "new\nline\x1b[2J"]
ROWS = [{"label": f"{n % 2}{ODD}", ODD: f"{ODD} {n % 4}", "n": n % 3 + 0.5} for n in range(12)]
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def save(path, rows=ROWS):
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".parquet":
        with open(path, "wb") as file:
            pq.write_table(pa.Table.from_pylist(rows), file)
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    else:
        with open(path, "w", newline="") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    return path


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
def test_paths_and_names_reach_the_engine_as_they_are(farrow, tmp_path, suffix):
    """Beside each file lie those that its name would match as a glob."""
    for decoy in ["axxbc", "ax?b{c,d}"]:
        save(tmp_path / decoy / f"t{suffix}", ROWS[:1])
    paths = [save(tmp_path / name / f"t{suffix}").relative_to(tmp_path) for name in NAMES]
    scratch = tmp_path / "".join(NAMES).replace("\\", "")
    scratch.mkdir()
    env = {"TMPDIR": str(scratch)}
    farrow(
        "train", *(path for path in paths if "=" not in str(path)), "-o", NAMES[0] + "m", env=env
    )
    header, *rows = farrow(
        "predict", NAMES[0] + "m", *paths, "--keep", "label", env=env
    ).stdout.split("\n")[:-1]
    assert header == "true_label\tlabel\tconfidence\tscore"
    assert [row.count("\t") for row in rows] == [3] * len(ROWS) * len(NAMES)
    assert all(row.split("\t")[0] == row.split("\t")[1] for row in rows)


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.text += text


def test_no_command_passes_control_characters_or_markup_on(farrow, tmp_path):
    data, model = save(tmp_path / f"{ODD}.csv").name, f"{ODD}.model"
    (tmp_path / f"{ODD}.bad").write_text(f"label\tx\n1\t{ODD[-11:-4]}\t2\t3\n0\n")
    results = [
        farrow("train", data, "-o", model),
        farrow("train", data, "-o", "trees", "--learner", "boosted_trees"),
        farrow("inspect", model),
        farrow("inspect", "trees"),
        farrow("predict", model, data, "--probabilities", "-o", f"{ODD}.out"),
        farrow("predict", model, data, "--probabilities"),
        farrow("explain", model, data),
        farrow("eval", model, data, "--report", f"{ODD}.html"),
        farrow("cross-validate", data, "--folds", 2),
        farrow("merge", model, model, "-o", f"{ODD}.merged"),
        farrow("train", f"{ODD}.bad", "-o", "m", fails=True),
        farrow("train", data, "-o", "m", "--label", "absent", fails=True),
    ]
    for result in results:
        assert not CONTROLS.search(result.stdout + result.stderr), result.args
    page = Page(tmp_path / f"{ODD}.html")
    assert "i" not in page.tags and "<i>&amp;" in page.text
    assert (
        json.loads(farrow("eval", model, data, "--json").stdout)["classes"][0]["label"] == f"0{ODD}"
    )


def quoted(text):
    """As a literal of Pig's."""
    return "'" + "".join(c if c.isalnum() else f"\\u{ord(c):04x}" for c in text) + "'"


def test_pig_keeps_texts_out_of_its_sql_and_its_commands(farrow, tmp_path):
    name = 'it\'s "$(touch ran)" `touch ran`;--\x1b[2J'
    save(tmp_path / name / "t.csv")
    script = f"""
        r = LOAD {quoted(name)}
            USING CSVExcelStorage(',', 'YES_MULTILINE', 'UNIX', 'SKIP_INPUT_HEADER')
            AS (label:chararray, text:chararray);
        some = FILTER r BY label == {quoted(f"1{ODD}")};
        maps = FOREACH some GENERATE TOMAP({quoted(ODD)}, text)#{quoted(ODD)} AS text;
        STORE maps INTO {quoted(name + "out")} USING ParquetStorer();
        words = FOREACH some GENERATE {quoted(name)};
        echoed = STREAM words THROUGH `cat`;
        STORE echoed INTO 'echoed';"""
    result = farrow("run", "-e", script, env={"TMPDIR": str(tmp_path / name)})
    with open(next((tmp_path / f"{name}out").glob("part-*")), "rb") as part:
        assert pq.read_table(part)["text"].to_pylist() == [f"{ODD} 1", f"{ODD} 3"] * 3
    assert next(tmp_path.glob("echoed/part-*")).read_text() == f"{name}\n" * 6
    assert not list(tmp_path.rglob("ran")) and not CONTROLS.search(result.stderr)


def test_a_stored_text_is_no_formula_and_loads_as_it_was(farrow, tmp_path):
    guarded = ["=1+1", "+a", "-a", "@SUM(A1)", "\t=1", "\r=1", "'=1", "''-5", '=A1,"x"']
    texts = [*guarded, "-5", "+1.5e3", "'tis", "a=b"]
    (tmp_path / "in").write_text("".join(json.dumps({"t": t, "n": -1}) + "\n" for t in texts))
    script = """a = LOAD 'in' USING JsonLoader('t:chararray, n:double');
        STORE a INTO 'csv' USING CSVExcelStorage();
        b = LOAD 'csv' USING CSVExcelStorage() AS (t:chararray, n:double);
        STORE b INTO 'json' USING JsonStorage();"""
    farrow("run", "-e", script)
    with open(next(tmp_path.glob("csv/part-*")), newline="") as file:
        assert list(csv.reader(file)) == [["'" * (t in guarded) + t, "-1.0"] for t in texts]
    lines = next(tmp_path.glob("json/part-*")).read_text().splitlines()
    assert [json.loads(line) for line in lines] == [{"t": t, "n": -1} for t in texts]


def test_a_check_reads_an_export_as_the_commands_do(farrow, tmp_path):
    export = 'sep=;\nSales\nZip;"it\'s ""n""";day\n007;1.000,5;2024-02-01\n\n7;2,5;2024-02-02\n'
    (tmp_path / "it's [1].csv").write_text(export)
    keys = ["data=it's [1].csv", "unique=zip", "rows.min=2", "rows.max=2"]
    rule = 'require="it\'s ""n""" IN (1000.5, 2.5) AND day < DATE \'2024-03-01\''
    (tmp_path / "a.job").write_text("\n".join(["type=check", *keys, rule]))
    farrow("flow", "run", ".")
    (tmp_path / "it's [1].csv").write_text(export.replace("2,5", "3,5"))
    result = farrow("flow", "run", ".", fails=True)
    assert "1 row offends" in result.stdout + result.stderr


def test_the_engine_fetches_an_extension_only_when_asked(farrow, write, tmp_path):
    asked = []

    class Repository(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Repository) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        place = f"http://127.0.0.1:{server.server_port}"
        start = f"SET autoinstall_extension_repository = '{place}'; SET extension_directory = 'e';"
        env = {"http_proxy": "", "HTTP_PROXY": ""}
        for sql in [f"FROM '{place}/t.csv'", "SELECT '127.0.0.1'::INET"]:
            farrow("run", write("t.sql", start + sql), fails=True, env=env)
        assert asked == []
        farrow("run", write("t.sql", f"{start} INSTALL inet FROM '{place}'"), fails=True, env=env)
        server.shutdown()
    assert "inet" in asked[0]


def test_copies_of_an_input_are_private(build, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    command = [build / "farrow", "train", "-", "-o", tmp_path / "model"]
    env = {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=env, umask=0) as training:
        training.stdin.write(
            b"label,text\n" + b'1,"good"\n0,"bad"\n' * 200_000
        )  # more than a pipe holds
        training.stdin.flush()
        modes = {path.is_dir(): path.stat().st_mode & 0o777 for path in scratch.rglob("*")}
        training.kill()
    assert modes == {True: 0o700, False: 0o600}


HOST = """
import locale
import farrow, farrow.duckdb
locale.setlocale(locale.LC_ALL, "")
print(locale.localeconv()["decimal_point"])
X, y = farrow.load_libsvm("rows.svm")
print(X.data.tolist(), bytes(farrow.train(X, y, rate=0.25, l2=1e-5)).hex())
database = farrow.duckdb.connect()
table = database.sql("FROM read_tsv('rows.tsv')").to_arrow_table()
for learner in ["logistic", "boosted_trees"]:
    model = farrow.train(table, [0.5, 1.5, 1.5, 0.5] * 10, learner=learner)
    print(bytes(model).hex())
model.save("model")
print(database.sql("SELECT farrow_predict('model', t) FROM read_tsv('rows.tsv') t").fetchall())
print(database.sql("SELECT features::VARCHAR FROM read_libsvm('rows.svm')").fetchall())
"""


def test_results_do_not_depend_on_the_hosts_locale_or_time_zone(tmp_path):
    """Turkish has a decimal comma, and an I that is not the capital of i."""
    made = subprocess.run(f"localedef -i tr_TR -f ISO-8859-9 '{tmp_path}/tr'", shell=True)
    if made.returncode:
        pytest.skip("localedef cannot make a Turkish locale here")
    (tmp_path / "rows.svm").write_text("1 1:0.5 2:1.00000005960464477539062501\n0 1:2.5e-40\n" * 9)
    rows = (
        f"{'ITEM' if n % 2 else 'item i'}\t{n / 7!r}e-30\t{n % 28 + 1} APRIL 2024 23:30\n"
        for n in range(40)
    )
    (tmp_path / "rows.tsv").write_text("TITLE\tprice\tday\n" + "".join(rows))

    def run(**env):
        command = [sys.executable, "-c", HOST]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | env).split(b"\n")

    plain = run(LC_ALL="C", TZ="UTC")
    turkish = run(LOCPATH=str(tmp_path), LC_ALL="tr", TZ="Pacific/Chatham")
    assert (plain[0], turkish[0]) == (b".", b",")
    assert turkish[1:] == plain[1:]


@pytest.mark.parametrize("text", ["a\tb", "a\n1", "a\rb"])
def test_a_stored_text_adds_no_row_or_column(farrow, write, tmp_path, text):
    write("in", json.dumps({"text": text, "n": 1}))
    script = "a = LOAD 'in' USING JsonLoader('text:chararray, n:int'); STORE a INTO 'out'"
    assert "would break its row" in farrow("run", "-e", f"{script};", fails=True).stderr
    farrow("run", "-e", f"{script} USING PigStorage('\\t', '-raw');")
    assert next(tmp_path.glob("out/part-*")).read_bytes() == f"{text}\t1\n".encode()


@pytest.mark.parametrize("command", ["predict", "explain"])
def test_a_reader_of_quoted_fields_finds_every_row_and_column(farrow, tmp_path, command):
    names = ["label", "row", "Score", "p_b", "true_label"]
    rows = [
        {"y": ['"a', "b"][n % 2], '"t': f"word {n % 4}"} | dict.fromkeys(names, f'"{n}')
        for n in range(12)
    ]
    data = save(tmp_path / "t.parquet", rows)
    farrow("train", data, "-o", "m", "--label", "y", "--ignore", ",".join(names))
    more = ["--probabilities"] if command == "predict" else []
    written = farrow(command, "m", data, "--keep", ",".join(["y", '"t', *names]), *more).stdout
    header, *cells = csv.reader(written.splitlines(keepends=True), delimiter="\t")
    assert [header, *cells] == [line.split("\t") for line in written.splitlines()]
    assert header[:3] == ["true_label", '\\"t', "input_label"]
    assert len({name.lower() for name in header}) == len(header)
    assert {row[2] for row in cells} == {f'\\"{n}' for n in range(12)}
