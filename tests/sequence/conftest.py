import numpy as np
import pytest


@pytest.fixture(autouse=True)
def cold_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LNPC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def protein():
    """Makes a random sequence of a given length."""
    random = np.random.default_rng(0)
    return lambda length: "".join(random.choice(list("ACDEFGHIKLMNPQRSTVWY"), length))
