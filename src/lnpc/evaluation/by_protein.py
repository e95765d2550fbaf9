"""Metrics that read each protein's probabilities: its first answer, and their reliability."""

from typing import NamedTuple

import numpy as np

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.linalg.jit import kernel

TENTHS = 10


class Tenths(NamedTuple):
    """Pairs of protein and term, counted in each tenth of probability."""

    pairs: Floats
    positives: Floats
    stated: Floats
    """The sum of the probabilities."""

    @property
    def calibration_error(self) -> float:
        """The gap between stated and observed rates, averaged over tenths by their pairs."""
        return float(np.abs(self.stated - self.positives).sum() / max(self.pairs.sum(), 1))


def first_right(probabilities: Floats, truth: Sparse) -> Floats:
    """For each protein, the share of its most probable terms that are true. NaN is left out.

    >>> from scipy.sparse import csr_array
    >>> first_right(np.array([[0.9, 0.1], [0.5, 0.5]]), csr_array([[1, 0], [1, 0]]))
    array([1. , 0.5])
    """
    best = probabilities == np.fmax.reduce(probabilities, axis=1, keepdims=True)
    proteins, terms = truth.nonzero()
    return np.bincount(proteins, best[proteins, terms], len(best)) / np.count_nonzero(best, axis=1).clip(1)


def count_tenths(probabilities: Floats, truth: Sparse) -> Tenths:
    """Sort the pairs into tenths; the last includes 1. NaN is left out."""
    pairs, stated = _tenths(probabilities.ravel())
    return Tenths(pairs, _tenths(probabilities[truth.nonzero()])[0], stated)


@kernel
def _tenths(probabilities: Floats) -> tuple[Ints, Floats]:
    pairs, stated = np.zeros(TENTHS, np.int64), np.zeros(TENTHS)
    lowest_pairs, lowest_stated = 0, 0.0  # nearly every pair, so kept in registers
    for probability in probabilities:
        if probability < 1 / TENTHS:
            lowest_pairs += 1
            lowest_stated += probability
        elif not np.isnan(probability):
            tenth = min(int(probability * TENTHS), TENTHS - 1)
            pairs[tenth] += 1
            stated[tenth] += probability
    pairs[0], stated[0] = lowest_pairs, lowest_stated
    return pairs, stated
