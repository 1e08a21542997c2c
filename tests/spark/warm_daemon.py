"""PySpark's daemon, after the imports that each worker would otherwise spend a second on."""

import pandas  # noqa: F401
import pyarrow.dataset  # noqa: F401
from pyspark import daemon

daemon.manager()
