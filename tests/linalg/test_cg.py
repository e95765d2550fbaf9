import numpy as np
import pytest
from scipy import sparse

import lnpc
from lnpc.linalg import cg
from lnpc.linalg.cg import System, solve


def random_links(size, seed=0):
    links = sparse.random_array((size, size), density=0.05, rng=seed)
    return sparse.csr_array(sparse.triu(links, 1) + sparse.triu(links, 1).T)


def residuals(matrix, solution, rhs):
    return np.linalg.norm(matrix @ solution.astype(float) - rhs, axis=0) / np.linalg.norm(rhs, axis=0)


@pytest.mark.parametrize("width", [1, 17, 64, 130])
@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
def test_true_residual_meets_the_tolerance(width, scale):
    random, links = np.random.default_rng(0), random_links(200)
    diagonal, factor, signs = links.sum(axis=1) + 1, random.normal(0, 0.03, (200, 2)), np.array([1.0, -1.0])
    dense = np.diag(diagonal) - links.toarray() + factor * signs @ factor.T
    rhs = random.normal(size=(200, width))
    solution = solve(System(scale * diagonal, scale * links, scale**0.5 * factor, signs), rhs)
    assert residuals(scale * dense, solution, rhs).max() <= 1e-4


def test_sparse_factor():
    factor, rhs = random_links(150)[:100], np.random.default_rng(0).normal(size=(100, 3))
    expected = np.linalg.solve(np.eye(100) + (factor @ factor.T).toarray(), rhs)
    assert solve(System(np.ones(100), factor=factor), rhs, 1e-6) == pytest.approx(expected, abs=1e-4)


def test_a_long_chain_is_solved():
    size = 5000
    links = sparse.csr_array(sparse.eye_array(size, k=1) + sparse.eye_array(size, k=-1))
    rhs = np.zeros((size, 1))
    rhs[0] = 1
    # Grounded past both ends, so the potential falls in a straight line.
    solution = solve(System(np.full(size, 2.0), links), rhs)
    assert solution.ravel() == pytest.approx(np.arange(size, 0, -1) / (size + 1), abs=1e-3)


def test_a_zero_column_gives_zeros():
    assert not solve(System(np.ones(5)), np.zeros((5, 2))).any()


def test_a_system_without_a_solution_is_an_error():
    links = sparse.csr_array(np.ones((4, 4)) - np.eye(4))
    with pytest.raises(lnpc.ConvergenceError):
        solve(System(links.sum(axis=1), links), np.ones((4, 1)))


def test_a_laplacian_needs_half_the_steps_and_no_second_attempt(monkeypatch):
    links = lnpc.example(600, 2, mean_degree=12).adjacency
    degrees, rhs = links.sum(axis=1) + 0.01, np.random.default_rng(0).normal(size=(600, 5))
    descend, steps = cg._descend, []
    monkeypatch.setattr(cg, "_descend", lambda *arrays: steps.append(arrays[0].dtype) or descend(*arrays))
    matrix = np.diag(degrees) - links.toarray()
    assert residuals(matrix, solve(System(degrees, links), rhs), rhs).max() <= 1e-4
    split = len(steps)
    monkeypatch.setattr(cg, "LAPLACIAN_LIKE", 2)
    solve(System(degrees, links), rhs)
    assert split < 0.6 * (len(steps) - split) and set(steps) == {np.dtype("f4")}
