"""The weight that the kernel regression gives each annotated protein in each protein's estimate."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.base.threads import blocks, in_parallel
from lnpc.linalg.neighbours import strongest_entries
from lnpc.linalg.sweep import sweep

PENALTY = 1.7  # accuracy is flat from 1 to 2.5
STRONGEST = 100  # weights kept for each protein, for votes and explanations


class Summary(NamedTuple):
    """What is kept of some proteins' weights."""

    totals: Floats
    squares: Floats
    strongest: Sparse


def summarise(weights: Floats) -> Summary:
    return Summary(weights.sum(axis=1), np.vecdot(weights, weights), strongest_entries(weights, STRONGEST))


def stacked(pieces: list[Summary], rows: Ints | slice = slice(None)) -> Summary:
    totals, squares, strongest = zip(*pieces, strict=True)
    return Summary(np.hstack(totals)[rows], np.hstack(squares)[rows], sparse.vstack(strongest, "csr")[rows])


class Inverse:
    """With A = (K + λI)⁻¹ among the annotated proteins: −A in their rows, and KA in the others'.

    It has a column for each protein of several `masks`, so that it can move from one of them to another
    in a fraction of the time of an inversion.
    """

    def __init__(self, kernel: Callable[[Ints], Floats], masks: Sequence[Mask]) -> None:
        n, m = len(masks[0]), int(np.any(masks, axis=0).sum())
        order = np.lexsort(~np.array(masks)).astype(np.int32)
        matrix = np.empty((n, m), np.float32)

        def fill(columns: slice) -> None:
            matrix[:, columns] = kernel(order[columns])[order]

        in_parallel(fill, blocks(m), "Building the kernel")
        distinct, twins = _drop_repeats(matrix[m:])
        matrix[np.diag_indices(m)] += PENALTY
        self.matrix, self.sources, self.used = matrix[: m + distinct], order[:m], np.zeros(m, bool)
        self.row_of: Ints = np.append(np.arange(m), m + twins)[order.argsort()]
        """Each protein's row. Unannotated twins share one."""

    def move_to(self, annotated: Mask) -> None:
        wanted = annotated[self.sources]
        sweep(self.matrix, wanted.astype(int) - self.used)
        self.used = wanted


class Weights:
    """Every hᵢⱼ, until the inverse moves on. An annotated protein's leave-one-out weights are −Aᵢⱼ/Aᵢᵢ."""

    def __init__(self, inverse: Inverse, annotated: Mask) -> None:
        inverse.move_to(annotated)
        self._matrix, self.row_of, self.sources = inverse.matrix, inverse.row_of, inverse.sources
        self._used, self._annotated = inverse.used.astype(np.float32), annotated
        self._scales = np.ones(len(annotated), np.float32)
        self._scales[annotated] = -1 / self._matrix.diagonal()[self.row_of[annotated]]
        everyone = blocks(len(annotated))
        self.summary = stacked(in_parallel(lambda rows: summarise(self.of(rows)), everyone, "Estimating"))

    def of(self, proteins: slice | Ints) -> Floats:
        """A row for each protein, and a column for each of `sources`."""
        rows, own = self.row_of[proteins], np.flatnonzero(self._annotated[proteins])
        weights = self._matrix[rows]
        weights *= self._scales[proteins, None]
        weights *= self._used
        weights[own, rows[own]] = 0
        return weights


def _drop_repeats(rows: Floats) -> tuple[int, Ints]:
    """Move one of each set of equal rows to the top. Returns their number, and where each row went."""
    probes = np.random.default_rng(0).standard_normal((rows.shape[1], 3))
    sums = np.vstack([np.zeros((0, 3)), *(rows[block] @ probes for block in blocks(len(rows)))])
    _, firsts, twins = np.unique(sums.round(4), axis=0, return_index=True, return_inverse=True)
    for place, row in enumerate(np.sort(firsts)):
        rows[place] = rows[row]
    return len(firsts), firsts.argsort().argsort()[twins]
