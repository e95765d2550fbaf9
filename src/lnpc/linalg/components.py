"""Principal components, scaled so that the cosine between two rows is a good measure of similarity."""

from typing import NamedTuple

import numpy as np

from lnpc.base.arrays import Floats
from lnpc.base.threads import blocks, serial_blas

POWER = -0.25  # of the eigenvalues: full whitening, at -0.5, makes the noisy components count too much
ROUNDING = 1e-6  # relative sizes below this are rounding error in single precision
ROWS = 2048  # handled at once, which bounds the copies in double precision


class Whitening(NamedTuple):
    """A projection that is fitted to one matrix, and applies to any with the same columns."""

    means: Floats
    scales: Floats  # one over the standard deviation; zero for a constant column
    axes: Floats  # columns × components

    @classmethod
    def fit(cls, matrix: Floats, count: int = 512) -> "Whitening":
        """Keep up to `count` components; fewer if the matrix has a lower rank, but at least one."""
        means, scales = _means_and_scales(matrix)
        standard = _standardised(matrix, means, scales)
        wide = standard.shape[0] < standard.shape[1]
        with serial_blas():
            gram = standard @ standard.T if wide else standard.T @ standard
            values, axes = np.linalg.eigh(gram.astype(np.float64))
            kept = np.flatnonzero(values > ROUNDING * values.max(initial=0))[::-1][:count]
            if not len(kept):
                return cls(means, scales, np.zeros((len(means), 1), np.float32))
            values, axes = values[kept], axes[:, kept]
            if wide:
                axes = standard.T @ (axes / np.sqrt(values)).astype(np.float32)
        return cls(means, scales, (axes * (values / len(matrix)) ** POWER).astype(np.float32))

    def apply(self, matrix: Floats) -> Floats:
        """Rows of unit length. A row that lies at the mean has no direction, and is zero."""
        with serial_blas():
            rows = _standardised(matrix, self.means, self.scales) @ self.axes
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        rows /= np.where(lengths > ROUNDING, lengths, np.inf)
        return rows


def whitened(matrix: Floats, count: int = 512) -> Floats:
    """The leading components of the standardised columns, as float32 unit rows. NaN counts as the mean."""
    return Whitening.fit(matrix, count).apply(matrix)


def _means_and_scales(matrix: Floats) -> tuple[Floats, Floats]:
    known = np.isfinite(matrix)
    counts = np.maximum(known.sum(axis=0), 1)
    means = matrix.sum(axis=0, dtype=np.float64, where=known) / counts
    squares = np.zeros(len(means))
    for rows in blocks(len(matrix), ROWS):
        squares += np.square(matrix[rows] - means).sum(axis=0, where=known[rows])
    deviations = np.sqrt(squares / counts)
    # The mean of a constant column is off by the rounding of its sum, which is no deviation.
    varies = deviations > counts * np.finfo(np.float64).eps * abs(means)
    return means, 1 / np.where(varies, deviations, np.inf)


def _standardised(matrix: Floats, means: Floats, scales: Floats) -> Floats:
    standard = np.empty(matrix.shape, np.float32)
    for rows in blocks(len(matrix), ROWS):
        standard[rows] = np.where(np.isfinite(matrix[rows]), matrix[rows] - means, 0) * scales
    return standard
