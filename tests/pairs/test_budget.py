"""Peak resident memory, with entity features of four times the budget."""

import subprocess

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pairs.world import assert_same_scores, train_booster

BUDGET = 128 << 20
WIDTH = 128
ENTITIES = 4 * BUDGET // (4 * WIDTH)


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["columns", "list"])
def test_the_budget_holds(build, tmp_path, layout):
    values = np.random.default_rng(0).random((WIDTH, ENTITIES), np.float32)
    pairs = pd.DataFrame({"viewer": 0, "entity": np.arange(0, ENTITIES, 101)})
    if layout == "columns":
        features = {f"e{i}": column for i, column in enumerate(values)}
        rows, options = pd.DataFrame(values.T[::101], columns=list(features)), []
    else:
        features = {"topic": pa.FixedSizeListArray.from_arrays(values.T.ravel(), WIDTH)}
        rows, options = pd.DataFrame({"dot": values[5, ::101]}), ["--dot=dot=taste:topic"]
    entities = pa.table({"entity": np.arange(ENTITIES), **features})
    pq.write_table(entities, tmp_path / "entities", compression="none", use_dictionary=False)
    pd.DataFrame({"viewer": [0], "taste": [np.eye(WIDTH)[5]]}).to_parquet(tmp_path / "viewers")
    pairs.to_parquet(tmp_path / "pairs")
    model = train_booster(rows, rows.sum(axis=1), list(rows))
    model.save_model(tmp_path / "model.json")

    tables = [f"--{name}={name}" for name in ("pairs", "viewers", "entities")]
    words = ["model.json", *tables, "--on=viewer,entity", f"--memory-limit={BUDGET}", *options]
    command = [
        build / "bench/stopwatch",
        "cost",
        build / "farrow",
        "score-pairs",
        *words,
        "-o",
        "out",
    ]
    subprocess.run(command, cwd=tmp_path, check=True)
    (tmp_path / "entities").unlink()
    assert int((tmp_path / "cost").read_text().split()[1]) <= BUDGET
    assert_same_scores(
        pd.read_parquet(tmp_path / "out"), pairs.assign(score=model.inplace_predict(rows))
    )
