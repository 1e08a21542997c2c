"""Each way of saving the same rows trains the same model, or gets a message with the remedy."""

import gzip

import pytest

pytestmark = pytest.mark.address_sanitizer

SPARSE = "1 0:1 2:0.5 4:3\n-1 1:1 9:2\n1 2:1\n-1 1:0.25\n"
SPARSE_VARIANTS = {
    "unsorted and repeated": "1 4:1 2:0.5 0:1 4:2\n-1 9:2 1:1\n1 2:1\n-1 1:0.25\n",
    "qid and comments": "# by me\n1 qid:7 0:1 2:.5 4:3. # 5:9\n-1 1:1 9:2\n1 2:1\n-1 1:25E-2\n",
    "spelt labels": SPARSE.replace("1 0:", "+1 0:").replace("-1 1:1", "-1.0 1:1"),
    "tabs and CRLF": "\ufeff" + SPARSE.replace(" ", "\t").replace("\n", " \r\n"),
    "CR": SPARSE.replace("\n", "\r"),
}

ROWS = [("pos" if n % 3 else "neg", f"{'good' if n % 3 else 'bad'} film {n}") for n in range(24)]
PROBE = "good film\nbad film\n"


def lines(pattern, rows=ROWS):
    return "".join(pattern.format(*row) for row in rows)


TEXT = "label\ttext\n" + lines("{}\t{}\n")
TEXT_VARIANTS = {
    "no header": lines("{}\t{}\n"),
    "label last": lines("{1}\t{0}\r\n\r\n"),
    "header case": " Label \ttext\n" + lines("{}\t{}\n"),
    "title": "Reviews\t\n\t\n" + TEXT,
    "joined files": "\ufefflabel\ttext\n"
    + lines("{}\t{}\n", ROWS[:9])
    + "\ufefflabel\ttext\n"
    + lines("{}\t{}\n", ROWS[9:]),
    "trailing tabs": lines("{}\t{}\t\n"),
    "all quoted": lines('"{}"\t"{}"\n'),
    "commas": "label,text\n" + lines('{},"{}"\n'),
    "semicolons": "sep=;\nlabel;text\n" + lines("{};{}\n"),
    "commas and no header": lines("{},{}\n"),
    "fastText": lines("__label__{} {}\n"),
    "fastText, label last": lines("{1} __label__{0}\n\n"),
    "JSON lines": lines('{{"label": "{}", "text": "{}"}}\n'),
}


def test_libsvm_variants(model_of, write):
    clean = model_of(write("clean", SPARSE), probe=SPARSE)
    for name, content in SPARSE_VARIANTS.items():
        assert model_of(write("data", content), probe=SPARSE) == clean, name


def test_text_variants(model_of, write):
    clean = model_of(write("clean", TEXT), probe=PROBE)
    for name, content in TEXT_VARIANTS.items():
        assert model_of(write("data", content), probe=PROBE) == clean, name
    piped = gzip.compress(TEXT_VARIANTS["commas"].encode())
    assert model_of("-", stdin=piped, probe=PROBE) == clean


@pytest.mark.parametrize("delimiter", ["\t", ";"])
def test_decimal_commas(model_of, farrow, write, delimiter):
    table = "label\tprice\tsize\n" + "".join(
        f"{n % 2}\t{n}.{n % 2 * 5}\t{n % 5}\n" for n in range(40)
    )
    clean = model_of(write("clean", table), probe=table)
    local = table.replace(".", ",").replace("\t", delimiter)
    assert model_of(write("data", local), probe=local) == clean
    assert "decimal comma" in farrow("train", "data", "-o", "model").stderr


@pytest.mark.parametrize(
    ("content", "words", "remedy"),
    [
        ("2 1:1\n 4:1 6:1\n", [], "data:2: the row has no label"),
        ("1:2.5 3:1\n0:1 4:1\n", [], "--label-weights"),
        ("1 17 2:1\n", [], "--bare-indices"),
        ("1 1:nan 2:1\n0 1:-inf\n", [], "data:1: '1:nan'"),
        ("2 3 2\n1 2:1\n0 1:1\n", [], "--skip-lines 1"),
        ("1, 3 2:1\n", [], "multilabel"),
        ("__label__a,good film\n__label__a,fine film\n", [], "has a comma"),
        ("pos\tgood film\n", ["--format", "fasttext"], "no labels found"),
        ("good film\nbad film\n", [], "no labels found"),
        ("1\t2\t3\n0\t5\t6\n", [], "--columns"),
        ("Reviews\t\n" + lines("{}\t{}\n"), [], "seems to be a title"),
        ("sentiment\ttweet\n" + lines("{}\t{}\n"), [], "--label"),
    ],
)
def test_doubt_names_the_remedy(farrow, write, content, words, remedy):
    assert remedy in farrow("train", write("data", content), *words, "-o", "m", fails=True).stderr


def test_files_with_other_columns_are_refused(farrow, write):
    files = write("a", TEXT), write("b", "text\tlabel\nfine\tpos\n")
    assert "b: the header" in farrow("train", *files, "-o", "model", fails=True).stderr


def test_what_is_passed_over_is_counted_once(farrow, write):
    data = write("data", SPARSE + "1 1:x\n1 1:nan 2:1\n0,1 1:1\n")
    result = farrow("train", data, "-o", "m", "--passes", 3, "--skip-bad-rows", "--nan-missing")
    assert "2 bad rows" in result.stderr
    assert "1 nan value" in result.stderr


def test_label_weights_weigh(model_of, write):
    weighted = write("weighted", "1:9 1:1\n0:1 1:1\n" * 50)
    scores = model_of(weighted, "--label-weights", probe="1:1\n")
    assert float(scores.split()[-1]) > 0.75


def test_scoring_keeps_every_line(texts_of, write):
    assert texts_of("-", stdin="a\n\nunseen\nx </s> y") == ["a", "", "unseen", "x </s> y"]
    assert texts_of("-", stdin="text\nfine\nok;good\n") == ["fine", "ok;good"]
    assert texts_of("-", stdin="well, fine\nno, bad\n") == ["well, fine", "no, bad"]
    assert texts_of("-", stdin="1\tmeet at 10:30\n") == ["meet at 10:30"]
    assert texts_of("-", stdin='1\t"so good\n0\tbad\n') == ['\\"so good', "bad"]


def test_scoring_libsvm_needs_no_label_and_echoes_an_id(farrow, write):
    farrow("train", write("data", SPARSE), "-o", "model")
    rows = farrow("predict", "model", "-", "--keep", "label", stdin="row-7 2:1 900:1\n2:1\n").stdout
    _, named, unnamed = rows.splitlines()
    assert named == "row-7" + unnamed
