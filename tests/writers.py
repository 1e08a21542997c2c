"""Every way in which farrow writes, each as a small job whose output is the path `out`."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

LOAD = "rows = LOAD 'rows' AS (label:int, text:chararray);"
PAIRS = "table --pairs pairs.parquet --viewers v.parquet --entities e.parquet --on v,e"
LIBSVM_LINES = "SELECT farrow_libsvm(label, features) FROM read_libsvm('small.svm')"
SCRIPT_FAILURES = (1, 2, 5, 6, 7)
FLOW = """nodes:
  - {name: make, type: command, config: {command: farrow train small.svm -q -o made}}
  - name: check
    type: check
    dependsOn: [make]
    config: {data: small.svm, model: made, publish: ../out}
"""


@dataclass(frozen=True)
class Writer:
    words: list[str]
    old: bytes | dict[str, bytes] | None = b"the old output"
    failures: tuple[int, ...] = (1,)  # exit statuses


def command(line):
    return Writer(["farrow", *line.split()])


def script(text, old=None):
    return Writer(["farrow", "run", "--threads", "1", "-e", LOAD + text], old, SCRIPT_FAILURES)


WRITERS = {
    "train": command("train small.tsv -q --threads 1 -o out"),
    "predict": command("predict sparse small.svm --threads 1 -o out"),
    "eval": command("eval sparse small.svm --threads 1 --report out"),
    "merge": command("merge table sparse -o out"),
    "export": command("export sparse -o out"),
    "dataset": command("dataset tweets --rows 9 --threads 1 -o out"),
    "pairs": command(f"score-pairs {PAIRS} --threads 1 -o out"),
    "store": script("STORE rows INTO 'out';"),
    "overwrite": script(
        r"STORE rows INTO 'out' USING PigStorage('\t', '-overwrite true');", {"part-old": b"old"}
    ),
    "builder": script("STORE rows INTO 'out' USING TextLRClassifierBuilder();"),
    "parquet": script("STORE rows INTO 'out' USING ParquetStorer();"),
    "sql-save": Writer(["farrow", "run", "--threads", "1", "save.sql"], failures=SCRIPT_FAILURES),
    "sql-libsvm": Writer(["farrow", "run", "--threads", "1", "copy.sql"], failures=SCRIPT_FAILURES),
    "c": Writer(["client", "train", "out"]),
    "python": Writer([sys.executable, "-c", "import farrow; farrow.load('sparse').save('out')"]),
    "flow": Writer(["farrow", "flow", "run", "project", "--no-check", "--resume"]),
}


def make_inputs(folder, build):
    rows = [f"{i % 2}\tword {i % 2} é" for i in range(6)]
    table = [f"{row}\t{i}.5\t{'abc'[i % 3]}" for i, row in enumerate(rows)]
    files = {
        "small.tsv": "\n".join(["label\ttext\tsize\tgroup", *table, ""]),
        "rows": "\n".join([*rows, ""]),
        "small.svm": "1 1:0.5 3:2\n0 2:1 1:7\n" * 3,
        "save.sql": "SELECT farrow_save(farrow_train(label, text), 'out') FROM 'small.tsv';",
        "copy.sql": f"COPY ({LIBSVM_LINES}) TO 'out' (FORMAT csv, HEADER false);",
        "project/main.flow": FLOW,
        "project/small.svm": "1 1:1\n0 2:1\n" * 3,
        "tables.sql": """
            COPY (SELECT range AS v, range % 2 AS e, 0.5 AS size FROM range(4)) TO 'pairs.parquet';
            COPY (SELECT range AS v, 'word' AS text FROM range(4)) TO 'v.parquet';
            COPY (SELECT range AS e, 'a' AS "group" FROM range(2)) TO 'e.parquet';""",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    (folder / "tmp").mkdir()
    for line in ["train small.tsv -o table", "train small.svm -o sparse", "run tables.sql"]:
        subprocess.run([build / "farrow", *line.split(), "-q"], cwd=folder, check=True)


def content_of(path):
    if path.is_dir():
        return {child.name: content_of(child) for child in path.iterdir()}
    return path.read_bytes() if path.exists() else None


class Bench:
    """A folder with the inputs, in which one writer runs again and again."""

    def __init__(self, writer: Writer, folder: Path, build: Path):
        self.writer, self.folder, self.out = writer, folder, folder / "out"
        self.environment = {
            **os.environ,
            "PATH": f"{build}:{build}/api:{os.environ['PATH']}",
            "TMPDIR": str(folder / "tmp"),
        }
        self.shim = build / "tests/libinject.so"
        self.known = {*folder.iterdir(), self.out, folder / ".out.previous"}
        self.reset()
        self.succeed()
        self.new = self.output()
        assert self.new not in (None, writer.old)

    def reset(self):
        """Puts the old output back, and forgets any flow's history."""
        shutil.rmtree(self.folder / "project/.farrow", ignore_errors=True)
        shutil.rmtree(self.out) if self.out.is_dir() else self.out.unlink(missing_ok=True)
        if isinstance(self.writer.old, dict):
            self.out.mkdir()
            for name, content in self.writer.old.items():
                (self.out / name).write_bytes(content)
        elif self.writer.old:
            self.out.write_bytes(self.writer.old)

    def start(self, **variables):
        with open(self.folder / "rows") as rows:
            return subprocess.Popen(
                self.writer.words,
                cwd=self.folder,
                env={**self.environment, **variables},
                stdin=rows,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="replace",
            )

    def run(self, **variables):
        """The exit status, and what was printed."""
        process = self.start(**variables)
        printed = process.communicate(timeout=120)[0]
        return process.returncode, printed

    def succeed(self, **variables):
        status, printed = self.run(**variables)
        assert status == 0, printed

    def output(self):
        return content_of(self.out)

    def strays(self):
        found = {*self.folder.iterdir(), *(self.folder / "tmp").iterdir()}
        return sorted(path.name for path in found - self.known)
