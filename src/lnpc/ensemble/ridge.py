"""Kernel ridge regression of the labels on interaction profiles: the ensemble's main evidence.

Either way of computing it gives protein i the estimate p + Σⱼ hᵢⱼ(yⱼ − p) over the annotated proteins
j ≠ i, where p is the term's base rate.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lnpc import capacity, progress
from lnpc.arrays import Floats, Ints, Sparse
from lnpc.calibration.curves import base_rates
from lnpc.calibration.heldout import inner_folds
from lnpc.dataset import Dataset
from lnpc.ensemble.networks import Networks
from lnpc.linalg.cg import System, solve
from lnpc.linalg.neighbours import strongest_entries
from lnpc.linalg.products import multiply
from lnpc.linalg.sweep import sweep
from lnpc.threads import blocks, in_parallel

PENALTY = 1.7
SPARSE_PENALTY = 1.0
SPARSE_TOLERANCE = 1e-2  # far below the noise in the labels
STRONGEST = 100
MOST_KERNEL_BYTES = 2.4e9
# The exact way costs n·m² for m annotated proteins however few the terms, so it must be cheap or shared.
FREE_WORK, WORK_PER_TERM = 4e11, 2e10


@dataclass(frozen=True)
class Ridge:
    lifts: Floats
    """n × K: the estimate less the base rate. No protein's own labels enter its row."""
    traits: list[Floats]
    """What the fit says of how well each protein is determined."""
    strongest: Sparse | None
    """n × n: each protein's largest hᵢⱼ, where they were all computed."""


def suits_exact(data: Dataset) -> bool:
    """Whether the whole kernel fits in memory and is worth its time."""
    (n, k), m = data.labels.shape, int(data.annotated.sum())
    room = min(MOST_KERNEL_BYTES, capacity.bytes_allowed() - capacity.bytes_needed(data))
    return 4 * n * m <= room and n * m * m <= FREE_WORK + WORK_PER_TERM * k


def exact_ridge(data: Dataset, networks: Networks) -> Ridge:
    """With A = (K + λI)⁻¹, an annotated protein's leave-one-out weights are −Aᵢⱼ/Aᵢᵢ: exact, and free."""
    annotated = np.flatnonzero(data.annotated)
    order = np.append(annotated, np.flatnonzero(~data.annotated))
    n, m = len(order), len(annotated)
    matrix = np.empty((n, m), np.float32)

    def fill(columns: slice) -> None:
        matrix[:, columns] = networks.kernel_columns(annotated[columns])[order]

    networks.prepare_kernel()
    in_parallel(fill, blocks(m), "Building the kernel")
    matrix[np.diag_indices(m)] += PENALTY
    sweep(matrix)
    matrix[:m] /= -matrix.diagonal().copy()[:, None]
    matrix[np.diag_indices(m)] = 0

    members, rates = data.members[:, annotated], base_rates(data).astype(np.float32)
    lifts, traits = np.empty(data.labels.shape, np.float32), np.empty((2, n), np.float32)

    def estimate(rows: slice) -> Sparse:
        weights = matrix[rows]
        totals = weights.sum(axis=1)
        lifts[order[rows]] = multiply(members, weights.T).T - totals[:, None] * rates
        traits[:, order[rows]] = totals, np.log(np.square(weights).sum(axis=1) + 1e-4)
        return strongest_entries(weights, STRONGEST)

    strongest = sparse.vstack(in_parallel(estimate, blocks(n), "Estimating"), format="csr")[np.argsort(order)]
    columns = annotated.astype(np.int32)[strongest.indices]
    return Ridge(lifts, list(traits), sparse.csr_array((strongest.data, columns, strongest.indptr), (n, n)))


def sparse_ridge(data: Dataset, networks: Networks, seed: int) -> Ridge:
    """K₁ alone, by conjugate gradients on its sparse factor, with inner folds: linear in the links."""
    lifts, rates = np.empty(data.labels.shape, np.float32), base_rates(data).astype(np.float32)
    factor = networks.sure_factor

    def estimate(rows: Ints) -> None:
        training = np.setdiff1d(np.flatnonzero(data.annotated), rows)
        known, wanted = factor[training], factor[rows]
        system, spread = sparse_system(known), known.T.tocsr()

        def write(terms: slice) -> None:
            duals = solve(system, data.label_block(terms)[training] - rates[terms], SPARSE_TOLERANCE)
            lifts[rows, terms] = multiply(wanted, multiply(spread, duals))

        in_parallel(write, blocks(len(rates)), "Estimating")

    groups = [rows for rows in (*inner_folds(data, seed), np.flatnonzero(~data.annotated)) if len(rows)]
    with progress.step("Solving the kernel regression", len(groups)) as advance:
        for rows in groups:
            estimate(rows)
            advance()
    return Ridge(lifts, [], None)


def sparse_system(factor: Sparse) -> System:
    return System(np.full(factor.shape[0], SPARSE_PENALTY), factor=factor)
