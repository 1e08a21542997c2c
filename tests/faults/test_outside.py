"""What the world outside does to a running job. After each, the old output is whole or the new one
is, nothing else is left behind, and the exit status is right."""

import ctypes
import os
import random
import resource
import signal
import subprocess
import time

import pytest
from writers import WRITERS, command

OLD = b"the old output"
TRAIN = "train big.tsv --ngrams 4 --passes 1 -q -o out"
PREDICT = "predict table big.tsv -o out"
ENDLESS_PIG = """
rows = LOAD 'big.tsv' AS (label, text);
kept = FILTER (CROSS rows, (FOREACH rows GENERATE text AS other)) BY text > other;
STORE kept INTO 'stored' USING ParquetStorer();
"""


@pytest.fixture(scope="session")
def tweets(build):
    return subprocess.check_output([build / "farrow", "dataset", "tweets", "--rows", "30000"])


@pytest.fixture
def folder(farrow, tweets, tmp_path):
    (tmp_path / "big.tsv").write_bytes(tweets)
    (tmp_path / "out").write_bytes(OLD)
    farrow("train", "-", "--ngrams", 4, "-o", "table", stdin=tweets[: tweets.index(b"\n", 5000)])
    return tmp_path


@pytest.fixture
def start(build, folder):
    def run(line, *words, **options):
        return subprocess.Popen(
            [build / "farrow", *line.split(), *words],
            cwd=folder,
            env={**os.environ, "TMPDIR": str(folder)},
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    return run


def outcome(folder):
    assert sorted(path.name for path in folder.iterdir()) == ["big.tsv", "out", "table"]
    return (folder / "out").read_bytes()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def catches_ctrl_c(process):
    with open(f"/proc/{process.pid}/status") as status:
        caught = next(line for line in status if line.startswith("SigCgt:")).split()[1]
    return int(caught, 16) >> (signal.SIGINT - 1) & 1


@pytest.mark.parametrize("line", [TRAIN, PREDICT], ids=lambda line: line.split()[0])
def test_kill_at_random_moments(start, folder, line):
    began = time.monotonic()
    assert start(line).wait() == 0
    duration, new = time.monotonic() - began, outcome(folder)
    moments = random.Random(1)
    for _ in range(12):
        (folder / "out").write_bytes(OLD)
        process = start(line)
        time.sleep(moments.random() * duration)
        process.kill()
        process.wait()
        assert (folder / "out").read_bytes() in (OLD, new)
    assert (start(line).wait(), outcome(folder)) == (0, new)


@pytest.mark.parametrize("line", [TRAIN, PREDICT], ids=lambda line: line.split()[0])
def test_a_write_that_is_cut_short(start, folder, line):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    process = start(line, preexec_fn=limit_files, restore_signals=False)
    assert "cannot write out" in process.communicate()[1]
    assert (process.returncode, outcome(folder)) == (1, OLD)


PRINTERS = [
    ["predict table big.tsv"],
    ["explain table big.tsv"],
    ["dataset tweets"],
    ["run -e", "rows = LOAD 'big.tsv'; DUMP rows;"],
]


@pytest.mark.parametrize(
    "words", [*PRINTERS, ["eval table big.tsv"], ["inspect table"], ["--help"]], ids=str
)
def test_standard_output_on_a_full_disk(start, words):
    with open("/dev/full", "w") as full:
        process = start(*words, stdout=full)
    assert "cannot write standard output" in process.communicate()[1]
    assert process.returncode > 0


@pytest.mark.parametrize("words", PRINTERS, ids=str)
def test_a_closed_pipe(start, folder, words):
    process = start(*words, stdout=subprocess.PIPE)
    assert process.stdout.readline()
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (-signal.SIGPIPE, "")
    assert start("run -e", "rows = LOAD 'big.tsv'; DESCRIBE rows;").wait() == 0  # clears up
    assert outcome(folder) == OLD


@pytest.mark.parametrize(
    "words",
    [
        ["train big.tsv --passes 10000 -o out"],
        ["cross-validate big.tsv --passes 10000"],
        ["dataset tweets --rows 1e10 -o out"],
        ["predict table -o out", *["big.tsv"] * 5000],
        ["eval table --report out", *["big.tsv"] * 5000],
        ["run -e", ENDLESS_PIG],
    ],
    ids=lambda words: words[0].split()[0],
)
def test_ctrl_c(start, folder, words):
    process = start(*words)
    wait_until(lambda: catches_ctrl_c(process))
    time.sleep(0.1)
    process.send_signal(signal.SIGINT)
    assert (process.wait(timeout=60), outcome(folder)) == (-signal.SIGINT, OLD)


@pytest.mark.parametrize("line", [TRAIN, PREDICT], ids=lambda line: line.split()[0])
def test_an_input_that_shrinks(start, folder, line):
    """The job waits at a named pipe, its second input, by when it has seen the first's size."""
    os.mkfifo(folder / "pipe")
    process = start(line.replace("big.tsv", "pipe big.tsv"))
    with open(folder / "pipe", "wb") as pipe:
        whole = (folder / "big.tsv").read_bytes()
        pipe.write(whole)
        pipe.flush()
        os.truncate(folder / "big.tsv", whole.index(b"\n", 1000) + 1)
    (folder / "pipe").unlink()
    assert "big.tsv became shorter" in process.communicate()[1]
    assert (process.returncode, outcome(folder)) == (1, OLD)


def obey_permissions():
    """Root's child keeps its user, and loses the right to open any file."""
    drop_capability, override, read_and_search = 24, 1, 2
    for capability in override, read_and_search:
        ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0)


