"""Kernel ridge regression of the labels on all the evidence: the ensemble's first estimate.

Either way of computing it gives protein i the estimate p + Σⱼ hᵢⱼ(yⱼ − p) over the annotated proteins
j outside its group, where p is the term's base rate.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lnpc.base import progress
from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.base.threads import BLOCK, blocks, in_parallel
from lnpc.core import capacity
from lnpc.core.dataset import Dataset
from lnpc.core.folds import INNER_FOLDS, inner_folds
from lnpc.linalg.cg import System, solve
from lnpc.linalg.groups import in_company, residual_inverse
from lnpc.linalg.products import multiply
from lnpc.methods.ensemble.mixture import Mixture
from lnpc.methods.ensemble.weights import Inverse, Summary, Weights, stacked, summarise

SPARSE_PENALTY = 1.0  # its kernel has a smaller diagonal
SPARSE_TOLERANCE = 1e-2  # far below the noise in the labels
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
    return 4 * n * m <= min(MOST_KERNEL_BYTES, _room(data)) and n * m * m <= FREE_WORK + WORK_PER_TERM * k


def _room(data: Dataset) -> int:
    return capacity.bytes_allowed() - capacity.bytes_needed(data)


def _weights(data: Dataset, mixture: Mixture) -> Weights:
    """Where the kernel does not depend on the labels, one inversion serves several fits."""

    def alone() -> Weights:
        return Weights(Inverse(mixture.kernel, [data.annotated]), data.annotated)

    if not mixture.is_fixed:
        return alone()
    if data.annotated.all() and len(data.proteins) <= MOST_KEPT_PROTEINS:  # every gene list's background
        return mixture.kept(alone)
    if data.pool and (masks := data.pool.shared_with(data.annotated)):
        size = 4 * len(data.proteins) * int(np.any(masks, axis=0).sum())
        if size <= MOST_KERNEL_BYTES and 2 * size <= _room(data):  # beside the other aspects' answers
            return Weights(data.pool.take(lambda: Inverse(mixture.kernel, masks)), data.annotated)
    return alone()


def exact_ridge(data: Dataset, mixture: Mixture) -> Ridge:
    """The whole kernel, inverted once for all terms."""
    weights = _weights(data, mixture)
    groups, sources = mixture.training.groups, weights.sources
    members, rates = data.members[:, sources], data.priors
    scores, summary = np.empty(data.labels.shape, np.float32), weights.summary

    def estimate(rows: slice | Ints, own: Floats) -> None:
        scores[rows] = multiply(members, own.T).T - own.sum(axis=1, keepdims=True) * rates

    in_parallel(lambda rows: estimate(rows, weights.of(rows)), blocks(len(scores)), "Estimating")
    if len(company := np.flatnonzero(in_company(groups))):
        company = company[np.argsort(groups[company], kind="stable")]
        starts = np.flatnonzero(np.diff(groups[company], prepend=-1))
        cuts = starts[np.unique(starts // BLOCK, return_index=True)[1]][1:]

        def estimate_again(rows: Ints) -> Summary:
            # The weights of a fit without a whole group follow from those without each of its members.
            own = weights.of(rows)
            hat = own[:, weights.row_of[rows]] * (groups[rows, None] == groups[rows])
            own = residual_inverse(hat).astype(np.float32) @ own
            own[groups[rows, None] == groups[sources]] = 0
            estimate(rows, own)
            return summarise(own)

        pieces = in_parallel(estimate_again, np.split(company, cuts), "Holding out look-alikes")
        row_of = np.arange(len(scores))
        row_of[company] = len(scores) + np.arange(len(company))
        summary = stacked([summary, *pieces], row_of)
    best = summary.strongest
    strongest = sparse.csr_array((best.data, sources[best.indices], best.indptr), (len(scores),) * 2)
    return Ridge(
        scores, {"total weight": summary.totals, "variance": np.log(summary.squares + 1e-4)}, strongest
    )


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
