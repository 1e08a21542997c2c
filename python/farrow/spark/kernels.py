"""A plan's kernels as UDFs.

Spark calls a Python UDF on every row, even in a branch that the row does not take, and never within
a lambda. So besides `name` the plan's SQL may call (see FW_FORM_TRY in pig/dialect.h):

    try_name(arguments)            gives a value, or the problem to raise if the value is used
    try_all_name(list of tuples)   gives a list of those
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark import Accumulator, SparkFiles
from pyspark.sql import SparkSession

from farrow.library import FarrowError
from farrow.spark import bridge, shapes, shipping
from farrow.spark.functions import arrow_function, local_paths


@dataclass(frozen=True)
class _Kernel:
    plan: dict[str, Any]  # see engines/spark/plan_json.c
    plugin: str | None
    models: dict[str, str]
    warnings: Accumulator

    def value_type(self) -> pa.DataType:
        return shapes.in_sql(self.plan["result"])

    def outcome_type(self) -> pa.DataType:
        return pa.struct({"value": self.value_type(), "problem": pa.string()})

    def call(self, *arguments: pa.Array) -> pa.Array:
        session, index = bridge.session(), self.plan["function"]
        if self.plugin:
            session = bridge.session(SparkFiles.get(self.plugin))
            index = max(f.index for f in session.functions if [f.name, f.arguments] == index[1:])
        if self.plan["reads_path"]:
            arguments = (local_paths(arguments[0], self.models), *arguments[1:])
        try:
            values = session.call(index, arguments, shapes.in_c(self.plan["result"]))
            return shapes.conform(values, self.value_type())
        except FarrowError as error:
            raise FarrowError(f"{self.plan['place']}: {error}") from None
        finally:
            self.warnings.add(session.take_warnings())

    def _outcomes(self, arguments: Sequence[pa.Array]) -> list[pa.Array]:
        """A call fails as a whole, so the rows at fault are found by halving."""
        rows = len(arguments[0])
        try:
            fields = [self.call(*arguments), pa.nulls(rows, pa.string())]
        except FarrowError as error:
            if rows > 1:
                halves = (slice(rows // 2), slice(rows // 2, rows))
                return [
                    each for half in halves for each in self._outcomes([a[half] for a in arguments])
                ]
            fields = [pa.nulls(rows, self.value_type()), pa.repeat(str(error), rows)]
        return [pa.StructArray.from_arrays(fields, type=self.outcome_type())]

    def attempt(self, *arguments: pa.Array) -> pa.Array:
        return pa.concat_arrays(self._outcomes(arguments))

    def attempt_all(self, lists: pa.ListArray) -> pa.Array:
        sizes = lists.value_lengths().fill_null(0).to_numpy()
        offsets = np.concatenate([[0], sizes.cumsum()]).astype(np.int32)
        return pa.ListArray.from_arrays(offsets, self.attempt(*lists.flatten().flatten()))


def define(
    spark: SparkSession, step: dict[str, Any], models: dict[str, str], warnings: Accumulator
) -> None:
    """`models` has the name under which each path of the step was sent to the executors."""
    called = set(re.findall(r"(\w+)\(", step["sql"] or ""))
    for plan in step["kernels"]:
        library = Path(plan["function"][0]) if isinstance(plan["function"], list) else None
        plugin = shipping.send_file(spark, library.read_bytes()) if library else None
        kernel = _Kernel(plan, plugin, models, warnings)
        for prefix, function, result in (
            ("", kernel.call, kernel.value_type()),
            ("try_", kernel.attempt, kernel.outcome_type()),
            ("try_all_", kernel.attempt_all, pa.list_(kernel.outcome_type())),
        ):
            if prefix + plan["name"] in called:
                spark.udf.register(prefix + plan["name"], arrow_function(function, result))
