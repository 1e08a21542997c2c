"""Performs the steps of a Pig plan, which engines/spark/engine.c sends one at a time."""

import uuid
from collections import Counter
from collections.abc import Mapping
from typing import Any, BinaryIO

from pyspark import AccumulatorParam
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from farrow.library import FarrowError
from farrow.spark import commands, kernels, loading, pairs, shapes, shipping, storage, storing
from farrow.spark.storing import Step

# What the plan's SQL takes for granted.
SEMANTICS = {
    "spark.sql.ansi.enabled": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.caseSensitive": "true",
    "spark.sql.legacy.allowHashOnMapType": "true",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
}

EXCLUDED_RULES = "spark.sql.optimizer.excludedRules"
PUSHING_DOWN = ",org.apache.spark.sql.catalyst.optimizer.PushDownPredicates"

REDUCERS, SPLIT_SIZE = "spark.sql.shuffle.partitions", "spark.sql.files.maxPartitionBytes"
PROPERTIES = {
    "default_parallel": REDUCERS,
    "mapred.reduce.tasks": REDUCERS,
    "mapreduce.job.reduces": REDUCERS,
    "pig.exec.reducers.max": "spark.sql.adaptive.coalescePartitions.initialPartitionNum",
    "pig.exec.reducers.bytes.per.reducer": "spark.sql.adaptive.advisoryPartitionSizeInBytes",
    "pig.maxCombinedSplitSize": SPLIT_SIZE,
    "mapred.max.split.size": SPLIT_SIZE,
    "mapreduce.input.fileinputformat.split.maxsize": SPLIT_SIZE,
}
NO_COMBINING = {"pig.splitCombination": "false", "pig.noSplitCombination": "true"}


def spark_property(name: str, value: str) -> tuple[str, str]:
    """Spark's counterpart of one of Pig's properties. Any other is passed on as it is."""
    if name in NO_COMBINING:  # Spark packs no files together that cost this much to open
        cost = "1t" if value.lower() == NO_COMBINING[name] else "4m"
        return "spark.sql.files.openCostInBytes", cost
    return PROPERTIES.get(name, name), value


class _Counts(AccumulatorParam):  # type: ignore[misc]
    def zero(self, value: Counter[str]) -> Counter[str]:
        return Counter()

    def addInPlace(self, total: Counter[str], more: Mapping[str, int]) -> Counter[str]:
        return total + Counter(more)


