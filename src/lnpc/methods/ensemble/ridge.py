"""Kernel ridge regression of the labels on all the evidence: the ensemble's first estimate.

Either way of computing it gives protein i the estimate p + Σⱼ hᵢⱼ(yⱼ − p) over the annotated proteins
j outside its group, where p is the term's base rate.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.base.threads import BLOCK, blocks, in_parallel
from lnpc.core import capacity
from lnpc.core.dataset import Dataset
from lnpc.linalg.groups import in_company, residual_inverse
from lnpc.linalg.local import weights_by_factor
from lnpc.linalg.products import multiply
from lnpc.methods.ensemble.mixture import Mixture
from lnpc.methods.ensemble.weights import Inverse, Summary, Weights, stacked, summarise

MOST_KERNEL_BYTES = 2.4e9
MOST_KEPT_PROTEINS = 8000
# The exact way costs n·m² for m annotated proteins however few the terms, so it must be cheap or shared.
FREE_WORK, WORK_PER_TERM = 4e11, 2e10


@dataclass(frozen=True)
class Ridge:
    centred_scores: Floats
    """n × K: the estimate less the base rate. No protein's own labels enter its row."""
    weights: Summary
    """Its `strongest` are n × n."""

    @property
    def of_proteins(self) -> dict[str, Floats]:
        """What the fit says of how well each protein is determined."""
        return {"total weight": self.weights.totals, "variance": np.log(self.weights.squares + 1e-4)}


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
        return mixture.kept("_exact_weights", alone)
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
    return Ridge(scores, summary._replace(strongest=strongest))


def sparse_ridge(data: Dataset, mixture: Mixture) -> Ridge:
    """K₁ alone, and for each protein only its nearest annotated ones: linear in the proteins."""
    groups = mixture.training.groups

    def weigh() -> Sparse:
        return weights_by_factor(mixture.factor, data.annotated, groups).sorted_indices()

    same_for_any_list = mixture.is_fixed and data.annotated.all() and not in_company(groups).any()
    weights = mixture.kept("_local_weights", weigh) if same_for_any_list else weigh()
    scores = np.empty(data.labels.shape, np.float32)

    def estimate(terms: slice) -> None:
        scores[:, terms] = multiply(weights, data.label_block(terms) - data.priors[terms])

    in_parallel(estimate, blocks(len(data.terms)), "Estimating")
    return Ridge(scores, Summary(weights.sum(axis=1), weights.power(2).sum(axis=1), weights))
