"""What every registered method must do."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import lnpc
from lnpc.methods import METHODS, method_named

pytestmark = pytest.mark.parametrize(
    "method", [name for name in METHODS if name != "homology"]
)  # it needs hits

PATH = np.eye(6, k=1)
AWKWARD = {
    "no links": (np.zeros((6, 6)), np.eye(6, 2)),
    "no labels": (PATH, np.zeros((6, 2))),
    "one protein": (np.zeros((1, 1)), [[1]]),
    "a gene list": (PATH, [[1], [1], [0], [0], [0], [0]]),
    "all annotated": (PATH, np.eye(2)[[0, 0, 0, 1, 1, 1]]),
    "tiny weights": (PATH * 1e-12, np.eye(6, 2)),
    "huge weights": (PATH * 1e12, np.eye(6, 2)),
}


@pytest.fixture(scope="module")
def data():
    """The last three proteins are unannotated: a linked pair and a lone one. The last term is empty."""
    core = lnpc.example(proteins=120, terms=5, mean_degree=8)
    links = sparse.block_diag([core.adjacency, np.eye(3, k=1) * [0, 1, 0]])
    return lnpc.Dataset(links, np.pad(core.labels.toarray(), ((0, 3), (0, 1))))


def test_scores_are_finite_and_repeatable(method, data):
    scores = lnpc.score(data, method, seed=3)
    assert scores.shape == data.labels.shape
    assert np.isfinite(scores).all()
    assert_array_equal(scores, lnpc.score(data, method, seed=3))


def test_a_term_scores_the_same_in_any_block(method, data):
    part = data.parts()[0].data
    model, count = method_named(method)(part, 0), len(part.terms)
    whole = np.array(model.score(slice(0, count)))
    assert whole.shape == part.labels.shape
    assert_allclose(np.hstack([model.score(slice(0, 1)), model.score(slice(1, count))]), whole, atol=1e-4)


def test_nothing_is_called_without_evidence(method, data):
    result = lnpc.predict(data, method)
    assert ((result.probabilities >= 0) & (result.probabilities <= 1)).all()
    assert not result.calls[-3:].any()
    assert not result.calls[:, -1].any()


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gives_finite_scores(method, case):
    data = lnpc.Dataset(*AWKWARD[case])
    scores = lnpc.score(data, method)
    assert scores.shape == data.labels.shape
    assert np.isfinite(scores).all()
    if data.labels.nnz:
        assert np.isfinite(lnpc.predict(data, method).probabilities).all()
