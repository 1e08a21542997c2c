"""One Spark session with two executors, which are processes of their own."""

import importlib.util
import os
import socket
import threading
from contextlib import chdir, contextmanager
from pathlib import Path

import pytest
from spark.quick_start import SETTINGS

if not importlib.util.find_spec("pyspark"):
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    from pyspark.sql import SparkSession

    settings = {
        **SETTINGS,
        "spark.ui.showConsoleProgress": False,
        "spark.ui.liveUpdate.period": 0,  # so that the status tracker sees every task start
        "spark.driver.host": "127.0.0.1",
        "spark.sql.shuffle.partitions": 2,
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    master = os.environ.get("FARROW_SPARK_MASTER", "local-cluster[2,1,1536]")
    session = SparkSession.builder.master(master).config(map=settings).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(scope="session")
def working_in(spark):
    """Changes the working folder of both Python and Hadoop."""
    files = spark._jvm.org.apache.hadoop.fs
    local = files.FileSystem.getLocal(spark._jsc.hadoopConfiguration())

    @contextmanager
    def enter(folder):
        local.setWorkingDirectory(files.Path(os.fsdecode(folder)))
        with chdir(folder):
            yield

    return enter


@pytest.fixture(scope="session")
def attached(spark, working_in, tmp_path_factory):
    """Makes `farrow run -x spark` use the session."""
    from farrow.spark.driver import serve

    def start(properties):
        session = spark.newSession()
        for name, value in properties.items():
            session.conf.set(name, value)
        return session

    def accept(listener):
        while (request := socket.recv_fds(listener.accept()[0], 4096, 2))[1]:
            folder, (channel, output) = request[:2]
            with (
                working_in(folder),
                socket.socket(fileno=channel) as asked,
                open(output, "wb") as out,
            ):
                serve(asked, out, start)

    address = str(tmp_path_factory.mktemp("spark") / "socket")
    with (
        socket.create_server(address, family=socket.AF_UNIX) as listener,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("PYSPARK_DRIVER_PYTHON", str(Path(__file__).with_name("attach")))
        patch.setenv("FARROW_TEST_SOCKET", address)
        server = threading.Thread(target=accept, args=[listener])
        server.start()
        yield spark
        with socket.socket(socket.AF_UNIX) as farewell:
            farewell.connect(address)
        server.join()
