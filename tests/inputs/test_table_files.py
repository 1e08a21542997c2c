"""CSV, JSON and Parquet on the command line, seen through `predict --keep`."""

import datetime
import decimal
import gzip
import itertools
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

pytestmark = pytest.mark.address_sanitizer


@pytest.fixture
def read(farrow, tmp_path):
    """Saves the files, and gives the kept columns of each row that `predict` finds in them."""
    (tmp_path / "train.tsv").write_text("label\ttext\n1\tgood\n0\tbad\n")
    farrow("train", "train.tsv", "-o", "model")

    def run(files, *options, keep="id,text", fails=False):
        for name, content in files.items():
            if content is not None:
                (tmp_path / name).write_bytes(
                    content.encode() if isinstance(content, str) else content
                )
        result = farrow("predict", "model", *files, "--keep", keep, *options, fails=fails)
        run.stderr = result.stderr
        header, *rows = (line.split("\t") for line in (result.stdout or "\n").splitlines())
        return [tuple(row[header.index(name)] for name in keep.split(",")) for row in rows]

    return run


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n007,"a,""b"""\nNA,null\n',
        'id,text\r\n007,"a,""b"""\nNA,null\r\n',
        'id,text\r007,"a,""b"""\rNA,null',
        '\ufeff"id"," Text "\n\n007,"a,""b"""\n,\n  \n"",""\nNA,null\n\n',
        'The 5" "report\n\nid,text\n007,"a,""b"""\nNA,null\n',
        'id;text;\n007;"a,""b""";\nNA;null;\n',
        'id,text\n007,"a,""b"""\n\ufeffid,text\nNA,null\n',
        'id,text\n007,"a,""b"""\nid,text\nNA,null\n',
        gzip.compress(b'text,id\n"a,""b""",007\nnull,NA\n'),
    ],
    ids=range(9),
)
def test_csv_as_people_save_it(read, content):
    assert read({"t.csv": content}) == [("007", 'a,"b"'), ("NA", "null")]


def test_no_row_is_lost_to_a_guess(read):
    assert read({"t.csv": "text\nfine\nok;good\n"}, keep="text") == [("fine",), ("ok;good",)]
    late = read({"t.csv": "id,text\n" + "0,a\n" * 30_000 + '1,"b,\r\nc"\n'})
    assert (len(late), late[-1]) == (30_001, ("1", "b,\\r\\nc"))
    long = read({"t.csv": f"id,text\n1,{'long ' * 700_000}\n2,b\n"}, keep="id")
    assert long == [("1",), ("2",)]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (b"2,a,b", "has 3 fields"),
        (b"2", "has 1 field,"),
        (b'2,"a"b', "write a quote twice"),
        (b"2,caf\xe9", "--encoding"),
    ],
)
def test_a_bad_row_is_placed_or_skipped_and_counted(read, row, words):
    files = {"t.csv": b'id,text\n0,"two\nlines"\n\n1,a\n1,b\n' + row + b"\n3,c\n"}
    read(files, fails=True)
    assert "t.csv:7: " in read.stderr and words in read.stderr
    assert read(files, "--skip-bad-rows", keep="id") == [("0",), ("1",), ("1",), ("3",)]
    assert "skipped 1 bad row" in read.stderr


def test_an_open_quote_never_swallows_rows(read):
    read({"t.csv": 'id,text\n0,a\n1,"open\n2,b\n3,c\n'}, "--skip-bad-rows", fails=True)
    assert "t.csv:3: " in read.stderr


def test_files_are_matched_by_column_name_whatever_they_are_called(read, tmp_path):
    files = {"it's [1].csv": "id,text\n1,a\n", "~x=1.csv": "text,id\nb,2\n"}
    (tmp_path / "it's 1.csv").write_text("id,text\n9,decoy\n")
    assert read(files) == [("1", "a"), ("2", "b")]
    read(files | {"other.csv": "id,words\n3,c\n"}, fails=True)
    assert "other.csv does not have the same columns" in read.stderr


def test_decimal_commas_give_the_same_model(farrow, tmp_path):
    rows = [f"{int(i > 20)};{i / 8}" for i in range(40)]
    (tmp_path / "comma.csv").write_text("\n".join(["label;x", *rows]).replace(".", ","))
    (tmp_path / "point.csv").write_text("\n".join(["label;x", *rows]).replace(";", ","))
    farrow("train", "comma.csv", "--decimal-comma", "-o", "comma")
    farrow("train", "point.csv", "-o", "point")
    assert (
        farrow("predict", "comma", "point.csv").stdout
        == farrow("predict", "point", "point.csv").stdout
    )


def test_a_training_error_names_the_line(farrow, tmp_path):
    (tmp_path / "t.csv").write_text('label,text\n1,"a\nb"\n\n0,c\n,d\n')
    assert "t.csv:6: " in farrow("train", "t.csv", "-o", "model", fails=True).stderr
    (tmp_path / "t.jsonl").write_text('{"label": 1, "x": 1}\n\n{"label": 0, "x": 2}\n{"x": 3}')
    assert "t.jsonl:4: " in farrow("train", "t.jsonl", "-o", "model", fails=True).stderr


