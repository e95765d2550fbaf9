"""The leading eigenvectors of a matrix that is known only by its products."""

from collections.abc import Callable

import numpy as np

from lnpc.base.arrays import Floats, Sparse
from lnpc.linalg.products import multiply


def leading_eigenpairs(apply: Callable[[Floats], Floats], size: int, count: int) -> tuple[Floats, Floats]:
    """Up to `count` eigenvalues, largest first, and eigenvectors of a positive semidefinite matrix.

    Subspace iteration from a fixed start: exact if the rank is at most `count`, and close where the
    spectrum falls quickly.
    """
    basis = np.random.default_rng(0).standard_normal((size, min(count, size)))
    for _ in range(2):
        basis = np.linalg.qr(apply(basis))[0]
    values, rotation = np.linalg.eigh(basis.T @ apply(basis))
    return values[::-1], basis @ rotation[:, ::-1]


def principal_axes(matrix: Sparse, count: int) -> tuple[Floats, Floats]:
    """The summed squares along the leading principal axes of a sparse matrix's rows, and those axes."""
    transposed, means = matrix.T.tocsr(), matrix.mean(axis=0)

    def covariance(basis: Floats) -> Floats:
        projected = multiply(matrix, basis) - means @ basis
        return multiply(transposed, projected) - np.outer(means, projected.sum(axis=0))

    values, axes = leading_eigenpairs(covariance, matrix.shape[1], count)
    return values, axes.astype(np.float32)
