"""What the corpus cannot show: stored bytes, large outputs, damage, and farrow's own types."""

import bz2
import csv
import gzip
import json
import random
from decimal import Decimal

import numpy
import pytest
from oracle.cases import CORPUS

pytestmark = pytest.mark.address_sanitizer
DATA = CORPUS / "data"
AWKWARD = ['say "hi"', "a,b", "two\nlines", "cr\rhere", "tab\t\\", "\x01é😀", "=1+1"]


def stored(folder):
    (part,) = folder.glob("part-*")
    return part


def test_binary_records_are_the_bytes_that_pig_wrote(farrow, tmp_path):
    script = rf"""
        n = LOAD '{DATA}/nested' AS (id:int, b:{{(w:chararray, k:long)}},
            t:(p, q:float), m:[double]);
        r = FOREACH n GENERATE *, (id > 1 ? true : false), ToDate('2020-01-31T10:20:30.456+05:30'),
            'café\n\u0001\u0002\u0003n', 12345678901234567890BI, 1.50BD;
        STORE r INTO 'out' USING BinStorage();"""
    farrow("run", "-e", script)
    assert stored(tmp_path / "out").read_bytes() == (DATA / "binary").read_bytes()


def test_binary_records_cross_blocks_and_keep_their_values(farrow, tmp_path):
    numbers = [sign * (7**power) + sign for power in range(150) for sign in (1, -1)]
    rows = [f"{number}\t{'x' * 9000}\n" for number in [*numbers, 0, 127, 128, -128, -129]]
    (tmp_path / "in").write_text("".join(rows))
    farrow("run", "-e", "a = LOAD 'in' AS (n:biginteger, x); STORE a INTO 'bin' USING BinStorage;")
    farrow("run", "-e", "a = LOAD 'bin' USING BinStorage; STORE a INTO 'out';")
    assert sorted(stored(tmp_path / "out").read_text().splitlines(keepends=True)) == sorted(rows)


@pytest.mark.parametrize(
    ("content", "loader", "complaint"),
    [
        ((DATA / "binary").read_bytes()[:-3], "BinStorage", "cut short"),
        (b"\x01\x02\x03n\x7f\xff\xff\xff\x01", "BinStorage", "cut short"),
        (b"\x01\x02\x03" + b"n\0\0\0\1" * 100_000 + b"\x01", "BinStorage", "nested over"),
        (b"a\t1\n", "BinStorage", "use PigStorage"),
        ((DATA / "binary").read_bytes(), "PigStorage", "USING BinStorage"),
    ],
    ids=["cut", "overlong", "deep", "text", "binary"],
)
def test_a_file_that_is_not_what_the_loader_reads_is_refused(
    farrow, tmp_path, content, loader, complaint
):
    (tmp_path / "in").write_bytes(content)
    script = f"a = LOAD 'in' USING {loader}; STORE a INTO 'out';"
    assert complaint in farrow("run", "-e", script, fails=True).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2)])
@pytest.mark.parametrize("rows", [0, 30_000])
def test_compressed_output_is_read_by_another_library(farrow, tmp_path, suffix, module, rows):
    text = "".join(f"{row:06}\trow\n" for row in range(rows))
    (tmp_path / "in").write_text(text)
    farrow("run", "-e", f"a = LOAD 'in'; b = ORDER a BY $0; STORE b INTO 'out.{suffix}';")
    assert module.decompress(stored(tmp_path / f"out.{suffix}").read_bytes()).decode() == text


def test_awkward_text_stays_one_value_in_csv_and_json(farrow, tmp_path):
    (tmp_path / "in").write_text("".join(json.dumps({"x": text}) + "\n" for text in AWKWARD))
    script = """a = LOAD 'in' USING JsonLoader('x:chararray');
        STORE a INTO 'csv' USING CSVExcelStorage(); STORE a INTO 'json' USING JsonStorage();"""
    farrow("run", "-e", script)
    with stored(tmp_path / "csv").open(newline="") as file:
        assert sorted(text for (text,) in csv.reader(file)) == sorted([*AWKWARD[:-1], "'=1+1"])
    lines = stored(tmp_path / "json").read_text().splitlines()
    assert sorted(json.loads(line)["x"] for line in lines) == sorted(AWKWARD)


def test_maps_of_numbered_features_work_as_any_map(farrow, tmp_path):
    (tmp_path / "in").write_text("1 3:1 40:2.5\n1 3:1 40:2.5\n")
    script = """a = LOAD 'in' USING SVMLightStorage(); g = GROUP a ALL;
        b = FOREACH g { d = DISTINCT a; GENERATE FLATTEN(d); };
        c = FOREACH b GENERATE $1, KEYSET($1);
        DUMP c; STORE b INTO 'json' USING JsonStorage(); STORE b INTO 'bin' USING BinStorage();"""
    assert farrow("run", "-e", script).stdout == "([3#1.0,40#2.5],{(3),(40)})\n"
    assert '{"3":"1.0","40":"2.5"}' in stored(tmp_path / "json").read_text()


def test_failed_casts_are_counted(farrow):
    log = farrow("run", "-e", f"a = LOAD '{DATA}/malformed' AS (x:int); DUMP a;").stderr
    assert "11 values could not be read as int" in log


def test_tweets_load_the_same_however_the_file_was_saved(farrow, tmp_path):
    tweets = ['{"id":1,"user":{"id":7},"text":"é :)","lang":"en"}', '{"text":"b","id":2}']
    (tmp_path / "in").write_bytes(("\ufeff" + "\r\n\r\n".join(tweets)).encode())
    result = farrow("run", "-e", "a = LOAD 'in' USING TweetLoader(); DUMP a;")
    assert (result.stdout, result.stderr) == ("(1,7,é :),en)\n(2,,b,)\n", "")


def test_json_members_go_to_the_fields_of_their_names(farrow, tmp_path):
    lines = ['{"a":1,"t":{"x":2,"y":3}}', '{"t":{"y":3,"x":2},"a":1}', '{"t":{"y":3}}']
    lines += ['{"other":9,"a":1}', '{"p":1,"q":{"r":2,"s":3}}']
    (tmp_path / "in").write_text("\n".join(lines))
    script = "a = LOAD 'in' USING JsonLoader('a:int, t:(x:int, y:int)'); DUMP a;"
    rows = ["(1,(2,3))", "(1,(2,3))", "(,(,3))", "(1,)", "(1,(2,3))"]
    assert farrow("run", "-e", script).stdout.split() == rows


def test_reals_are_written_with_the_fewest_digits_that_read_back(farrow, tmp_path):
    draws = random.Random(1)
    doubles = [draws.random() * 10.0 ** draws.randint(-5, 15) for _ in range(20_000)]
    doubles += [round(x, draws.randint(1, 6)) for x in doubles] + [2.0**n for n in range(-20, 20)]
    doubles = [x for x in doubles if x < 2**53]
    (tmp_path / "in").write_text("".join(f"{x!r}\n" for x in doubles))
    script = "a = LOAD 'in' AS (x:double); b = FOREACH a GENERATE x, (float)x AS y;"
    farrow("run", "-e", script + "STORE b INTO 'out';")
    written = [line.split() for line in stored(tmp_path / "out").read_text().splitlines()]
    assert [Decimal(x) for x, _ in written] == [Decimal(repr(x)) for x in doubles]
    singles = [(x, text) for x, (_, text) in zip(doubles, written, strict=True) if x < 2**23]
    assert [Decimal(text) for _, text in singles] == [
        Decimal(str(numpy.float32(x))) for x, _ in singles
    ]
