"""The join on Spark, against the same join on one machine."""

import subprocess

import pandas as pd
import pytest
from farrow.spark.pairs import score_pairs
from pairs.world import FEATURES, assert_same_scores, best, make_world, signal

pytestmark = pytest.mark.spark

WORLD = make_world()
NAMES = ("pairs", "viewers", "entities")
DOT = "affinity=taste:topic"


@pytest.fixture(scope="module")
def folder(tmp_path_factory, build):
    """The tables, two models, and what farrow score-pairs makes of each."""
    folder = tmp_path_factory.mktemp("pairs with spaces")
    WORLD.save(folder)
    rows = WORLD.joined().astype({"active": "boolean"})
    rows["label"] = (signal(WORLD.joined()) > 0).astype(int)
    rows[[*FEATURES, "affinity", "label"]].to_parquet(folder / "rows.parquet")
    tables = [f"--{name}={name}.parquet" for name in NAMES] + ["--on=viewer,entity"]
    for words in (
        ["train", "rows.parquet", "-o", "trees", "--learner=boosted_trees", "--trees=10"],
        ["train", "rows.parquet", "-o", "linear", "--ignore=affinity"],
        ["score-pairs", "trees", *tables, f"--dot={DOT}", "-o", "trees.parquet"],
        ["score-pairs", "linear", *tables, "-o", "linear.parquet"],
    ):
        subprocess.run([build / "farrow", *words], cwd=folder, check=True)
    return folder


@pytest.fixture
def score(spark, folder, tmp_path):
    def run(model="trees", output="out", **given):
        tables = [given.pop(name, folder / f"{name}.parquet") for name in NAMES]
        options = {"on": "viewer,entity", "dot": DOT if model == "trees" else None, **given}
        run.report = score_pairs(spark, folder / model, *tables, tmp_path / output, **options)
        assert run.report.pairs == len(WORLD.pairs)
        assert run.report.without_entity == (~WORLD.pairs.entity.isin(WORLD.entities.entity)).sum()
        return pd.read_parquet(tmp_path / output)

    return run


@pytest.mark.parametrize("options", [{}, {"plan": "join"}], ids=["grid", "join"])
def test_trees(score, folder, options):
    assert_same_scores(score(**options), pd.read_parquet(folder / "trees.parquet"))
    assert score.report.intermediate_bytes == 0


def test_partial_scoring_of_data_frames_with_text_keys(spark, score, folder):
    pairs = spark.read.parquet(str(folder / "pairs.parquet"))
    found = score(
        "linear", pairs=pairs.withColumn("viewer", pairs.viewer.cast("string")), grid="2x2"
    )
    assert score.report.plan.startswith("partial scoring")
    assert_same_scores(found.astype({"viewer": int}), pd.read_parquet(folder / "linear.parquet"))


def test_kept_cells_two_models_and_top_k(score, folder, tmp_path):
    trees, linear = (pd.read_parquet(folder / f"{name}.parquet") for name in ("trees", "linear"))
    assert_same_scores(score(grid="2x3", keep_cells=tmp_path / "cells"), trees)
    found = score(
        output="top", pairs=tmp_path / "cells", grid="2x3", times=folder / "linear", top=3
    )
    assert "stored cells" in score.report.plan
    assert_same_scores(found, best(trees.assign(score=trees.score * linear.score), 3))


def test_the_command_takes_pairs_that_spark_partitioned(attached, farrow, folder, tmp_path):
    cell = "pmod(xxhash64(viewer), 2) * 2 + pmod(xxhash64(bigint(entity)), 2) AS cell"
    pairs = attached.read.parquet(str(folder / "pairs.parquet")).selectExpr(
        "*", "'2x2' AS grid", cell
    )
    pairs.write.partitionBy("grid", "cell").parquet(str(tmp_path / "cells"))
    tables = [f"--{name}={folder / name}.parquet" for name in NAMES[1:]]
    options = ["--on=viewer,entity", f"--dot={DOT}", "--grid=2x2", "-x", "spark", "-o", "out"]
    result = farrow("score-pairs", folder / "trees", "--pairs=cells", *tables, *options)
    assert "stored cells" in result.stderr
    assert_same_scores(pd.read_parquet(tmp_path / "out"), pd.read_parquet(folder / "trees.parquet"))


def test_a_pig_script(attached, farrow, folder, tmp_path):
    loads = "".join(
        f"{name} = LOAD '{folder / name}.parquet' USING ParquetLoader();" for name in NAMES
    )
    script = f"""{loads}
        pairs = FILTER pairs BY common > 1;
        scored = SCORE pairs BY (viewer, entity), viewers BY viewer, entities BY entity
                 USING '{folder / "trees"}' 'dot={DOT}';
        STORE scored INTO 'out' USING ParquetStorer();"""
    assert "pairs had no entity row" in farrow("run", "-x", "spark", "-e", script).stderr
    expected = pd.read_parquet(folder / "trees.parquet")[WORLD.pairs.common > 1]
    assert_same_scores(pd.read_parquet(tmp_path / "out"), expected)


def test_a_repeated_key_fails_and_leaves_nothing(score, tmp_path):
    pd.concat([WORLD.entities, WORLD.entities[:1]]).to_parquet(tmp_path / "twice.parquet")
    with pytest.raises(
        ValueError, match=f"entities: the key {WORLD.entities.entity[0]} is repeated"
    ):
        score(entities=tmp_path / "twice.parquet")
    assert [path.name for path in tmp_path.iterdir()] == ["twice.parquet"]
