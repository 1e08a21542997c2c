"""What bench/pairs.py and bench/trees.py time in Python."""

import duckdb
import farrow
import numpy as np
import pandas  # noqa: F401 (pyarrow would import it while the clock runs)
import pyarrow as pa
import pyarrow.parquet as pq
import xgboost

from bench.pairs_data import FEATURES
from bench.timing import timed


def join_in_duckdb(model: str, folder: str) -> None:
    """The three-way join, streamed to XGBoost in the largest batches that still helped."""
    query = f"""
        SELECT viewer, entity, {", ".join(FEATURES)} FROM read_parquet($pairs) p
        LEFT JOIN read_parquet($viewers) v USING (viewer)
        LEFT JOIN read_parquet($entities) e USING (entity)"""
    tables = {name: f"{folder}/{name}.parquet" for name in ("pairs", "viewers", "entities")}
    schema = pa.schema({"viewer": pa.int64(), "entity": pa.int64(), "score": pa.float32()})

    def run() -> None:
        booster = xgboost.Booster(model_file=model)
        connection = duckdb.connect(config={"preserve_insertion_order": False})
        connection.execute("SET streaming_buffer_size = '64MB'")
        with pq.ParquetWriter("scores.parquet", schema, use_dictionary=False) as writer:
            for batch in connection.sql(query, params=tables).to_arrow_reader(1 << 18):
                scores = booster.inplace_predict(pa.table(batch.select(FEATURES)))
                writer.write_batch(pa.record_batch([batch[0], batch[1], scores], schema))

    timed(run)


def predict(rows: str, scorer: str, model: str) -> None:
    """Each is given the layout that it is fastest on."""
    values = np.random.default_rng(0).standard_normal(int(rows) * len(FEATURES), np.float32)
    if scorer == "xgboost":
        booster = xgboost.Booster(model_file=model)
        timed(booster.inplace_predict, values.reshape(-1, len(FEATURES)))
    else:
        table = pa.table(list(values.reshape(len(FEATURES), -1)), FEATURES)
        timed(farrow.load(model).predict, table)


def predict_file(model: str, path: str) -> None:
    def run() -> None:
        scores = xgboost.Booster(model_file=model).inplace_predict(
            pq.read_table(path, columns=FEATURES)
        )
        pq.write_table(pa.table({"score": scores}), "scores.parquet", use_dictionary=False)

    timed(run)


def train_file(train: str, test: str) -> None:
    def run() -> xgboost.Booster:
        rows = pq.read_table(train)
        data = xgboost.QuantileDMatrix(rows.select(FEATURES), rows["label"].to_numpy())
        return xgboost.train({"objective": "binary:logistic", "eta": 0.1}, data, 100)

    rows = pq.read_table(test)
    guesses = timed(run).inplace_predict(rows.select(FEATURES)) > 0.5
    print(f"quality={(guesses == rows['label'].to_numpy()).mean()}")
