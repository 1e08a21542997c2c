"""Writes Apache Pig's outcome under each case of the corpus that has none, or that is named.

Usage, in tests/: python -m oracle.record [PATTERN...]        such as 'strings.*'
"""

import sys
from fnmatch import fnmatch

from oracle import apache_pig
from oracle.cases import CORPUS, RECORDED, corpus, parse_case, split_file


def rewrite(path, recorded):
    preamble, blocks = split_file(path)
    for index, block in enumerate(blocks):
        if case := recorded.get(parse_case(path.stem, preamble, block).name):
            lines = [line for line in block.strip().split("\n") if not line.startswith(RECORDED)]
            rows = case.expected if "ordered" in case.flags else sorted(case.expected)
            block = "\n".join(lines + [RECORDED + row for row in rows])
        blocks[index] = block.rstrip("\n") + "\n"
    path.write_text(preamble + "\n".join(blocks))


def main(patterns):
    cases = [
        case
        for case in corpus()
        if not case.expected or any(fnmatch(case.name, pattern) for pattern in patterns)
    ]
    logs = apache_pig.record(cases)
    for path in CORPUS.glob("*.pig"):
        rewrite(path, {case.name: case for case in cases})
    for case in cases:
        if not case.expected or case.expected[-1].startswith("exit "):
            causes = (line for line in logs[case.name].splitlines() if "ERROR" in line)
            print(case.name, case.expected[-1:], next(causes, "").partition(" - ")[2][:200])


if __name__ == "__main__":
    main(sys.argv[1:])
