"""Settings that start Spark sooner, for runs that are too short to repay the usual ones."""

from pathlib import Path

JVM = (
    "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC "
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
)
SETTINGS = {
    "spark.ui.enabled": "false",
    "spark.driver.extraJavaOptions": JVM,
    "spark.executor.extraJavaOptions": JVM,
    "spark.locality.wait": "0",
    "spark.python.daemon.module": "warm_daemon",
    "spark.executorEnv.PYTHONPATH": str(Path(__file__).parent),
    "spark.executorEnv.FARROW_BUILD": "/nowhere",  # executors must use what they are sent
}
