"""Past each limit of docs/limits.md, farrow refuses and names it.

The kernel holds each job to 1 GB of memory and to a budget of CPU time. That is no measurement:
these jobs take a small part of it, and work that is quadratic or unbounded takes far more.
"""

import gzip
import resource
import subprocess

import pytest

CPU_SECONDS = 2
LOAD = "a = LOAD 'rows' AS (x:int);\n"
FILTER = "a = FILTER a BY x > 0;\n"


def lines(count, line):
    return "".join(line(i) + "\n" for i in range(count))


def endless(start, piece):
    """Four gigabytes, in a few megabytes of gzip."""
    return gzip.compress(start) + gzip.compress(piece * ((4 << 20) // len(piece))) * 1000


def wide(columns, delimiter):
    rows = [["label", *(f"c{i}" for i in range(1, columns))]]
    rows += [[str((row + i) % 2 * (i % 7 + 1)) for i in range(columns)] for row in (0, 1, 0, 3)]
    for row, label in zip(rows[1:], "0011", strict=True):
        row[0] = label
    return "".join(delimiter.join(row) + "\n" for row in rows)


def labels(count, repeats=1):
    return lines(count, lambda i: f"{i} 1:1") * repeats


def proto(depth, fields):
    def message(i):
        members = "".join(f"optional M{i + 1} f{n} = {n + 1};" for n in range(fields))
        return f"message M{i} {{ {members} }}"

    return lines(depth, message) + f"message M{depth} {{ optional int32 a = 1; }}"


def nodes(count, more=""):
    return "nodes:\n- {name: r, type: noop}\n" + lines(
        count - 1, lambda i: f"- {{name: j{i}, type: noop{more}}}"
    )


def embedded(depth):
    return "nodes: [{name: a, type: flow, " * depth + "nodes: []" + "}]" * depth


def train(name, content, options=""):
    return f"train {name} -q -o out {options}", {name: content}


def records(schema):
    return "train lines -o out --schema s.proto --message M0", {"lines": "CAE=", "s.proto": schema}


def pig(script):
    return "run script.pig", {"script.pig": script}


def doubling_macros(condition):
    first = f"DEFINE m0(r) RETURNS o {{ $o = FILTER $r BY {condition}; }};\n"
    rest = lines(60, lambda i: f"DEFINE m{i + 1}(r) RETURNS o {{ p = m{i}($r); $o = m{i}($r); }};")
    return LOAD + first + rest + "b = m60(a);"


def flow(name, content):
    return "flow check project", {f"project/{name}": content}


# The words of the message, and a function that gives the command and its files.
PAST = {
    "tsv line": ("64 MB", lambda: train("a.tsv.gz", endless(b"label\ttext\n0\ta\n1\t", b"a"))),
    "libsvm line": ("64 MB", lambda: train("a.svm.gz", endless(b"0 1:1\n1", b" 1:1"))),
    "json line": ("64 MB", lambda: train("a.json.gz", endless(b'{"label":1,"text":"', b"a"))),
    "csv line": ("64 MB", lambda: train("a.csv.gz", endless(b"label,text\n0,a\n1,a\n1,", b"a"))),
    "csv quote": (
        "a.csv.gz:3: ",
        lambda: train("a.csv.gz", endless(b'label,text\n0,a\n1,"', b"a\n")),
    ),
    "json depth": ("limit of 1000", lambda: train("a.json", '{"label":' + "[" * 100_000)),
    "tsv columns": ("100000 columns", lambda: train("a.tsv", wide(100_001, "\t"))),
    "csv columns": ("100000 columns", lambda: train("a.csv", wide(100_001, ","))),
    "record depth": ("limit of 64", lambda: records(proto(65, 1))),
    "record fields": ("100000 fields", lambda: records(proto(40, 2))),
    "folders": ("32 deep", lambda: ("train d -o out", {"d/" * 34 + "a.svm": labels(2)})),
    "skipped lines": ("10000", lambda: train("a.svm", labels(2), "--skip-lines 10001")),
    "classes": ("10,000 values", lambda: train("a.svm", labels(10_001, 5))),
    "members": ("4096", lambda: train("a.svm", labels(2), "--ensemble 4097")),
    "merged members": ("4096", lambda: ("merge -o out" + " model" * 4097, {})),
    "slots": ("28", lambda: train("a.svm", labels(2), "--bits 29")),
    "weights": ("2^31", lambda: train("a.svm", labels(100, 9), "--bits 28")),
    "value": ("3.4e38", lambda: train("a.svm", "1 1:1e39\n0 1:1\n")),
    "target": ("1e30", lambda: train("a.svm", "1e31 1:1\n0 1:1\n", "--loss squared")),
    "xgboost depth": ("depth", lambda: ("inspect x", {"x": '{"learner":' + "[" * 100_000})),
    "unknown labels": ("10000 labels", lambda: ("eval model a.svm", {"a.svm": labels(30_000)})),
    "folds": ("1000", lambda: ("cross-validate a.svm -k 1001", {"a.svm": labels(2)})),
    "parentheses": ("200 deep", lambda: pig(LOAD + "b = FOREACH a GENERATE " + "(" * 100_000)),
    "expression": ("1000 levels", lambda: pig(LOAD + "b = FOREACH a GENERATE " + "x+" * 100_000)),
    "steps": ("5000", lambda: pig(LOAD + FILTER * 6000)),
    "parameters": (
        "16 MB",
        lambda: pig(
            "%declare p0 'x'\n" + lines(60, lambda i: f"%declare p{i + 1} '$p{i} $p{i}'") + LOAD
        ),
    ),
    "macro calls": ("20000", lambda: pig(doubling_macros("x > 0"))),
    "macro text": ("128 MB", lambda: pig(doubling_macros("x > 0" + " " * 100_000))),
    "type": ("200000 fields", lambda: pig(LOAD + "a = FOREACH a GENERATE (x, x) AS x;" * 60)),
    "type depth": ("200 deep", lambda: pig(LOAD + "a = FOREACH a GENERATE TOTUPLE(x) AS x;" * 300)),
    "script": ("16 MB", lambda: ("run /dev/zero", {})),
    "cube": ("4096", lambda: pig("a = LOAD 'rows'; b = CUBE a BY CUBE($0" + ", $1" * 12 + ");")),
    "jobs": ("20000", lambda: flow("a.flow", nodes(20_001))),
    "embedded flows": ("32 deep", lambda: flow("a.flow", embedded(33))),
    "references": (
        "100000 in all",
        lambda: flow(
            "a.job",
            "type=command\ncommand=${a60}\na0=x\n"
            + lines(60, lambda i: f"a{i + 1}=${{a{i}}}${{a{i}}}"),
        ),
    ),
    "condition": ("100 deep", lambda: flow("a.job", "type=noop\ncondition=" + "!" * 100_000)),
    "yaml depth": ("100 deep", lambda: flow("a.flow", "[" * 100_000)),
    "yaml anchors": ("500", lambda: flow("a.flow", lines(501, lambda i: f"a{i}: &a{i} []"))),
    "yaml aliases": (
        "64 MB",
        lambda: flow(
            "a.flow", "a0: &a0 [x]\n" + lines(60, lambda i: f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]")
        ),
    ),
}

WITHIN = {
    "tsv columns": lambda: train("a.tsv", wide(20_000, "\t")),
    "csv columns": lambda: train("a.csv", wide(20_000, ",")),
    "files": lambda: ("train d -o out", {f"d/{i}": "1 1:1\n0 2:1\n" for i in range(5000)}),
    "members": lambda: ("merge -o out" + " model" * 4096, {}),
    "steps": lambda: pig(LOAD + FILTER * 2000 + "DUMP a;"),
    "aliases": lambda: pig(LOAD + lines(20_000, lambda i: f"b{i} = FILTER a BY x > {i};")),
    "jobs with one parent": lambda: flow("a.flow", nodes(20_000, ", dependsOn: [r]")),
}


@pytest.fixture
def run(build, farrow, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    def run_limited(line, files):
        for name, content in {"rows": "1\n2\n", **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        if "model" in line.split():
            farrow("train", "-", "-o", "model", stdin="1 1:1\n0 2:1\n" * 9)
        command = [build / "farrow", *line.split()]
        return subprocess.run(
            command, cwd=tmp_path, preexec_fn=limit, capture_output=True, errors="replace"
        )

    return run_limited


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit(run, tmp_path, name):
    words, make = PAST[name]
    done = run(*make())
    assert done.returncode > 0 and words in done.stderr, (done.returncode, done.stderr[:500])
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", WITHIN)
def test_large_but_within_the_limits(run, name):
    done = run(*WITHIN[name]())
    assert done.returncode == 0, done.stderr[:500]


def test_a_huge_data_file_in_the_place_of_a_model(run, tmp_path):
    with open(tmp_path / "data", "w") as sparse:
        sparse.truncate(4 << 30)
    assert "data: this is not a model" in run("predict data rows", {}).stderr
