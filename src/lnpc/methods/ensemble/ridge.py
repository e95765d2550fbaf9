"""Kernel ridge regression of the labels on all the evidence: the ensemble's first estimate.

Either way of computing it gives protein i the estimate p + Σⱼ hᵢⱼ(yⱼ − p) over the annotated proteins
j outside its group, where p is the term's base rate.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lnpc.base import progress
from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.base.threads import BLOCK, blocks, in_parallel
from lnpc.core import capacity
from lnpc.core.dataset import Dataset
from lnpc.core.folds import INNER_FOLDS, inner_folds
from lnpc.linalg.cg import System, solve
from lnpc.linalg.groups import block_diagonal, in_company, residual_inverse
from lnpc.linalg.neighbours import strongest_entries
from lnpc.linalg.products import multiply
from lnpc.linalg.sweep import sweep
from lnpc.methods.ensemble.mixture import Mixture

PENALTY = 1.7  # accuracy is flat from 1 to 2.5
SPARSE_PENALTY = 1.0  # its kernel has a smaller diagonal
SPARSE_TOLERANCE = 1e-2  # far below the noise in the labels
STRONGEST = 100  # weights kept for each protein, for votes and explanations
MOST_KERNEL_BYTES = 2.4e9
MOST_KEPT_PROTEINS = 8000
# The exact way costs n·m² for m annotated proteins however few the terms, so it must be cheap or shared.
FREE_WORK, WORK_PER_TERM = 4e11, 2e10


@dataclass(frozen=True)
class Ridge:
    centred_scores: Floats
    """n × K: the estimate less the base rate. No protein's own labels enter its row."""
    of_proteins: dict[str, Floats]
    """What the fit says of how well each protein is determined."""
    strongest: Sparse | None
    """n × n: each protein's largest hᵢⱼ, where they were all computed."""


def suits_exact(data: Dataset) -> bool:
    """Whether the whole kernel fits in memory and is worth its time."""
    (n, k), m = data.labels.shape, int(data.annotated.sum())
    room = min(MOST_KERNEL_BYTES, capacity.bytes_allowed() - capacity.bytes_needed(data))
    return 4 * n * m <= room and n * m * m <= FREE_WORK + WORK_PER_TERM * k


def exact_ridge(data: Dataset, mixture: Mixture) -> Ridge:
    """The whole kernel, inverted once for all terms."""
    # Gene lists all have the same background, so where nothing is learned they share the inversion too.
    shared = data.annotated.all() and mixture.is_fixed and len(data.proteins) <= MOST_KEPT_PROTEINS
    weigh = partial(_Weights, mixture, data.annotated)
    weights = mixture.kept(weigh) if shared else weigh()
    groups, sources = mixture.training.groups, np.flatnonzero(data.annotated)
    members, rates = data.members[:, sources], data.priors
    scores, summary = np.empty(data.labels.shape, np.float32), weights.summary

    def estimate(rows: slice | Ints, own: Floats) -> None:
        scores[rows] = multiply(members, own.T).T - own.sum(axis=1, keepdims=True) * rates

    in_parallel(lambda rows: estimate(rows, weights.of(rows)), blocks(len(scores)), "Estimating")
    if len(company := np.flatnonzero(in_company(groups))):
        # The weights of a fit without a whole group follow from those without each of its members.
        places = weights.row_of[company]
        inverses = block_diagonal(
            groups[company],
            lambda some: residual_inverse(weights.matrix[places[some][:, :, None], places[some][:, None]]),
        )
        spread = sparse.csr_array(
            (inverses.data, places[inverses.indices], inverses.indptr), (len(company), len(weights.matrix))
        )

        def estimate_again(some: slice) -> _Summary:
            own = spread[some] @ weights.matrix
            own[groups[company[some], None] == groups[sources]] = 0
            estimate(company[some], own)
            return _summarise(own)

        pieces = in_parallel(estimate_again, blocks(len(company)), "Holding out look-alikes")
        row_of = np.arange(len(scores))
        row_of[company] = len(scores) + np.arange(len(company))
        summary = _stacked([summary, *pieces], row_of)
    best = summary.strongest
    strongest = sparse.csr_array(
        (best.data, sources[best.indices].astype(np.int32), best.indptr), (len(scores),) * 2
    )
    return Ridge(
        scores, {"total weight": summary.totals, "variance": np.log(summary.squares + 1e-4)}, strongest
    )


