"""Models that XGBoost saved must score as XGBoost scores them."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from sklearn.datasets import dump_svmlight_file

ROWS = 600


def make_table(seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "a": random.normal(size=ROWS),
            "b c": random.normal(size=ROWS).astype(np.float32),
            "count": random.poisson(3, ROWS),
            "colour": pd.Categorical(random.choice(["red", "green", "blue", " 3.0", None], ROWS)),
            "zip": pd.Categorical(random.integers(0, 400, ROWS) * 7 - 50),
        }
    )
    signal = table.a + table["b c"] * (table.colour == "red") + table.zip.cat.codes % 3
    table.loc[random.random(ROWS) < 0.2, "a"] = np.nan
    return table, (signal + random.normal(size=ROWS) / 3).to_numpy()


TABLE, SIGNAL = make_table()
BINARY = (SIGNAL > 1).astype(int)
THREE = np.digitize(SIGNAL, [0.3, 1.5])


def train(labels, features=TABLE, rounds=8, **parameters):
    data = xgb.DMatrix(features, labels, enable_categorical=True)
    return xgb.train({"nthread": 1, **parameters}, data, rounds)


@pytest.fixture
def predict(farrow, tmp_path):
    def run(booster, *options, table=TABLE, name="model.json", env=None):
        booster.save_model(tmp_path / name)
        table[table.columns[::-1]].to_parquet(tmp_path / "rows.parquet")
        output = farrow("predict", name, "rows.parquet", *options, env=env).stdout
        return pd.read_csv(io.StringIO(output), sep="\t")

    return run


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-5)


@pytest.mark.address_sanitizer
@pytest.mark.parametrize("name", ["model.json", "model.ubj"])
@pytest.mark.parametrize("cpu", ["portable", "avx2"])
def test_missing_values_and_categories(predict, name, cpu):
    booster = train(BINARY, objective="binary:logistic", max_cat_to_onehot=1)
    found = predict(booster, name=name, env={"FARROW_CPU": cpu})
    assert_close(found.score, booster.inplace_predict(TABLE))
    assert (found.label == (found.score > 0.5)).all()


@pytest.mark.parametrize(
    "parameters",
    [
        {"objective": "reg:squarederror", "max_depth": 12, "min_child_weight": 0, "lambda": 0},
        {"objective": "reg:absoluteerror"},
        {"objective": "reg:pseudohubererror"},
        {"objective": "reg:squaredlogerror"},
        {"objective": "reg:quantileerror", "quantile_alpha": 0.8},
        {"objective": "reg:logistic"},
        {"objective": "reg:gamma"},
        {"objective": "reg:tweedie"},
        {"objective": "count:poisson"},
        {"objective": "binary:logitraw"},
        {"objective": "rank:pairwise"},
        {"rate_drop": 0.4},
        {"num_parallel_tree": 3, "subsample": 0.7},
        {"grow_policy": "lossguide", "max_depth": 0, "max_leaves": 40},
        {"gamma": 1e9},
    ],
    ids=lambda parameters: "-".join(map(str, parameters.values())),
)
def test_values(predict, parameters):
    booster = train(1 / (1 + np.exp(-SIGNAL)), **parameters)
    assert_close(predict(booster).score, booster.inplace_predict(TABLE))


def test_pruned_trees(predict):
    numbers = TABLE[["a", "b c", "count"]]
    booster = train(SIGNAL, numbers, tree_method="exact", gamma=3)
    assert re.search(rb'"num_deleted":"[1-9]', booster.save_raw("json"))
    assert_close(predict(booster).score, booster.inplace_predict(numbers))


@pytest.mark.parametrize(
    ("labels", "strategy"),
    [(THREE, "one_output_per_tree"), (THREE, "multi_output_tree"), (BINARY, "one_output_per_tree")],
)
def test_classes(predict, labels, strategy):
    classes = labels.max() + 1
    booster = train(labels, objective="multi:softprob", num_class=classes, multi_strategy=strategy)
    found, expected = predict(booster, "--probabilities"), booster.inplace_predict(TABLE)
    assert_close(found.iloc[:, -classes:], expected)
    assert (found.label == expected.argmax(axis=1)).all()


def test_hinge_gives_labels_and_no_probabilities(predict):
    booster = train(BINARY, objective="binary:hinge")
    found = predict(booster)
    assert (found.label == booster.inplace_predict(TABLE)).all()
    assert found.confidence.isna().all()


def test_an_estimator_that_stopped_early(predict):
    estimator = xgb.XGBClassifier(early_stopping_rounds=5, enable_categorical=True, n_jobs=1)
    estimator.fit(TABLE[:300], BINARY[:300], eval_set=[(TABLE[300:], BINARY[300:])], verbose=False)
    assert estimator.best_iteration + 1 < estimator.get_booster().num_boosted_rounds()
    assert_close(predict(estimator).score, estimator.predict_proba(TABLE)[:, 1])


def test_text_columns_score_as_typed_ones(farrow, tmp_path):
    booster = train(SIGNAL)
    booster.save_model(tmp_path / "model.json")
    TABLE.to_csv(tmp_path / "rows.csv", index=False)
    found = pd.read_csv(io.StringIO(farrow("predict", "model.json", "rows.csv").stdout), sep="\t")
    assert_close(found.score, booster.inplace_predict(TABLE))


@pytest.mark.address_sanitizer
def test_features_without_names_go_by_position(farrow, predict, tmp_path):
    matrix = np.random.default_rng(1).normal(size=(ROWS, 5)).round(2)
    matrix[matrix < -0.3] = np.nan
    matrix[matrix == 0] = np.nan
    booster = train(np.nan_to_num(matrix) @ np.arange(5), matrix)
    expected = booster.inplace_predict(matrix)
    assert_close(predict(booster, table=pd.DataFrame({"x": list(matrix)})).score, expected)

    numbered = pd.DataFrame(matrix).add_prefix("f")
    assert_close(predict(booster, table=numbered).score, expected)
    numbered.add_suffix("x").to_parquet(tmp_path / "named.parquet")
    assert "f0 to f4" in farrow("predict", "model.json", "named.parquet", fails=True).stderr

    dump_svmlight_file(np.nan_to_num(matrix), BINARY, str(tmp_path / "rows.svm"))
    output = farrow("predict", "model.json", "rows.svm").stdout
    assert_close(pd.read_csv(io.StringIO(output), sep="\t").score, expected)

    pd.DataFrame({"x": list(matrix[:, :4])}).to_parquet(tmp_path / "short.parquet")
    assert "reads 5 features" in farrow("predict", "model.json", "short.parquet", fails=True).stderr


def test_the_layout_of_older_versions(farrow, tmp_path):
    """A plain base score, NaN for a categorical split's threshold, and codes for categories."""
    booster = train(BINARY, objective="binary:logistic")
    document = json.loads(booster.save_raw("json"))
    parameters = document["learner"]["learner_model_param"]
    parameters["base_score"] = parameters["base_score"].strip("[]")
    model = document["learner"]["gradient_booster"]["model"]
    del model["cats"]
    for tree in model["trees"]:
        tree["default_left"] = [bool(flag) for flag in tree["default_left"]]
        for node in tree["categories_nodes"]:
            tree["split_conditions"][node] = float("nan")
    (tmp_path / "old.json").write_text(json.dumps(document, indent=1))
    codes = {name: TABLE[name].cat.codes.replace(-1, np.nan) for name in ("colour", "zip")}
    TABLE.assign(**codes).to_parquet(tmp_path / "codes.parquet")
    output = farrow("predict", "old.json", "codes.parquet").stdout
    assert_close(pd.read_csv(io.StringIO(output), sep="\t").score, booster.inplace_predict(TABLE))


