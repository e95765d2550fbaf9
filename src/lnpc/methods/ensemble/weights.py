"""The weight that the kernel regression gives each annotated protein in each protein's estimate."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.base.threads import blocks, in_parallel
from lnpc.linalg.neighbours import strongest_entries
from lnpc.linalg.sweep import TILE, sweep

PENALTY = 1.7  # accuracy is flat from 1 to 2.5
STRONGEST = 100  # weights kept for each protein, for votes and explanations


class Summary(NamedTuple):
    """What is kept of some proteins' weights."""

    totals: Floats
    squares: Floats
    strongest: Sparse


def summarise(weights: Floats) -> Summary:
    return Summary(weights.sum(axis=1), np.vecdot(weights, weights), strongest_entries(weights, STRONGEST))


def stacked(pieces: list[Summary], rows: Ints) -> Summary:
    totals, squares, strongest = zip(*pieces, strict=True)
    return Summary(np.hstack(totals)[rows], np.hstack(squares)[rows], sparse.vstack(strongest, "csr")[rows])


class Inverse(NamedTuple):
    """With A = (K + λI)⁻¹ among the annotated proteins: −A, and below it KA for the others."""

    matrix: Floats
    row_of: Ints
    """Each protein's row. Unannotated twins share one."""

    @classmethod
    def of(cls, kernel: Callable[[Ints], Floats], annotated: Mask) -> "Inverse":
        n, m = len(annotated), int(annotated.sum())
        order = np.argsort(~annotated, kind="stable").astype(np.int32)
        matrix = np.empty((n, m), np.float32)

        def fill(columns: slice) -> None:
            matrix[:, columns] = kernel(order[columns])[order]

        in_parallel(fill, blocks(m), "Building the kernel")
        distinct, twins = _drop_repeats(matrix[m:])
        matrix = matrix[: m + distinct]
        matrix[np.diag_indices(m)] += PENALTY
        sweep(matrix)
        return cls(matrix, np.append(np.arange(m), m + twins)[order.argsort()])

    def among(self, annotated: Mask) -> "Inverse":
        """The same for fewer annotated proteins, which takes a fraction of the time of an inversion."""
        kept = self.row_of[annotated]
        gone = np.setdiff1d(np.arange(self.matrix.shape[1]), kept)
        order = np.concatenate([kept, gone, np.arange(self.matrix.shape[1], len(self.matrix))])
        matrix = np.empty((len(order), len(kept)), np.float32)
        # The proteins that go are now predicted from the rest, and the others' weights on them pass on.
        pivot = -self.matrix[np.ix_(gone, gone)]
        sweep(pivot)
        panel, passed = self.matrix[gone].take(kept, axis=1), matrix[len(kept) : len(kept) + len(gone)]

        def pass_on(rows: slice) -> None:
            passed[rows] = -pivot[rows] @ panel

        def update(rows: slice) -> None:
            old = self.matrix[order[rows]]
            matrix[rows] = old.take(kept, axis=1) + old.take(gone, axis=1) @ passed

        in_parallel(pass_on, blocks(len(gone), TILE), "Solving the kernel regression")
        rest = len(kept) + len(gone)
        below = [slice(rest + some.start, rest + some.stop) for some in blocks(len(order) - rest, TILE)]
        in_parallel(update, blocks(len(kept), TILE) + below, "Solving the kernel regression")
        return Inverse(matrix, order.argsort()[self.row_of])


class Weights:
    """Every hᵢⱼ. An annotated protein's leave-one-out weights are −Aᵢⱼ/Aᵢᵢ: exact, and free."""

    def __init__(self, inverse: Inverse) -> None:
        matrix, self.row_of = inverse
        self.matrix, m = matrix, matrix.shape[1]
        matrix[:m] /= -matrix.diagonal().copy()[:, None]
        matrix[np.diag_indices(m)] = 0
        pieces = in_parallel(lambda rows: summarise(matrix[rows]), blocks(len(matrix)), "Estimating")
        self.summary = stacked(pieces, self.row_of)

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