def test_json_keeps_spellings_and_late_keys(read):
    rows = [{"id": "2020-01-01T10:00:00", "text": "a\u2028b"}] * 25_000
    rows.append({"id": "2020-01-02T10:00:00", "text": 7, "late": 18446744073709551615})
    lines = "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    found = read({"t.jsonl": lines}, keep="id,late")
    assert found[0] == ("2020-01-01T10:00:00", "")
    assert found[25_000:] == [("2020-01-02T10:00:00", "18446744073709551615")]


def test_a_bad_json_line_is_placed_or_skipped_and_counted(read):
    files = {"t.jsonl": '{"id": 1, "text": "a"}\n\n{"id": oops}\n{"id": 3, "text": "c"}\n'}
    read(files, fails=True)
    assert "t.jsonl:3: " in read.stderr
    assert read(files, "--skip-bad-rows") == [("1", "a"), ("3", "c")]
    assert "skipped 1 bad row" in read.stderr


def test_json_keys_that_differ_only_in_case_are_refused(read):
    read({"t.jsonl": '{"id": 1, "text": "a"}\n{"id": 2, "Text": "b"}\n'}, fails=True)
    assert "the key 'Text' also appears" in read.stderr
    assert read({"t.jsonl": '{"id": 1, "text": "a", "ID_1": 2}\n'}) == [("1", "a")]


def test_json_objects_are_feature_maps_whichever_keys_a_file_has(farrow, tmp_path):
    rows = [{"label": i % 2, "f": {"ab"[i % 2]: 1, f"n{i}": 0.5}} for i in range(300)]
    (tmp_path / "train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    farrow("train", "train.jsonl", "-o", "model")
    scored = farrow("predict", "model", "-", stdin='{"f": {"b": 1}}\n{"f": {"a": 1.0}}\n').stdout
    assert [line[0] for line in scored.splitlines()[1:]] == ["1", "0"]


def test_parquet_values_are_not_narrowed(read, tmp_path):
    wide = decimal.Decimal("12345678901234567890.12")
    common = {"text": ["a"], "wide": [wide], "at": [datetime.time(10, 30)]}
    pq.write_table(pa.table({"id": [1]} | common), tmp_path / "a.parquet")
    pq.write_table(pa.table(common | {"id": [0.5]}), tmp_path / "b.parquet")
    assert read({"a.parquet": None, "b.parquet": None}, keep="id,wide,at") == [
        ("1", str(wide), "10:30:00"),
        ("0.5", str(wide), "10:30:00"),
    ]
    read({"cut.parquet": (tmp_path / "a.parquet").read_bytes()[:-9]}, fails=True)
    assert "cut.parquet" in read.stderr


VALUES = [
    *[
        '"a"',
        '"2020-01-01"',
        '"}\\\\\\"[\\\\"',
        "true",
        "null",
        "1",
        "-1",
        "0.5",
        "1e3",
        str(2**63),
    ],
    *[str(2**64), str(-(2**63) - 1), "[]", "[1]", "[0.5]", '["a"]', "[null]", "[[1]]", "{}"],
    *['{"k": 1}', '{"k": {"j": "a"}}', '[{"k": 1}]'],
]


def test_a_few_json_rows_stand_for_all_in_choosing_types(farrow, write):
    """Each pair of values has a column. When it skips bad rows, DuckDB looks at every row."""
    pairs = list(itertools.permutations(VALUES, 2))
    rows = [
        f'{{"label": {row % 2}, '
        + ", ".join(f'"c{n}": {pair[row == 3 + n % 5]}' for n, pair in enumerate(pairs))
        + "}"
        for row in range(12)
    ]
    models = []
    nested = [{"["}, {"{"}]
    flat = (n for n, (a, b) in enumerate(pairs) if {a[0], b[0]} - {"n"} not in nested)
    kinds = ",".join(f"c{n}:category" for n in flat)
    for content, *options in [
        ("\n".join(rows), "--skip-bad-rows"),
        ("\n".join(rows),),
        ("[" + ",\n".join(rows).replace(", ", ",\n") + "]",),
    ]:
        farrow(
            "train", write("t.json", content), "-o", "m", "--kinds", kinds, "--passes", 1, *options
        )
        models.append(farrow("predict", "m", "t.json", *options).stdout)
    assert models[0] == models[1] == models[2]


def test_small_csv_files_are_read_together_and_placed_apart(farrow, write, read):
    files = {f"{n:03}.csv": f'id,text\n{n},"a"\n' for n in range(600)}
    files |= {"300.csv": 'text,id\n"a",300\n', "400.csv": gzip.compress(b'id,text\n400,"a"')}
    assert read(files) == [(str(n), "a") for n in range(600)]
    write("in/a.csv", 'Title\nlabel,text\n1,"a"\n0,b\n')
    write("in/b.csv", gzip.compress(b'Title"\nlabel,text\n1,"a\nb"\n,c\n'))
    assert "in/b.csv:5: " in farrow("train", "in", "-o", "m", fails=True).stderr


def test_lines_above_json_are_skipped_when_asked(read):
    rows = '{"id": 1, "text": "a"}\n'
    read({"t.jsonl": f"// export\n{rows}"}, fails=True)
    assert "t.jsonl: not JSON" in read.stderr and "--skip-lines" in read.stderr
    assert read({"t.jsonl": f'{{"version": 2}}\n{rows}'}, "--skip-lines", 1) == [("1", "a")]
