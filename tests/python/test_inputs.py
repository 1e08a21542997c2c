"""The same rows give the same model and scores, whichever library holds them."""

import datetime
import decimal

import farrow
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse

QUICK = {"passes": 1, "bits": 12}

TEXT_HOLDERS = {
    "tuple": tuple,
    "numpy": np.array,
    "numpy objects": lambda texts: np.array(texts, object),
    "numpy StringDType": lambda texts: np.array(texts, "T"),
    "pandas": lambda texts: pd.Series(texts, index=range(len(texts), 0, -1), name="review"),
    "pandas objects": lambda texts: pd.Series(texts, dtype=object),
    "pandas category": lambda texts: pd.Series(texts, dtype="category"),
    "polars": pl.Series,
    "arrow large": lambda texts: pa.array(texts, pa.large_string()),
    "arrow view": lambda texts: pa.array(texts, pa.string_view()),
    "arrow slice": lambda texts: pa.array([None, "x", "y", *texts, "z"])[3:-1],
    "arrow chunks": lambda texts: pa.chunked_array([texts[:7], [], texts[7:]], pa.string()),
}


@pytest.mark.parametrize("holder", TEXT_HOLDERS)
def test_texts(reviews, holder):
    texts, labels = reviews
    held = TEXT_HOLDERS[holder](texts)
    model = farrow.train(texts, labels, **QUICK)
    assert bytes(farrow.train(held, labels, **QUICK)) == bytes(model)
    assert (model.predict(held).score == model.predict(texts).score).all()


@pytest.mark.parametrize(
    "hold",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        lambda X: X.astype(np.float64),
        pd.DataFrame,
        scipy.sparse.csr_matrix,
        scipy.sparse.csc_array,
        scipy.sparse.coo_array,
    ],
)
def test_matrices(matrix, hold):
    X, y = matrix
    expected = farrow.train(X, y).predict(X).score
    assert ((expected > 0.5) == y).mean() > 0.9
    assert farrow.train(X, y).predict(hold(X)).score == pytest.approx(expected, abs=1e-6)
    assert ((farrow.train(hold(X), y).predict(X).score > 0.5) == y).mean() > 0.9


def test_rows_are_cut_into_batches_unseen(matrix, monkeypatch):
    X, y = matrix
    inputs = [X, scipy.sparse.csr_matrix(X)]
    whole = [bytes(farrow.train(each, y)) for each in inputs]
    monkeypatch.setattr("farrow.tables.BATCH_BYTES", 500)
    monkeypatch.setattr("farrow.tables.BATCH_ENTRIES", 70)
    assert [bytes(farrow.train(each, y)) for each in inputs] == whole


def test_repeated_sparse_entries_add_up_as_in_scipy(matrix):
    model = farrow.train(scipy.sparse.csr_matrix(matrix[0]), matrix[1])
    repeated = scipy.sparse.csr_matrix(([0.25, 0.5, 0.25], [3, 1, 3], [0, 3]), (1, 6))
    assert model.predict(repeated).score == pytest.approx(model.predict(repeated.toarray()).score)


@pytest.mark.parametrize(
    "hold",
    [
        lambda rows: rows.to_pandas().set_axis([f"row {i}" for i in range(len(rows))]),
        pl.from_arrow,
        lambda rows: pl.from_arrow(rows).lazy(),
        pa.Table.to_pydict,
        pa.Table.to_pylist,
        lambda rows: rows.to_batches()[0],
    ],
)
def test_tables(reviews, hold):
    texts, labels = reviews
    ages = [None if i % 9 == 0 else 20.5 + i % 40 for i in range(len(texts))]
    rows = pa.table({"text": texts, "age": ages, "label": labels})
    model = farrow.train(rows, **QUICK)
    assert model.inputs == ("text", "age")
    assert bytes(farrow.train(hold(rows), **QUICK)) == bytes(model)
    reordered = hold(rows.select(["age", "text"]))
    assert (model.predict(reordered).score == model.predict(rows).score).all()


