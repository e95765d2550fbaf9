import numpy as np
import pytest
from sklearn.preprocessing import normalize

from lnpc.linalg import nearest as module
from lnpc.linalg.nearest import nearest


def clustered(rows):
    random = np.random.default_rng(0)
    centres = random.normal(size=(30, 16))
    return normalize(centres[random.integers(30, size=rows)] + random.normal(0, 0.5, (rows, 16))).astype("f4")


@pytest.fixture
def small_cells(monkeypatch):
    for name, value in {"EXACT_ROWS": 100, "CELL_ROWS": 25, "PROBES": 6, "QUERY_ROWS": 400}.items():
        monkeypatch.setattr(module, name, value)


def test_the_search_is_exact_across_blocks(monkeypatch):
    monkeypatch.setattr(module, "BLOCK_ENTRIES", 1000)
    queries, targets = np.split(clustered(200), [50])
    rows, cosines = nearest(queries, targets, 7)
    assert np.allclose(cosines, -np.sort(-queries @ targets.T)[:, :7], atol=1e-6)
    assert np.allclose(cosines, np.take_along_axis(queries @ targets.T, rows, 1), atol=1e-6)


@pytest.mark.parametrize(("queries", "targets"), [(3, 2), (0, 2), (3, 0)])
def test_few_rows_are_fine(queries, targets):
    vectors = clustered(5)
    assert {part.shape for part in nearest(vectors[:queries], vectors[:targets], 50)} == {(queries, targets)}


def test_cells_find_nearly_all_and_always_the_same(small_cells):
    vectors = clustered(1000)
    rows, cosines = nearest(vectors, vectors, 10)
    assert np.allclose(cosines, np.take_along_axis(vectors @ vectors.T, rows, 1), atol=1e-6)
    assert np.mean(cosines > np.sort(vectors @ vectors.T)[:, [-10]] - 1e-6) > 0.95
    assert (rows == nearest(vectors, vectors, 10)[0]).all()


@pytest.mark.parametrize("vectors", [clustered(400), np.zeros((400, 4), "f4")])
def test_cells_give_as_many_distinct_rows_as_were_asked_for(small_cells, vectors):
    rows, cosines = nearest(vectors, vectors, 300)
    assert {len(set(row)) for row in rows} == {300}
    assert np.isfinite(cosines).all()
