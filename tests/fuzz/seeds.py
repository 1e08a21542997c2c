"""Usage: seeds.py FOLDER. Writes sound inputs for each target to start from, into FOLDER/TARGET.

Where a target takes a choice, it is the first byte. FOLDER/TARGET.dict gets the words that the
target's parser knows, which are the short strings in its source.
"""

import base64
import bz2
import gzip
import lzma
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import xgboost

ROOT = Path(__file__).resolve().parents[2]
RECORDS = ROOT / "tests/records/data"
SOURCES = {
    "tables": ["engines/duckdb/csv_*.c", "engines/duckdb/json_examples.c"],
    "libsvm": ["loaders/libsvm*.c"],
    "delimited": ["loaders/*.c"],
    "files": ["loaders/*.c"],
    "records": [],
    "schemas": ["loaders/records/*.c"],
    "model": ["learners/linear/liblinear.c", "learners/trees/*.c"],
    "pig": ["pig/*.c", "udf/**/*.c", "storefuncs/*.c", "loaders/loaders.c"],
    "flow": ["flow/*.c"],
}
CHECK_FLOW = b"""config: &shared {schedule.every: hour, schedule.start: 2025-03-01T14, n: 2}
nodes:
  - {name: a, type: sql, config: {<<: *shared, sql.script: s, param.x: "$(1 + ${n})"}}
  - name: b
    type: flow
    dependsOn: [a]
    condition: all_done && ${a:rows} > 1 || '${a:x}' == "y"
    nodes: [{name: c, type: check, config: {data: d, model: m, baseline: o, auc.min: 5%}}]
"""


def farrow(*words, cwd=None):
    command = [ROOT / "build/farrow", *map(str, words)]
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True).stdout


def xgboost_models():
    values = np.arange(60.0).reshape(30, 2) % 7
    rows = xgboost.DMatrix(
        values, values[:, 0] % 3, feature_types=["c", "q"], enable_categorical=True
    )
    for settings in [{}, {"objective": "multi:softprob", "num_class": 3, "rate_drop": 0.1}]:
        booster = xgboost.train({"max_depth": 2, "nthread": 1, **settings}, rows, 1)
        yield from (booster.save_raw(form) for form in ["json", "ubj"])


def models(folder):
    farrow(
        "dataset", "tweets", "--rows", 12, "--length", 2, "--classes", 3, "-o", "text", cwd=folder
    )
    (folder / "table").write_text(
        "label\ta\tb\n" + "".join(f"{n % 2}\t{n / 7}\tv{n % 3}\n" for n in range(40))
    )
    (folder / "sparse").write_text("1 1:1 2:0.5\n0 3:1\n" * 9)
    trees = ["--learner", "boosted_trees", "--trees", 2, "--depth", 2]
    for words in [
        ["text", "--bits", 8],
        ["table", "--cross", "a:b", "--bits", 8],
        ["table", *trees],
        ["text", "--bits", 8, "--ensemble", 2, "--combine", "vote"],
        ["table", "--label", "a", "--loss", "squared", "--bits", 8],
        ["sparse", "--ensemble", 2],
        ["sparse"],
    ]:
        farrow("train", *words, "-o", "model", cwd=folder)
        yield (folder / "model").read_bytes()
    farrow("export", "model", "-o", "exported", cwd=folder)
    yield (folder / "exported").read_bytes()
    yield from xgboost_models()


def records(folder):
    for choice, name in enumerate(["event", "status"]):
        query = f"SELECT base64(bytes) FROM read_records('{RECORDS / name}.block.lzo') LIMIT 3"
        (folder / "copy.sql").write_text(f"COPY ({query}) TO 'lines' (HEADER false);")
        farrow("run", "copy.sql", cwd=folder)
        for line in (folder / "lines").read_text().split():
            yield bytes([choice]) + base64.b64decode(line)


def scripts():
    for path in ROOT.glob("examples/**/*.pig"):
        yield path.read_bytes()
    for path in ROOT.glob("tests/oracle/corpus/*.pig"):
        lines = path.read_bytes().splitlines(keepends=True)
        start, *cases = b"".join(line for line in lines if line[:3] != b"-->").split(b"-- case")
        yield from (start + b"--" + case for case in cases)


def seeds(folder):
    text = b'Title\nlabel\ttext\tsize\n1\tcaf\xc3\xa9\t0,5\r\n\n__label__a\t"b"\t\n'
    schemas = ["status.proto", "event.thrift", "status.pb"]
    packed = [
        gzip.compress(text),
        bz2.compress(text),
        lzma.compress(text),
        text.decode().encode("utf-16"),
    ]
    return {
        "libsvm": [
            b"\1" + farrow("dataset", name, "--rows", 2, "--length", 9)
            for name in ["rcv1", "criteo", "dense"]
        ],
        "delimited": [bytes([choice]) + text for choice in range(4)],
        "tables": [
            b'\0label,text,x\r\n1,"a,""b\n",, \n',
            b"\3Title\n1.234,5\n0;-0,5;\n",
            b'\0[{"a": [1, -2.5, null], "b\\"": {"c": true}},\n{"a": 18446744073709551615}]',
        ],
        "files": [b"\0" + data for data in packed]
        + [b"\2" + path.read_bytes() for path in RECORDS.glob("*.lzo")],
        "records": records(folder),
        "schemas": [
            bytes([choice]) + (RECORDS / name).read_bytes() for choice, name in enumerate(schemas)
        ],
        "model": models(folder),
        "pig": scripts(),
        "flow": [b"\1" + path.read_bytes() for path in ROOT.glob("examples/**/*.flow")]
        + [
            b"\1" + CHECK_FLOW,
            b"\0type=noop\n|type=command\ncommand=${a}\ndependencies=a\n"
            b"condition=one_success && ${a:x} > 1|a=\\u0041 $(1+2)",
        ],
    }


def dictionary(target):
    paths = [path for pattern in SOURCES[target] for path in ROOT.glob(pattern)]
    code = "".join(re.sub(r"#include.*", "", path.read_text()) for path in paths)
    words = {"\\xef\\xbb\\xbf", *re.findall(r'"([\w.:$(){}<>=!&|%#-]{2,40})"', code, re.ASCII)}
    return "".join(f'"{word}"\n' for word in sorted(words))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for target, inputs in seeds(Path(scratch)).items():
            corpus = Path(sys.argv[1], target)
            corpus.mkdir(parents=True, exist_ok=True)
            corpus.with_suffix(".dict").write_text(dictionary(target))
            for number, content in enumerate(inputs):
                (corpus / f"seed-{number}").write_bytes(content)
