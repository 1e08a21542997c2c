"""The corpus: scripts, what Apache Pig made of them, and when another outcome is the same.

A file of corpus/ holds statements that all its scripts begin with, then cases:

    -- case NAME [ordered] [ordered-bags] [fails] [-- ARGUMENTS FOR THE COMMAND LINE]
    the script
    --> a line of the outcome, as record.py wrote it

An outcome is what was printed, then each line that was stored, after its folder's name, then the
exit code unless it is 0. Rows, and the tuples of a bag, may come in any order unless the case says
otherwise. With `fails` only the failure counts, where Pig's code depends on how it cuts up jobs.
"""

import bz2
import gzip
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
CORPUS = HERE / "corpus"
INPUTS = sorted((CORPUS / "data").iterdir())
SCRIPT = "script.pig"
RECORDED = "--> "
OPENERS = {".gz": gzip.open, ".bz2": bz2.open}


@dataclass
class Case:
    name: str
    script: str
    flags: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    expected: list[str] = field(default_factory=list)

    def prepare(self, folder):
        """Puts the script and the inputs in an empty folder. Returns the arguments to run with."""
        for source in INPUTS:
            (folder / source.name).symlink_to(source)
        (folder / SCRIPT).write_text(self.script)
        return [*self.arguments, SCRIPT]

    def comparable(self, outcome):
        if "fails" in self.flags:
            return ["fails" for row in outcome if row.startswith("exit ")]
        rows = [_canonical(row, "ordered-bags" in self.flags) for row in outcome]
        return rows if "ordered" in self.flags else sorted(rows)

    def agrees(self, outcome):
        return self.comparable(outcome) == self.comparable(self.expected)


def outcome(folder, printed, exit_code):
    """What a run in `folder` came to, as lines."""
    lines = printed.split("\n")[:-1]
    for stored in sorted(folder.iterdir()):
        if stored.is_dir() and not stored.is_symlink():
            for part in sorted([*stored.rglob("part-*"), *stored.rglob(".pig_header")]):
                with OPENERS.get(part.suffix, open)(part, "rb") as file:
                    rows = file.read().decode(errors="replace").split("\n")[:-1]
                lines += [f"{part.parent.relative_to(folder)}: {row}" for row in rows]
    lines = [line.replace("\r", "\\r") for line in lines]
    return [*lines, f"exit {exit_code}"] if exit_code else lines


def _canonical(row, ordered_bags):
    """Sorts maps and bags, and rounds off the digits that depend on the order of a sum."""
    row = re.sub(r"\d+\.\d{11,}", lambda number: str(float(f"{float(number[0]):.11g}")), row)
    stack = [[""]]
    for character in row:
        items = stack[-1]
        if character in "([{":
            stack.append([character, ""])
        elif len(stack) > 1 and items[0] + character in ("()", "[]", "{}"):
            opener, *items = stack.pop()
            if opener == "[" or (opener == "{" and not ordered_bags):
                items.sort()
            stack[-1][-1] += opener + ",".join(items) + character
        elif character == "," and len(stack) > 1:
            items.append("")
        else:
            items[-1] += character
    return "".join(",".join(items) for items in stack)


def split_file(path):
    """The file's preamble, and the text of each case."""
    preamble, *blocks = re.split(r"(?m)^(?=-- case )", path.read_text())
    return preamble, blocks


def parse_case(topic, preamble, block):
    heading, *lines = block.rstrip("\n").split("\n")
    words, _, arguments = heading.removeprefix("-- case ").partition(" -- ")
    name, *flags = words.split()
    script = "".join(f"{line}\n" for line in lines if not line.startswith(RECORDED))
    expected = [line.removeprefix(RECORDED) for line in lines if line.startswith(RECORDED)]
    return Case(f"{topic}.{name}", preamble + script, flags, shlex.split(arguments), expected)


def corpus():
    for path in sorted(CORPUS.glob("*.pig")):
        preamble, blocks = split_file(path)
        yield from (parse_case(path.stem, preamble, block) for block in blocks)


def known_gaps():
    """The cases where farrow's outcome is not Pig's, each with the reason."""
    lines = (HERE / "known_gaps.txt").read_text().splitlines()
    return dict(line.split(maxsplit=1) for line in lines if line and not line.startswith("#"))
