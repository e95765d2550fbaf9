"""CAFA's protein-centric metrics, for one aspect, as `cafaeval` 1.3 computes them by default."""

from typing import Any

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Sparse
from lnpc.evaluation.ancestry import pattern
from lnpc.linalg.jit import kernel

# cafaeval's own, rounding included: 23 of them lie just above their names, so 0.06 misses "0.06".
THRESHOLDS = np.arange(0.01, 1, 0.01)

Curve = dict[str, Floats]


def above_lowest_threshold(probabilities: Floats) -> Sparse:
    """The only probabilities that these metrics can see, as a sparse matrix."""
    rows, width = probabilities.shape
    kept = np.flatnonzero(probabilities >= THRESHOLDS[0].item())
    starts = np.searchsorted(kept, np.arange(rows + 1) * width)
    return sparse.csr_array((probabilities.ravel()[kept], kept % width, starts), shape=(rows, width))


def curve(predictions: Sparse, truth: Sparse, information: Floats) -> Curve:
    """The metrics at each threshold, over the proteins that have a true term."""
    proteins = max(np.count_nonzero(np.diff(truth.indptr)), 1)
    sums = _sum_over_proteins(
        *pattern(predictions), np.asarray(predictions.data, np.float64), *pattern(truth), information
    )
    (covered, precision, recall, _, _), weighted = sums
    return {
        "threshold": THRESHOLDS.round(2),
        "precision": precision / covered.clip(1),
        "recall": recall / proteins,
        "coverage": covered / proteins,
        "weighted_precision": weighted[1] / weighted[0].clip(1),
        "weighted_recall": weighted[2] / proteins,
        "misinformation": weighted[3] / proteins,
        "remaining_uncertainty": weighted[4] / proteins,
    }


def best_of(points: Curve) -> dict[str, float]:
    """Fmax with the coverage at its threshold, weighted Fmax, and Smin."""
    f1 = _harmonic_mean(points["precision"], points["recall"])
    distance = np.hypot(points["misinformation"], points["remaining_uncertainty"])
    covered = max(np.count_nonzero(points["coverage"]), 1)
    return {
        "fmax": float(f1.max()),
        "weighted_fmax": float(_harmonic_mean(points["weighted_precision"], points["weighted_recall"]).max()),
        "smin": float(distance[:covered].min()),
        "coverage": float(points["coverage"][f1.argmax()]),
    }


def _harmonic_mean(first: Floats, second: Floats) -> Floats:
    return np.divide(2 * first * second, first + second, out=np.zeros(len(first)), where=first + second > 0)


@kernel
def _sum_over_proteins(
    starts: Any, terms: Any, scores: Floats, true_starts: Any, true_terms: Any, information: Floats
) -> Floats:
    """Plain and weighted × (covered, precision, recall, wrong, missed) × thresholds."""
    sums = np.zeros((2, 5, len(THRESHOLDS)))
    true_for = np.full(len(information), -1)
    passing = np.zeros((2, 2, len(THRESHOLDS) + 1))  # plain and weighted × wrong and right × thresholds met
    for protein in range(len(starts) - 1):
        true = true_terms[true_starts[protein] : true_starts[protein + 1]]
        if not len(true):
            continue
        true_bits = 0.0
        for term in true:
            true_for[term] = protein
            true_bits += information[term]
        passing.fill(0)
        for entry in range(starts[protein], starts[protein + 1]):
            met, right = _thresholds_met(scores[entry]), int(true_for[terms[entry]] == protein)
            passing[0, right, met] += 1
            passing[1, right, met] += information[terms[entry]]
        _add_protein(passing[0], float(len(true)), sums[0])
        _add_protein(passing[1], true_bits, sums[1])
    return sums


@kernel
def _thresholds_met(score: float) -> int:
    met = min(max(int(score * 100) - 1, 0), len(THRESHOLDS))
    while met < len(THRESHOLDS) and score >= THRESHOLDS[met]:
        met += 1
    return met


@kernel
def _add_protein(passing: Floats, true: float, sums: Floats) -> None:
    wrong, right = 0.0, 0.0
    for threshold in range(len(THRESHOLDS) - 1, -1, -1):
        wrong += passing[0, threshold + 1]
        right += passing[1, threshold + 1]
        if wrong + right > 0:
            sums[0, threshold] += 1
            sums[1, threshold] += right / (wrong + right)
        if true > 0:
            sums[2, threshold] += right / true
        sums[3, threshold] += wrong
        sums[4, threshold] += true - right
