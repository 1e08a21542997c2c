"""One table of awkward files, read through the command line, Pig, SQL, and Python's C library."""

import bz2
import collections
import gzip
import json
import lzma
import re
import subprocess
from pathlib import Path

import duckdb
import farrow as package
import farrow.duckdb
import pytest
from inputs import cases
from inputs.cases import Case

WEIGHTS = range(1, 21)  # of a regression, each its own index


class Refused(Exception):
    pass


class Interface:
    """Reads and trains on the file `data`. Either raises Refused with the message."""

    def __init__(self, build, folder):
        self.build, self.folder = build, folder

    def takes(self, case):
        return True

    def view(self, rows):
        """What this interface shows of the rows."""
        return rows

    def run(self, *words):
        result = subprocess.run([self.build / "farrow", *words], capture_output=True, timeout=60)
        assert result.returncode >= 0
        if result.returncode:
            raise Refused(result.stderr.decode())
        return result.stdout.decode()


def added_up(entries):
    sums = collections.defaultdict(float)
    for index, value in entries:
        sums[int(index)] += float(value)
    return sums


class Shell(Interface):
    formats = ("libsvm", "tsv", "fasttext", "text", "csv", "json")

    def words(self, format, options):
        named = {"format": format, **options} | (
            {"columns": "label,text"} if format == "csv" else {}
        )
        return [f"--{name.replace('_', '-')}={value}" for name, value in named.items()]

    def read(self, format, options):
        kept = {"libsvm": "label", "text": "text"}.get(format, "label,text")
        model = self.folder / ("libsvm" if format == "libsvm" else "text")
        lines = self.run("predict", model, "data", "--keep", kept, *self.words(format, options))
        escapes = {'"': '"', "t": "\t", "n": "\n", "r": "\r", "\\": "\\"}
        for line in lines.split("\n")[1:-1]:
            cells = [re.sub(r"\\(.)", lambda m: escapes[m[1]], cell) for cell in line.split("\t")]
            label, value = ["", cells[0]] if format == "text" else cells[:2]
            yield label or None, float(cells[-1]) if format == "libsvm" else value

    def view(self, rows):
        """The model's score for a sparse row."""
        return [
            (label, value if isinstance(value, str) else sum(i * value.get(i, 0) for i in WEIGHTS))
            for label, value in rows
        ]

    def train(self, format, options):
        self.run("train", "data", "-o", "model", *self.words(format, options))


class Pig(Interface):
    formats = ("libsvm", "text", "csv", "json")

    def takes(self, case):
        return not case.options

    def load(self, format):
        clauses = {
            "libsvm": "SVMLightStorage() AS (label:chararray, value)",
            "text": "TextLoader() AS (value:chararray)",
            "csv": "CSVExcelStorage() AS (label:chararray, value:chararray)",
            "json": "JsonLoader('label:chararray, value:chararray')",
        }
        return f"r = LOAD 'data' USING {clauses[format]};"

    def read(self, format, options):
        self.run(
            "run", "-e", f"rmf out; {self.load(format)} STORE r INTO 'out' USING JsonStorage();"
        )
        with open(next(Path().glob("out/part-*")), newline="\n") as lines:
            for row in (dict(json.loads(line, object_pairs_hook=list)) for line in lines):
                value = row["value"]
                yield row.get("label"), added_up(value) if format == "libsvm" else value

    def train(self, format, options):
        self.run(
            "run",
            "-e",
            f"{self.load(format)} STORE r INTO 'm' USING FeaturesLRClassifierBuilder();",
        )


class Sql(Interface):
    formats = ("libsvm", "tsv", "fasttext", "text")

    def query(self, columns, format, options):
        named = "".join(f", {name} := '{value}'" for name, value in options.items())
        function = "read_lines" if format == "text" else f"read_{format}"
        try:
            return self.database.sql(f"SELECT {columns} FROM {function}('data'{named})").fetchall()
        except duckdb.Error as error:
            raise Refused(str(error)) from None

    def read(self, format, options):
        if format == "libsvm":
            rows = self.query("label, map_keys(features), map_values(features)", format, options)
            return [(label, added_up(zip(*entries, strict=True))) for label, *entries in rows]
        return self.query("NULL, text" if format == "text" else "label, text", format, options)

    def train(self, format, options):
        value = "features" if format == "libsvm" else "text"
        self.query(f"farrow_train(label, {value})", format, options)


