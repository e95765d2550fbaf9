"""From probabilities for a typical annotated protein to those for one that has yet to be studied.

Proteins that are studied late get fewer annotations than the others, and more surprising ones. No set of
present annotations shows by how much, but the annotations' history does, and it is much the same in yeast,
human and E. coli. benchmarks/history.py fits the constants below, and tests them on other histories.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from lnpc.base.arrays import Floats, Mask, cells_of
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset, Part
from lnpc.methods.scoring import as_slice

LEAST_CURATED = 50  # proteins with a label that was not inferred; with fewer, nothing can be measured on them
FITTED_FROM = 0.03  # lower probabilities decide no call, and would swamp a fit
FITTED_PROTEINS = 1500  # ample for three coefficients
ROWS_AT_ONCE = 256


class Shift(NamedTuple):
    """New log-odds, as a linear function of the old ones and of the term's base rate's."""

    intercept: float = 0
    slope: float = 1
    rate_slope: float = 0
    most_gain: float = 0
    """The line is fitted to likely pairs, so it may raise the unlikely ones by no more than this."""

    def __call__(self, log_odds: Floats, rates: Floats) -> Floats:
        line = self.slope * log_odds + (self.intercept + self.rate_slope * logit(rates))
        return np.minimum(line, log_odds + self.most_gain)

    @classmethod
    def fit(
        cls, probabilities: Floats, rates: Floats, outcomes: Floats, weights: Floats | None = None
    ) -> "Shift":
        """By logistic regression on some pairs, drawn a little toward no shift."""
        design = np.column_stack([np.ones(len(rates)), logit(probabilities.clip(max=1 - 1e-4)), logit(rates)])
        weights, none = np.ones(len(rates)) if weights is None else weights, np.array([0.0, 1, 0])
        coefficients = none.copy()
        for _ in range(12):
            chance = expit(design @ coefficients)
            curvature = (design.T * (weights * chance * (1 - chance))) @ design + np.eye(3)
            gradient = design.T @ (weights * (outcomes - chance)) + none - coefficients
            coefficients += np.linalg.solve(curvature, gradient).clip(-0.5, 0.5)
        intercept, slope, rate_slope = coefficients.tolist()
        return cls(intercept, max(slope, 0.1), rate_slope)


FIRST_FUNCTIONS = Shift(-0.35, 0.67, 0.16)
FURTHER_FUNCTIONS = Shift(0.2, 0.44, 0.34, most_gain=0.7)


def curated_proteins(data: Dataset) -> Mask:
    return np.diff(data.labels.indptr) > np.diff(data.inferred.indptr)


def echoes_sequence(data: Dataset) -> bool:
    """Whether some labels were inferred from sequence, and the evidence could simply infer them again."""
    return data.inferred.nnz > 0 and any(kind.reads_sequence for kind in data.evidence.values())


def rests_on_inference(data: Dataset) -> bool:
    """Whether such labels, here or in the references, leave too few others to measure anything on."""
    brought = data.transferred.any() and any(kind.rests_on_inference for kind in data.evidence.values())
    return bool((brought or echoes_sequence(data)) and curated_proteins(data).sum() < LEAST_CURATED)


def without_inference(held_out: Floats, part: Part) -> Shift:
    """The shift to the chance of a label that rests on an experiment or a curator's reading.

    A label that was inferred from sequence is easy to infer again, and says nothing of what a study finds.
    """
    data, rows = part.data, np.flatnonzero(curated_proteins(part.data))
    if not data.inferred.nnz or len(rows) < LEAST_CURATED:
        return Shift()
    curated, rows = data.labels - data.inferred, rows[:: len(rows) // FITTED_PROTEINS + 1]

    def likely_pairs(some: slice) -> Floats:
        block = held_out[rows[some]][:, as_slice(part.columns)]
        pairs = cells_of(block >= FITTED_FROM)
        return np.stack([block[pairs], data.priors[pairs[1]], curated[rows[some]].toarray()[pairs]])

    return Shift.fit(*np.hstack(in_parallel(likely_pairs, blocks(len(rows), ROWS_AT_ONCE), "Calibrating")))


def shift_to_unstudied(probabilities: Floats, part: Part, curated: Shift, further: Mask) -> None:
    """In place. The `further` rows hold probabilities of further functions, and the others of first ones."""
    columns, rates = as_slice(part.columns), part.data.priors

    def shift(rows: slice) -> None:
        block = np.minimum(probabilities[rows, columns], 1 - 1e-6)
        with np.errstate(divide="ignore", over="ignore"):
            log_odds = np.log(block / (1 - block))
            log_odds = log_odds if curated == Shift() else curated(log_odds, rates)
            for own, chosen in ((FIRST_FUNCTIONS, ~further[rows]), (FURTHER_FUNCTIONS, further[rows])):
                log_odds[chosen] = own(log_odds[chosen], rates)
            probabilities[rows, columns] = 1 / (1 + np.exp(-log_odds))

    in_parallel(shift, blocks(len(probabilities), ROWS_AT_ONCE), "Calibrating")
