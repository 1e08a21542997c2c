"""Generated viewers, entities and skewed pairs, with models over their 48 columns."""

from pathlib import Path

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.parquet as pq

WIDTHS = {"pairs": 8, "viewers": 16, "entities": 24}
FEATURES = [f"{table[0]}{i}" for table, width in WIDTHS.items() for i in range(width)]
ROW_GROUP = 122_880  # DuckDB's own


def columns(
    random: np.random.Generator, table: str, rows: int
) -> dict[str, npt.NDArray[np.float32]]:
    return {
        f"{table[0]}{i}": random.standard_normal(rows, np.float32) for i in range(WIDTHS[table])
    }


def write_tables(folder: Path, pairs: int, viewers: int, entities: int, embedding: int = 0) -> None:
    """An entity's share of the pairs falls as 1/rank. The pairs are in no order."""
    folder.mkdir()
    random = np.random.default_rng(0)
    viewer_keys, entity_keys = (random.permutation(n) * 7 + 1 for n in (viewers, entities))
    ranks = ((entities + 1) ** random.random(pairs)).astype(np.int64) - 1
    keys = {
        "pairs": {"viewer": random.choice(viewer_keys, pairs), "entity": entity_keys[ranks]},
        "viewers": {"viewer": viewer_keys},
        "entities": {"entity": np.sort(entity_keys)},
    }
    for (name, own_keys), rows in zip(keys.items(), (pairs, viewers, entities), strict=True):
        table = pa.table({**own_keys, **columns(random, name, rows)})
        if embedding and name != "pairs":
            values = random.standard_normal(rows * embedding, np.float32)
            table = table.append_column(
                "embedding", pa.FixedSizeListArray.from_arrays(values, embedding)
            )
        pq.write_table(table, folder / f"{name}.parquet", ROW_GROUP, use_dictionary=False)


def training_rows(extra: list[str], rows: int = 100_000, seed: int = 1) -> pa.Table:
    """Every seed gives other rows of the same problem."""
    random = np.random.default_rng(seed)
    names = FEATURES + extra
    matrix = random.standard_normal((rows, len(names)), np.float32)
    weights = np.random.default_rng(0).normal(0, 0.3, len(names))
    margin = matrix @ weights + (matrix[:, :8] * matrix[:, 24:32]).sum(1) / 2
    label = random.random(rows) < 1 / (1 + np.exp(-margin))
    return pa.table({**dict(zip(names, matrix.T, strict=True)), "label": label.astype(np.int32)})


def write_trees(path: Path, rounds: int, extra: list[str], **settings: float) -> None:
    import xgboost

    rows = training_rows(extra).to_pandas()
    data = xgboost.DMatrix(rows.drop(columns="label"), rows.label)
    booster = xgboost.train({"objective": "binary:logistic", **settings}, data, rounds)
    path.write_bytes(booster.save_raw("ubj"))


def write_booster(path: Path, *extra: str) -> None:
    write_trees(path, 100, list(extra), max_depth=6)


def write_forest(path: Path) -> None:
    write_trees(path, 1, [], max_depth=12, num_parallel_tree=40, colsample_bynode=0.15)


def write_training_rows(path: Path, rows: int, seed: int) -> None:
    pq.write_table(training_rows([], rows, seed), path, ROW_GROUP, use_dictionary=False)
