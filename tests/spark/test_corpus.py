"""Apache Pig's recorded answers, on Spark. FARROW_SPARK_CORPUS=all replays every script."""

import os
import re
from zlib import crc32

import pytest
from oracle import cases, replay

pytestmark = pytest.mark.spark

SAMPLE_EVERY = 60
ALWAYS = (
    "combined.scalar_named_as_an_input_of_a_cross",
    "files.json_storage_escapes",
    "numbers.remainder_after_a_join_that_drops_zero",
    "numbers.remainder_guarded_by_bincond",
)
GAPS = {
    "numbers.division_by_negative_zero": "null, where Pig gives an infinity",
}
CASES = [case for case in cases.corpus() if case.name not in cases.known_gaps()]
if os.environ.get("FARROW_SPARK_CORPUS") != "all":
    # By name, so that a new script does not change which of the others run.
    CASES = [c for c in CASES if crc32(c.name.encode()) % SAMPLE_EVERY == 0 or c.name in ALWAYS]


def is_refused(case):
    """docs/spark.md lists these."""
    unsupported = re.search(r"(?i)\bstream\b.*\bthrough\b|\bstore\b.*\bBinStorage\b", case.script)
    return unsupported or case.name in (
        "combined.bloom_filter_keeps_its_keys",
        "idioms.limit_by_an_untyped_scalar",
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_corpus(case, attached, build, tmp_path, request):
    if case.name in GAPS:
        request.applymarker(pytest.mark.xfail(reason=GAPS[case.name], strict=True))
    if is_refused(case):
        outcome, log = replay.replay(case, build / "farrow", tmp_path, ["-x", "spark"])
        assert outcome == ["exit 6"] and "on Spark" in log, log
    else:
        replay.check(case, build / "farrow", tmp_path, ["-x", "spark"])
