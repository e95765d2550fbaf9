import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit

from lnpc.linalg import local, sweep
from lnpc.linalg.neighbours import gram_summary, strongest_entries
from lnpc.linalg.perceptron import Batches, Perceptron
from lnpc.linalg.products import multiply, new_block


@pytest.mark.parametrize("width", [1, 64, 65])
def test_multiply(width):
    matrix = sparse.random_array((30, 50), density=0.1, rng=0, format="csr")
    dense = np.random.default_rng(0).normal(size=(50, width))
    assert multiply(matrix, dense) == pytest.approx(matrix @ dense, abs=1e-5)
    with pytest.raises(ValueError, match="cannot multiply"):
        multiply(matrix, dense[1:])


def test_sweep_inverts_across_tiles(monkeypatch):
    monkeypatch.setattr(sweep, "TILE", 16)
    points = np.random.default_rng(0).normal(size=(70, 9))
    matrix = (points @ points[:45].T + np.eye(70, 45)).astype(np.float32)
    inverse = np.linalg.inv(matrix[:45].astype(float))
    expected = np.vstack([-inverse, matrix[45:] @ inverse])
    sweep.sweep(matrix)
    assert matrix == pytest.approx(expected, abs=1e-4)


def test_gram_summary():
    factor = sparse.random_array((40, 30), density=0.15, rng=1, format="csr", dtype=np.float32)
    gram = (factor @ factor.T).toarray()
    nearest, lengths = gram_summary(factor, 3)
    assert lengths == pytest.approx(np.linalg.norm(gram, axis=1), rel=1e-5)
    np.fill_diagonal(gram, 0)
    assert nearest.toarray() == pytest.approx(strongest_entries(gram, 3).toarray(), rel=1e-5)
    assert np.sort(nearest.toarray())[:, -3:] == pytest.approx(np.sort(gram)[:, -3:], rel=1e-5)


def test_perceptron_learns_an_interaction_of_cell_row_and_column():
    random = np.random.default_rng(0)
    cells, rows, columns = (
        random.normal(size=shape).astype("f") for shape in [(600, 1, 64), (1, 600), (1, 64)]
    )
    truth = 2 * cells[:, 0] * np.sign(rows.T) + columns
    features = np.stack(np.broadcast_arrays(cells[:, 0], rows.T, columns), axis=2).reshape(-1, 3)
    targets = (random.random(truth.shape) < expit(truth - 1)).astype("f").ravel()
    examples = Batches(features, targets, np.full(len(targets), -1, "f"), np.zeros(len(targets), int))
    network = Perceptron(examples, 1, 1e-5)
    output = new_block(600)
    network.add_to(output, np.arange(600), 1.0, cells, rows, columns)
    assert np.abs(expit(output) - expit(truth)).mean() < 0.03


def test_local_weights_are_a_ridge_regression_on_the_voters_outside_the_group():
    factor = sparse.random_array((40, 12), density=0.4, rng=2, format="csr", dtype=np.float32)
    voters, groups, gram = np.arange(40) % 4 > 0, np.arange(40) // 3, (factor @ factor.T).toarray()
    weights = local.weights_by_factor(factor, voters, groups).toarray()
    for row in range(40):
        near, expected = np.flatnonzero(voters & (groups != groups[row]) & (gram[row] > 0)), np.zeros(40)
        among = gram[np.ix_(near, near)] + local.PENALTY * np.eye(len(near))
        expected[near] = np.linalg.solve(among, gram[row, near])
        assert weights[row] == pytest.approx(expected, abs=1e-4)
