"""The command, with a driver of its own, on a standalone master and two workers."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from farrow import load
from samples import write_reviews
from spark.quick_start import JVM, SETTINGS

pytestmark = pytest.mark.spark

HOST = "127.0.0.1"

# Executors have no way to the checkout's package or libraries.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
    "FARROW_BUILD": "/nowhere",
    "SPARK_LOCAL_IP": HOST,
    "SPARK_DAEMON_JAVA_OPTS": JVM,
}


@contextmanager
def daemon(name, ready, *arguments):
    command = [
        "spark-class",
        f"org.apache.spark.deploy.{name}",
        "--host",
        HOST,
        "--webui-port",
        "0",
    ]
    with subprocess.Popen(
        [*command, *arguments], env=ENVIRONMENT, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield lambda: any(ready in line for line in process.stderr)
        finally:
            process.terminate()


@pytest.fixture
def master(tmp_path):
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    url = f"spark://{HOST}:{port}"
    with ExitStack() as daemons:
        assert daemons.enter_context(daemon("master.Master", "ALIVE", "--port", str(port)))()
        workers = [
            daemons.enter_context(
                daemon(
                    "worker.Worker",
                    "Successfully registered",
                    "-c",
                    "1",
                    "-m",
                    "1g",
                    "-d",
                    tmp_path / name,
                    url,
                )
            )
            for name in "ab"
        ]
        assert all(is_ready() for is_ready in workers)
        yield url


def test_training_on_a_standalone_cluster(master, farrow, tmp_path):
    write_reviews(tmp_path / "rows.tsv", 1000, header=False)
    script = """rows = LOAD 'rows.tsv' AS (label, text:chararray);
        STORE rows INTO 'model' USING TextLRClassifierBuilder('ensemble=2');"""
    flags = [f"-D{name}={value}" for name, value in SETTINGS.items()]
    driver = {"PYSPARK_DRIVER_PYTHON": sys.executable, "PYTHONPATH": "", "SPARK_LOCAL_IP": HOST}
    done = farrow("run", "-x", "spark", "--master", master, *flags, "-e", script, env=driver)
    assert "Trained on 1000 rows" in done.stderr
    assert list(load(tmp_path / "model").predict(["superb", "dull"]).label) == ["1", "0"]
    assert list(tmp_path.glob("[ab]/app-*/*/farrow.zip.unpacked"))


def test_a_python_without_spark_is_named(farrow):
    script = "rows = LOAD 'rows.tsv'; DUMP rows;"
    failure = farrow(
        "run", "-x", "spark", "-e", script, env={"PYSPARK_DRIVER_PYTHON": "true"}, fails=True
    )
    assert "It needs Java, and pyspark" in failure.stderr
