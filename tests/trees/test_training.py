"""Training boosted trees and random forests."""

import io

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from sklearn.metrics import log_loss

both_learners = pytest.mark.parametrize("learner", ["boosted_trees", "random_forest"])


def make_table(rows, seed):
    """Nothing here is linear: the chance of a 1 follows two signs, a category and the hour."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "x": random.normal(size=rows),
            "y": random.normal(size=rows),
            "colour": random.choice(["red", "green", "blue"], rows),
            "at": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.random(rows) * 90, "D"),
        }
    )
    odd = (table.x > 0.3) ^ (table.y > -0.3) ^ (table.colour == "red") ^ (table["at"].dt.hour < 5)
    chance = np.where(odd, 0.9, 0.1)
    return table.assign(label=(random.random(rows) < chance).astype(int)), chance


@pytest.fixture
def fit(farrow, tmp_path):
    def run(training, test, *options):
        training.to_parquet(tmp_path / "train.parquet")
        test.to_parquet(tmp_path / "test.parquet")
        farrow("train", "train.parquet", "-o", "model", "--threads", 1, *options)
        output = farrow("predict", "model", "test.parquet").stdout
        return pd.read_csv(io.StringIO(output), sep="\t")

    return run


@both_learners
def test_defaults_find_interactions_and_give_real_probabilities(fit, learner):
    test, chance = make_table(2000, 1)
    found = fit(make_table(4000, 0)[0], test, "--learner", learner)
    assert log_loss(test.label, found.score) < log_loss(test.label, chance) + 0.09
    confident = found.score > 0.75
    assert abs(found.score[confident].mean() - test.label[confident].mean()) < 0.06


def test_boosting_is_xgboosts_own(fit):
    table = make_table(1500, 0)[0][["x", "y", "label"]]
    table.loc[::7, "x"] = np.nan
    found = fit(table, table, "--learner=boosted_trees", "--trees=15", "--depth=3", "--rate=0.2")
    parameters = {"objective": "binary:logistic", "max_depth": 3, "eta": 0.2, "nthread": 1}
    booster = xgb.train(parameters, xgb.DMatrix(table[["x", "y"]], table.label), 15)
    np.testing.assert_allclose(found.score, booster.inplace_predict(table[["x", "y"]]), atol=1e-5)


@both_learners
def test_several_classes_and_regression(fit, learner):
    table = make_table(1200, 0)[0].drop(columns="at")
    options = ["--learner", learner, "--trees", 40]
    table["label"] = np.where(table.x.abs() < 0.5, "near", np.where(table.y > 0, "up", "down"))
    assert (fit(table[:900], table[900:], *options).label == table.label[900:].values).mean() > 0.96
    table["label"] = 1000 * table.x.abs() + 5000
    found = fit(table[:900], table[900:], *options, "--loss", "squared")
    assert np.abs(found.score - table.label[900:].values).mean() < 0.3 * table.label.std()


@pytest.mark.address_sanitizer
def test_text_and_lists(fit):
    random = np.random.default_rng(0)
    words = random.choice(["Good", "not", *(f"w{i}" for i in range(10))], (900, 5))
    vectors = random.normal(size=(900, 3))
    label = (words == "Good").any(axis=1) ^ (vectors[:, 2] > 0.6)
    texts = [f"{' '.join(row)}, rare{i}" for i, row in enumerate(words)]
    table = pd.DataFrame({"text": texts, "vector": list(vectors), "label": label.astype(int)})
    found = fit(table[:700], table[700:], "--learner=boosted_trees", "--trees=20")
    assert (found.label == label[700:]).mean() > 0.97


def test_an_absent_sparse_entry_is_zero(farrow, tmp_path):
    random = np.random.default_rng(0)
    lines = []
    for row in range(600):
        value = random.choice([-1, 0, 1])
        entry = f" 1:{value}" if value or row % 2 else ""
        lines.append(f"{int(value == 0)}{entry} {random.integers(2, 500)}:1\n")
    (tmp_path / "train.svm").write_text("".join(lines))
    (tmp_path / "test.svm").write_text("1 1:0 7:1\n1 7:1\n0 1:-1 7:1\n0 1:1 9999:1\n")
    farrow("train", "train.svm", "-o", "model", "--learner=boosted_trees", "--trees=20")
    found = pd.read_csv(io.StringIO(farrow("predict", "model", "test.svm").stdout), sep="\t")
    assert list(found.label) == [1, 1, 0, 0]
    assert found.score[0] == found.score[1]


@both_learners
def test_three_rows_train(fit, learner):
    table = pd.DataFrame({"x": [1.5, 2.5, 3.5], "label": [0, 0, 1]})
    found = fit(table, table, "--learner", learner)
    assert found.score[0] < found.score[2]


def test_weights_count(fit):
    table = pd.DataFrame({"x": [0.5, 0.5, 1.5, 1.5] * 100, "label": [0, 1] * 200})
    table["w"] = np.where((table.label == 1) & (table.x < 1), 3e-6, 1e-6)
    found = fit(table, table[:4], "--learner=boosted_trees", "--trees=80", "--weight=w")
    np.testing.assert_allclose(found.score, [0.75, 0.75, 0.5, 0.5], atol=0.01)


def test_members_get_both_classes_of_rows_that_alternate(fit):
    table = pd.DataFrame({"label": [0, 1] * 300, "x": np.random.default_rng(0).random(600)})
    table["x"] += 2 * table.label
    found = fit(table, table, "--learner=boosted_trees", "--ensemble=2")
    assert (found.label == table.label).all()


def test_rows_that_weigh_nothing_are_refused(farrow):
    options = ["--learner=boosted_trees", "--class-weights=0:0,1:0"]
    result = farrow("train", "-", "-o", "m", *options, stdin="0 1:1\n1 2:1\n", fails=True)
    assert "every row has a weight of zero" in result.stderr


def test_indices_of_all_64_bits(farrow):
    rows = f"0 {2**64 - 1}:1\n1 {2**63}:1\n2 7:1\n" * 20
    farrow("train", "-", "-o", "m", "--learner=boosted_trees", stdin=rows)
    lines = farrow("predict", "m", "-", stdin=rows).stdout.splitlines()[1:]
    assert [line[0] for line in lines] == list("012" * 20)


@pytest.mark.parametrize("options", [[], ["--bagging"]])
def test_ensembles(farrow, fit, options):
    test = make_table(1000, 1)[0]
    found = fit(
        make_table(4000, 0)[0],
        test,
        "--learner=boosted_trees",
        "--trees=40",
        "--ensemble=3",
        *options,
    )
    assert (found.label == test.label).mean() > 0.83
    assert "3" in next(
        line for line in farrow("inspect", "model").stdout.splitlines() if "members" in line
    )


@both_learners
def test_threads_do_not_change_the_model(farrow, tmp_path, learner):
    make_table(21_000, 0)[0].to_parquet(tmp_path / "train.parquet")
    for threads in (1, 2):
        farrow(
            "train",
            "train.parquet",
            "-o",
            threads,
            "--learner",
            learner,
            "--trees=5",
            "--threads",
            threads,
        )
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


def test_only_training_needs_libxgboost(farrow, fit):
    table = make_table(100, 0)[0]
    fit(table, table, "--learner=random_forest", "--trees=2")
    absent = {"FARROW_LIBXGBOOST": "absent.so"}
    farrow("predict", "model", "test.parquet", env=absent)
    failure = farrow(
        "train", "train.parquet", "-o", "other", "--learner=random_forest", env=absent, fails=True
    )
    assert "absent.so" in failure.stderr
