"""farrow on Spark: SQL functions, ML Pipeline stages, and the driver of `farrow run -x spark`."""

from farrow.spark.functions import register
from farrow.spark.ml import FarrowClassifier, FarrowModel, FarrowRegressor
from farrow.spark.storage import load, save

__all__ = ["FarrowClassifier", "FarrowModel", "FarrowRegressor", "load", "register", "save"]
