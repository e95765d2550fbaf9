import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, sparse

import lnpc
from lnpc.methods import lnpc as lnpc_method

BOTH = pytest.mark.parametrize("method", ["lnp", "lnpc"])


def connected(proteins=120, terms=30, share=0.08, seed=0):
    """A weighted network with a ring through it, and a fifth of the proteins unannotated."""
    random = np.random.default_rng(seed)
    ring = np.roll(np.eye(proteins), 1, axis=1)
    links = lnpc.example(proteins, 5, mean_degree=8, seed=seed).adjacency + ring
    labels = random.random((proteins, terms)) < share
    labels[np.arange(terms) % (proteins // 2), np.arange(terms)] = True
    labels[-proteins // 5 :] = False
    return lnpc.Dataset(links, labels)


def literal_weights(data, lifted=False):
    """Eq. 10 to 12, as dense as they are written."""
    links, labels, annotated = data.adjacency.toarray(), data.labels.toarray().astype(float), data.annotated
    votes = (links @ labels).round(9)
    fourth = np.sort(np.pad(votes, [(0, 0), (0, 4)]))[:, [-4]]
    z = 2 * np.where(annotated[:, None], labels, votes > fourth) - 1
    rows = z[annotated] / np.linalg.norm(z[annotated], axis=0)
    lengths = np.linalg.norm(z, axis=1)
    affinity = z @ (rows.T @ rows) @ z.T / np.outer(lengths, lengths) + lifted * (len(data.terms) + 1)
    np.fill_diagonal(affinity, 0)
    return links + links.sum() / affinity.sum() * affinity


def eigenvector(weights, data, term):
    """The finite eigenpair of Lv = λEv (Eq. 6) among the vectors of mean zero."""
    positive = data.labels[:, [term]].toarray().ravel() > 0
    negative = data.annotated & ~positive
    e = positive / positive.sum() - negative / negative.sum()
    basis = linalg.null_space(np.ones((1, len(e))))
    laplacian = np.diag(weights.sum(axis=1)) - weights
    vector = basis @ linalg.eigh(basis.T @ np.outer(e, e) @ basis, basis.T @ laplacian @ basis)[1][:, -1]
    return unit(vector * np.sign(vector @ e))


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=0)


@pytest.mark.parametrize(("terms", "share"), [(17, 0.12), (30, 0.08), (400, 0.03)])
@BOTH
def test_equals_the_generalised_eigenproblem(method, terms, share):
    data = connected(terms=terms, share=share)
    assert not lnpc_method.fit(data).notes
    weights = literal_weights(data) if method == "lnpc" else data.adjacency.toarray()
    scores = unit(lnpc.score(data, method))
    for term in (0, 5, terms - 1):
        assert np.linalg.norm(scores[:, term] - eigenvector(weights, data, term)) < 5e-4


@pytest.mark.parametrize(("terms", "share"), [(3, 0.4), (40, 0.5)])
def test_ill_posed_labels_use_the_lifted_affinity_and_say_so(terms, share):
    data = connected(terms=terms, share=share)
    weights = literal_weights(data)
    assert np.linalg.eigvalsh(np.diag(weights.sum(axis=1)) - weights)[0] < -1e-6
    assert "W_L + K + 1" in lnpc_method.fit(data).notes[0]
    expected = eigenvector(literal_weights(data, lifted=True), data, 1)
    assert np.linalg.norm(unit(lnpc.score(data, "lnpc"))[:, 1] - expected) < 5e-4


@pytest.mark.filterwarnings("ignore")
def test_lnp_is_poisson_learning():
    graphlearning = pytest.importorskip("graphlearning")
    data = connected()
    rows = np.flatnonzero(data.annotated)
    classes = data.labels[rows][:, [3]].toarray().ravel().astype(int)
    poisson = graphlearning.ssl.poisson(sparse.csr_matrix(data.adjacency), tol=1e-8).fit(rows, classes)
    assert np.corrcoef(poisson[:, 1], lnpc.score(data, "lnp")[:, 3])[0, 1] > 0.99999


def test_lnp_on_several_components_solves_the_shifted_laplacian():
    data = lnpc.example(200, 6, mean_degree=2)
    assert data.graph.components.max() > 5
    links = data.adjacency.toarray()
    positive = data.labels.toarray()
    negative = data.annotated[:, None] - positive
    e = positive / positive.sum(axis=0) - negative / negative.sum(axis=0)
    degrees = links.sum(axis=1)
    expected = np.linalg.solve(np.diag(degrees + 1e-4 * degrees.mean()) - links, e)
    assert np.linalg.norm(lnpc.score(data, "lnp") - expected) < 1e-3 * np.linalg.norm(expected)


def test_tied_votes_start_no_term():
    labels = np.zeros((3, 6))
    labels[0, :5] = labels[1, 0] = 1
    data = lnpc.Dataset([[0, 0, 1], [0, 0, 1], [1, 1, 0]], labels)
    assert lnpc_method.starting_labels(data).toarray()[2].tolist() == [1, 0, 0, 0, 0, 0]


@BOTH
@given(seed=st.integers(0, 1000), terms=st.sampled_from([2, 20, 90]), degree=st.sampled_from([3, 12]))
def test_names_and_order_change_no_score(method, seed, terms, degree):
    data, random = lnpc.example(150, terms, mean_degree=degree, seed=seed), np.random.default_rng(seed)
    rows, columns = random.permutation(150), random.permutation(terms)
    shuffled = lnpc.Dataset(data.adjacency[rows][:, rows], data.labels[rows][:, columns], proteins=-rows)
    scores = lnpc.score(data, method)
    assert (
        np.abs(lnpc.score(shuffled, method) - scores[rows][:, columns]).max() <= 3e-4 * np.abs(scores).max()
    )


@BOTH
@given(seed=st.integers(0, 1000), scale=st.sampled_from([1e-9, 0.37, 1000, 1e9]))
def test_scaling_the_weights_changes_no_ranking(method, seed, scale):
    data = lnpc.example(150, 20, seed=seed)
    scores = lnpc.score(data, method)
    scaled = scale * lnpc.score(lnpc.Dataset(scale * data.adjacency, data.labels), method)
    assert np.abs(scaled - scores).max() <= 3e-4 * np.abs(scores).max()


def test_memory_is_not_quadratic():
    data = lnpc.example(20_000, 20_000, mean_degree=4)
    tracemalloc.start()
    lnpc_method.fit(data).score(slice(0, 64))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000**2  # a byte for each pair of proteins, or of terms
