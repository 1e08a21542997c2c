"""examples/follow, end to end."""

import io
import os
import subprocess

import numpy as np
import pandas as pd
import pytest


def run_example(root, build, folder, *edges):
    environment = {**os.environ, "PATH": f"{build}:{os.environ['PATH']}", "MEMBERS": "1200"}
    command = [root / "examples/follow/run", folder, *edges]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return pd.read_csv(io.StringIO(done.stdout), sep="\t", index_col="method").recall_at_10


@pytest.fixture(scope="module")
def generated(root, build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("follow")
    return folder, run_example(root, build, folder)


def test_everyone_gets_a_fresh_list_and_recall_counts_all_test_edges(generated):
    folder, recall = generated
    edges, lists = (pd.read_parquet(folder / f"{name}.parquet") for name in ("edges", "lists"))
    assert not edges.duplicated(["viewer", "entity"]).any()
    assert not lists.duplicated(["method", "viewer", "entity"]).any()
    assert len(lists) == 3 * 10 * edges.viewer.nunique()
    assert not (lists.viewer == lists.entity).any()
    hits = lists.merge(edges)
    assert set(hits.use) == {"test"}
    expected = hits.groupby("method").size() / (edges.use == "test").sum()
    np.testing.assert_allclose(recall[expected.index], expected, atol=1e-4)
    assert min(recall.linear, recall.trees) > 1.3 * recall.popularity


def test_reranking_scores_the_list_with_the_new_follow(generated, build, farrow, tmp_path):
    files = [generated[0] / "trees.model", generated[0] / "one_list.tsv"]
    lines = subprocess.check_output([build / "examples/follow-rerank", *files], text=True)
    found = pd.read_csv(io.StringIO(lines), sep="\t", names=["entity", "score"], nrows=10)
    rows = pd.read_csv(files[1], sep="\t")
    rows["similarity"] += rows.cosine_with_new_follow
    rows["closest"] = np.maximum(rows.closest, rows.cosine_with_new_follow)
    rows["follows"] += 1
    rows["log_follows"] = np.log1p(rows.follows)
    rows.to_parquet(tmp_path / "fresh.parquet")
    scores = pd.read_csv(io.StringIO(farrow("predict", files[0], "fresh.parquet").stdout), sep="\t")
    expected = scores.score.set_axis(rows.entity)
    np.testing.assert_allclose(found.score, expected.nlargest(10), atol=1e-5)
    np.testing.assert_allclose(found.score, expected[found.entity], atol=1e-5)


@pytest.mark.slow
def test_models_beat_popularity_on_wikipedias_votes(root, build, public_data, tmp_path):
    recall = run_example(root, build, tmp_path, public_data / "wiki-vote/edges.txt")
    assert min(recall.linear, recall.trees) > 2 * recall.popularity