class Runner:
    def __init__(self, spark: SparkSession, seed: int, output: BinaryIO) -> None:
        self.spark, self.seed, self.output = spark, seed, output
        self.warnings = spark.sparkContext.accumulator(Counter(), _Counts())
        for name, value in SEMANTICS.items():
            spark.conf.set(name, value)
        self._excluded_rules = spark.conf.get(EXCLUDED_RULES, None) or ""
        shipping.send_package(spark)
        self.scratch = storage.HadoopPath(spark, f".farrow-scratch-{uuid.uuid4().hex}")
        """For what one step hands to the next. It is made by the first that writes there."""

    def close(self) -> None:
        self.scratch.remove()

    def _statement(self, statement: str, rehearsing: bool) -> None:
        """One of the three in engines/spark/dialect.c."""
        head, _, rest = statement.partition("\n")
        if head.startswith("CACHE"):
            rows = self.spark.sql(rest)
            (_planned(rows) if rehearsing else rows.persist()).createOrReplaceTempView(
                head.split()[3]
            )
            return
        is_count = rehearsing and head.endswith("INT;")  # a LIMIT may use it, and takes no null
        self.spark.sql(head.replace(";", " DEFAULT 1") if is_count else head)
        if rest and rehearsing:
            _planned(self.spark.sql(rest.partition("=")[2]))
        elif rest:
            self.spark.sql(rest)

    def _keep_filters_after_joins(self, step: Step) -> None:
        """Moved before a join, a filter's kernel could fail on a row that the join drops."""
        at_risk = step["kernels"] and "WHERE" in step["sql"].partition(" JOIN ")[2]
        self.spark.conf.set(
            EXCLUDED_RULES, self._excluded_rules + (PUSHING_DOWN if at_risk else "")
        )

    def admit(self, step: Step) -> None:
        """Has Spark plan the step over empty inputs, which starts no job."""
        if step["kind"] == "set":
            if step["words"][0].startswith(("fs.", "dfs.")):  # outputs are checked before any step
                self.spark.conf.set(*step["words"])
            return
        storing.check(step)
        kernels.define(self.spark, step, {}, self.warnings)
        for scan in step["scans"]:
            empty = self.spark.sparkContext._jsc.emptyRDD()
            kind = self.spark._jsparkSession.parseDataType(
                from_arrow_schema(loading.schema_of(scan)).json()
            )
            self.spark._jsparkSession.createDataFrame(empty, kind).createOrReplaceTempView(
                scan["name"]
            )
        try:
            if step["kind"] == "sql":
                self._statement(step["sql"], rehearsing=True)
            else:
                _planned(self.spark.sql(step["sql"]))
        except AnalysisException as error:
            if "ON_MAP_TYPE" in (error.getCondition() or ""):
                raise FarrowError("this cannot run on Spark, which does not compare maps") from None
            raise FarrowError(f"this cannot run on Spark: {error.getMessage()}") from None

    def check_output(self, step: Step) -> None:
        if not step["overwrites"] and storage.HadoopPath(self.spark, path := step["path"]).exists():
            raise FarrowError(f"{path} already exists; remove it first, as with `rmf {path}`")

    def describe_parquet(self, paths: list[str]) -> dict[str, Any]:
        return {"shape": shapes.of_spark("", loading.read_parquet(self.spark, paths).schema)}

    def score_pairs(self, request: dict[str, Any]) -> dict[str, Any]:
        """For `farrow score-pairs -x spark`."""
        return vars(pairs.score_pairs(self.spark, **request))

    def perform(self, step: Step) -> dict[str, Any]:
        self.spark.sparkContext.setJobDescription(step["place"])
        models = {
            path: shipping.send_file(self.spark, bytes(storage.load(self.spark, path)))
            for path in step["models"]
        }
        kernels.define(self.spark, step, models, self.warnings)
        if step["in_scratch"]:
            step["path"] = str(self.scratch / step["path"])
        for scan in step["scans"]:
            if scan["in_scratch"]:
                scan["paths"] = [str(self.scratch / path) for path in scan["paths"]]
            loading.read(self.spark, scan, self.warnings).createOrReplaceTempView(scan["name"])
        self._keep_filters_after_joins(step)
        outcome = {}
        if step["kind"] == "store":
            outcome = storing.store(step, self.spark.sql(step["sql"]), self.seed)
        elif step["kind"] == "dump":
            storing.dump(step, self.spark.sql(step["sql"]), self.output)
        elif step["kind"] == "pairs":
            outcome = pairs.perform_step(self.spark, step, self.warnings)
        elif step["kind"] == "sql":
            self._statement(step["sql"], rehearsing=False)
        elif step["kind"] == "command":
            commands.obey(self.spark, step["words"], self.output)
        elif step["kind"] == "set":
            self.spark.conf.set(*spark_property(*step["words"]))
        self.output.flush()
        warnings, self.warnings.value = self.warnings.value, Counter()
        return {**outcome, "warnings": warnings}


def _has_stray_udf(plan: Any, udf: Any) -> bool:
    """Whether Spark's planner failed to move a UDF into the operator that can run it."""
    expressions, inputs = plan.expressions(), plan.children()
    if plan.nodeName() != "ArrowEvalPython" and any(
        expressions.apply(i).containsPattern(udf) for i in range(expressions.size())
    ):
        return True
    return any(_has_stray_udf(inputs.apply(i), udf) for i in range(inputs.size()))


def _planned(rows: DataFrame) -> DataFrame:
    udf = rows.sparkSession._jvm.org.apache.spark.sql.catalyst.trees.TreePattern.PYTHON_UDF()
    if _has_stray_udf(rows._jdf.queryExecution().optimizedPlan(), udf):
        raise FarrowError("this nested block cannot run on Spark; FLATTEN the bag, and GROUP again")
    return rows
