"""Machine learning inside data pipelines: a thin binding to the C library.

Names are imported when first used, so that the `farrow` command does not wait for NumPy, and
scoring does not need scikit-learn.
"""

lazy from farrow.duckdb import connect
lazy from farrow.estimators import FarrowClassifier, FarrowRegressor
lazy from farrow.library import FarrowError, __version__
lazy from farrow.libsvm import load_libsvm
lazy from farrow.model import Model, Predictions, load, merge, train

__all__ = [
    "FarrowClassifier",
    "FarrowError",
    "FarrowRegressor",
    "Model",
    "Predictions",
    "__version__",
    "connect",
    "load",
    "load_libsvm",
    "merge",
    "train",
]
