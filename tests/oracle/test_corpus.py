"""farrow gives the outcomes that Apache Pig recorded. No Java is needed."""

import pytest
from oracle import cases, replay

CASES = list(cases.corpus())
GAPS = cases.known_gaps()
SANITIZED_SHARE = 12
# Most of their expressions run within the loader, unless the engine is told to run them.
EXPRESSIONS = ("conditions.", "dates.", "numbers.", "strings.", "untyped.")


def marks_of(index, case):
    if case.name.startswith(("idioms.", "big_numbers.", "combined.")):
        yield pytest.mark.slow
    elif index % SANITIZED_SHARE == 0:
        yield pytest.mark.address_sanitizer
    if case.name in GAPS:
        yield pytest.mark.xfail(reason=GAPS[case.name], strict=True)


@pytest.mark.parametrize(
    "case",
    [pytest.param(case, id=case.name, marks=[*marks_of(i, case)]) for i, case in enumerate(CASES)],
)
def test_outcome_is_pigs(case, build, tmp_path):
    for flags in ([], ["--no-fetch"]) if case.name.startswith(EXPRESSIONS) else ([],):
        folder = tmp_path / f"flags{len(flags)}"
        folder.mkdir()
        replay.check(case, build / "farrow", folder, flags)


def test_every_case_was_recorded_and_every_gap_is_a_case():
    names = [case.name for case in CASES]
    assert len(set(names)) == len(names) >= 300
    assert [case.name for case in CASES if not case.expected] == []
    assert set(GAPS) <= set(names)


def test_comparison_overlooks_only_order_that_pig_does_not_promise():
    expected = ["(1,{(a),(b)},[k#1,j#2])", "(2,0.30000000000000004)"]
    shuffled = ["(2,0.3)", "(1,{(b),(a)},[j#2,k#1])"]
    assert cases.Case("", "", expected=expected).agrees(shuffled)
    assert not cases.Case("", "", ["ordered"], expected=expected).agrees(shuffled)
    assert not cases.Case("", "", ["ordered-bags"], expected=expected).agrees(shuffled)
    for other in (["(0.3,2)"], ["(2,0.31)"], ["(2,0.3)", "(2,0.3)"], []):
        assert not cases.Case("", "", expected=["(2,0.3)"]).agrees(other)
