"""A model's life: ensembles, merging, going on, explaining, and LIBLINEAR's format."""

import shutil
import subprocess
from collections import defaultdict

import numpy as np
import pytest
from sklearn.metrics import log_loss
from training.samples import (
    BAD,
    GOOD,
    accuracy,
    column,
    note,
    sparse_rows,
    table,
    write_libsvm,
    write_reviews,
)

pytestmark = pytest.mark.address_sanitizer


@pytest.fixture
def members(farrow, tmp_path):
    """Three models from 100, 200 and 300 rows, and their scores of test.svm."""
    write_libsvm(tmp_path / "test.svm", *sparse_rows(300, seed=9))
    for i in (1, 2, 3):
        data = write_libsvm(tmp_path / "a.svm", *sparse_rows(100 * i, seed=i))
        farrow("train", data, "-o", f"m{i}")
    return np.array([column(farrow("predict", f"m{i}", "test.svm"), "score") for i in (1, 2, 3)])


def test_each_rule_combines_as_its_formula_says(farrow, members):
    weights = np.array([1, 2, 3]) / 6
    farrow("merge", "m1", "m2", "m3", "--combine", "vote", "-o", "all")
    by_vote = farrow("predict", "all", "test.svm")
    assert list(column(by_vote, "label")) == list((members > 0.5).sum(axis=0) >= 2)
    assert column(by_vote, "score") == pytest.approx(weights @ members)
    by_probability = farrow("predict", "all", "test.svm", "--combine", "probability")
    assert list(column(by_probability, "label")) == list(weights @ members > 0.5)

    farrow("merge", "all", "--combine", "average", "-o", "one")
    assert note(farrow("inspect", "one"), "members") == "1"
    expected = 1 / (1 + np.exp(-weights @ np.log(members / (1 - members))))
    assert column(farrow("predict", "one", "test.svm"), "score") == pytest.approx(expected, 1e-4)


def test_a_tied_vote_goes_to_the_higher_probability(farrow, members, tmp_path):
    (tmp_path / "folder").mkdir()
    for name in ("m1", "m2"):
        shutil.copy(tmp_path / name, tmp_path / "folder")
    (tmp_path / "folder" / "_SUCCESS").touch()
    result = farrow("predict", "folder", "test.svm", "--combine", "vote")
    assert list(column(result, "label")) == list(np.array([1, 2]) / 3 @ members[:2] > 0.5)


def test_members_that_saw_no_rows_do_not_vote(farrow):
    rows = "1 1:1\n0 2:1\n" * 2
    farrow("train", "-", "--ensemble", 11, "--combine", "vote", "-o", "m", stdin=rows)
    assert list(column(farrow("predict", "m", "-", stdin=rows), "label")) == [1, 0, 1, 0]


def test_models_with_other_classes_merge(farrow, tmp_path):
    for name, rows in [("ab", "1 1:1\n2 2:1\n"), ("bc", "3 3:1\n2 2:1\n")]:
        farrow("train", "-", "-o", name, stdin=rows * 50)
    farrow("merge", "ab", "bc", "-o", "m")
    result = farrow("predict", "m", "-", stdin="0 1:1\n0 2:1\n0 3:1\n")
    assert list(column(result, "label")) == [1, 2, 3]


@pytest.mark.parametrize("options", [["vote"], ["probability", "--bagging"], ["average"]], ids=str)
def test_an_ensemble_learns_side_by_side(farrow, tmp_path, options):
    write_libsvm(tmp_path / "a.svm", *sparse_rows(6000, features=50, classes=3, density=0.2))
    x, y = sparse_rows(2000, features=50, classes=3, density=0.2, seed=1)
    write_libsvm(tmp_path / "b.svm", x, y)
    farrow("train", "a.svm", "-o", "one")
    farrow("train", "a.svm", "-o", "five", "--ensemble", 5, "--combine", *options)
    assert note(farrow("inspect", "five"), "members")[0] == "51"[options == ["average"]]
    single = accuracy(farrow("predict", "one", "b.svm"), y)
    assert accuracy(farrow("predict", "five", "b.svm"), y) > single - 0.02


