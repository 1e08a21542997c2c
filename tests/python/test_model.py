import gzip
import os
import pickle
import re
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import farrow
import numpy as np
import pyarrow as pa
import pytest
from sklearn.datasets import dump_svmlight_file, load_svmlight_file


@pytest.fixture(scope="module")
def model(reviews):
    return farrow.train(*reviews, bits=14, keep_names=True)


def test_null_in_gives_null_out(model):
    label, confidence, score = model.predict(["superb", None, "dull"])
    assert list(label) == ["1", None, "0"]
    assert np.isnan(score[1]) and np.isnan(confidence[1])
    assert confidence[[0, 2]] == pytest.approx([score[0], 1 - score[2]])
    assert len(model.predict([]).score) == 0


def test_a_model_survives_files_and_pickle(model, tmp_path):
    model.save(tmp_path / "model")
    assert (tmp_path / "model").read_bytes() == bytes(model)
    for copy in (farrow.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert bytes(copy) == bytes(model)
    with pytest.raises(OSError, match="absent"):
        farrow.load(tmp_path / "absent")
    with pytest.raises(farrow.FarrowError):
        farrow.load(bytes(model)[:-9])


def test_threads_share_a_model(model, reviews):
    texts = reviews[0] * 20
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(model.predict_proba, [texts] * 4))
    assert all(
        (result == np.tile(model.predict_proba(reviews[0]), (20, 1))).all() for result in results
    )


def test_merging_gives_the_mean_probability(model, reviews):
    texts, labels = reviews
    other = farrow.train(texts, labels, ngrams=2, passes=1)
    merged = farrow.merge([model, other], "probability")
    mean = (model.predict(texts).score + other.predict(texts).score) / 2
    assert merged.members == 2
    assert merged.predict(texts).score == pytest.approx(mean, abs=1e-6)


def test_contributions_sum_to_the_margin(model):
    (row,) = model.explain(["a superb film"], top=3).to_pylist()
    total = row["rest"] + sum(each["contribution"] for each in row["contributions"])
    assert 1 / (1 + np.exp(-total)) == pytest.approx(model.predict(["a superb film"]).score[0])
    assert model.weights()["slot"].null_count == 1


def test_a_reader_is_streamed(reviews):
    texts, labels = reviews
    reader = pa.table({"label": labels, "text": texts}).to_reader(50)
    assert list(farrow.train(reader, bits=12).predict(texts).label) == list(map(str, labels))


def test_options_are_quoted(reviews):
    texts, labels = reviews
    model = farrow.train(
        {"it's liked, passes=0": labels, "text": texts}, label="it's liked, passes=0"
    )
    assert model.inputs == ("text",)


def test_ctrl_c_ends_training_while_other_threads_run(reviews):
    """The signal comes from a Python thread, which could not run if training held the GIL."""
    texts, labels = reviews[0] * 200, reviews[1] * 200
    timer = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            farrow.train(texts, labels, passes=10000)
    finally:
        timer.join()
        signal.signal(signal.SIGINT, previous)
    assert not any(thread.name.startswith("ThreadPool") for thread in threading.enumerate())


def test_load_libsvm_agrees_with_scikit_learn(matrix, tmp_path):
    path = tmp_path / "data.svm"
    dump_svmlight_file(
        np.tile(matrix[0], (100, 1)), np.tile(matrix[1] - 0.5, 100), str(path), zero_based=False
    )
    expected, labels = load_svmlight_file(path, dtype=np.float32, zero_based=True)
    (tmp_path / "data.gz").write_bytes(gzip.compress(path.read_bytes(), 1))
    for name in ("data.svm", "data.gz"):
        X, y = farrow.load_libsvm(tmp_path / name)
        assert X.shape == expected.shape and (expected != X).nnz == 0 and (y == labels).all()
    assert farrow.load_libsvm(path, 50)[0].shape[1] == 50
    with pytest.raises(farrow.FarrowError, match="index 6"):
        farrow.load_libsvm(path, 6)


@pytest.mark.parametrize("line", ["1 2:x", "spam 2:1", "1 3000000000:1"])
def test_load_libsvm_names_the_bad_line(tmp_path, line):
    (tmp_path / "bad.svm").write_text(f"1 1:1\n{line}\n")
    with pytest.raises(farrow.FarrowError, match=r"bad\.svm:2"):
        farrow.load_libsvm(tmp_path / "bad.svm")


@pytest.mark.parametrize("library,flags", [("libfarrow.so", ["-D"]), ("libfarrow.a", [])])
def test_the_libraries_export_just_the_header(root, build, library, flags):
    declared = set(re.findall(r"\b(farrow_\w+)\(", (root / "include/farrow.h").read_text()))
    command = ["nm", "-g", "--defined-only", "--just-symbols", *flags, build / "api" / library]
    assert set(subprocess.check_output(command, text=True).split()) == declared


@pytest.mark.parametrize("cpu", ["portable", "avx2", ""])
@pytest.mark.parametrize("beside", [{}, {"text": ["a fine film", "a dull one", ""] * 200}])
def test_numbers_score_as_their_features_explain(monkeypatch, cpu, beside):
    """Scoring takes numbers a column at a time, and explaining hashes each one."""
    monkeypatch.setenv("FARROW_CPU", cpu)
    a, b, c = np.random.default_rng(0).normal(size=(3, 600))
    rows = {"a": np.where(c > 1, np.nan, a), "b": np.exp(3 * b).astype("f4"), "c": c > 0, **beside}
    model = farrow.train(rows, a + b > 0, ensemble=2, kinds={"c": "number"})
    rows["a"][:3] = 1e300, -1e300, np.nan
    (margins,) = model.outputs(rows, ["margins"])
    assert margins == pytest.approx(model.explain(rows)["margin"].to_numpy(), abs=1e-4)
    spelt = {**rows, "a": [repr(value) for value in rows["a"].tolist()]}
    assert (model.outputs(spelt, ["margins"])[0] == margins).all()
    rows["b"][300] = np.inf
    with pytest.raises(farrow.FarrowError, match="row 301"):
        model.predict(rows)


@pytest.mark.parametrize("width", [1, 16, 37])
def test_a_matrix_scores_as_its_weights_say_in_any_form(monkeypatch, width):
    X = np.random.default_rng(0).normal(size=(400, width)).astype("f4")
    model = farrow.train(X, X[:, 0] > 0, passes=1)
    X[::7, -1] = np.nan
    *weights, intercept = model.weights().sort_by("slot")["weight"].to_pylist()
    (margins,) = model.outputs(X, ["margins"])
    assert margins == pytest.approx(np.nan_to_num(X) @ weights + intercept, abs=1e-4)
    with_nulls = pa.array(X.tolist(), from_pandas=True)
    for cpu, form in ("avx2", X.astype("f8")), ("portable", with_nulls):
        monkeypatch.setenv("FARROW_CPU", cpu)
        assert (model.outputs(form, ["margins"])[0] == margins).all()
    X[300, 0] = np.inf
    with pytest.raises(farrow.FarrowError, match=r"row 301.*infinite"):
        model.predict(X)
