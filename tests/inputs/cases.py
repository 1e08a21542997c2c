"""Files of kinds that have tripped other tools, each with the rows that it holds.

test_cases.py runs each through every interface that reads its format.
"""

import gzip
import lzma
from dataclasses import dataclass, field


@dataclass
class Case:
    content: str | bytes
    outcome: list | str  # the rows, or words of the message
    options: dict = field(default_factory=dict)
    untrainable: str = ""  # words of the message, where only training has to refuse the rows


BOM = "\ufeff"
MEMBERS = gzip.compress(b"1 1:1\n") + gzip.compress(b"-1 2:1\n")
TWO_ROWS = [("1", {1: 1}), ("-1", {2: 1})]

LIBSVM = {
    "index 0": Case("1 0:1 2:1\n-1 1:1\n", [("1", {0: 1, 2: 1}), ("-1", {1: 1})]),
    "no index 0": Case("-1 1:1\n", [("-1", {1: 1})]),
    "unsorted": Case("1 9:1 2:0.5\n", [("1", {2: 0.5, 9: 1})]),
    "repeated index": Case("1 4:1 4:2\n", [("1", {4: 3})]),
    "qid": Case("1 qid:7 2:1\n", [("1", {2: 1})]),
    "comments": Case("# by me\n1 2:1 #id = a 5:9\n", [("1", {2: 1})]),
    "weights": Case("1:2.5 3:1\n0:1 4:1\n", [("1", {3: 1}), ("0", {4: 1})], {"label_weights": 1}),
    "weights, unasked": Case(
        "1:2.5 3:1\n0:1 4:1\n", [(None, {1: 2.5, 3: 1}), (None, {0: 1, 4: 1})], untrainable="label"
    ),
    "no label": Case("3:1 5:2\n", [(None, {3: 1, 5: 2})], untrainable="label"),
    "labels and a space": Case("1, 3 2:1\n", "multilabel"),
    "labels": Case("1,3 2:1\n", "multilabel"),
    "empty label set": Case(
        "2 1:1\n 4:1 6:1\n", [("2", {1: 1}), (None, {4: 1, 6: 1})], untrainable="label"
    ),
    "label only": Case("1\n-1 \n1 2:1\n", [("1", {}), ("-1", {}), ("1", {2: 1})]),
    "64-bit indices": Case(
        f"1 {2**32 + 2}:1 {2**64 - 1}:1\n-1 2:1\n",
        [("1", {2**32 + 2: 1, 2**64 - 1: 1}), ("-1", {2: 1})],
    ),
    "65-bit index": Case(f"1 {2**64}:1\n", "data:1: "),
    "nan": Case("1 1:nan 2:1\n0 1:-inf\n", "data:1: "),
    "nan, absent": Case("1 1:nan 2:1\n", [("1", {2: 1})], {"nan_missing": 1}),
    "inf": Case("1 2:1\n0 1:-inf\n", "data:2: "),
    "a tail": Case("0 1:12_\n", "data:1: "),
    "a word": Case("0 2:red\n", "data:1: "),
    "a point": Case("0 3:.\n", "data:1: "),
    "no value": Case("0 3:\n", "data:1: "),
    "overflow": Case("0 3:1e39\n", "data:1: "),
    "decimal comma": Case("1 1:0,5\n", "data:1: "),
    "spellings": Case("1 1:1E+2 2:.5 3:5. 4:1e-60\n", [("1", {1: 100, 2: 0.5, 3: 5, 4: 0})]),
    "spaces and tabs": Case("1  1:1   \n-1\t2:1", TWO_ROWS),
    "line ends": Case("1 2:1 \r\n-1\r\n", [("1", {2: 1}), ("-1", {})]),
    "CR": Case("1 1:1\r-1 2:1\r", TWO_ROWS),
    "joined files": Case(f"{BOM}1 1:1\n{BOM}-1 2:1\n", TWO_ROWS),
    "spelt labels": Case("1.0 1:1\n+1 2:1\n", [("1.0", {1: 1}), ("+1", {2: 1})], untrainable="one"),
    "an id": Case("row-7 2:1\n", [("row-7", {2: 1})]),
    "a bare index": Case("1 17 2:1\n", "data:1: "),
    "bare indices": Case("1 17 2:1\n", [("1", {17: 1, 2: 1})], {"bare_indices": 1}),
    "counts": Case("2 3 2\n1 2:1\n0 1:1\n", "skip-lines"),
    "counts, skipped": Case("2 3 2\n1 1:1\n-1 2:1\n", TWO_ROWS, {"skip_lines": 1}),
    "gzip members": Case(MEMBERS, TWO_ROWS),
    "gzip, cut": Case(MEMBERS[:-6], "cut short"),
    "xz": Case(lzma.compress(b"1 1:1\n-1 2:1\n"), TWO_ROWS),
    "tar": Case(b"train".ljust(257, b"\0") + b"ustar".ljust(255, b"\0"), "unpack this first"),
    "empty": Case("", "is empty"),
}

