"""Operators that run within the loader give what the engine gives, and need no engine."""

import random

import pytest

NO_ENGINE = {"FARROW_LIBDUCKDB": "absent.so"}
ROWS = 30_000  # several blocks
SCRIPTS = [
    "r = FOREACH p GENERATE word, n, word AS again, t AS whole, t.b, m, m AS same, 'fixed', null;",
    "a = FILTER p BY n > 300 OR x < 0.1; b = FILTER a BY NOT word IN ('a', 'bb') AND t.a IS NULL;"
    "r = FOREACH b GENERATE x + n, m#'k', (n > 900 ? word : 'small'), (word, n + 1) AS pair;",
    "a = FOREACH p GENERATE *, RANDOM() AS u; b = FILTER a BY u < 0.9; c = SAMPLE b 0.5;"
    "r = FOREACH c GENERATE u, RANDOM(), UniqueID(), m;",
    "a = FOREACH p GENERATE *, RANDOM() AS u; b = FILTER a BY u < 0.2; r = FILTER b BY n > 99;",
    "a = FILTER p BY n < 0; r = FOREACH a GENERATE UPPER(word), 1;",
    "a = FILTER p BY true; r = FOREACH a GENERATE t, FLATTEN(t);",
    "u = LOAD 'rows'; a = FILTER u BY $0 > 500; r = FOREACH a GENERATE $9, $1;",
]
LOAD = "p = LOAD 'rows' AS (n:int, word:chararray, x:float, t:(a:int, b:chararray), m:[int]);\n"


def write_rows(path):
    draws = random.Random(1)

    def field(text):
        return "" if draws.random() < 0.1 else text

    def line():
        n, word = draws.randrange(1000), draws.choice(["a", "bb", "é" * 20])
        fields = [n, word, draws.random(), f"({field(n)},{word})", f"[j#1,{field('k')}z#2,k#{n}]"]
        return "\t".join(str(field(value)) for value in fields) + "\n"

    path.write_text("".join(line() for _ in range(ROWS)))


@pytest.mark.address_sanitizer
@pytest.mark.thread_sanitizer
def test_the_rows_are_the_engines(pig, stored, tmp_path):
    write_rows(tmp_path / "rows")
    for name, flags, env in (("direct", [], NO_ENGINE), ("engine", ["--no-fetch"], {})):
        batches = (f"{text} STORE r INTO '{name}{i}'; EXEC;" for i, text in enumerate(SCRIPTS))
        pig(LOAD + "\n".join(batches), "--threads", 3, *flags, env=env)
    for i in range(len(SCRIPTS)):
        assert stored(f"direct{i}") == stored(f"engine{i}"), SCRIPTS[i]
    assert len(stored("direct0")) == ROWS and 0 < len(stored("direct1")) < ROWS


@pytest.mark.address_sanitizer
@pytest.mark.parametrize("flags", [[], ["--no-fetch"]])
def test_a_chararray_made_of_stray_bytes_is_utf8(pig, tmp_path, flags):
    """The two bytes together would be a character."""
    (tmp_path / "rows").write_bytes(b"\xc3\n\xa9\n")
    script = """a = LOAD 'rows'; b = FOREACH a GENERATE (chararray)$0, SPRINTF('%s', $0),
        REPLACE(SPRINTF('%s', ($0, 1)), '1', '2'), SPRINTF('%c', 55296); DUMP b; EXEC;
        b = FOREACH a GENERATE BagToString({$0}), INVERSEMAP(TOMAP('k', TOTUPLE($0))); DUMP b;"""
    expected = 2 * ["(\ufffd,\ufffd,(\ufffd,2),?)"] + 2 * ["(\ufffd,[(\ufffd)#{(k)}])"]
    assert pig(script, *flags).rows == expected


def test_a_choice_does_not_compute_the_result_that_it_leaves(pig, tmp_path):
    (tmp_path / "rows").write_text("0\tx\n2\t7\n")
    result = pig("""a = LOAD 'rows' AS (n:int, text);
        b = FOREACH a GENERATE (n == 0 ? 0 : 7 % n), (n == 0 ? 0 : (int)text); DUMP b;""")
    assert (result.rows, result.stderr) == (["(0,0)", "(1,7)"], "")


@pytest.mark.address_sanitizer
@pytest.mark.thread_sanitizer
@pytest.mark.parametrize("share", [0.05, 0.9])
@pytest.mark.parametrize("file", ["rows.svm", "rows.svm.gz"])
def test_a_builder_learns_from_exactly_the_rows_that_the_test_lacks(pig, farrow, file, share):
    """A large share of a plain file is read in place. The others are spooled."""
    farrow("dataset", "rcv1", "--rows", 2000, "-o", "plain.svm")
    farrow("run", "-e", f"a = LOAD 'plain.svm' USING TextLoader(); STORE a INTO '{file}';")
    script = f"""rows = LOAD '{file}' USING SVMLightStorage() AS (label:int, features:map[]);
        rows = FOREACH rows GENERATE *, RANDOM() AS random;
        SPLIT rows INTO training IF random < {share}, test OTHERWISE;
        STORE training INTO 'model' USING FeaturesLRClassifierBuilder('passes=2');
        DEFINE Classify ClassifyWithLRClassifier('model');
        right = FILTER test BY label == Classify(features).label;
        labels = FOREACH test GENERATE label; DUMP labels; EXEC;
        right = FOREACH right GENERATE 'right'; DUMP right;"""
    result = pig(script, env=NO_ENGINE)
    right = result.rows.count("(right)")
    tested = len(result.rows) - right
    assert f"Trained on {2000 - tested} rows" in result.stderr
    assert tested == pytest.approx(2000 * (1 - share), abs=50) and right > 0.6 * tested


def test_a_builder_counts_each_failed_cast_once(pig, tmp_path):
    lines = (f"{n % 2}\t{'none' if n % 100 == 0 else n % 7}\t{n % 2}{n % 3}\n" for n in range(3000))
    (tmp_path / "rows").write_text("".join(lines))
    result = pig("""a = LOAD 'rows' AS (label:int, x:double, y:double);
        STORE a INTO 'model' USING FeaturesLRClassifierBuilder('passes=3');""")
    assert "warning: 30 values could not be read as double" in result.stderr