@pytest.mark.parametrize(
    "words,locked",
    [
        ([TRAIN], "big.tsv"),
        ([TRAIN], "out"),
        ([PREDICT], "table"),
        (["merge table table -o out"], "table"),
        (["run -e", "rows = LOAD 'big.tsv'; STORE rows INTO 'stored';"], "big.tsv"),
    ],
    ids=str,
)
def test_a_file_that_may_not_be_opened(start, folder, words, locked):
    (folder / locked).chmod(0)
    process = start(*words, preexec_fn=obey_permissions)
    assert f"{locked}: Permission denied" in process.communicate()[1]
    (folder / locked).chmod(0o600)
    assert process.returncode > 0 and outcome(folder) == OLD


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "python"])
def test_several_writers_to_one_path(bench_for, name):
    """Files are replaced by each in turn. A STORE or a flow refuses all but the first."""
    bench = bench_for(WRITERS[name])
    bench.reset()
    statuses = [process.wait() for process in [bench.start() for _ in range(3)]]
    if bench.writer.old is None:
        assert statuses.count(0) == 1
    assert 0 in statuses and set(statuses) <= {0, *bench.writer.failures}
    assert statuses == [0] * 3 or bench.writer.old is None or name in ("flow", "sql-libsvm")
    assert (bench.output(), bench.strays()) == (bench.new, [])


def test_several_writers_without_nameless_files(bench_for):
    bench = bench_for(command("dataset tweets --rows 5000 -o out"))
    processes = [bench.start(LD_PRELOAD=str(bench.shim), FAULT_REMOTE="1") for _ in range(8)]
    assert [process.wait() for process in processes] == [0] * 8
    assert (bench.output(), bench.strays()) == (bench.new, [])


@pytest.mark.parametrize(
    "line",
    [
        "train big.tsv -o ./big.tsv",
        "train big.tsv -o link",
        "train link -o big.tsv",
        "train hard -o big.tsv",
        "train *.tsv -o big.tsv",
        "train within -o big.tsv",
        "train big.tsv -o within/../big.tsv",
        "train - -o big.tsv",
        "predict table big.tsv -o table",
        "predict table big.tsv",
        "explain table big.tsv -o link",
        "eval table big.tsv --report big.tsv",
        "export table -o table",
        "score-pairs table --pairs a --viewers big.tsv --entities a --on v,e -o link",
    ],
)
def test_an_output_that_is_an_input(start, folder, line):
    (folder / "a").write_text("v\te\n")
    (folder / "link").symlink_to("big.tsv")
    (folder / "hard").hardlink_to(folder / "big.tsv")
    (folder / "within").mkdir()
    (folder / "within/part").symlink_to("../big.tsv")
    before = [(folder / name).read_bytes() for name in ("big.tsv", "table")]
    with open(folder / "big.tsv") as stdin, open(folder / "big.tsv", "a") as stdout:
        process = start(line, stdin=stdin, stdout=stdout)
    assert "is also an input" in process.communicate()[1] and process.returncode == 2
    assert [(folder / name).read_bytes() for name in ("big.tsv", "table")] == before


def test_a_script_may_replace_its_own_input(farrow, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/part").write_text("1\n2\n3\n")
    store = "a = LOAD 'data' AS (n:int); b = FILTER a BY n > 1; STORE b INTO 'data'"
    assert "already exists" in farrow("run", "-e", store, fails=True).stderr
    farrow("run", "-e", store + " USING PigStorage(',', '-overwrite true')")
    assert [path.read_text() for path in tmp_path.glob("data/part*")] == ["2\n3\n"]


def test_an_output_keeps_its_link_and_permissions(start, folder):
    (folder / "out").chmod(0o640)
    (folder / "link").symlink_to("out")
    assert start("dataset tweets --rows 1 -o link").wait() == 0
    assert (folder / "link").is_symlink() and (folder / "out").stat().st_mode & 0o777 == 0o640
    assert (folder / "out").read_text().startswith("label\t")


def test_a_named_stream_that_is_appended_to_a_file(start, folder):
    with open(folder / "out", "a") as out:
        assert start("dataset tweets --rows 1 -o /dev/stdout", stdout=out).wait() == 0
    assert outcome(folder).startswith(OLD + b"label\t")
