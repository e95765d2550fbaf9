"""A rising curve from score to probability for each term, fitted to held-out scores.

Each term gets a logistic curve in its standardised score, with a slope drawn toward the common one, so
that rare terms borrow from the others. One isotonic correction, shared by all terms, mends the shape.
"""

import numpy as np
from scipy.special import expit, logit

from lnpc.base.arrays import Floats, Mask
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.linalg.jit import kernel

KNOTS = 129
SQUASH = 4.0  # z standard deviations lie at z / (|z| + SQUASH), between -1 and 1
SLOPE_PRECISION = 8.0
LEAST_SLOPE = 1e-3  # above zero, so that the curve keeps the method's ranking
PRIOR_PAIRS = 30  # in each bin of the shared correction, on the side of no correction


def calibrate(scores: Floats, data: Dataset, has_evidence: Mask) -> None:
    """Turn held-out scores into probabilities, in place."""
    training, term_blocks = data.annotated & has_evidence, blocks(scores.shape[1])
    if training.any():
        tallies = in_parallel(
            lambda terms: _place(scores[:, terms], data.label_block(terms), training),
            term_blocks,
            "Calibrating",
        )
        pairs, positives = np.concatenate(tallies, axis=1)
        curves = _corrected(_logistic_curves(pairs, positives), pairs, positives).astype(np.float32)
        in_parallel(lambda terms: _look_up(scores[:, terms], curves[terms]), term_blocks, "Calibrating")
    scores[~has_evidence | ~training.any()] = data.priors


def _place(scores: Floats, labels: Floats, training: Mask) -> Floats:
    """Replace scores by their place among the knots; count the pairs and the positives at each knot."""
    sample = scores[training]
    centres = sample.mean(axis=0, dtype=np.float64)
    deviations = sample.std(axis=0, dtype=np.float64)
    # A spread within rounding of the scores themselves is no spread.
    inverses = np.divide(1, deviations, out=np.zeros_like(centres), where=deviations > 1e-6 * abs(centres))
    return _place_and_count(scores, labels, training, centres, inverses)


def _logistic_curves(pairs: Floats, positives: Floats) -> Floats:
    """Terms × knots log-odds, by damped Newton steps on all terms at once."""
    squashed = np.linspace(-1, 1, KNOTS) * (1 - 1 / KNOTS)
    x = np.arcsinh(SQUASH * squashed / (1 - abs(squashed)))
    totals, hits = pairs.sum(axis=1), positives.sum(axis=1)
    hits = (hits + 0.01) / (totals + 0.5) * totals
    intercepts, slopes, common = logit(hits / totals), np.zeros(len(pairs)), 0.0
    for _ in range(25):
        chance = expit(intercepts[:, None] + slopes[:, None] * x)
        expected = pairs * chance
        weights = expected * (1 - chance)
        mass = weights.sum(axis=1) + 1e-9
        mean_x = weights @ x / mass
        information = weights @ x**2 - mass * mean_x**2
        surplus = hits - expected.sum(axis=1)
        pull = (positives - expected) @ x - mean_x * (positives - expected).sum(axis=1)
        trust = 1 / (information + SLOPE_PRECISION)
        common = float(trust @ (information * slopes + pull) / (trust @ information + 0.25))
        change = np.clip((pull + SLOPE_PRECISION * (common - slopes)) * trust, -0.5, 0.5)
        change = np.maximum(change, LEAST_SLOPE - slopes)
        intercepts += np.clip(surplus / mass, -1, 1) - mean_x * change
        slopes += change
    return intercepts[:, None] + slopes[:, None] * x


def _corrected(log_odds: Floats, pairs: Floats, positives: Floats) -> Floats:
    """Probabilities, moved to the rates observed over all terms."""
    from scipy.optimize import isotonic_regression

    grid = np.arange(-12, 12.5, 0.5)
    bins = np.rint((np.clip(log_odds, grid[0], grid[-1]) - grid[0]) / 0.5).astype(np.intp).ravel()
    count, observed, stated = (
        np.bincount(bins, values.ravel(), len(grid)) for values in (pairs, positives, pairs * expit(log_odds))
    )
    prior = PRIOR_PAIRS / np.minimum(1, 10 * expit(-abs(grid)))  # rare outcomes need more pairs
    shifts = logit((observed + prior * expit(grid)) / (count + prior)) - logit(
        (stated + prior * expit(grid)) / (count + prior)
    )
    rising = isotonic_regression(grid + shifts, weights=count + 1).x
    return expit(0.98 * np.interp(log_odds, grid, rising) + 0.02 * log_odds)  # strictly rising


@kernel
def _place_and_count(
    scores: Floats, labels: Floats, training: Mask, centres: Floats, inverses: Floats
) -> Floats:
    tally = np.zeros((2, scores.shape[1], KNOTS))
    for row in range(len(scores)):
        for term in range(scores.shape[1]):
            z = (scores[row, term] - centres[term]) * inverses[term]
            place = (z / (abs(z) + SQUASH) + 1) * ((KNOTS - 1) / 2)
            scores[row, term] = place - (KNOTS - 1) / 2  # centred, where float32 is finest
            if training[row]:
                tally[0, term, int(place + 0.5)] += 1
                tally[1, term, int(place + 0.5)] += labels[row, term]
    return tally


@kernel
def _look_up(places: Floats, curves: Floats) -> None:
    for row in range(len(places)):
        for term in range(places.shape[1]):
            place = places[row, term] + (KNOTS - 1) / 2
            knot = min(int(place), KNOTS - 2)
            low, high = curves[term, knot], curves[term, knot + 1]
            places[row, term] = low + (place - knot) * (high - low)
