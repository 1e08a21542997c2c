"""After any fault, the old output is whole or the new one is, and nothing else is left behind."""

import os
import random
import resource
import signal
import subprocess
import time

import pytest

TRAIN = ["train", "a.tsv", "--ngrams", "4", "--passes", "1", "-q", "-o", "out"]
PREDICT = ["predict", "model", "a.tsv", "-o", "out"]
OLD = b"the old output"


@pytest.fixture
def folder(farrow, tmp_path):
    farrow("dataset", "tweets", "--rows", 30_000, "-o", "a.tsv")
    farrow(*TRAIN[:-1], "model")
    return tmp_path


@pytest.fixture
def start(build, folder):
    def run(words, **options):
        (folder / "out").write_bytes(OLD)
        command = [build / "farrow", *words]
        return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True, **options)

    return run


def outcome(folder):
    assert sorted(path.name for path in folder.iterdir()) == ["a.tsv", "model", "out"]
    return (folder / "out").read_bytes()


@pytest.mark.parametrize("words", [TRAIN, PREDICT], ids=lambda words: words[0])
def test_kill_at_any_moment(start, folder, words):
    began = time.monotonic()
    assert start(words).wait() == 0
    duration, new = time.monotonic() - began, outcome(folder)
    moments = random.Random(1)
    for _ in range(15):
        process = start(words)
        time.sleep(moments.random() * duration)
        process.kill()
        process.wait()
        # A whole copy stays if the kill falls between linking the file and renaming it.
        for stray in folder.glob(".farrow-*"):
            assert stray.read_bytes() == new
            stray.unlink()
        assert outcome(folder) in (OLD, new)


@pytest.mark.parametrize("words", [TRAIN, PREDICT], ids=lambda words: words[0])
def test_a_full_disk(start, folder, words):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    process = start(words, preexec_fn=limit_files, restore_signals=False)
    assert "cannot write out" in process.communicate()[1]
    assert (process.returncode, outcome(folder)) == (1, OLD)


def test_ctrl_c(start, folder):
    process = start(["train", "a.tsv", "--passes", "10000", "-o", "out"])
    time.sleep(0.3)
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=20) in (130, -signal.SIGINT)
    assert outcome(folder) == OLD


def test_a_closed_pipe(start):
    process = start(PREDICT[:-2], stdout=subprocess.PIPE)
    assert process.stdout.readline() == "label\tconfidence\tscore\n"
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (-signal.SIGPIPE, "")


def test_two_writers(build, folder):
    processes = [subprocess.Popen([build / "farrow", *TRAIN], cwd=folder) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert outcome(folder) == (folder / "model").read_bytes()


@pytest.mark.parametrize("words", [[*TRAIN[:-1], "./a.tsv"], [*PREDICT[:-1], "model"]], ids=str)
def test_an_output_that_is_an_input(farrow, folder, words):
    before = (folder / words[-1]).read_bytes()
    assert words[-1] in farrow(*words, fails=True).stderr
    assert (folder / words[-1]).read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        ["train", "small.tsv", "--cross", "size:group"],
        ["train", "small.svm", "--ensemble", "2", "--combine", "average"],
        ["train", "small.svm", "--initial", "sparse"],
        ["predict", "table", "small.tsv", "--keep", "label"],
        ["explain", "table", "small.tsv"],
        ["merge", "table", "sparse"],
    ],
    ids=" ".join,
)
def test_each_allocation_may_fail(farrow, build, tmp_path, words):
    shim = build / "tests" / "libfailing_allocator.so"
    rows = "".join(f"{i % 2}\tword {i % 2} é\t{i}.5\t{'abc'[i % 3]}\n" for i in range(6))
    (tmp_path / "small.tsv").write_text("label\ttext\tsize\tgroup\n" + rows)
    (tmp_path / "small.svm").write_text("1 1:0.5 3:2\n0 2:1 1:7\n" * 3)
    farrow("train", "small.tsv", "-o", "table")
    farrow("train", "small.svm", "-o", "sparse")
    command = [*words, "-o", "out", *([] if words[0] == "merge" else ["--threads", "1"])]
    farrow(*command)
    expected = (tmp_path / "out").read_bytes()
    for nth in range(1, 5000):
        (tmp_path / "out").unlink(missing_ok=True)
        env = {**os.environ, "LD_PRELOAD": str(shim), "FAILING_ALLOCATION": str(nth)}
        run = subprocess.run(
            [build / "farrow", *command], cwd=tmp_path, env=env, capture_output=True
        )
        if run.returncode == 0:
            assert (tmp_path / "out").read_bytes() == expected, nth
        else:
            assert run.returncode in (1, 2) and run.stderr.startswith(b"farrow: "), (nth, run)
            assert not (tmp_path / "out").exists(), nth
        if b"no allocation failed" in run.stderr:
            assert nth > 20
            return
    pytest.fail("the command allocates more than the test allows for")
