"""Each baseline against a case worked from its definition."""

from functools import partial
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

import lnpc
from lnpc.methods import chi_square, functional_flow, iterative_majority, sinksource


def network(size, *links):
    weights = np.zeros((size, size))
    for first, second, *weight in links:
        weights[first, second] = weights[second, first] = weight[0] if weight else 1
    return weights


@pytest.fixture
def kite():
    """0 and 1 have the first term, 1 and 2 the second; 3 and 4 are unannotated."""
    links = network(5, (0, 3, 2), (1, 3), (2, 3), (2, 4, 3), (3, 4))
    return lnpc.Dataset(links, [[1, 0], [1, 1], [0, 1], [0, 0], [0, 0]])


@pytest.fixture(scope="module")
def tangle():
    """Random weights, and more terms than fit in one block."""
    rng = np.random.default_rng(1)
    links = np.triu(rng.random((40, 40)) < 0.1, 1) + np.eye(40, k=1) > 0
    labels = (rng.random((40, 70)) < 0.3) & (np.arange(40) % 3 > 0)[:, None]
    return lnpc.Dataset(links * rng.uniform(0.2, 2, (40, 40)), labels)


def dense(data):
    return data.adjacency.toarray(), data.labels.toarray().astype(float), data.annotated


def test_naive_scores_the_frequency_among_the_annotated(kite):
    assert_allclose(lnpc.score(kite, "naive"), np.full((5, 2), 2 / 3), rtol=1e-6)


def test_degree_counts_links(kite):
    assert lnpc.score(kite, "degree").T.tolist() == [[1, 1, 2, 4, 2]] * 2


def test_majority_sums_weights(kite):
    assert lnpc.score(kite, "majority")[3:].tolist() == [[3, 2], [0, 3]]


def test_chi_square_is_signed_by_enrichment(kite):
    # Protein 3 has just the expected 2 of 3. Protein 4 has one annotated partner, so x = 2/3.
    assert_allclose(lnpc.score(kite, "chi-square")[3:], [[0, 0], [-2 / 3, 1 / 6]], rtol=1e-6)
    assert_allclose(lnpc.score(kite, partial(chi_square.fit, signed=False))[4], [2 / 3, 1 / 6], rtol=1e-6)


@pytest.mark.parametrize("radius", [1, 2, 3])
def test_chi_square_counts_each_protein_in_the_radius_once(tangle, radius):
    links, labels, annotated = dense(tangle)
    distances = shortest_path(links, unweighted=True)
    near = (distances > 0) & (distances <= radius)
    expected = np.outer(near @ (1.0 * annotated), labels[annotated].mean(axis=0))
    excess = near @ labels - expected
    wanted = excess * abs(excess) / np.where(expected > 0, expected, 1)
    assert_allclose(lnpc.score(tangle, partial(chi_square.fit, radius=radius)), wanted, atol=1e-5)


def test_functional_flow_along_a_path():
    # Protein 1 gains 1 a step. It passes on 1/2, then 3/4, since its reservoir holds 1, then 3/2.
    data = lnpc.Dataset(network(3, (0, 1), (1, 2)), [[1], [0], [0]], annotated=[True, False, True])
    assert lnpc.score(data, partial(functional_flow.fit, steps=3)).ravel().tolist() == [0, 3, 1.25]


def test_functional_flow_equals_a_dense_simulation(tangle):
    links, labels, _ = dense(tangle)
    scores, shares = lnpc.score(tangle, "functional-flow"), links / links.sum(axis=1, keepdims=True)
    for term in (0, 69):
        reservoirs, inflow = 1e30 * labels[:, term], 0
        for _ in range(6):
            flows = np.minimum(links, reservoirs[:, None] * shares) * (reservoirs[:, None] > reservoirs)
            reservoirs, inflow = (
                reservoirs + flows.sum(axis=0) - flows.sum(axis=1),
                inflow + flows.sum(axis=0),
            )
        assert_allclose(scores[:, term], inflow, rtol=1e-4, atol=1e-5)


def test_hopfield_by_hand(kite):
    # First term: 4 always follows 2 to −1, so 3 gets 2 + 1 − 1 − 1 of 5, and 4 gets −3 + 1 of 4.
    # Second term: 4 follows 2 to +1, so 3 gets −2 + 1 + 1 + 1, and 4 gets 3 + 1.
    assert_allclose(lnpc.score(kite, "hopfield"), [[1, -1], [1, 1], [-1, 1], [0.2, 0.2], [-0.5, 1]])


def test_hopfield_ends_in_a_stable_state(tangle):
    links, _, annotated = dense(tangle)
    scores = lnpc.score(tangle, "hopfield")
    inputs = links @ np.sign(scores) / links.sum(axis=1, keepdims=True)
    assert_allclose(scores[~annotated], inputs[~annotated], atol=1e-6)


def test_fs_weight_by_hand():
    # N₀ = {0, 1}, N₁ = {0, 1, 2}, N₂ = {1, 2}, λ = 0: S(0, 1) = 1 · 4/5, and S(0, 2) = 2/3 · 2/3.
    data = lnpc.Dataset(network(3, (0, 1), (1, 2)), [[0, 0], [1, 0], [0, 1]])
    assert_allclose(lnpc.score(data, "fs-weight")[0], np.array([4 / 5, 4 / 9]) / (4 / 5 + 4 / 9), rtol=1e-6)