# The rest give (label, text).
TSV = {
    "tab in the text": Case(
        "pos\tgood\tfilm\nneg\ta b\nneg\tc d\n",
        [("pos", "good\tfilm"), ("neg", "a b"), ("neg", "c d")],
    ),
    "stray quote": Case('1\t"so good\n0\tbad\n', [("1", '"so good'), ("0", "bad")]),
    "words for nothing": Case("NA\tnull\nEU\tNone\n", [("NA", "null"), ("EU", "None")]),
    "Latin-1": Case(b"4\tcaf\xe9 time\n", [("4", "caf\ufffd time")]),
    "Latin-1, named": Case(b"4\tcaf\xe9 time\n", [("4", "café time")], {"encoding": "latin1"}),
    "UTF-16": Case("4\tcafé\r\n".encode("utf-16"), "utf-16"),
    "UTF-16, named": Case("4\tcafé\r\n".encode("utf-16"), [("4", "café")], {"encoding": "utf-16"}),
    "a colon": Case("1\tmeet at 10:30\n", [("1", "meet at 10:30")]),
    "byte-order mark": Case(
        f"{BOM}pos\ta\npos\tb\nneg\tc\n", [("pos", "a"), ("pos", "b"), ("neg", "c")]
    ),
    "label last, CRLF": Case("a\tpos\r\n\r\nb\tpos", [("pos", "a"), ("pos", "b")]),
    "spaced header": Case("Text\tLabel\u00a0\nfine\tpos\n", [("pos", "fine")]),
}

FASTTEXT = {
    "label last": Case("good __label__a\nso __label__b bad\n", [("a", "good"), ("b", "so bad")]),
    "several labels": Case("good __label__a\n__label__a __label__b ok\n", "several labels"),
    "glued label": Case("__label__a,good film\n__label__a,fine film\n", "has a comma"),
    "no prefix": Case("pos\tgood film\n", [(None, "pos\tgood film")], untrainable="label"),
}

LINES = {
    "no last newline": Case("good film\ngood film", [(None, "good film")] * 2),
    "a blank line": Case(
        "a\n\nunseen\nx </s> y\n", [(None, text) for text in ["a", "", "unseen", "x </s> y"]]
    ),
    "a semicolon": Case("fine\nok;good\n", [(None, "fine"), (None, "ok;good")]),
}

CSV = {
    "a late quote": Case("0,a\n" * 30_000 + '1,"b,c"\n', [("0", "a")] * 30_000 + [("1", "b,c")]),
    "words for nothing": Case("NA,null\nEU,None\n", [("NA", "null"), ("EU", "None")]),
    "a first newline": Case('1,"\nhi"\n', [("1", "\nhi")]),
    "a lone quote": Case('1,""""\n', [("1", '"')]),
    "a quoted CR": Case('1,"a\rb"\n', [("1", "a\rb")]),
    "mixed line ends": Case(
        f'{BOM}1,"a"\r\n2,b\n3,c\r4,d\n{BOM}5,e', list(zip("12345", "abcde", strict=True))
    ),
    "mixed, unquoted": Case(
        f"{BOM}1,a\r\n2,b\n3,c\r4,d\n{BOM}5,e", list(zip("12345", "abcde", strict=True))
    ),
    "trailing commas": Case('1,a, ,\n2,"b",\n', [("1", "a"), ("2", "b")]),
    "an open quote": Case('0,a\n1,"open\n2,b\n', "data:2: a quoted field"),
    "text after a quote": Case('0,a\n1,"a"b\n', "data:2: a quoted field"),
}

JSON = {
    "a line separator": Case(
        '{"label":"1","text":"a\u2028b"}\n{"label":"0","text":"a\\u2028b"}\n',
        [("1", "a\u2028b"), ("0", "a\u2028b")],
    ),
    "saved on Windows": Case(
        f'{BOM}{{"label":"1","text":"é"}}\r\n{{"label":"0","text":"b"}}', [("1", "é"), ("0", "b")]
    ),
}

# A LOAD's clauses, and what DUMP shows.
PIG = {
    "empty bag": ("1\t{}\n2\t\n", "AS (id:int, b:{(w:chararray)})", "(1,{})\n(2,)\n"),
    "empty map": (
        "1\t[]\n0\t[a#0.5,b#2]\n",
        "AS (y:int, f:map[double])",
        "(1,[])\n(0,[a#0.5,b#2.0])\n",
    ),
    "flatten": (
        "1\t{}\n2\t\n",
        "AS (id:int, b:{(w:chararray)}); r = FOREACH r GENERATE id, FLATTEN(b)",
        "(2,)\n",
    ),
    "counts": (
        "a\t1\n\t2\n",
        "AS (x, y); g = GROUP r ALL; r = FOREACH g GENERATE COUNT(r), COUNT_STAR(r)",
        "(1,2)\n",
    ),
    "ragged rows": ("a\t1\nb\t2\t3\nc\n", "AS (x, y)", "(a,1)\n(b,2)\n(c,)\n"),
    "malformed": ("x\n 7 \n3.9\n+1\n3000000000\n", "AS (n:int)", "()\n(7)\n(3)\n(1)\n()\n"),
    "quotes": ('1,"a,b"\n', "USING PigStorage(','); r = FOREACH r GENERATE $2", '(b")\n'),
    "bad JSON": (
        '{"a":"x"}\n{"a":oops}\n{"a":"y"}\n',
        "USING JsonLoader('a:chararray')",
        "(x)\n()\n(y)\n",
    ),
    "JSON array": ('{"w":["a","b"]}\n', "USING JsonLoader('w:{(x:chararray)}')", "({(a),(b)})\n"),
    "control delimiter": ("1\x01café\n", "USING PigStorage('\\u0001')", "(1,café)\n"),
    "Latin-1": (b"4\tcaf\xe9\n", "AS (n:int, text:chararray)", "(4,caf\ufffd)\n"),
    "Latin-1 in CSV": (b"4,caf\xe9\n", "USING CSVExcelStorage()", "(4,caf\ufffd)\n"),
    "byte-order mark": (f"{BOM}1\ta\r\n{BOM}2\tb\r\n", "AS (n:int, x)", "(1,a)\n(2,b)\n"),
}
