"""Exports of spreadsheets give the clean table's result, or a message that names the cause."""

import csv
import datetime
import io
import json
import random
import unicodedata

import farrow as package
import pytest

GOOD, BAD = "très bon", "négatif"


def make_rows():
    draw = random.Random(1)
    for _ in range(40):
        yield {
            "label": draw.choice([GOOD, BAD]),
            "unit price": f"{draw.uniform(1, 4000):.2f}",
            "city": draw.choice(["Zürich", "São Paulo", "Oslo"]),
            "day": str(datetime.date(2024, draw.randint(1, 12), draw.randint(1, 28))),
        }


def export(changes=None, names=None, **dialect):
    """The table as CSV, with a function applied to each column that `changes` names."""
    out = io.StringIO()
    writer = csv.writer(out, **dialect)
    rows = list(make_rows())
    writer.writerow(names or rows[0])
    for row in rows:
        writer.writerow((changes or {}).get(name, str)(value) for name, value in row.items())
    return out.getvalue()


def grouped(mark, decimal):
    return lambda price: f"{float(price):_.2f}".replace(".", decimal).replace("_", mark)


def dated(spelling):
    return lambda day: datetime.date.fromisoformat(day).strftime(spelling)


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def unbroken(text):
    return text.replace(" ", "\u00a0") + "\u200b"


SAME = {
    "all quoted": export(quoting=csv.QUOTE_ALL),
    "German": "sep=;\r\n"
    + export({"unit price": grouped(".", ","), "day": dated("%d.%m.%Y")}, delimiter=";"),
    "French, quoted": export(
        {"unit price": grouped("\u202f", ",")}, delimiter=";", quoting=csv.QUOTE_ALL
    ),
    "title": '\ufeffSales,,,\r\nSaved,"Monday, early",,\r\n,,,\r\n' + export() + ",,,\r\n",
    "header": export(names=["LABEL ", "Unit\u00a0Price", " City", "Day"]),
    "a header of two lines": export(names=["label", "unit\nprice", "city", "day"]),
    "named months": export({"day": dated("%d-%b-%y")}),
    "decomposed": export({"label": decomposed, "city": decomposed}),
    "pasted from a page": export({"label": unbroken, "city": unbroken}),
    "labels in capitals": export({"label": str.upper}),
}
REFUSED = [
    (export({"unit price": grouped(",", ".")}), "drop its grouping"),
    (export({"unit price": "${}".format}), "unit"),
    (export({"unit price": "{}%".format}), "unit"),
    (export({"unit price": lambda price: price if price < "3" else "#DIV/0!"}), "'#DIV/0!'"),
    (export({"day": lambda day: f"0{day[-1].replace('0', '3')}/02/2024"}), "time_dmy"),
    (export(names=["label", "city", "city", "day"]), "two columns are named 'city'"),
    (export().encode("cp1252").replace(b"Oslo", b"O"), "--encoding"),
    (export().encode("utf-16"), "--encoding utf-16"),
]


@pytest.fixture
def evaluate(farrow, write):
    farrow("train", write("clean.csv", export()), "-o", "model")
    return lambda content, **how: farrow("eval", "model", write("t.csv", content), "--json", **how)


def test_exports_evaluate_as_the_clean_table_does(evaluate):
    clean = json.loads(evaluate(export()).stdout)
    for name, content in SAME.items():
        assert json.loads(evaluate(content).stdout) == clean, name


def test_training_and_scoring_name_what_they_cannot_read(farrow, evaluate):
    for content, words in REFUSED:
        assert words in evaluate(content, fails=True).stderr
        assert words in farrow("train", "t.csv", "-o", "other", fails=True).stderr
    for day, words in [("45338", "write it as 2024"), ("2024-02-31", "not a time")]:
        assert words in evaluate(export({"day": lambda _, day=day: day}), fails=True).stderr


