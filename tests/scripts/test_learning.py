"""The shapes of script in which Lin and Kolcz train and score."""

import json

import pytest

TWEETS = "rows = LOAD 'tweets' AS (label:int, text:chararray);\n"
SHUFFLE = """rows = FOREACH rows GENERATE *, RANDOM() AS random;
rows = ORDER rows BY random PARALLEL {};\n"""
STORE = "STORE rows INTO '{}' USING TextLRClassifierBuilder('passes=1 ngrams=4');\n"


@pytest.fixture
def tweets(farrow):
    farrow("dataset", "tweets", "--rows", 3000, "--no-header", "-o", "tweets")


def model_bytes(folder):
    return b"".join(path.read_bytes() for path in sorted(folder.glob("part-*")))


@pytest.mark.address_sanitizer
@pytest.mark.thread_sanitizer
def test_accuracy_in_a_script_is_that_of_eval(pig, farrow):
    farrow("dataset", "rcv1", "--rows", 1500, "-o", "train.svm")
    farrow("dataset", "rcv1", "--rows", 400, "--seed", 2, "-o", "test.svm")
    result = pig("""
        training = load 'train.svm' using SVMLightStorage() as (label: int, features: map[]);
        store training into 'model/' using FeaturesLRClassifierBuilder('passes=1');
        define Classify ClassifyWithLRClassifier('model/');
        data = load 'test.svm' using SVMLightStorage() as (target: double, features: map[]);
        data = foreach data generate target, Classify(features) as prediction;
        results = foreach data generate (target == prediction.label ? 1 : 0) as matching;
        counts = foreach (group results by matching) generate group, COUNT(results);
        dump counts;""")
    right = round(
        400 * json.loads(farrow("eval", "model", "test.svm", "--json").stdout)["accuracy"]
    )
    assert right > 220
    assert result.rows == [f"(0,{400 - right})", f"(1,{right})"]


@pytest.mark.parametrize("steps", ["", "rows = FILTER rows BY label != 0;"])
def test_parallel_gives_an_ensemble_whatever_the_threads(pig, tweets, tmp_path, steps):
    for threads in (1, 3):
        script = TWEETS + steps + SHUFFLE.format(3) + STORE.format(f"model{threads}")
        assert "ensemble  3," in pig(script, "--threads", threads).stderr
    assert model_bytes(tmp_path / "model1") == model_bytes(tmp_path / "model3") != b""


def test_an_order_on_a_real_column_is_the_training_order(pig, tmp_path):
    """One text has both labels, so a single pass ends up believing whichever came last."""
    rows = [f"{int(time >= 500)}\tthe same words\t{time}\n" for time in range(1000)]
    (tmp_path / "rows").write_text("".join(rows[::2] + rows[1::2]))
    for direction, label in (("ASC", 1), ("DESC", 0)):
        result = pig(f"""
            rows = LOAD 'rows' AS (label:int, text:chararray, time:int);
            rows = FOREACH (ORDER rows BY time {direction}) GENERATE label, text;
            {STORE.format(direction)}
            DEFINE Classify ClassifyWithLRClassifier('{direction}');
            one = FOREACH (LIMIT rows 1) GENERATE Classify(text) AS p;
            one = FOREACH one GENERATE p.label;
            DUMP one;""")
        assert result.rows == [f"({label})"]


def test_a_table_is_trained_and_scored_by_its_names(pig, tmp_path):
    lines = (f"{int(age > 40)}\t{age}\tsite{age % 3}\n" for age in list(range(10, 70)) * 10)
    (tmp_path / "log").write_text("".join(lines))
    result = pig("""
        log = LOAD 'log' AS (clicked:int, age:int, site:chararray);
        STORE log INTO 'model' USING FeaturesLRClassifierBuilder();
        DEFINE Classify ClassifyWithLRClassifier('model');
        ends = DISTINCT (FILTER log BY age == 10 OR age == 69);
        ends = FOREACH ends GENERATE age, Classify(site, age).label;
        DUMP ends;""")
    assert result.rows == ["(10,0)", "(69,1)"]


