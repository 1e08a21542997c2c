"""One Spark session with two executors, which are processes of their own."""

import importlib.util
import os

import pytest

if not importlib.util.find_spec("pyspark"):
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    from pyspark.sql import SparkSession

    settings = {
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.driver.host": "127.0.0.1",
        "spark.sql.shuffle.partitions": 2,
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        "spark.executorEnv.FARROW_BUILD": "/nowhere",  # executors must use what they are sent
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",  # for short runs
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    master = os.environ.get("FARROW_SPARK_MASTER", "local-cluster[2,1,1536]")
    session = SparkSession.builder.master(master).config(map=settings).getOrCreate()
    yield session
    session.stop()
