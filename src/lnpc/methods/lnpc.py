"""LNPC: LNP on W = W₀ + γW_L, where W_L links proteins of correlated function (Eq. 10 to 12).

With Z = 2Y − 1 and Zₐ its m annotated rows, C = ZₐᵀZₐ/m and W_L = ZCZᵀ/K. Neither is formed: W_L's
spectrum falls so fast that a few eigenvectors carry it to well within the solver's tolerance.
"""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Sparse
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.linalg.cg import System
from lnpc.linalg.spectra import leading_eigenpairs
from lnpc.methods.lnp import Partition, mean_degree

STARTING_TERMS = 3
NEGLIGIBLE = 5e-6  # an eigenvalue of W_L, as a share of its mean row sum, that the solver would not notice
SAFE_EIGENVALUE = 0.05  # of the mean degree
ILL_POSED = (
    "With these labels the paper's W_L gives no positive definite Laplacian, "
    "so W_L + K + 1 was used, whose entries are all positive."
)


def fit(data: Dataset, seed: int = 0, *, constant_affinity: bool = False) -> Partition:
    """`constant_affinity` is the ablation in which W_L holds no information about function."""
    n, k = data.labels.shape
    if constant_affinity or n < 2 or not data.annotated.any():
        return Partition(data, _laplacian(data.adjacency, np.ones((n, 1)), np.full(n, float(n))))
    factor, row_sums = _affinity(data)
    if _off_diagonal_sum(factor, row_sums) > NEGLIGIBLE * n * n:
        system = _laplacian(data.adjacency, factor, row_sums)
        if _safely_definite(system):
            return Partition(data, system)
    lifted = np.column_stack([factor, np.full(n, np.sqrt(k + 1))])
    return Partition(data, _laplacian(data.adjacency, lifted, row_sums + (k + 1) * n), (ILL_POSED,))


def starting_labels(data: Dataset) -> Sparse:
    """The labels, and for each unannotated protein the terms whose vote beats its fourth highest."""
    unannotated = sparse.diags_array(~data.annotated, dtype=float, format="csr") @ data.adjacency
    labels = data.labels.astype(np.float64)
    pieces = in_parallel(
        lambda rows: _winners(unannotated[rows] @ labels), blocks(len(data.proteins), 2048), "Majority vote"
    )
    return labels + sparse.vstack(pieces, format="csr")


def _winners(votes: Sparse) -> Sparse:
    counts = np.diff(votes.indptr)
    voted = counts > 0
    # Strike out the highest vote of each row three times; the highest left is the fourth.
    rest, highest = votes.data.copy(), np.zeros(len(counts))
    for _ in range(STARTING_TERMS + 1):
        highest[voted] = np.maximum.reduceat(rest, votes.indptr[:-1][voted])
        tops = np.flatnonzero(rest == np.repeat(highest, counts))
        rest[tops[np.searchsorted(tops, votes.indptr[:-1][voted])]] = 0
    # Sums in another order differ by rounding, which must not break a tie.
    votes.data = 1.0 * (votes.data > np.repeat(highest, counts) * (1 + 1e-9))
    votes.eliminate_zeros()
    return votes


def _affinity(data: Dataset) -> tuple[Floats, Floats]:
    """F with W_L ≈ FFᵀ, and W_L's exact row sums."""
    labels = starting_labels(data)
    n, k = labels.shape
    annotated = data.annotated[:, None]

    def gram(block: Floats) -> Floats:
        by_term = 2 * (labels.T @ block) - block.sum(axis=0)
        return 2 * (labels @ by_term) - by_term.sum(axis=0)

    def apply(block: Floats) -> Floats:
        return gram(annotated * gram(block)) / (annotated.sum() * k)

    row_sums = apply(np.ones((n, 1))).ravel()
    count = 8
    while True:
        values, vectors = leading_eigenpairs(apply, n, count)
        # A mean row sum near zero is ill-posed anyway, and must not ask for every eigenvector.
        kept = values > NEGLIGIBLE * max(row_sums.mean(), 0.01 * values[0])
        if kept.sum() <= count // 2 or count >= min(n, k):
            return vectors[:, kept] * np.sqrt(values[kept]), row_sums
        count *= 2


def _off_diagonal_sum(factor: Floats, row_sums: Floats) -> float:
    return float(row_sums.sum() - np.square(factor).sum())


def _laplacian(links: Sparse, factor: Floats, row_sums: Floats) -> System:
    """The Laplacian of W₀ + γFFᵀ, made non-singular. The diagonal of FFᵀ cancels in it."""
    total = _off_diagonal_sum(factor, row_sums)
    gamma = mean_degree(links) * len(factor) / total if total else 1.0
    constant = np.full(len(factor), np.sqrt(mean_degree(links) / len(factor)))  # d̄·11ᵀ/n
    columns = np.column_stack([np.sqrt(gamma) * factor, constant])
    signs = np.append(-np.ones(factor.shape[1]), 1)
    return System(links.sum(axis=1) + gamma * row_sums, links, columns, signs)


def _safely_definite(system: System) -> bool:
    """Whether the Laplacian's second eigenvalue, which is the system's smallest, is safely positive."""
    needed = SAFE_EIGENVALUE * mean_degree(system.links)
    # W₀'s Laplacian can only raise it, so W_L's alone usually settles the question.
    centred = system.factor.toarray()
    centred -= centred.mean(axis=0)
    added_degrees = system.diagonal - system.links.sum(axis=1)
    if added_degrees.min() - np.linalg.eigvalsh(centred.T @ centred)[-1] > needed:
        return True
    from scipy.sparse.linalg import LinearOperator, eigsh

    # The shift keeps the relative tolerance meaningful for an eigenvalue near zero.
    size, shift = len(centred), np.abs(system.diagonal).mean()
    shifted = LinearOperator((size, size), lambda vector: system @ vector + shift * vector, dtype=float)
    start = np.random.default_rng(0).standard_normal(size)
    return bool(eigsh(shifted, 1, which="SA", v0=start, tol=1e-4)[0][0] - shift > needed)
