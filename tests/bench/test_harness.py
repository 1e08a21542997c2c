"""The benchmarks' own machinery. Nothing here asserts a speed."""

import subprocess
import sys

from bench import harness
from bench.harness import Cached, Job, Measure, Run, time_side_by_side
from bench.table import Result, results_table


def test_every_module_lists_its_jobs_without_making_inputs(root, tmp_path, monkeypatch):
    monkeypatch.setenv("FARROW_BENCH_CACHE", str(tmp_path / "cache"))
    listed = subprocess.check_output([sys.executable, "-m", "bench", "--list"], cwd=root, text=True)
    assert "training:one pass, rcv1 (shell)" in listed.splitlines()
    assert not (tmp_path / "cache").exists()


def test_a_run_gets_its_inputs_and_is_measured_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(harness, "CACHE", tmp_path)
    made = []
    answer = Cached("answer", lambda path: made.append(path.write_text("0.5 seconds=7")))
    small = Run(
        ["cat", answer],
        quality=lambda folder: float((folder / "stdout").read_text().split()[0]),
        self_timed=True,
    )
    large = Run([sys.executable, "-c", "b'x' * 100_000_000"])
    first, second = time_side_by_side([small, large], repeats=2, patience=60)
    assert (len(made), first.seconds, first.quality) == (1, 7, 0.5)
    assert first.peak_bytes < 20e6 < 100e6 < second.peak_bytes


def test_goals_are_judged():
    def result(name, their_seconds, quality):
        peer = Run([], "peer", goal=3)
        job = Job(name, "shell", Run([]), [peer], limit=1.5, tolerance=0.01, group="both")
        return Result(job, Measure(1, 0, quality), [(peer, Measure(their_seconds, 0, 0.9))])

    *_, a, b, both = results_table([result("a", 1, 0.895), result("b", 4, 0.88)]).splitlines()
    assert "1.5 s met, quality within 0.01 met" in a and "0.01 MISSED" in b
    assert " 2x " in both and "3x MISSED" in both
