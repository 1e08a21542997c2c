import numpy as np
import pytest
from samples import make_reviews


@pytest.fixture(scope="session")
def reviews():
    return make_reviews(600)


@pytest.fixture(scope="session")
def matrix():
    """Numbers of which half are zero, and labels that a plane nearly separates."""
    random = np.random.default_rng(0)
    X = (random.normal(size=(400, 6)) * (random.random((400, 6)) < 0.5)).astype(np.float32)
    return X, (X @ np.arange(1, 7) + random.normal(size=400) / 4 > 0).astype(int)
