"""farrow score-pairs, against a pandas join that feeds XGBoost or farrow predict."""

import io
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from pairs.world import (
    FEATURES,
    World,
    assert_same_scores,
    best,
    make_world,
    signal,
    train_booster,
)

WORLD = make_world()
ROWS = WORLD.joined()
FOLLOW = train_booster(ROWS, signal(ROWS) > 0, objective="binary:logistic")
EXPECTED = ROWS.assign(score=FOLLOW.inplace_predict(ROWS[FEATURES]))
TABLES = {name: f"{name}.parquet" for name in ("pairs", "viewers", "entities")}


@pytest.fixture
def score(farrow, tmp_path):
    WORLD.save(tmp_path)
    FOLLOW.save_model(tmp_path / "follow.ubj")

    def run(*options, model="follow.ubj", on="viewer,entity", fails=False, **tables):
        paths = [f"--{name}={path}" for name, path in (TABLES | tables).items()]
        words = ["score-pairs", model, *paths, "--on", on, "-o", "out.parquet", *options]
        run.report = farrow(*words, fails=fails).stderr
        return run.report if fails else pd.read_parquet(tmp_path / "out.parquet")

    return run


def assert_missing_rows_were_counted(report):
    viewers = (~WORLD.pairs.viewer.isin(WORLD.viewers.viewer)).sum()
    entities = (~WORLD.pairs.entity.isin(WORLD.entities.entity)).sum()
    assert f"{viewers} pairs had no viewer row and {entities} had no entity row" in report


@pytest.mark.address_sanitizer
@pytest.mark.thread_sanitizer
@pytest.mark.parametrize("option", ["--grid=1x1", "--grid=3x4", "--plan=join"])
def test_every_plan_gives_xgboosts_scores(score, option):
    found = score(option)
    assert_same_scores(found, EXPECTED)
    assert found.entity.dtype == np.int32
    assert_missing_rows_were_counted(score.report)


@pytest.mark.parametrize("grid", ["1x5", "6x1", "2x400"])
def test_lopsided_grids_and_empty_cells(score, grid):
    assert_same_scores(score("--grid", grid), EXPECTED)


def test_by_default_tables_that_fit_are_not_shuffled(score):
    found = score()
    assert "2D hash-partitioned join on a 1x1 grid, with no shuffle" in score.report
    assert found.viewer.tolist() == WORLD.pairs.viewer.tolist()


@pytest.mark.address_sanitizer
def test_linear_models_agree_on_all_three_plans(farrow, score, tmp_path):
    rows = ROWS[FEATURES].assign(label=(signal(ROWS) > 0).astype(int))
    rows.astype({"active": "boolean"}).to_parquet(tmp_path / "rows.parquet")
    farrow("train", "rows.parquet", "-o", "linear")
    predicted = pd.read_csv(
        io.StringIO(farrow("predict", "linear", "rows.parquet").stdout), sep="\t"
    )
    expected = ROWS.assign(score=predicted.score)
    for options in (["--plan=grid"], ["--plan=join"], ["--plan=partial", "--grid=3x2"], []):
        assert_same_scores(score(*options, model="linear"), expected)
        assert_missing_rows_were_counted(score.report)
    assert "plan: partial scoring" in score.report

    farrow("train", "rows.parquet", "-o", "crossed", "--cross", "country:common")
    score(model="crossed")
    assert "plan: the 2D" in score.report
    for model in ("crossed", "follow.ubj"):
        assert "partial scoring needs" in score("--plan=partial", model=model, fails=True)


def test_partial_scoring_of_text_lists_and_two_models(farrow, score, tmp_path):
    bio = (
        WORLD.viewers.country.fillna("nowhere")
        + " is home, and I like "
        + WORLD.viewers.age.astype(str)
    )
    viewers = WORLD.viewers.assign(bio=bio)
    viewers.to_parquet(tmp_path / "viewers.parquet")
    rows = WORLD.pairs.merge(viewers).merge(WORLD.entities)
    rows["label"] = rows.bio.str.startswith("fr") + rows.topic.str[0]
    rows[["bio", "topic", "label"]].to_parquet(tmp_path / "rows.parquet")
    farrow(
        "train", "rows.parquet", "-o", "linear", "--loss=squared", "--kinds=bio:text", "--bits=8"
    )
    whole, partial = (
        score(f"--plan={plan}", "--times=linear", model="linear") for plan in ("grid", "partial")
    )
    assert whole.score.std() > 0.5
    assert_same_scores(partial, whole)


