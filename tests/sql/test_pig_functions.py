"""The classifier builders and machine-learning functions, from Pig."""

import re

import pytest
from sklearn import metrics

pytestmark = pytest.mark.address_sanitizer

LOAD = """rows = LOAD 'reviews.tsv' AS (label:int, text:chararray);
rows = FILTER rows BY label IS NOT NULL;
"""


@pytest.fixture
def pig(farrow, reviews, tmp_path):
    """Runs a script after LOAD, and gives the fields of each row that it dumps."""

    def run(script, fails=False):
        (tmp_path / "job.pig").write_text(LOAD + script)
        result = farrow("run", "job.pig", fails=fails)
        run.stderr = result.stderr
        return [line[1:-1].split(",") for line in result.stdout.splitlines()]

    return run


def test_each_learner_has_builders_and_a_classifier(pig, root):
    reference = (root / "docs/functions.md").read_text()
    learners = re.findall(r"`Text(\w+)ClassifierBuilder", reference)
    assert len(learners) >= 5
    script = (
        "rows = LIMIT rows 400; rows = FOREACH rows GENERATE label, text, HashFeatures(text) AS f;"
    )
    script = "DEFINE HashFeatures HashFeatures('words=1 ngrams=0 bits=10');" + script
    for name in learners:
        script += f"""
            t = FOREACH rows GENERATE label, f, RANDOM() AS draw;
            STORE t INTO '{name}' USING Features{name}ClassifierBuilder();
            DEFINE {name}Model ClassifyWith{name}Classifier('{name}');
            s = FOREACH rows GENERATE label, {name}Model(f).score;
            s = GROUP s ALL; s = FOREACH s GENERATE '{name}', AUC(s); DUMP s;"""
    found = dict(pig(script))
    assert list(found) == learners
    assert all(not auc or float(auc) > 0.85 for auc in found.values()), found
    assert float(found["LR"]) > 0.85


def test_a_builder_takes_a_table_and_the_columns_that_options_name(pig, farrow):
    scores = pig("""
        t = FOREACH rows GENERATE label, SIZE(text) AS size, text,
            (label == 1 ? 30 : 1) AS w, RANDOM() AS random;
        STORE t INTO 'model' USING FeaturesLRClassifierBuilder('weight=w', 'passes=3');
        DEFINE Chances ClassProbabilities('model');
        s = FOREACH t GENERATE Chances(text, size)#'1'; DUMP s;""")
    assert sum(float(score) for (score,) in scores) / len(scores) > 0.7
    assert "random" not in farrow("inspect", "model").stdout


def test_rows_in_no_fixed_order_give_one_model(pig, tmp_path):
    pig("""
        a = DISTINCT rows; STORE a INTO 'a' USING TextLRClassifierBuilder('passes=1');
        b = ORDER rows BY text DESC; b = DISTINCT b;
        STORE b INTO 'b' USING TextLRClassifierBuilder('passes=1');""")
    assert (tmp_path / "a/part-00000.model").read_bytes() == (
        tmp_path / "b/part-00000.model"
    ).read_bytes()


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("STORE rows INTO 'out' USING TextLRClassifierBuilder('pases=1');", "unknown option"),
        (
            "t = FOREACH rows GENERATE text, label; STORE "
            "t INTO 'out' USING TextLRClassifierBuilder();",
            "must be text",
        ),
        (
            "t = FILTER rows BY label == 1; STORE t INTO 'out' USING TextLRClassifierBuilder();",
            "one class",
        ),
        (
            "t = FOREACH rows GENERATE label, [ 'red'#1 ]; STORE "
            "t INTO 'out' USING SVMLightStorage();",
            "'red'",
        ),
    ],
    ids=["option", "input", "class", "key"],
)
def test_a_failed_store_leaves_nothing(pig, tmp_path, script, words):
    pig(script, fails=True)
    assert words in pig.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["job.pig", "reviews.tsv"]


def test_samples_are_those_of_sql(pig, farrow, tmp_path):
    kept = pig("""
        DEFINE Half SampleByKey('0.5', '9'); DEFINE Strata SampleStratified('0:0.2', '4');
        t = FILTER rows BY Half(text) AND Strata(label, text); DUMP t;""")
    (tmp_path / "job.sql").write_text(
        "FROM read_tsv('reviews.tsv') WHERE farrow_sample(0.5, text, 9) "
        "AND farrow_sample_stratified('0:0.2', label, text, 4)"
    )
    assert kept == [line.split("\t") for line in farrow("run", "job.sql").stdout.splitlines()[1:]]
    assert len(kept) == pytest.approx(600, abs=80)


def test_a_sample_of_fixed_size_treats_equal_tuples_apart(pig):
    labels = pig("""
        DEFINE Hundred SampleToSize('100'); g = GROUP rows ALL;
        t = FOREACH g GENERATE FLATTEN(Hundred(rows.label)); DUMP t;""")
    assert len(labels) == 100
    assert 30 < labels.count(["1"]) < 70


def test_measures_of_a_bag_agree_with_scikit_learn(pig):
    *rows, found = pig("""
        t = FOREACH rows GENERATE label, 0.1 + 0.3 * label + RandomByKey(text) / 2; DUMP t;
        g = GROUP t ALL; m = FOREACH g GENERATE AUC(t), LogLoss(t); DUMP m;""")
    labels, scores = ([float(value) for value in column] for column in zip(*rows, strict=True))
    expected = [metrics.roc_auc_score(labels, scores), metrics.log_loss(labels, scores)]
    assert [float(value) for value in found] == pytest.approx(expected)
