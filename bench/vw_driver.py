"""Vowpal Wabbit's native driver, for which its wheel ships no program. Run by bench/peers.py.

It times itself, so that Python's start-up is not counted against it.
"""

import sys
import time

import pylibvw

if __name__ == "__main__":
    start = time.perf_counter()
    vw = pylibvw.vw(sys.argv[1:])
    vw.run_parser()
    vw.finish()
    print(f"seconds={time.perf_counter() - start}")
