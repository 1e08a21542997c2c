"""Each step of each writer goes wrong in turn; inject.c makes it so. The old output must then be
whole, or the new one, with nothing left to pile up.

Where a job has very many steps, a sample of them is tried. FARROW_FAULTS=all tries every one.
"""

import itertools
import os
import re
import signal

import pytest
from writers import WRITERS, command

pytestmark = pytest.mark.slow

QUICK = {
    "crosses": command("train small.tsv --cross size:group --threads 1 -o out"),
    "ensemble": command("train small.svm --ensemble 2 --combine average --threads 1 -o out"),
    "initial": command("train small.svm --initial sparse --threads 1 -o out"),
    "keep": command("predict table small.tsv --keep label --threads 1 -o out"),
    "explain": command("explain table small.tsv --threads 1 -o out"),
    **{name: WRITERS[name] for name in ["eval", "merge", "export", "dataset", "c"]},
}
WITH_ENGINE = ["pairs", "overwrite", "builder", "parquet", "sql-save", "sql-libsvm", "flow"]


def faulty_runs(bench, fault, stride=1, **variables):
    """Gives the step, the exit status and what was printed, until a run meets no fault."""
    mark = bench.folder.parent / "mark"
    variables |= {"LD_PRELOAD": str(bench.shim), "FAULT": fault, "FAULT_MARK": str(mark)}
    for step in itertools.count(1, 1 if os.environ.get("FARROW_FAULTS") == "all" else stride):
        bench.reset()
        status, printed = bench.run(FAULT_STEP=str(step), **variables)
        if not mark.is_symlink():
            assert step > 1 and (status, bench.output()) == (0, bench.new), printed
            return
        mark.unlink()
        yield step, status, printed


def check_clean_failure(bench, step, status, printed):
    """A job may fail after its output is in place, as when its history cannot be written."""
    context = f"step {step}, status {status}: {printed}"
    assert status == 0 or (status in bench.writer.failures and printed), context
    assert bench.output() == bench.new or (status and bench.output() == bench.writer.old), context
    assert not re.search(r"exit status 13[49]", printed), context  # a flow's job crashed


@pytest.mark.parametrize("name", WRITERS)
def test_a_kill_before_each_change_to_the_disk(bench_for, name):
    bench = bench_for(WRITERS[name])
    for step, status, printed in faulty_runs(bench, "kill", stride=9 if name == "flow" else 1):
        assert status == -signal.SIGKILL or name == "flow", (step, printed)
        assert bench.output() in (bench.writer.old, bench.new), step
        if name == "flow":
            bench.succeed()
            assert bench.output() == bench.new, step
    assert bench.strays() == []


@pytest.mark.parametrize("name", WRITERS)
def test_a_disk_that_fills_at_each_step(bench_for, name):
    bench = bench_for(WRITERS[name])
    for step, status, printed in faulty_runs(bench, "disk", stride=9 if name == "flow" else 1):
        check_clean_failure(bench, step, status, printed)
        assert bench.strays() == [], step
        assert status == 0 or "No space left" in printed or name == "flow", (step, printed)
        if name == "flow":
            bench.succeed()
            assert bench.output() == bench.new, step


@pytest.mark.parametrize("fault", ["kill", "disk"])
def test_a_file_system_without_nameless_files(bench_for, fault):
    bench = bench_for(WRITERS["predict"])
    for step, _, _ in faulty_runs(bench, fault, FAULT_REMOTE="1"):
        assert bench.output() == bench.writer.old, step
        assert len(bench.strays()) <= (fault == "kill"), step
    assert bench.strays() == []


@pytest.mark.parametrize("name", [*QUICK, *WITH_ENGINE])
def test_each_place_that_allocates(bench_for, name):
    bench = bench_for({**WRITERS, **QUICK}[name])
    for run in faulty_runs(bench, "memory", stride=1 if name in QUICK else 47):
        check_clean_failure(bench, *run)
    assert bench.strays() == []
