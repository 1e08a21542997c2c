"""The process that `farrow run -x spark` starts. It answers a line of JSON with another."""

import ctypes
import json
import logging
import os
import re
import signal
import socket
import sys
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, BinaryIO

from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

from farrow.spark.pig import Runner, spark_property

SOCKET = 3  # see engines/spark/channel.c
PR_SET_PDEATHSIG = 1

# Unless Spark's own configuration or the command line says otherwise.
DEFAULTS = {"spark.app.name": "farrow", "spark.log.level": "FATAL"}

# The line that names the cause in a trace from a worker or the JVM, by preference.
CAUSES = (
    r"^farrow\.library\.FarrowError: (.+)",
    r"\[USER_RAISED_EXCEPTION\] (.+?) SQLSTATE",
    r"^((?:\w+Error|pyarrow\.lib\.\w+): .+)",
    r"^Caused by: (.+)",
    r"^: (.+)",
    r"(.+)",
)


def _explain(failure: BaseException) -> dict[str, Any]:
    found = (re.findall(cause, str(failure), re.MULTILINE) for cause in CAUSES)
    lines = next(filter(None, found), [type(failure).__name__])
    return {"problem": lines[-1].strip(), "of_files": isinstance(failure, OSError)}


def _properties(settings: dict[str, Any]) -> dict[str, str]:
    given = (text.partition("=")[::2] for text in settings["properties"])
    master = {"spark.master": settings["master"]} if settings["master"] else {}
    return dict(spark_property(name, value) for name, value in given) | master


def serve(
    channel: socket.socket, output: BinaryIO, start: Callable[[dict[str, str]], SparkSession]
) -> None:
    """The first request has the settings, and each later one calls a method of the Runner."""
    runner = None
    with ExitStack() as ending:
        for request in map(json.loads, channel.makefile("rb")):
            try:
                if runner:
                    reply = getattr(runner, request[0])(request[1]) or {}
                else:
                    runner, reply = Runner(start(_properties(request)), request["seed"], output), {}
                    ending.callback(runner.close)
            except (Exception, KeyboardInterrupt) as failure:
                reply = _explain(failure)
            channel.sendall(json.dumps(reply).encode() + b"\n")


def _start(properties: dict[str, str]) -> SparkSession:
    given = SparkConf().setAll([("spark.ui.showConsoleProgress", "false"), *properties.items()])
    SparkContext._ensure_initialized(conf=given)  # the JVM, which reads spark-defaults.conf
    settings = SparkConf()
    for name, value in DEFAULTS.items():
        settings.setIfMissing(name, value)
    return SparkSession.builder.config(conf=settings).config(map=properties).getOrCreate()


def main() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGINT)  # no job outlives the command
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    logging.disable(logging.ERROR)  # PySpark would log each failure that we report
    warnings.filterwarnings("ignore", ".*support pandas")  # no row passes through pandas
    os.set_inheritable(SOCKET, False)
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # only the script's own output goes to standard output
    try:
        serve(socket.socket(fileno=SOCKET), output, _start)
    except BrokenPipeError, KeyboardInterrupt:
        pass  # the command has gone
    finally:
        if spark := SparkSession.getActiveSession():
            spark.stop()