class _Summary(NamedTuple):
    """What is kept of some proteins' weights."""

    totals: Floats
    squares: Floats
    strongest: Sparse


def _summarise(weights: Floats) -> _Summary:
    return _Summary(weights.sum(axis=1), np.vecdot(weights, weights), strongest_entries(weights, STRONGEST))


def _stacked(pieces: list[_Summary], rows: Ints) -> _Summary:
    totals, squares, strongest = zip(*pieces, strict=True)
    return _Summary(np.hstack(totals)[rows], np.hstack(squares)[rows], sparse.vstack(strongest, "csr")[rows])


class _Weights:
    """Every hᵢⱼ, with the annotated proteins' rows first. Unannotated twins share a row.

    With A = (K + λI)⁻¹, an annotated protein's leave-one-out weights are −Aᵢⱼ/Aᵢᵢ: exact, and free.
    """

    def __init__(self, mixture: Mixture, annotated: Mask) -> None:
        n, m = len(annotated), int(annotated.sum())
        order = np.argsort(~annotated, kind="stable").astype(np.int32)
        matrix = np.empty((n, m), np.float32)

        def fill(columns: slice) -> None:
            matrix[:, columns] = mixture.kernel(order[columns])[order]

        in_parallel(fill, blocks(m), "Building the kernel")
        distinct, twins = _drop_repeats(matrix[m:])
        self.row_of = np.append(np.arange(m), m + twins)[order.argsort()]
        self.matrix = matrix = matrix[: m + distinct]
        matrix[np.diag_indices(m)] += PENALTY
        sweep(matrix)
        matrix[:m] /= -matrix.diagonal().copy()[:, None]
        matrix[np.diag_indices(m)] = 0

        pieces = in_parallel(lambda rows: _summarise(matrix[rows]), blocks(len(matrix)), "Estimating")
        self.summary = _stacked(pieces, self.row_of)

    def of(self, proteins: slice) -> Floats:
        return self.matrix[self.row_of[proteins]]


def _drop_repeats(rows: Floats) -> tuple[int, Ints]:
    """Move one of each set of equal rows to the top. Returns their number, and where each row went."""
    probes = np.random.default_rng(0).standard_normal((rows.shape[1], 3))
    sums = np.vstack([np.zeros((0, 3)), *(rows[block] @ probes for block in blocks(len(rows)))])
    _, firsts, twins = np.unique(sums.round(4), axis=0, return_index=True, return_inverse=True)
    for place, row in enumerate(np.sort(firsts)):
        rows[place] = rows[row]
    return len(firsts), firsts.argsort().argsort()[twins]


def sparse_ridge(data: Dataset, mixture: Mixture) -> Ridge:
    """K₁ alone, by conjugate gradients on its sparse factor, with inner folds: linear in the links."""
    centred_scores, rates = np.empty(data.labels.shape, np.float32), data.priors
    factor = mixture.factor

    def estimate(rows: Ints) -> None:
        training = np.setdiff1d(np.flatnonzero(data.annotated), rows)
        known, wanted = factor[training], factor[rows]
        system, spread = sparse_system(known), known.T.tocsr()

        def write(terms: slice) -> None:
            duals = solve(system, data.label_block(terms)[training] - rates[terms], SPARSE_TOLERANCE)
            centred_scores[rows, terms] = multiply(wanted, multiply(spread, duals))

        in_parallel(write, blocks(len(rates)), "Estimating")

    # With one block of terms, more folds cost little, and a short gene list cannot spare a fifth.
    folds = inner_folds(data, None, 10 if len(rates) <= BLOCK else INNER_FOLDS)
    groups = [rows for rows in (*folds, np.flatnonzero(~data.annotated)) if len(rows)]
    with progress.step("Solving the kernel regression", len(groups)) as advance:
        for rows in groups:
            estimate(rows)
            advance()
    return Ridge(centred_scores, {}, None)


def sparse_system(factor: Sparse) -> System:
    return System(np.full(factor.shape[0], SPARSE_PENALTY), factor=factor)