def arrow_layouts():
    """Arrays in each layout that is converted, and the type that they should be read as."""
    small = [None if i % 11 == 0 else i % 50 - 20 for i in range(300)]
    unsigned = [x if x is None else x + 200 for x in small]
    start = datetime.datetime(1969, 12, 20)
    times = [x if x is None else start + datetime.timedelta(hours=17 * x) for x in small]
    quarters = [x if x is None else decimal.Decimal(x) / 4 for x in small]
    pairs = [x if x is None else [x / 2, 1.0] for x in small]
    words = [x if x is None else f"w{x % 7}" for x in small]
    for kind in (pa.int8(), pa.int16()):
        yield pa.array(small, kind), pa.int32()
    for kind in (pa.uint8(), pa.uint16()):
        yield pa.array(unsigned, kind), pa.int32()
    yield pa.array([x and x + 3_000_000_000 for x in unsigned], pa.uint32()), pa.int64()
    yield pa.array(small, pa.float32()).cast(pa.float16()), pa.float32()
    for kind in (pa.decimal32(6, 2), pa.decimal128(20, 2), pa.decimal256(50, 2)):
        yield pa.array(quarters, kind), pa.float64()
    for unit in ("s", "ms", "ns"):
        yield pa.array(times, pa.timestamp(unit)), pa.timestamp("us")
    for kind in (pa.date32(), pa.date64()):
        yield pa.array([time and time.date() for time in times], kind), pa.timestamp("us")
    for kind in (pa.large_list(pa.float64()), pa.list_(pa.float64(), 2)):
        yield pa.array(pairs, kind), pa.list_(pa.float64())
    yield pa.array(words).dictionary_encode(), pa.string()
    yield pa.array(words, pa.string_view()), pa.string()
    yield pa.array(words, pa.binary(2)), pa.binary()
    yield pa.array([x if x is None else x > 0 for x in small]), pa.bool_()


@pytest.mark.parametrize(
    "array,plain", list(arrow_layouts()), ids=lambda x: str(getattr(x, "type", ""))
)
def test_arrow_layouts(array, plain):
    sliced = array[5:]
    copied = pa.concat_arrays([sliced.cast(plain)])
    labels = [i % 50 > 30 or i % 7 == 0 for i in range(len(sliced))]
    model = farrow.train({"x": copied}, labels, **QUICK)
    scores = model.predict({"x": copied}).score
    assert len(set(scores)) > 1
    assert (model.predict({"x": sliced}).score == scores).all()


def test_an_unsupported_type_is_named():
    spans = pa.array([(1, 2, 3)] * 2, pa.month_day_nano_interval())
    with pytest.raises(farrow.FarrowError, match=r"column 'span'.*not supported; cast"):
        farrow.train({"span": spans}, [0, 1])


def test_listed_classes_keep_their_commas_and_backslashes():
    classes = ["a,b", "c\\d", "e\\"]
    model = farrow.train(["x", "y"], classes[:2], classes=classes, **QUICK)
    assert sorted(model.classes) == classes


def test_slips_get_advice(reviews):
    model = farrow.train(*reviews, **QUICK)
    assert model.explain([]).schema == model.explain(["dull"]).schema
    with pytest.raises(farrow.FarrowError, match="column mixed"):
        model.predict(pd.DataFrame({"mixed": [1, "a"]}))
    with pytest.raises(farrow.FarrowError, match="no labels"):
        farrow.train(reviews[0])
    with pytest.raises(farrow.FarrowError, match="zero byte"):
        farrow.load("model\0.old")
    with pytest.raises(TypeError, match=r"farrow\.load"):
        farrow.merge([model, "model"])


@pytest.mark.parametrize("kind", [bool, ">i4", "u1", "f4"])
def test_labels_of_any_numpy_type_and_layout(kind):
    x = np.random.default_rng(0).normal(size=(201, 3))
    y = x[:, 0] > 0
    strided = np.repeat(y, 2).astype(kind)[::2]
    expected = farrow.train(x, y.astype(int).tolist()).predict_proba(x)
    assert np.array_equal(farrow.train(x, strided).predict_proba(x), expected)