@pytest.mark.parametrize("learner", ["logistic", "ftrl"])
def test_going_on_with_the_state_equals_never_stopping(farrow, tmp_path, learner):
    x, y = sparse_rows(2000)
    for name, rows in [("all", slice(None)), ("first", slice(1000)), ("last", slice(1000, None))]:
        write_libsvm(tmp_path / f"{name}.svm", x[rows] > 0, y[rows])
    options = ["--learner", learner, "--no-shuffle", "--rate", 0.3, "--keep-state", "yes"]
    options += ["--l1", 0] if learner == "ftrl" else []
    farrow("train", "all.svm", "-o", "whole", *options)
    farrow("train", "first.svm", "-o", "halves", *options)
    halfway = column(farrow("predict", "halves", "all.svm"), "score")
    farrow("train", "last.svm", "-o", "halves", "--initial", "halves", *options)
    whole = column(farrow("predict", "whole", "all.svm"), "score")
    assert column(farrow("predict", "halves", "all.svm"), "score") == pytest.approx(whole, abs=0.02)
    assert halfway != pytest.approx(whole, abs=0.1)


def test_going_on_where_a_feature_is_no_longer_in_every_row(farrow, tmp_path):
    random = np.random.default_rng(0)
    x = random.normal([0, 20], size=(4000, 2))
    y = (x.sum(axis=1) + random.normal(size=4000) > 20).astype(int)
    x[2000::2, 1] = 0
    farrow("train", write_libsvm(tmp_path / "a.svm", x[:2000], y[:2000]), "-o", "m")
    later = write_libsvm(tmp_path / "b.svm", x[2000:], y[2000:])
    farrow("train", later, "-o", "m", "--initial", "m", "--passes", 50)
    assert log_loss(y[2000:], column(farrow("predict", "m", later), "score")) < np.log(2)


def test_going_on_refuses_options_that_it_would_have_to_ignore(farrow):
    rows = "label\tx\tz\n" + "".join(f"{'ab'[i % 2]}\t{i % 7}\t{i % 5}\n" for i in range(40))
    farrow("train", "-", "-o", "m", stdin=rows)
    again = ["train", "-", "-o", "m", "--initial", "m"]
    farrow(*again, "--positive=b", "--classes=b,a", stdin=rows)
    for option, cause in [
        ("--positive=a", "'a' is not the initial model's positive class"),
        ("--classes=a,b,c", "no class 'c'"),
        ("--classes=a,b,", "an empty class"),
        ("--ignore=z", "take 'z' out of --ignore"),
    ]:
        assert cause in farrow(*again, option, stdin=rows, fails=True).stderr


def test_models_of_few_and_of_many_indices_fold_into_one(farrow):
    rows = ["1 1:1 3:1\n0 2:1\n" * 20, "1 1:1 300:1\n0 2:1\n" * 20]
    farrow("train", "-", "-o", "few", stdin=rows[0])
    farrow("train", "-", "-o", "many", stdin=rows[1])
    farrow("merge", "few", "many", "-o", "apart")
    farrow("merge", "few", "many", "-o", "one", "--combine", "average")
    test = "1 3:1\n1 300:1\n0 2:1 16:1\n"
    mean = column(farrow("predict", "apart", "-", "--combine", "average", stdin=test), "score")
    assert column(farrow("predict", "one", "-", stdin=test), "score") == pytest.approx(mean)
    farrow("train", "-", "-o", "more", "--initial", "one", stdin=rows[1])


def test_members_get_both_classes_of_rows_that_alternate(farrow):
    rows = "0 1:1\n1 2:1\n" * 200
    farrow("train", "-", "-o", "m", "--no-shuffle", "--ensemble", 2, stdin=rows)
    assert min(column(farrow("predict", "m", "-", stdin=rows), "confidence")) > 0.9


def test_indices_that_training_never_saw_add_nothing_until_it_does(farrow):
    farrow("train", "-", "-o", "m", stdin="1 5:1\n0 1:1\n" * 20)
    rows = "".join(f"1 5:1 {index}:1\n" for index in (6, 900, 2**40, *range(17, 60)))
    assert len(set(column(farrow("predict", "m", "-", stdin=rows), "score"))) == 1
    farrow("train", "-", "-o", "m", "--initial", "m", stdin="1 900:1\n0 901:1\n" * 20)
    result = farrow("predict", "m", "-", stdin="0 5:1\n0 1:1\n0 900:1\n0 901:1\n")
    assert list(column(result, "label")) == [1, 0, 1, 0]