@pytest.mark.address_sanitizer
@pytest.mark.parametrize("option", ["--grid=2x3", "--plan=join"])
def test_two_models_a_dot_product_and_text_keys(score, tmp_path, option):
    world = WORLD.with_text_keys()
    world.save(tmp_path)
    features = ["affinity", "age"]
    utility = train_booster(ROWS, signal(ROWS), features)
    utility.save_model(tmp_path / "utility.json")
    expected = world.pairs.assign(score=EXPECTED.score * utility.inplace_predict(ROWS[features]))
    found = score(option, "--times=utility.json", "--dot=affinity=taste:topic")
    assert_same_scores(found, expected)


@pytest.mark.address_sanitizer
@pytest.mark.parametrize("text_keys", [False, True])
def test_top_k_breaks_ties_by_entity_on_every_plan(score, tmp_path, text_keys):
    world = WORLD.with_text_keys() if text_keys else WORLD
    world.save(tmp_path)
    coarse = train_booster(ROWS, signal(ROWS), ["common"])
    coarse.save_model(tmp_path / "coarse.json")
    expected = best(world.pairs.assign(score=coarse.inplace_predict(ROWS[["common"]])), 3)
    options = ("--grid=1x1", "--grid=2x5", "--plan=join")
    first, *others = (score(option, "--top=3", model="coarse.json") for option in options)
    in_order = first.sort_values("viewer", kind="stable")
    assert in_order.entity.tolist() == expected.entity.tolist()
    assert_same_scores(first, expected)
    assert all(other.equals(first) for other in others)


def test_top_k_of_a_viewer_with_very_many_pairs(score, tmp_path):
    random = np.random.default_rng(1)
    count = 400_000
    viewers = np.where(random.random(count) < 0.8, 0, random.integers(1, 5000, count))
    pairs = pd.DataFrame({"viewer": viewers, "entity": random.permutation(count)})
    pairs.assign(common=random.poisson(2, count), source=0.5).to_parquet(tmp_path / "many.parquet")
    everything = score(pairs="many.parquet")
    assert_same_scores(score("--top=7", pairs="many.parquet"), best(everything, 7))


def test_threads_do_not_change_the_file(score, tmp_path):
    score("--grid=2x2", "--threads=1")
    alone = (tmp_path / "out.parquet").read_bytes()
    score("--grid=2x2", "--threads=3")
    assert (tmp_path / "out.parquet").read_bytes() == alone


def shuffled_bytes(report):
    return int(re.search(r"shuffled: (\d+)", report)[1])


def test_pairs_in_cells_are_not_shuffled_again(score, tmp_path):
    score("--grid=2x3")
    with_pairs = shuffled_bytes(score.report)
    assert_same_scores(score("--grid=2x3", "--keep-cells=cells"), EXPECTED)
    assert_same_scores(score("--grid=2x3", pairs="cells"), EXPECTED)
    assert "stored cells" in score.report
    assert shuffled_bytes(score.report) < with_pairs / 5
    assert_same_scores(score("--grid=3x2", pairs="cells"), EXPECTED)

    cells = tmp_path / "cells" / "grid=2x3"
    shutil.copy(next((cells / "cell=4").iterdir()), cells / "cell=1" / "stray.parquet")
    assert "belongs in cell 4" in score("--grid=2x3", pairs="cells", fails=True)


def test_a_small_budget_chooses_a_grid(score, tmp_path):
    spare = pd.DataFrame({"entity": np.arange(1000, 60_000), "followers": 1, "quality": 0.5})
    entities = pd.concat([WORLD.entities, spare.astype({"quality": np.float32})])
    entities.to_parquet(tmp_path / "entities.parquet")
    assert_same_scores(score("--memory-limit=8MB"), EXPECTED)
    assert re.search(r"on a 1x[2-9] grid", score.report)
    assert "use a finer grid" in score("--memory-limit=8MB", "--grid=1x1", fails=True)


