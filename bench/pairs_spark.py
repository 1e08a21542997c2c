"""The 2D join on Spark, beside Spark's own joins feeding XGBoost. `./dev bench pairs_spark`."""

import os
import subprocess
from pathlib import Path

from bench.harness import ROOT, Program
from bench.pairs import PYTHON_PATH, TREES, large_tables, tables


def main(*only: str) -> None:
    python = Path(Program("python", environment="spark-xgboost"))
    environment = {
        "JAVA_HOME": str(python.parent.parent / "lib/jvm"),
        "PYSPARK_PYTHON": str(python),
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    inputs = map(str, (TREES, tables(300_000, 60_000, 12_000), large_tables()))
    command = [str(python), "-m", "bench.pairs_spark_driver", *inputs, *only]
    subprocess.run(command, env={**os.environ, **PYTHON_PATH, **environment}, cwd=ROOT, check=True)