def test_order_and_repeats_within_a_row_do_not_matter(farrow, tmp_path):
    farrow("train", "-", "-o", "clean", stdin="1 2:0.5 4:3 9:1\n0 1:1 4:1\n" * 10)
    farrow("train", "-", "-o", "untidy", stdin="1 9:1 4:1 2:0.5 4:2\n0 4:1 1:1\n" * 10)
    assert (tmp_path / "clean").read_bytes() == (tmp_path / "untidy").read_bytes()


def test_inspect_names_the_strongest_features_unless_told_not_to(farrow, tmp_path):
    write_reviews(tmp_path / "a.tsv", 2000)
    farrow("train", "a.tsv", "-o", "m", "--ngrams", 0, "--words", 1)
    shown = farrow("inspect", "m", "--top", 12)
    assert all(float(note(shown, f'text:"{word}"').split()[0]) > 0 for word in GOOD)
    assert all(float(note(shown, f'text:"{word}"').split()[0]) < 0 for word in BAD)
    assert note(shown, "table").startswith("17")  # 172 words, less any that collide
    farrow("train", "a.tsv", "-o", "m", "--ngrams", 0, "--words", 1, "--no-keep-names")
    assert b"superb" not in (tmp_path / "m").read_bytes()


@pytest.mark.parametrize("options", [[], ["--ensemble", 3]], ids=str)
def test_contributions_sum_to_the_margin(farrow, tmp_path, options):
    farrow("train", write_reviews(tmp_path / "a.tsv", 500), "-o", "m", *options)
    test = write_reviews(tmp_path / "b.tsv", 20, seed=1)
    scores = column(farrow("predict", "m", test, "--combine", "average"), "score")
    for top in (3, 10_000):
        sums = defaultdict(float)
        for line in table(farrow("explain", "m", test, "--top", top)):
            if top == 3 or line["feature"] != "(rest)":
                sums[line["row"]] += float(line["contribution"])
        assert list(sums.values()) == pytest.approx(np.log(scores / (1 - scores)), abs=1e-4)


@pytest.fixture
def liblinear(tmp_path):
    if not shutil.which("liblinear-train"):
        pytest.skip("needs liblinear-train and liblinear-predict, from Debian's liblinear-tools")

    def run(program, *words):
        subprocess.run([f"liblinear-{program}", "-q", *map(str, words)], cwd=tmp_path, check=True)

    return run


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("solver", [0, 1, 4, 6, 11])
def test_an_imported_model_predicts_as_liblinear_does(farrow, liblinear, tmp_path, solver, classes):
    write_libsvm(tmp_path / "a.svm", *sparse_rows(300, classes=classes))
    write_libsvm(tmp_path / "b.svm", *sparse_rows(100, features=400, seed=1))
    has_probabilities = solver in (0, 6)
    liblinear("train", "-s", solver, "-B", 2, "a.svm", "m")
    liblinear("predict", "-b", int(has_probabilities), "b.svm", "m", "out")
    lines = [line.split() for line in (tmp_path / "out").read_text().splitlines()]
    ours = farrow("predict", "m", "b.svm", "--probabilities")
    theirs = np.array(lines[has_probabilities:], dtype=float)
    assert column(ours, "score" if solver == 11 else "label") == pytest.approx(theirs[:, 0], 1e-4)
    for i, label in enumerate(lines[0][1:], start=1):
        assert column(ours, f"p_{label}") == pytest.approx(theirs[:, i], abs=1e-5)


@pytest.mark.parametrize("classes", [2, 4])
def test_liblinear_predicts_as_an_exported_model_does(farrow, liblinear, tmp_path, classes):
    farrow("train", write_libsvm(tmp_path / "a.svm", *sparse_rows(300, classes=classes)), "-o", "m")
    farrow("export", "m", "-o", "exported")
    liblinear("predict", "-b", 1, "a.svm", "exported", "out")
    theirs = np.loadtxt(tmp_path / "out", skiprows=1)
    ours = farrow("predict", "m", "a.svm")
    assert list(column(ours, "label")) == list(theirs[:, 0])
    assert classes > 2 or column(ours, "score") == pytest.approx(theirs[:, 1], abs=1e-5)


def test_a_hashed_model_is_not_exported(farrow, tmp_path):
    farrow("train", write_reviews(tmp_path / "a.tsv", 20), "-o", "m")
    assert "cannot hash" in farrow("export", "m", fails=True).stderr
