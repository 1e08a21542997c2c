"""scikit-learn estimators. Their parameters are the rows of the C library's option table."""

import inspect
from collections.abc import Collection
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from farrow import tables
from farrow.library import FarrowError, c
from farrow.model import Floats, Model, Path, Spool, train, with_column, with_label
from farrow.options import TRAINING_OPTIONS, spell

FEW_ROWS = 10_000


def _is_matrix(X: Any) -> bool:
    """Whether X is plain numbers, as opposed to texts or named columns."""
    if tables.is_instance(X, "pandas", "DataFrame"):
        return not any(isinstance(name, str) for name in X.columns) and _is_matrix(np.asarray(X))
    if hasattr(X, "__arrow_c_stream__") or hasattr(X, "__arrow_c_array__") or isinstance(X, dict):
        return False
    if tables.is_instance(X, "polars", "LazyFrame"):
        return False
    if tables.is_sparse(X):
        return True
    if getattr(X, "ndim", 1) > 1:
        return not tables.has_text(np.asarray(X))
    if isinstance(X, str) or not isinstance(X, Collection):
        return not isinstance(X, str)
    present = (row for row in X if row is not None and not (isinstance(row, float) and row != row))
    first = next(present, "")
    return not isinstance(first, str | bytes | dict)


def _train_as_a_set(rows: pa.Table, options: dict[str, Any]) -> Model:
    """A model that depends on which rows there are, and not on their order."""
    try:
        return Spool(rows.to_batches(), keep_order=False).train(**options)
    except FarrowError:
        return train(rows, **options)  # which fails alike, and can say in which row


class FarrowEstimator(BaseEstimator):  # type: ignore[misc]
    model_: Model

    def __init__(self, **options: Any) -> None:
        for name in options.keys() - TRAINING_OPTIONS.keys():
            raise TypeError(f"unknown option '{name}'; they are {', '.join(TRAINING_OPTIONS)}")
        for name in TRAINING_OPTIONS:
            setattr(self, name, options.get(name))

    # scikit-learn finds an estimator's parameters in this signature.
    __init__.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
        + [
            inspect.Parameter(n, inspect.Parameter.KEYWORD_ONLY, default=None)
            for n in TRAINING_OPTIONS
        ]
    )

    def __init_subclass__(cls, **arguments: Any) -> None:
        super().__init_subclass__(**arguments)
        lines = "".join(f"\n{name}\n    {line}" for name, line in TRAINING_OPTIONS.items())
        cls.__doc__ = f"{inspect.cleandoc(cls.__doc__ or '')}\n\nParameters\n----------{lines}"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    def save(self, path: Path) -> None:
        """Writes the model file, which every other interface reads."""
        check_is_fitted(self)
        self.model_.save(path)

    def _rows(self, X: Any, reset: bool) -> pa.Table:
        names = None if reset else getattr(self, "feature_names_in_", None)
        expects_matrix = not reset and names is None and hasattr(self, "n_features_in_")
        if _is_matrix(X) or expects_matrix:
            kinds = {"dtype": [np.float64, np.float32], "ensure_all_finite": False}  # C checks
            X = validate_data(self, X, reset=reset, accept_sparse="csr", **kinds)
            if names is None:
                return tables.table(X)
            dense = X.toarray() if tables.is_sparse(X) else X
            return tables.table(dict(zip(names, dense.T, strict=True)))
        if names is not None and isinstance(X, np.ndarray) and X.shape[1:] == names.shape:
            X = dict(zip(names, X.T, strict=True))
        rows = tables.table(X)
        lone = rows.column_names == [tables.UNNAMED]
        if reset:
            self.__dict__.pop("feature_names_in_", None)
            self.__dict__.pop("n_features_in_", None)
        if reset and not lone:
            self.feature_names_in_ = np.array(rows.column_names, object)
            self.n_features_in_ = rows.num_columns
        if lone and rows[0].null_count and not pa.types.is_nested(rows[0].type):
            return tables.table(rows[0].cast(pa.large_string()).fill_null(""))  # it needs a class
        return rows

    def _train(self, X: Any, y: Any, labels: Any, sample_weight: Any, **defaults: Any) -> None:
        rows = self._rows(X, reset=True)
        given = {name: value for name, value in self.get_params().items() if value is not None}
        name = getattr(y, "name", None)
        options = {"label": name if isinstance(name, str) else None, **defaults, **given}
        rows, options["label"] = with_label(rows, labels, options["label"])
        in_any_order = self.shuffle is None or bool(self.shuffle)
        if sample_weight is not None:
            weights = check_array(sample_weight, ensure_2d=False, input_name="sample_weight")
            if weights.shape != (len(rows),) or not weights.any():
                raise FarrowError("sample_weight must be one weight a row, and not all zero")
            if weights.min() >= 0 and weights.sum() <= FEW_ROWS and not (weights % 1).any():
                rows = rows.take(np.repeat(np.arange(len(rows)), weights.astype(int)))
            else:
                rows = with_column(rows, options.setdefault("weight", "sample_weight"), weights)
        is_small = in_any_order and len(rows) <= FEW_ROWS
        self.model_ = _train_as_a_set(rows, options) if is_small else train(rows, **options)

    def _targets(self, y: Any) -> NDArray[Any]:
        if y is None:
            raise FarrowError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        targets: NDArray[Any] = column_or_1d(y, warn=True)
        return targets

    def _output(self, X: Any, name: str) -> NDArray[Any]:
        check_is_fitted(self)
        return self.model_.outputs(self._rows(X, reset=False), [name], threads=self.threads)[0]


