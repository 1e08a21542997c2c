"""The timed parts of bench/pairs.py that are Python. Imports and making inputs are not counted."""

import sys
import time
from collections.abc import Callable

import numpy as np

from bench.pairs_data import FEATURES


def join_in_duckdb(model: str, folder: str) -> Callable[[], object]:
    """The three-way join, streamed to XGBoost in the largest batches that still helped."""
    import duckdb
    import pyarrow as pa
    import pyarrow.parquet as pq
    import xgboost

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
            for batch in connection.execute(query, tables).to_arrow_reader(1 << 18):
                scores = booster.inplace_predict(pa.table(batch.select(FEATURES)))
                writer.write_batch(pa.record_batch([batch[0], batch[1], scores], schema))

    return run


def predict(model: str, rows: str, scorer: str) -> Callable[[], object]:
    """Each is given the layout that it is fastest on."""
    matrix = np.random.default_rng(0).standard_normal((int(rows), len(FEATURES)), np.float32)
    if scorer == "xgboost":
        import xgboost

        booster = xgboost.Booster(model_file=model)
        return lambda: booster.inplace_predict(matrix)

    import farrow
    import pyarrow as pa

    loaded, table = farrow.load(model), pa.table(dict(zip(FEATURES, matrix.T, strict=True)))
    return lambda: loaded.predict(table)


if __name__ == "__main__":
    timed = globals()[sys.argv[1]](*sys.argv[2:])
    start = time.perf_counter()
    timed()
    print(f"seconds={time.perf_counter() - start}")
