"""Stages for Spark's ML Pipeline."""

# mypy: allow-subclassing-any

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.ml import Estimator, Model
from pyspark.ml.functions import array_to_vector
from pyspark.ml.linalg import VectorUDT
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.param.shared import (
    HasFeaturesCol,
    HasInputCols,
    HasLabelCol,
    HasPredictionCol,
    HasProbabilityCol,
    HasRawPredictionCol,
    HasWeightCol,
)
from pyspark.ml.util import (
    DefaultParamsReadable,
    DefaultParamsReader,
    DefaultParamsWritable,
    DefaultParamsWriter,
    MLReadable,
    MLWritable,
)
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sql

from farrow import model as models
from farrow.options import TRAINING_OPTIONS
from farrow.spark import shipping, storage, training
from farrow.spark.functions import arrow_function

OPTIONS = [name for name in TRAINING_OPTIONS if name not in ("label", "weight")]


def _quoted(name: str) -> str:
    return "`{}`".format(name.replace("`", "``"))


def _input(rows: DataFrame, name: str) -> Column:
    """A column, with one of MLlib's vectors turned into a map from index to value."""
    column = rows[_quoted(name)]
    if not isinstance(rows.select(column).schema[0].dataType, VectorUDT):
        return column
    vector = sql.unwrap_udt(column)
    every_index = sql.transform(vector["values"], lambda value, index: index)
    return sql.map_from_arrays(
        sql.coalesce(vector["indices"], every_index), vector["values"]
    ).alias(name)


class _Columns(
    HasFeaturesCol, HasInputCols, HasPredictionCol, HasProbabilityCol, HasRawPredictionCol
):
    def _inputs(self, rows: DataFrame) -> list[Column]:
        names = self.getInputCols() if self.isSet("inputCols") else [self.getFeaturesCol()]
        return [_input(rows, name) for name in names]


class FarrowModel(Model, _Columns, MLReadable, MLWritable):
    """Applies a farrow.Model from any interface.

    It adds `prediction`, and for a classifier the vectors `probability` and `rawPrediction`, whose
    entries follow `model.classes`.
    """

    labelType = Param(
        Params._dummy(), "labelType", "prediction's SQL type", TypeConverters.toString
    )

    def __init__(self, model: models.Model, **params: Any) -> None:
        super().__init__()
        self.model = model
        self._setDefault(labelType="string")
        if len(model.inputs) > 1:
            self._set(inputCols=list(model.inputs))
        elif any(model.inputs):
            self._setDefault(featuresCol=model.inputs[0])
        self._set(**params)

    def _transform(self, rows: DataFrame) -> DataFrame:
        shipping.send_package(rows.sparkSession)
        shared = rows.sparkSession.sparkContext.broadcast(self.model)
        names = self.getInputCols() if self.isSet("inputCols") else [""]

        def apply(kind: str, compute: Callable[[models.Model, pa.Table], pa.Array]) -> Column:
            def function(*columns: pa.Array) -> pa.Array:
                return compute(shared.value, pa.table(list(columns), names))

            return arrow_function(function, kind)(*self._inputs(rows))

        if not self.model.classes:
            return rows.withColumn(self.getPredictionCol(), apply("double", _value))
        made = apply("struct<label:int,probability:array<double>,margin:array<double>>", _classify)
        classes = sql.array(*map(sql.lit, self.model.classes))
        added = {
            self.getPredictionCol(): sql.get(classes, made["label"]).cast(
                self.getOrDefault("labelType")
            ),
            self.getProbabilityCol(): _vector(made["probability"]),
            self.getRawPredictionCol(): _vector(made["margin"]),
        }
        return rows.withColumns({name: column for name, column in added.items() if name})

    def write(self) -> _Writer:
        return _Writer(self)

    @classmethod
    def read(cls) -> _Reader:
        return _Reader(cls)


def _vector(numbers: Column) -> Column:
    return sql.when(numbers.isNotNull(), array_to_vector(numbers))


def _value(model: models.Model, rows: pa.Table) -> pa.Array:
    (values,) = model.outputs(rows, ["scores"], threads=training.task_threads())
    return pa.array(values, from_pandas=True)


def _lists(matrix: models.Floats) -> pa.Array:
    offsets = np.arange(len(matrix) + 1, dtype=np.int32) * matrix.shape[1]
    return pa.ListArray.from_arrays(offsets, matrix.ravel(), mask=pa.array(np.isnan(matrix[:, 0])))


def _classify(model: models.Model, rows: pa.Table) -> pa.Array:
    wanted = ["labels", "probabilities", "margins"]
    labels, probabilities, margins = model.outputs(rows, wanted, threads=training.task_threads())
    if margins.ndim == 1:
        margins = np.column_stack([-margins, margins])
    fields = [pa.array(labels, mask=labels < 0), _lists(probabilities), _lists(margins)]
    return pa.StructArray.from_arrays(fields, ["label", "probability", "margin"])


class _Writer(DefaultParamsWriter):
    def saveImpl(self, path: str) -> None:
        super().saveImpl(path)
        storage.save(self.sparkSession, self.instance.model, f"{path}/model")


class _Reader(DefaultParamsReader):
    def load(self, path: str) -> FarrowModel:
        metadata = self.loadMetadata(path, self.sparkSession)
        stage = FarrowModel(storage.load(self.sparkSession, f"{path}/model"))
        stage._resetUid(metadata["uid"])
        self.getAndSetParams(stage, metadata)
        return stage


class _Estimator(
    Estimator, _Columns, HasLabelCol, HasWeightCol, DefaultParamsReadable, DefaultParamsWritable
):
    def __init__(self, **params: Any) -> None:
        super().__init__()
        self.setParams(**params)

    def setParams(self, **params: Any) -> _Estimator:
        self._set(**params)
        return self

    def _fit(self, rows: DataFrame) -> FarrowModel:
        options = {name: self.getOrDefault(name) for name in OPTIONS if self.isDefined(name)}
        options["label"] = self.getLabelCol()
        if self.isSet("weightCol"):
            options["weight"] = self.getWeightCol()
        roles = [options[role] for role in training.COLUMN_OPTIONS if options.get(role)]
        columns = [*(rows[_quoted(name)] for name in dict.fromkeys(roles)), *self._inputs(rows)]
        chosen = rows.select(*columns)
        fitted = FarrowModel(training.train(chosen, options), labelType=chosen.dtypes[0][1])
        self._copyValues(fitted)
        return fitted


for _name in OPTIONS:
    setattr(_Estimator, _name, Param(Params._dummy(), _name, TRAINING_OPTIONS[_name]))


class FarrowClassifier(_Estimator):
    """Trains on `featuresCol` (a text, map, array or vector), or on the table of `inputCols`.

    Its other parameters are the options of `farrow train`.
    """


class FarrowRegressor(_Estimator):
    """FarrowClassifier's counterpart for numbers."""

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._setDefault(loss="squared")
