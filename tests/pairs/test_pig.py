"""SCORE in a Pig script."""

import pandas as pd
import pytest
from pairs.world import FEATURES, assert_same_scores, best, make_world, signal, train_booster

WORLD = make_world(pairs=3000)
ROWS = WORLD.joined()
MODEL = train_booster(ROWS, signal(ROWS), [*FEATURES, "affinity"])
EXPECTED = ROWS.assign(score=MODEL.inplace_predict(ROWS[[*FEATURES, "affinity"]]))
LOADS = """
pairs = LOAD 'pairs.parquet' USING ParquetLoader();
viewers = LOAD 'viewers.parquet' USING ParquetLoader();
entities = LOAD 'entities.parquet' USING ParquetLoader();
"""
SCORE = "SCORE pairs BY (viewer, entity), viewers BY viewer, entities BY entity"


@pytest.fixture
def run(farrow, tmp_path):
    WORLD.save(tmp_path)
    MODEL.save_model(tmp_path / "model.json")

    def run_script(script, **how):
        (tmp_path / "script.pig").write_text(LOADS + script)
        return farrow("run", "script.pig", **how)

    return run_script


@pytest.mark.address_sanitizer
def test_two_readers_share_one_scoring(run, tmp_path):
    result = run(f"""
        score = {SCORE} USING 'model.json' 'dot=affinity=taste:topic grid=2x2';
        copy = score;
        STORE copy INTO 'all' USING ParquetStorer();
        good = FILTER score BY score > 0;
        STORE good INTO 'good' USING ParquetStorer();
        DESCRIBE score;""")
    assert_same_scores(pd.read_parquet(tmp_path / "all"), EXPECTED)
    assert_same_scores(pd.read_parquet(tmp_path / "good"), EXPECTED[EXPECTED.score > 0])
    assert "{viewer: long,entity: int,score: double}" in result.stdout
    assert result.stderr.count("2x2 grid") == 1
    assert f"{(~ROWS.viewer.isin(WORLD.viewers.viewer)).sum()} pairs had no viewer" in result.stderr


def test_inputs_that_the_script_computes(run, tmp_path):
    run("""
        pairs = FILTER pairs BY common > 1;
        viewers = FOREACH viewers GENERATE viewer AS id, age, country, active, taste;
        scored = SCORE pairs BY (viewer, $1), viewers BY id, entities BY entity
                 USING 'model.json' 'top=2 dot=affinity=taste:topic';
        STORE scored INTO 'out' USING ParquetStorer();""")
    assert_same_scores(pd.read_parquet(tmp_path / "out"), best(EXPECTED[ROWS.common > 1], 2))


def test_training_and_scoring_in_one_script_see_the_same_features(run, tmp_path):
    run(f"""
        joined = JOIN pairs BY viewer, viewers BY viewer;
        joined = JOIN joined BY entity, entities BY entity;
        rows = FOREACH joined GENERATE pairs::viewer AS viewer, pairs::entity AS entity, common,
                                       DotProduct(taste, topic) AS affinity;
        training = FOREACH rows GENERATE (affinity > common ? 1 : 0) AS label, common, affinity;
        STORE training INTO 'trees' USING FeaturesBoostedTreesClassifierBuilder('trees=10');

        scored = {SCORE} USING 'trees' 'dot=affinity=taste:topic';
        STORE scored INTO 'scored' USING ParquetStorer();
        DEFINE Classify ClassifyWithBoostedTreesClassifier('trees');
        wide = FOREACH rows GENERATE viewer, entity, Classify(common, affinity).score AS score;
        STORE wide INTO 'wide' USING ParquetStorer();""")
    scored, wide = (pd.read_parquet(tmp_path / name) for name in ("scored", "wide"))
    assert wide.score.nunique() > 3
    assert_same_scores(scored.merge(wide[["viewer", "entity"]]), wide)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        (f"{SCORE} USING 'model.json' 'tpo=3'", "tpo"),
        (
            f"{SCORE.replace('BY entity', 'BY quality')} USING 'model.json'",
            "int, long or chararray",
        ),
        (f"{SCORE} USING 'model.json'", 'script.pig:5: the model reads "affinity"'),
    ],
)
def test_faults_are_named(run, tmp_path, statement, words):
    assert words in run(f"scored = {statement};\nSTORE scored INTO 'out';", fails=True).stderr
    assert not (tmp_path / "out").exists()