class FarrowClassifier(ClassifierMixin, FarrowEstimator):  # type: ignore[misc]
    """A classifier of texts, tables, or dense or sparse matrices.

    A parameter that is None leaves the choice to farrow. After `fit`, `model_` is a farrow.Model.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        targets = self._targets(y)
        labels = tables.column(targets)
        if labels.null_count:
            raise FarrowError("y contains NaN or None; drop those rows")
        distinct = labels.unique().to_pylist()  # to_numpy would import pandas
        classes = np.unique(np.array(distinct, targets.dtype))
        assert_all_finite(classes, input_name="y")
        check_classification_targets(np.repeat(classes, 2))  # alone, they would look like row ids
        self._train(X, y, labels, sample_weight)
        if not self.model_.classes:
            raise FarrowError("these options train a regression; use FarrowRegressor")
        self.classes_ = classes
        self._indices = np.array(
            [c.model_find_class(self.model_, spell(x).encode()) for x in classes]
        )
        if sorted(self._indices) != list(range(len(self.model_.classes))):
            found = ", ".join(self.model_.classes)
            raise FarrowError(f"the labels in y are not one to one with the classes {found}")
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        predicted = self._output(X, "labels")
        if (predicted < 0).any():
            raise FarrowError(f"row {predicted.argmin() + 1} of X is null")
        labels: NDArray[Any] = self.classes_[np.argsort(self._indices)][predicted]
        return labels

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of `classes_`."""
        probabilities: Floats = self._output(X, "probabilities")[:, self._indices]
        if np.isnan(probabilities[:1]).any():
            raise FarrowError("this model has no probabilities; train with loss='logistic'")
        return probabilities

    def decision_function(self, X: Any) -> Floats:
        """Margins: with two classes that of `classes_[1]`, and otherwise one a class."""
        margins: Floats = self._output(X, "margins")
        if margins.ndim == 2:
            return margins[:, self._indices]
        return margins if self._indices[1] == 1 else -margins


class FarrowRegressor(RegressorMixin, FarrowEstimator):  # type: ignore[misc]
    """A regressor on texts, tables, or dense or sparse matrices.

    A parameter that is None leaves the choice to farrow. After `fit`, `model_` is a farrow.Model.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        values = check_array(self._targets(y), ensure_2d=False, dtype=np.float64, input_name="y")
        self._train(X, y, values, sample_weight, loss="squared")
        return self

    def predict(self, X: Any) -> Floats:
        return self._output(X, "scores")
