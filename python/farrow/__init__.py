"""Machine learning inside data pipelines: a thin binding to the C library.

Names are imported when first used, so that the `farrow` command does not wait for NumPy, and
scoring does not need scikit-learn.
"""

from importlib import import_module

TYPE_CHECKING = False  # importing `typing` would double the command's start-up time
if TYPE_CHECKING:
    from farrow.duckdb import connect
    from farrow.estimators import FarrowClassifier, FarrowRegressor
    from farrow.library import FarrowError
    from farrow.libsvm import load_libsvm
    from farrow.model import Model, Predictions, load, merge, train

__all__ = [
    "FarrowClassifier",
    "FarrowError",
    "FarrowRegressor",
    "Model",
    "Predictions",
    "connect",
    "load",
    "load_libsvm",
    "merge",
    "train",
]

_MODULES = {
    "FarrowClassifier": "estimators",
    "FarrowError": "library",
    "FarrowRegressor": "estimators",
    "__version__": "library",
    "connect": "duckdb",
    "load_libsvm": "libsvm",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__ and name not in _MODULES:
            raise AttributeError(f"module 'farrow' has no attribute '{name}'")
        return getattr(import_module(f"farrow.{_MODULES.get(name, 'model')}"), name)

    def __dir__() -> list[str]:
        return __all__
