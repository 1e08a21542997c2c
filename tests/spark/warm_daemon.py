"""PySpark's daemon, with the imports done that each worker that it forks would spend a second on."""

import pandas  # noqa: F401
import pyarrow.dataset  # noqa: F401
from pyspark import daemon

daemon.manager()