def test_other_formats_and_other_names_for_keys(score, tmp_path):
    WORLD.pairs.to_csv(tmp_path / "pairs.csv", index=False, sep=";")
    viewers = WORLD.viewers.drop(columns="taste").rename(columns={"viewer": "id"})
    viewers.to_csv(tmp_path / "viewers.tsv", index=False, sep="\t")
    WORLD.entities.astype({"entity": str}).to_parquet(tmp_path / "entities.parquet")
    found = score(pairs="pairs.csv", viewers="viewers.tsv", on="viewer=id,entity")
    assert_same_scores(found, EXPECTED)


@pytest.mark.parametrize("option", ["--grid=2x2", "--plan=join"])
def test_null_keys_match_nothing(score, tmp_path, option):
    def with_null_viewers(table):
        return table.assign(viewer=table.viewer.astype("Int64").mask(table.index < 2))

    World(
        with_null_viewers(WORLD.pairs[:2]), with_null_viewers(WORLD.viewers), WORLD.entities
    ).save(tmp_path)
    assert score(option, "--top=5").viewer.isna().tolist() == [True, True]
    assert "2 pairs had no viewer row" in score.report


@pytest.mark.parametrize("options", [[], ["--grid=2x2", "--top=1"], ["--plan=join"]])
def test_empty_tables(score, tmp_path, options):
    World(WORLD.pairs[:1], WORLD.viewers[:0], WORLD.entities[:0]).save(tmp_path)
    assert len(score(*options)) == 1
    WORLD.pairs[:0].to_parquet(tmp_path / "pairs.parquet")
    assert len(score(*options)) == 0


@pytest.mark.parametrize("option", ["--grid=1x1", "--grid=3x3", "--plan=join"])
@pytest.mark.parametrize("name", ["viewers", "entities"])
def test_a_repeated_key_fails_and_leaves_the_old_output(score, tmp_path, option, name):
    table = getattr(WORLD, name)
    pd.concat([table, table[5:6]]).to_parquet(tmp_path / f"{name}.parquet")
    (tmp_path / "out.parquet").write_text("old")
    before = set(tmp_path.iterdir())
    assert f"{name}: the key {table.iloc[5, 0]} is repeated" in score(option, fails=True)
    assert (tmp_path / "out.parquet").read_text() == "old"
    assert set(tmp_path.iterdir()) == before


@pytest.mark.address_sanitizer
@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda table: table.drop(columns="age"), '"age", which is no column'),
        (lambda table: table.assign(quality=1), "both the viewers and the entities have"),
        (lambda table: table.astype({"viewer": float}), "neither integers nor strings"),
        (lambda table: table.rename(columns={"viewer": "id"}), 'viewers have no column "viewer"'),
        (lambda table: table.assign(age="old"), r"viewer -?\d+ with entity \d+: .*old"),
    ],
)
def test_faults_in_a_table_are_named(score, tmp_path, change, words):
    change(WORLD.viewers).to_parquet(tmp_path / "viewers.parquet")
    assert re.search(words, score(fails=True))


def test_faults_in_the_request_are_named(score, tmp_path):
    assert "two key columns" in score(on="viewer", fails=True)
    assert "is not a grid" in score("--grid=4", fails=True)
    assert "no model reads" in score("--dot=other=taste:topic", fails=True)
    assert "pairs.parquet" in score("-o", "pairs.parquet", fails=True)
    three = train_booster(ROWS, ROWS.common % 3, objective="multi:softprob", num_class=3)
    three.save_model(tmp_path / "three.json")
    assert "3 classes" in score(model="three.json", fails=True)
    train_booster(ROWS, signal(ROWS), ["affinity"]).save_model(tmp_path / "dot.json")
    WORLD.viewers.assign(taste=[[1.0]] * len(WORLD.viewers)).to_parquet(
        tmp_path / "viewers.parquet"
    )
    assert "not 1 and 6" in score("--dot=affinity=taste:topic", model="dot.json", fails=True)


def test_a_key_cannot_have_the_name_of_the_result(score, tmp_path):
    WORLD.pairs.rename(columns={"viewer": "Score"}).to_parquet(tmp_path / "pairs.parquet")
    assert "rename the key" in score(on="Score=viewer,entity", fails=True)
