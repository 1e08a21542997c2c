"""The `farrow` command of a wheel: it becomes the compiled one."""

import os
import signal
import sys

from farrow import native


def main() -> None:
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)  # for `farrow run -x spark`
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(native.find("farrow"), ["farrow", *sys.argv[1:]])


if __name__ == "__main__":
    main()
