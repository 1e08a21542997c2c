"""Small tables to score, and the answers by a pandas join."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

FEATURES = ["common", "source", "age", "country", "active", "followers", "quality"]
COUNTRIES = pd.CategoricalDtype(["de", "fr", "in", "us"])


@dataclass
class World:
    pairs: pd.DataFrame
    viewers: pd.DataFrame
    entities: pd.DataFrame

    def save(self, folder):
        for name, table in vars(self).items():
            table.to_parquet(folder / f"{name}.parquet", row_group_size=5000)

    def with_text_keys(self):
        def spell(table):
            keys = table.columns.intersection(["viewer", "entity"])
            return table.assign(**{key: "é" + table[key].astype(str) for key in keys})

        return World(spell(self.pairs), spell(self.viewers), spell(self.entities))

    def joined(self):
        rows = self.pairs.merge(self.viewers, how="left").merge(self.entities, how="left")
        rows["affinity"] = [
            np.dot(a.astype(float), b) if a is not np.nan and b is not np.nan else np.nan
            for a, b in zip(rows.taste, rows.topic, strict=True)
        ]
        return rows.astype({"active": float, "country": COUNTRIES}).drop(columns=["taste", "topic"])


def make_world(pairs=12_000, viewers=700, entities=300):
    """A third of the pairs have one entity, and some have no viewer or no entity row."""
    random = np.random.default_rng(0)
    entity = np.where(random.random(pairs) < 0.33, 7, random.integers(0, entities + 9, pairs))
    keys = {"viewer": random.integers(-5, viewers, pairs) * 1_000_003, "entity": entity}
    candidates = pd.DataFrame(keys).astype({"entity": np.int32}).drop_duplicates()
    candidates["common"] = random.poisson(2, len(candidates))
    candidates["source"] = random.random(len(candidates)).round(1)
    ages = np.where(random.random(viewers) < 0.1, np.nan, random.uniform(18, 70, viewers))
    return World(
        candidates.reset_index(drop=True),
        pd.DataFrame(
            {
                "viewer": random.permutation(viewers) * 1_000_003,
                "age": ages,
                "country": random.choice([*COUNTRIES.categories, None], viewers),
                "active": random.random(viewers) < 0.5,
                "taste": list(random.normal(size=(viewers, 6)).astype(np.float32)),
            }
        ),
        pd.DataFrame(
            {
                "entity": random.permutation(entities),
                "followers": random.zipf(2, entities).astype(np.int32),
                "quality": random.normal(size=entities).astype(np.float32),
                "topic": list(random.normal(size=(entities, 6)).astype(np.float32)),
            }
        ),
    )


def signal(rows):
    numbers = rows.select_dtypes("number").fillna(0)
    return (
        numbers.common * numbers.quality / 2
        + (numbers.age - 40) / 20
        + (rows.country == "fr")
        + numbers.active * numbers.source
        + numbers.affinity / 3
    )


def train_booster(rows, labels, features=FEATURES, **parameters):
    import xgboost as xgb  # which the Spark environment lacks

    data = xgb.DMatrix(rows[features], labels, enable_categorical=True)
    return xgb.train({"max_depth": 4, "nthread": 1, **parameters}, data, 12)


def assert_same_scores(found, expected):
    assert list(found.columns) == ["viewer", "entity", "score"]
    found, expected = (table.sort_values(["viewer", "entity"]) for table in (found, expected))
    assert found.viewer.tolist() == expected.viewer.tolist()
    assert found.entity.tolist() == expected.entity.tolist()
    np.testing.assert_allclose(found.score, expected.score, rtol=1e-5, atol=1e-5)


def best(scored, count):
    ranked = scored.sort_values(["viewer", "score", "entity"], ascending=[True, False, True])
    return ranked.groupby("viewer").head(count)