def test_a_decimal_comma_makes_a_point_a_mark_of_thousands(farrow, write):
    data = write("b.csv", "x;y\n1.234;a\n0.125;b\n-1.234.567,5;c\n2,5;d\n1.2.3;e\n")
    farrow("train", write("a.tsv", "label\ty\n1\ta\n0\tb\n"), "-o", "model")
    lines = farrow("predict", "model", data, "--decimal-comma", "--keep", "x").stdout.splitlines()
    assert [line.split()[0] for line in lines[1:]] == [
        "1234",
        "0.125",
        "-1234567.5",
        "2.5",
        "1.2.3",
    ]


@pytest.mark.parametrize("learner", ["logistic", "linear"])
def test_a_row_of_totals_is_not_learned(farrow, write, learner):
    rows = "".join(f"r{n},{n % 2},{n % 7}\n" for n in range(30))
    data = write("t.csv", f"id,label,x\n{rows}Total,15,85\n")
    result = farrow("train", data, "-o", "m", "--learner", learner, fails=True)
    assert "t.csv:32: " in result.stderr and "row of totals" in result.stderr


@pytest.mark.parametrize("header", ["Kategorie\tBeschreibung", "intent\twhat was said"])
def test_a_header_never_becomes_a_class(farrow, write, header):
    rows = "".join(f"class {n % 30}\tthis is text {n}\n" for n in range(60))
    result = farrow("train", write("t.tsv", f"{header}\n{rows}"), "-o", "m", fails=True)
    assert "--label" in result.stderr and "--header no" in result.stderr
    assert (
        "rows              60"
        in farrow("train", "t.tsv", "-o", "m", "--label", header.split()[0]).stderr
    )


@pytest.mark.parametrize("twin", [decomposed(GOOD), unbroken(GOOD), GOOD.upper(), "trèsbon"])
def test_labels_that_read_alike_are_never_two_classes(farrow, write, tmp_path, twin):
    labels = [GOOD, BAD, twin] * 4
    data = write("t.tsv", "".join(f"{label}\ttext {n}\n" for n, label in enumerate(labels)))
    pig = f"r = LOAD '{data}' AS (label:chararray, text:chararray);"
    for command in [
        ["train", data, "-o", "m"],
        ["run", "-e", f"{pig} STORE r INTO 'm' USING TextLRClassifierBuilder();"],
        ["run", write("t.sql", f"SELECT farrow_train(label, text) FROM read_tsv('{data}')")],
    ]:
        assert "differ only by" in farrow(*command, fails=True).stderr
    with pytest.raises(package.FarrowError, match="differ only by"):
        package.train(["text"] * len(labels), labels)
    for name, label in [("a", GOOD), ("b", twin)]:
        package.train(["good", "bad"], [label, BAD]).save(tmp_path / name)
    assert "differ only by" in farrow("merge", "a", "b", "-o", "m", fails=True).stderr


def test_pairs_join_on_keys_however_a_table_was_saved(farrow, write, tmp_path):
    farrow("train", write("t.csv", export()), "-o", "m", "--ignore", "day", "--positive", GOOD)
    write("pairs", "viewer,entity\n1,7\n2,7\n")
    write("entities", "entity,city\n7,Oslo\n")
    scores = []
    for viewers in [
        "viewer,unit price\n1,1000.5\n2,3\n",
        "Viewers;;\r\nViewer;Unit Price;note\r\n1,0;1.000,5;a\r\n2,0;3;b\r\n",
    ]:
        tables = [
            "--pairs",
            "pairs",
            "--viewers",
            write("viewers", viewers),
            "--entities",
            "entities",
        ]
        farrow("score-pairs", "m", *tables, "--on", "viewer,entity", "-o", "out.csv")
        scores.append(sorted((tmp_path / "out.csv").read_text().splitlines()))
    assert scores[0] == scores[1] and len({line.split(",")[2] for line in scores[0]}) == 3