class Python(Interface):
    """load_libsvm hands on the arrays of the C library's farrow_read_libsvm."""

    formats = ("libsvm",)

    def takes(self, case):
        """A matrix has numbers for labels, and 32-bit indices."""
        fits = isinstance(case.outcome, str) or all(
            re.fullmatch(r"-?\d+", label or "") and max(entries, default=0) < 2**31
            for label, entries in case.outcome
        )
        return fits and not case.options

    def read(self, format, options):
        try:
            matrix, labels = package.load_libsvm("data")
        except (package.FarrowError, OSError) as error:
            raise Refused(str(error)) from None
        for row, label in enumerate(labels):
            part = slice(*matrix.indptr[row : row + 2])
            yield f"{label:g}", added_up(zip(matrix.indices[part], matrix.data[part], strict=True))

    def train(self, format, options):
        try:
            package.train(*package.load_libsvm("data"))
        except package.FarrowError as error:
            raise Refused(str(error)) from None


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    package.train(["good", "bad"], [1, 0]).save(folder / "text")
    head = f"solver_type L2R_L2LOSS_SVR\nnr_class 2\nnr_feature {len(WEIGHTS)}\nbias -1\nw\n"
    (folder / "libsvm").write_text(head + "".join(f"{weight} \n" for weight in WEIGHTS))
    return folder


@pytest.fixture
def interface(kind, build, models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    interface = kind(build, models)
    interface.database = farrow.duckdb.connect() if kind is Sql else None
    return interface


def faults(interface, format, table, write):
    """What the interface does wrong with each case that it can take."""
    found = {}
    for name, case in table.items():
        write("data", case.content)
        if interface.takes(case):
            try:
                got = list(interface.read(format, case.options))
            except Refused as refusal:
                got = str(refusal)
            if isinstance(case.outcome, str):
                is_right = isinstance(got, str) and case.outcome in got
            else:
                is_right = got == interface.view(case.outcome)
            found |= {} if is_right else {name: got[:300]}
        if case.untrainable:
            with pytest.raises(Refused, match=case.untrainable):
                interface.train(format, case.options)
    return found


TABLES = {
    "libsvm": cases.LIBSVM,
    "tsv": cases.TSV,
    "fasttext": cases.FASTTEXT,
    "text": cases.LINES,
    "csv": cases.CSV,
    "json": cases.JSON,
}
READERS = [(kind, format) for kind in (Shell, Pig, Sql, Python) for format in kind.formats]


@pytest.mark.parametrize(("kind", "format"), READERS)
def test_awkward_files(interface, format, write):
    assert faults(interface, format, TABLES[format], write) == {}


def test_pigs_own_formats(farrow, write):
    script = "".join(
        f"r = LOAD '{write(str(number), content)}' {clauses}; DUMP r;\n"
        for number, (content, clauses, _) in enumerate(cases.PIG.values())
    )
    result = farrow("run", "-e", script)
    assert result.stdout == "".join(shown for *_, shown in cases.PIG.values())
    for counted in ["could not be read as int", "not JSON objects", "U+FFFD"]:
        assert counted in result.stderr


def zstd(data):
    return subprocess.run(["zstd", "--check"], input=data, capture_output=True, check=True).stdout


# With the place, from the end, of a byte of the checksum.
COMPRESSORS = {
    "gzip": (gzip.compress, 6),
    "bzip2": (bz2.compress, 3),
    "xz": (lzma.compress, 25),
    "zstd": (zstd, 2),
}
SAMPLES = {
    "libsvm": ("1 1:1\n-1 2:1\n", cases.TWO_ROWS),
    "tsv": ("1\ta b\n0\tc d\n", [("1", "a b"), ("0", "c d")]),
    "fasttext": ("__label__1 a\n__label__0 b\n", [("1", "a"), ("0", "b")]),
    "text": ("a\nb\n", [(None, "a"), (None, "b")]),
    "csv": ('1,"a,b"\n0,c\n', [("1", "a,b"), ("0", "c")]),
    "json": ('{"label":"1","text":"a"}\n', [("1", "a")]),
}


@pytest.mark.parametrize(
    ("kind", "format"), [reader for reader in READERS if reader != (Pig, "text")]
)
def test_compressed_files(interface, format, write):
    """The members part within a row, and a fault lies beyond what is read to judge the format."""
    text, rows = SAMPLES[format]
    times = 70_000 // len(text)
    content = text.encode() * times
    table = {}
    for name, (compress, checksum) in COMPRESSORS.items():
        joined = compress(content[:3]) + compress(b"") + compress(content[3:])
        damaged = bytearray(joined)
        damaged[-checksum] ^= 1
        table |= {
            name: Case(joined, rows * times),
            f"{name}, cut": Case(joined[:-3], f"the {name} data is cut short"),
            f"{name}, damaged": Case(bytes(damaged), f"the {name} data is damaged"),
        }
    assert faults(interface, format, table, write) == {}