@pytest.mark.filterwarnings("ignore:.*gblinear")
@pytest.mark.parametrize(
    ("labels", "parameters", "words"),
    [
        (np.exp(SIGNAL), {"objective": "survival:cox"}, '"survival:cox" is not supported'),
        (SIGNAL, {"booster": "gblinear"}, '"gblinear" is not supported'),
        (np.c_[SIGNAL, SIGNAL], {}, "with 2 targets"),
    ],
)
def test_what_is_not_supported_is_named(farrow, tmp_path, labels, parameters, words):
    train(labels, TABLE[["a"]], **parameters).save_model(tmp_path / "model.json")
    assert words in farrow("inspect", "model.json", fails=True).stderr


def test_a_missing_column_is_named(farrow, tmp_path):
    train(SIGNAL).save_model(tmp_path / "model.json")
    TABLE.drop(columns="zip").to_parquet(tmp_path / "rows.parquet")
    assert "zip" in farrow("predict", "model.json", "rows.parquet", fails=True).stderr


@pytest.mark.address_sanitizer
@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("left_children", 0),
        ("right_children", 10**6),
        ("split_indices", 5),
        ("split_indices", -1),
        ("categories", 2**40),
        ("categories_sizes", 10**6),
    ],
)
def test_a_damaged_tree_is_refused(farrow, tmp_path, field, value):
    document = json.loads(train(SIGNAL, rounds=1).save_raw("json"))
    document["learner"]["gradient_booster"]["model"]["trees"][0][field][0] = value
    (tmp_path / "model.json").write_text(json.dumps(document))
    assert "damaged" in farrow("inspect", "model.json", fails=True).stderr


@pytest.mark.address_sanitizer
@pytest.mark.parametrize("encoding", ["json", "ubj"])
def test_a_file_that_was_cut_short_is_refused(farrow, tmp_path, encoding):
    content = train(SIGNAL, rounds=1).save_raw(encoding)
    for size in np.linspace(30, len(content) - 1, 8).astype(int):
        (tmp_path / "model").write_bytes(content[:size])
        assert "cut short" in farrow("inspect", "model", fails=True).stderr
