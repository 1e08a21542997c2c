import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from farrow import FarrowClassifier, FarrowError, FarrowRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks


@parametrize_with_checks([FarrowClassifier(), FarrowRegressor()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_grid_search_over_texts_survives_pickle(reviews):
    texts, labels = reviews
    names = np.array(["bad", "good"])[labels]
    grid = {"ngrams": [4, (3, 5)], "passes": np.array([1, 2])}
    search = GridSearchCV(FarrowClassifier(bits=12), grid, cv=2, scoring="roc_auc").fit(
        texts, names
    )
    assert search.best_score_ > 0.99
    assert list(pickle.loads(pickle.dumps(search)).predict(["superb", "dull"])) == ["good", "bad"]


def test_regression_in_a_pipeline_finds_the_plane(matrix):
    X = matrix[0]
    y = X @ np.arange(6) + 100
    assert make_pipeline(StandardScaler(), FarrowRegressor()).fit(X, y).score(X, y) > 0.99


def test_parameters_are_the_flags_of_the_command(farrow):
    flags = re.findall(r"--([a-z0-9-]+)", farrow("train", "--help").stdout)
    parameters = FarrowClassifier().get_params()
    assert {"passes", "ngrams", "keep_case"} <= parameters.keys()
    assert parameters.keys() <= {flag.replace("-", "_") for flag in flags}
    with pytest.raises(TypeError, match="pases"):
        FarrowClassifier(pases=2)


@pytest.mark.parametrize(
    "classes,positive", [(["2", "10"], None), (["ham", "spam"], "ham"), ([False, True], None)]
)
def test_columns_follow_classes_whichever_is_positive(reviews, classes, positive):
    texts, labels = reviews
    y = np.array(classes)[labels]
    fitted = FarrowClassifier(positive=positive, bits=12).fit(texts, y)
    assert (fitted.predict(texts) == y).all()
    assert (fitted.classes_[fitted.predict_proba(texts).argmax(axis=1)] == y).all()
    assert ((fitted.decision_function(texts) > 0) == (y == fitted.classes_[1])).all()


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_are_matched_by_name(reviews, frame):
    texts, labels = reviews
    rows = frame({"text": texts, "site": ["a", "b", None] * 200, "liked": labels})
    fitted = FarrowClassifier(bits=12).fit(rows[["text", "site"]], rows["liked"])
    assert list(fitted.feature_names_in_) == ["text", "site"]
    assert fitted.score(rows[["site", "liked", "text"]], labels) == 1
    with pytest.raises(FarrowError, match="'site'"):
        fitted.predict(rows[["text"]])
    with pytest.raises(FarrowError, match="'liked' already"):
        fitted.fit(rows, rows["liked"])


def test_a_missing_text_gets_a_class(reviews):
    fitted = FarrowClassifier(bits=12).fit(*reviews)
    assert fitted.predict([None, "superb", np.nan])[1] == 1


def test_labels_that_are_one_class_to_farrow_are_refused():
    with pytest.raises(FarrowError, match="one to one"):
        FarrowClassifier().fit(["a", "b", "c"], ["1", "1.0", "2"])


@pytest.mark.parametrize("unit", [1, 0.5])
def test_sample_weights_shift_the_odds(unit):
    weights = [unit, 3 * unit] * 1000
    fitted = FarrowClassifier().fit(["same"] * 2000, [0, 1] * 1000, sample_weight=weights)
    assert fitted.predict_proba(["same"])[0, 1] == pytest.approx(0.75, abs=0.03)


def test_a_bad_row_is_named_by_its_place_as_given():
    rows = {"x": [1.5] * 40 + [np.inf] + [2.5] * 9}
    with pytest.raises(FarrowError, match="row 41"):
        FarrowClassifier(kinds={"x": "number"}).fit(rows, [0, 1] * 25)


@pytest.mark.parametrize("hold", [pd.Index, pd.Categorical, lambda texts: pd.Series(texts).values])
def test_texts_in_the_arrays_of_pandas(reviews, hold):
    texts, labels = reviews
    assert FarrowClassifier(bits=12).fit(hold(texts), labels).score(hold(texts), labels) == 1


def test_texts_that_are_all_missing_or_none_at_all(reviews):
    fitted = FarrowClassifier(bits=12).fit(*reviews)
    assert list(fitted.predict([None, np.nan])) == list(fitted.predict(["", ""]))
    assert fitted.predict_proba([]).shape == (0, 2)


def test_an_array_stands_for_the_frame_that_was_fitted(reviews):
    texts, labels = reviews
    rows = pd.DataFrame({"text": [None, *texts[1:]], "n": [0.5, 1.5, 2.5] * 200})
    fitted = FarrowClassifier(bits=12).fit(rows, labels)
    assert (fitted.predict_proba(rows.to_numpy()) == fitted.predict_proba(rows)).all()