SOURCES = {
    "load": "r = LOAD 'numbers' AS (n:int);",
    "union": "a = LOAD 'numbers' AS (n:int); r = UNION a, a;",
    "join": "a = LOAD 'numbers' AS (n:int); b = LOAD 'numbers' AS (m:int);"
    "r = FOREACH (JOIN a BY n, b BY m) GENERATE n;",
    "group": "a = LOAD 'numbers' AS (n:int); r = FOREACH (GROUP a BY n) GENERATE group AS n;",
    "flatten": "a = LOAD 'numbers' AS (n:int); r = FOREACH a GENERATE FLATTEN({n, n}) AS n;",
    "distinct": "a = LOAD 'numbers' AS (n:int); r = DISTINCT a;",
}


@pytest.mark.parametrize("source", SOURCES)
def test_the_halves_of_a_split_never_overlap(pig, stored, tmp_path, source):
    """-M computes each half by itself, so only the rows' identity can keep the draws alike."""
    (tmp_path / "numbers").write_text("".join(f"{n % 1500}\n" for n in range(3000)))
    script = """r = FOREACH r GENERATE n, RANDOM() AS u;
        SPLIT r INTO low IF u < 0.3, high OTHERWISE;
        STORE r INTO 'all'; STORE low INTO 'low'; STORE high INTO 'high';"""
    pig(SOURCES[source] + script, "-M")
    rows = stored("all")
    assert sorted(stored("low") + stored("high")) == sorted(rows)
    assert len(set(rows)) == len(rows), "equal rows drew the same number"
    assert len(stored("low")) / len(rows) == pytest.approx(0.3, abs=0.04)


def test_the_seed_picks_the_sample(pig, tmp_path):
    (tmp_path / "numbers").write_text("".join(f"{n}\n" for n in range(200)))
    script = "a = LOAD 'numbers'; b = SAMPLE a 0.5; DUMP b;"
    assert pig(script).rows == pig(script).rows != pig(script, "--seed", 7).rows


def test_a_bad_row_leaves_no_model(pig, tmp_path):
    (tmp_path / "tweets").write_text("1\tgood\n0\tbad\n\tunlabelled\n")
    assert "tweets:3" in pig(TWEETS + STORE.format("model"), status=2).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["script.pig", "tweets"]


def test_the_sentiment_example(farrow, root):
    tweets = ("dataset", "tweets", "--format", "json", "--rows")
    farrow(*tweets, 20000, "-o", "train.json")
    farrow(*tweets, 2000, "--seed", 2, "-o", "test.json")
    printed = farrow("run", root / "examples/sentiment/sentiment.pig").stdout
    assert float(printed.split(",")[1]) > 0.6
    printed = farrow(
        "run", root / "examples/sentiment/language.pig", "-p", "TRAIN=test.json"
    ).stdout
    assert [line.split(",")[:2] for line in printed.replace("(", "").split()] == [
        [language, language] for language in ("en", "es", "ja", "zh")
    ]


@pytest.mark.parametrize("kind", ["bytearray", "chararray", "int", "double"])
def test_a_prediction_equals_a_label_however_that_is_spelled(pig, tmp_path, kind):
    (tmp_path / "tweets").write_text("+1\tso good\n-1.0\tawful stuff\n" * 50)
    result = pig(f"""{TWEETS}{STORE.format("model")}
        DEFINE Classify ClassifyWithLRClassifier('model');
        test = LOAD 'tweets' AS (label:{kind}, text);
        test = FOREACH test GENERATE label, Classify(text) AS prediction;
        right = FILTER test BY label == prediction.label;
        count = FOREACH (GROUP right ALL) GENERATE COUNT(right);
        DUMP count;""")
    assert result.rows == ["(100)"]
