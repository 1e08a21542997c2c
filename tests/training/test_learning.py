"""What training promises, against scikit-learn and against the data's own truth."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.svm import LinearSVC
from training.samples import (
    accuracy,
    column,
    note,
    sparse_rows,
    table,
    write_libsvm,
    write_reviews,
    write_table,
)

pytestmark = pytest.mark.address_sanitizer


@pytest.fixture
def scores(farrow, tmp_path):
    """Trains on one pair of arrays, and scores another."""

    def run(x, y, test_x, *options):
        farrow("train", write_libsvm(tmp_path / "a.svm", x, y), "-o", "m", *options)
        test = write_libsvm(tmp_path / "b.svm", test_x, [0] * len(test_x))
        return farrow("predict", "m", test, "--probabilities")

    return run


@pytest.mark.parametrize("classes", [2, 5])
def test_defaults_match_tuned_logistic_regression(scores, classes):
    x, y = sparse_rows(4000, classes=classes)
    test_x, test_y = sparse_rows(4000, classes=classes, seed=1)
    peer = GridSearchCV(LogisticRegression(max_iter=300), {"alpha": [0.03, 0.3, 3]}, cv=3)
    best = peer.fit(x, y).score(test_x, test_y)
    assert accuracy(scores(x, y, test_x), test_y) > best - 0.01


@pytest.mark.parametrize(
    "options",
    [["pegasos"], ["pegasos", "--loss", "logistic"], ["ftrl"], ["lbfgs"]],
    ids=" ".join,
)
@pytest.mark.parametrize("classes", [2, 3])
def test_each_learner_is_near_its_peer(scores, options, classes):
    x, y = sparse_rows(3000, classes=classes)
    test_x, test_y = sparse_rows(3000, classes=classes, seed=1)
    result = scores(x, y, test_x, "--learner", *options)
    assert accuracy(result, test_y) > LinearSVC().fit(x, y).score(test_x, test_y) - 0.02
    if options == ["pegasos"]:
        assert {row["confidence"] + row["score"] + row["p_0"] for row in table(result)} == {""}
    else:
        assert sum(column(result, f"p_{k}") for k in range(classes)) == pytest.approx(1)


@pytest.mark.parametrize("cost", [0.1, 10])
def test_lbfgs_reaches_liblinears_objective(farrow, tmp_path, cost):
    x, y = sparse_rows(2000)
    with_bias = np.c_[x, np.ones(len(x))]  # LIBLINEAR penalises it like any other weight
    peer = LogisticRegression(alpha=1 / cost, fit_intercept=False, tol=1e-10, max_iter=2000)
    losses = np.logaddexp(0, -(2 * y - 1) * peer.fit(with_bias, y).decision_function(with_bias))
    best = np.sum(peer.coef_**2) / 2 + cost * losses.sum()
    data = write_libsvm(tmp_path / "a.svm", x, y)
    result = farrow("train", data, "-o", "m", "--learner", "lbfgs", "--cost", cost)
    assert float(note(result, "objective")) == pytest.approx(best, rel=1e-4)
    scored = column(farrow("predict", "m", data), "score")
    assert scored == pytest.approx(peer.predict_proba(with_bias)[:, 1], abs=0.01)


def test_l2_is_the_penalty_that_it_says(scores):
    x, y = sparse_rows(3000, density=0.1)
    x = (x > 0) * 1.0  # so that farrow's units are the data's
    peer = LogisticRegression(alpha=0.01 * len(x)).fit(x, y).predict_proba(x)[:, 1]
    ours = column(scores(x, y, x, "--l2", 0.01, "--passes", 50, "--rate", 0.05), "score")
    assert np.abs(ours - peer).mean() < 0.01


def test_regression_recovers_the_line(scores):
    random = np.random.default_rng(0)
    x = random.normal(size=(2000, 3)) * [1, 1000, 0.001] + [0, 50_000, 0]
    truth = x @ [3, 0.002, 4000] + 70
    result = scores(x, truth + random.normal(size=2000), x, "--learner", "linear")
    assert np.abs(column(result, "score") - truth).mean() < 0.15
    assert {row["label"] + row["confidence"] for row in table(result)} == {""}


def test_l1_makes_a_small_model(farrow, tmp_path):
    data = write_reviews(tmp_path / "a.tsv", 3000)
    farrow("train", data, "-o", "full", "--keep-state", "no")
    farrow("train", data, "-o", "small", "--learner", "ftrl", "--l1", 3e-4)
    assert (tmp_path / "small").stat().st_size * 5 < (tmp_path / "full").stat().st_size
    predicted = table(farrow("predict", "small", data, "--keep", "label"))
    assert np.mean([row["label"] == row["true_label"] for row in predicted]) > 0.93


def test_a_file_sorted_by_label_does_as_well(farrow, tmp_path):
    farrow("dataset", "rcv1", "--rows", 12000, "-o", "shuffled.svm")
    farrow("dataset", "rcv1", "--rows", 4000, "--seed", 5, "-o", "test.svm")
    lines = (tmp_path / "shuffled.svm").read_text().splitlines(keepends=True)
    (tmp_path / "sorted.svm").write_text("".join(sorted(lines, key=lambda line: line[0])))
    areas = []
    for name in ("shuffled.svm", "sorted.svm"):
        farrow("train", name, "-o", "m", "--passes", 1)
        result = farrow("predict", "m", "test.svm", "--keep", "label")
        areas.append(roc_auc_score(column(result, "true_label"), column(result, "score")))
    assert areas[0] > 0.8
    assert areas[1] == pytest.approx(areas[0], abs=0.005)


@pytest.mark.thread_sanitizer
@pytest.mark.parametrize(
    "options",
    [[], ["--ensemble", 5], ["--ensemble", 3, "--bagging"], ["--learner", "lbfgs", "--cost", 1]],
    ids=str,
)
def test_the_bytes_do_not_depend_on_threads_or_kernels(farrow, tmp_path, options):
    farrow("dataset", "tweets", "--rows", 6000, "-o", "a.tsv")
    models = set()
    for threads, cpu in [(1, ""), (2, "portable"), (7, "")]:
        words = ["train", "a.tsv", "-o", "m", "--ngrams", 4, "--threads", threads, *options]
        farrow(*words, env={"FARROW_CPU": cpu})
        models.add((tmp_path / "m").read_bytes())
    assert len(models) == 1


@pytest.mark.parametrize("factor", [1e6, 1e-6])
def test_the_scale_of_a_column_changes_nothing_much(scores, factor):
    x, y = sparse_rows(3000)
    scaled = x * np.where(np.arange(200) % 7 == 0, factor, 1)
    assert column(scores(scaled, y, scaled), "score") == pytest.approx(
        column(scores(x, y, x), "score"), abs=0.06
    )


@pytest.mark.parametrize("learner", ["logistic", "linear", "pegasos", "ftrl", "lbfgs"])
@pytest.mark.parametrize(
    "rows",
    [
        "1 1:1\n0 2:1\n1 1:1 2:1\n",
        "1\n0\n1\n",
        "1 1:3e38 2:-3e38\n0 1:1e-38\n1 3:1e-45 2:3e38\n",
        "1 1:0\n0 1:0\n",
    ],
)
def test_few_or_extreme_rows_give_a_finite_model(farrow, tmp_path, learner, rows):
    (tmp_path / "a.svm").write_text(rows)
    farrow("train", "a.svm", "-o", "m", "--learner", learner)
    assert np.isfinite(column(farrow("explain", "m", "a.svm"), "margin")).all()


def test_a_class_that_the_sample_missed_is_still_learned(farrow, tmp_path):
    common = "".join(f"{i % 2} {i % 2 + 1}:1 {i % 50 + 10}:1\n" for i in range(400_000))
    (tmp_path / "a.svm").write_text("7 7:1\n" + common + "8 8:1\n")
    result = farrow("train", "a.svm", "-o", "m", "--passes", 1)
    assert (note(result, "class 7"), note(result, "class 8")) == ("1", "1")


def test_negatives_that_were_sampled_still_give_calibrated_scores(scores):
    x, _ = sparse_rows(30_000, features=40, density=0.2)
    random = np.random.default_rng(1)
    chance = 1 / (1 + np.exp(3.5 - x @ random.normal(size=40)))
    y = (random.random(len(x)) < chance) * 1
    kept = (y == 1) | (random.random(len(x)) < 0.1)
    ours = column(scores(x[kept], y[kept], x, "--negative-rate", 0.1), "score")
    assert ours.mean() == pytest.approx(chance.mean(), rel=0.1)


@pytest.mark.parametrize("learner", ["logistic", "lbfgs"])
def test_weights_move_the_score_as_counts_would(farrow, tmp_path, learner):
    write_table(tmp_path / "a.tsv", ["label", "w", "text"], [[1, 3, "same"], [0, 1, "same"]] * 500)
    for options, expected in [
        (["--weight", "w"], 0.75),
        (["--ignore", "w", "--class-weights", "0:4"], 0.2),
    ]:
        farrow("train", "a.tsv", "-o", "m", "--learner", learner, *options)
        assert column(farrow("predict", "m", "a.tsv"), "score") == pytest.approx(expected, abs=0.02)


def test_training_in_order_follows_a_change_and_reports_progressive_loss(farrow, tmp_path):
    days = np.random.default_rng(0).permutation(4000)
    rows = [[int((day % 2 == 0) == (day >= 1000)), day, ["even", "odd"][day % 2]] for day in days]
    write_table(tmp_path / "a.tsv", ["label", "day", "text"], rows)
    result = farrow("train", "a.tsv", "-o", "m", "--order-by", "day", "--rate", 1)
    assert 0.005 < float(note(result, "progressive loss")) < 0.1
    assert column(farrow("predict", "m", "-", stdin="text\neven\n"), "score")[0] > 0.95


def test_validating_by_key_does_not_reward_memorising(farrow, tmp_path):
    random = np.random.default_rng(0)
    labels = random.integers(2, size=300)
    rows = [[labels[user], user, f"from-{user:x}"] for user in range(300) for _ in range(10)]
    write_table(tmp_path / "a.tsv", ["label", "user", "text"], rows)
    by_row = farrow("train", "a.tsv", "-o", "m", "--ignore", "user")
    by_key = farrow("train", "a.tsv", "-o", "m", "--validate-key", "user")
    assert float(note(by_key, "rate").split()[0]) * 10 < float(note(by_row, "rate").split()[0])
