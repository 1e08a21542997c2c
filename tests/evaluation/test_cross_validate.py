"""Each kind of fold, on rows where a leak between folds would show."""

import json
import random
import statistics

import pytest


@pytest.fixture
def validate(farrow, tmp_path):
    def run(header, rows, *options, fails=False):
        lines = [header, *rows]
        (tmp_path / "d.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in lines))
        result = farrow("cross-validate", "d.tsv", "--json", *options, fails=fails)
        return result.stderr if fails else json.loads(result.stdout)

    return run


def word(draw):
    return "".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=12))


@pytest.mark.address_sanitizer
@pytest.mark.thread_sanitizer
def test_folds_share_the_rows_evenly(validate):
    draw = random.Random(1)
    rows = [(i < 200, draw.gauss(i < 200, 0.5)) for i in range(403)]
    result = validate(("label", "x"), rows, "--folds", 4)
    assert sorted(fold["rows"] for fold in result["folds"]) == [100, 101, 101, 101]
    each = [fold["accuracy"] for fold in result["folds"]]
    assert result["accuracy"] == pytest.approx(statistics.mean(each))
    assert result["deviation"]["accuracy"] == pytest.approx(statistics.stdev(each))
    assert result["accuracy"] == pytest.approx(0.84, abs=0.05)
    assert result == validate(("label", "x"), rows, "--folds", 4, "--threads", 1)
    assert result != validate(("label", "x"), rows, "--folds", 4, "--seed", 7)


def test_a_fold_is_not_trained_on(validate):
    draw = random.Random(2)
    rows = [(draw.randrange(2), f"{word(draw)} {word(draw)}") for _ in range(600)]
    assert validate(("label", "text"), rows)["auc"] < 0.6


def test_a_key_stays_in_one_fold(validate):
    draw = random.Random(3)
    users = [(draw.randrange(2), f"u{i}", f"{word(draw)} {word(draw)}") for i in range(200)]
    header = ("label", "user", "text")
    assert validate(header, users * 5, "--ignore", "user")["accuracy"] > 0.95
    by_key = validate(header, users * 5, "--validate-key", "user")
    assert by_key["accuracy"] < 0.62
    assert [fold["rows"] for fold in by_key["folds"]] == [200] * 5


def test_each_period_learns_only_from_earlier_ones(validate):
    """The signal turns round on the third day, which nothing before it could have taught."""
    draw = random.Random(4)
    days = [day for day in (3, 1, 2) for _ in range(200)]
    signs = [draw.choice((-1, 1)) for _ in days]
    rows = [
        (sign if day < 3 else -sign, f"2024-05-0{day}", draw.gauss(sign, 0.3))
        for day, sign in zip(days, signs, strict=True)
    ]
    folds = validate(("label", "day", "x"), rows, "--validate-time", "day", "-k", 2)["folds"]
    assert [fold["rows"] for fold in folds] == [200, 200]
    assert folds[0]["accuracy"] > 0.95 and folds[1]["accuracy"] < 0.05


@pytest.mark.address_sanitizer
def test_folds_that_cannot_be_made_are_refused(validate):
    header, rows = ("label", "key", "x"), [(i % 2, "ab"[i < 5], i % 3) for i in range(10)]
    assert "need 11 rows" in validate(header, rows, "-k", 11, fails=True)
    assert "5 distinct values of key" in validate(header, rows, "--validate-key", "key", fails=True)
    assert "d.tsv:2" in validate(header, rows, "--validate-time", "key", fails=True)