def test_fs_weight_equals_its_definition_in_sets(tangle):
    links, labels, annotated = dense(tangle)
    near = [{protein, *np.flatnonzero(row)} for protein, row in enumerate(links)]
    mean_degree = (links > 0).sum(axis=1).mean()

    def one_way(u, v):
        return 2 * len(u & v) / (len(u - v) + 2 * len(u & v) + max(0, mean_degree - len(u)))

    weights = np.array([[one_way(u, v) * one_way(v, u) * (u is not v) for v in near] for u in near])
    assert_allclose(
        lnpc.score(tangle, "fs-weight"), weights @ labels / (weights @ annotated)[:, None], atol=1e-6
    )


def test_genemania_solves_its_equation(tangle):
    links, labels, annotated = dense(tangle)
    normalised = links / np.sqrt(np.outer(links.sum(axis=1), links.sum(axis=1)))
    signs = 2 * labels - 1
    signs[~annotated] = signs[annotated].mean(axis=0)
    wanted = np.linalg.solve(np.diag(1 + normalised.sum(axis=1)) - normalised, signs)
    assert_allclose(lnpc.score(tangle, "genemania"), wanted, atol=5e-4)


def test_sinksource_by_hand(kite):
    # With α = 1/2: s₃ = (3 + s₄)/10 and s₄ = s₃/8 for the first term.
    scores = lnpc.score(kite, partial(sinksource.fit, alpha=0.5))
    assert_allclose(scores[:, 0], [1, 1, 0, 24 / 79, 3 / 79], atol=1e-4)


def test_sinksource_is_a_fixed_point(tangle):
    links, labels, annotated = dense(tangle)
    scores = lnpc.score(tangle, "sinksource")
    assert_array_equal(scores[annotated], labels[annotated])
    assert_allclose(
        scores[~annotated], (0.95 * links @ scores / links.sum(axis=1)[:, None])[~annotated], atol=2e-4
    )


def test_logistic_is_at_the_optimum_of_its_penalised_likelihood(tangle):
    # There the coefficients are Xᵀ(y − p), and the errors sum to zero.
    data = tangle.select_terms(np.arange(3))
    links, labels, annotated = dense(data)
    scores = lnpc.score(data, "logistic")
    errors = (labels - 1 / (1 + np.exp(-scores)))[annotated]
    intercepts = scores - links @ links[annotated].T @ errors
    assert abs(errors.sum(axis=0)).max() < 0.01
    assert np.ptp(intercepts, axis=0).max() < 0.05


def test_iterative_majority_overrules_the_local_vote():
    # Alone, 3 would take the first term by 2 to 1. Its link to 4, which is tied to the second, weighs more.
    links = network(5, (0, 3, 2), (1, 3), (3, 4, 2), (2, 4, 4))
    data = lnpc.Dataset(links, [[1, 0], [0, 1], [0, 1], [0, 0], [0, 0]])
    scores = lnpc.score(data, "iterative-majority")
    assert scores[3:, 1].min() > 0.95
    assert_allclose(scores.sum(axis=1), 1)


def test_iterative_majority_shares_tied_terms_evenly():
    data = lnpc.Dataset(network(3, (0, 2), (1, 2)), [[1, 0], [0, 1], [0, 0]])
    assert_allclose(lnpc.score(data, partial(iterative_majority.fit, runs=2000))[2], 0.5, atol=0.04)


@pytest.mark.parametrize("seed", range(4))
def test_iterative_majority_finds_the_optimum_of_an_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    links = (np.triu(rng.random((14, 14)) < 0.3, 1) | np.eye(14, k=1, dtype=bool)) * rng.uniform(
        0.5, 2, (14, 14)
    )
    data = lnpc.Dataset(links, np.vstack([np.eye(3), np.eye(3), np.zeros((8, 3))]))
    links, labels, _ = dense(data)
    choices = np.eye(3)[list(product(range(3), repeat=8))]
    agreeing = np.einsum("cik,cik->c", choices, links[6:] @ labels + links[6:, 6:] @ choices / 2)
    one_run = partial(iterative_majority.fit, runs=1)
    ends = [lnpc.score(data, one_run, seed=run)[6:].argmax(axis=1) for run in range(12)]
    reached = agreeing[np.ravel_multi_index(np.transpose(ends), [3] * 8)]
    assert reached.max() == agreeing.max()
    assert reached.mean() > 0.95 * agreeing.max()


def test_iterative_majority_reaches_the_end_of_a_long_chain_and_no_further():
    labels = np.zeros((300, 2))
    labels[0, 1] = 1
    data = lnpc.Dataset(sparse.eye_array(300, k=1), labels, annotated=np.arange(300) == 290)
    scores = lnpc.score(data, "iterative-majority")
    assert (scores[:290] == [0, 1]).all()
    assert not scores[290:].any()  # protein 290 has no term to pass on


@pytest.mark.parametrize(
    "fit",
    [
        partial(chi_square.fit, radius=0),
        partial(functional_flow.fit, steps=0),
        partial(iterative_majority.fit, runs=0),
        partial(sinksource.fit, alpha=1),
    ],
)
def test_impossible_settings_are_refused(kite, fit):
    with pytest.raises(lnpc.InputError):
        lnpc.score(kite, fit)
