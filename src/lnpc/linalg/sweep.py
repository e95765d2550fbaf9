"""Inverting a large positive definite matrix in place, with the same result on any number of threads."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from lnpc.base import progress
from lnpc.base.arrays import Floats, Ints
from lnpc.base.threads import blocks, in_parallel

TILE = 384


def sweep(matrix: Floats, signs: Ints | None = None) -> None:
    """Turn [K; R] into [−K⁻¹; RK⁻¹], where K is the square top of `matrix` and only its lower half is read.

    This is Gauss–Jordan elimination by tiles. It costs as much as LAPACK's Cholesky inverse, nearly all
    in matrix products, and can be interrupted. With `signs`, only the columns marked 1 are swept, and
    the sweep of those marked −1 is undone. It is quick if equal signs come in long runs.
    """
    rows, size = matrix.shape
    signs = np.ones(size, int) if signs is None else signs
    ends = np.flatnonzero(np.diff(signs, prepend=0, append=0)).tolist()
    pivots = [tile for start, stop in pairwise(ends) if signs[start] for tile in _tiles(start, stop)]
    with progress.step("Solving the kernel regression", len(pivots)) as advance:
        for pivot in pivots:
            inverse = np.linalg.inv(_mirrored(matrix[pivot, pivot]).astype(np.float64)).astype(matrix.dtype)
            panel = np.vstack([matrix[pivot, : pivot.start].T, matrix[pivot.start :, pivot]])
            others = [*_tiles(0, pivot.start), *_tiles(pivot.stop, rows)][::-1]  # the longest first
            eliminate = partial(_eliminate, matrix, pivot, panel, inverse, int(signs[pivot.start]))
            in_parallel(eliminate, others, "Eliminating")
            matrix[pivot, pivot] = -inverse
            advance()

    def mirror(tile: slice) -> None:
        matrix[tile, tile] = _mirrored(matrix[tile, tile])
        for above in _tiles(0, tile.start):
            matrix[above, tile] = matrix[tile, above].T

    in_parallel(mirror, blocks(size, TILE), "Solving the kernel regression")


def _tiles(start: int, stop: int) -> Iterator[slice]:
    return (slice(first, min(first + TILE, stop)) for first in range(start, stop, TILE))


def _mirrored(square: Floats) -> Floats:
    return np.tril(square) + np.tril(square, -1).T


def _eliminate(matrix: Floats, pivot: slice, panel: Floats, inverse: Floats, sign: int, tile: slice) -> None:
    width = min(tile.stop, matrix.shape[1])
    multipliers = panel[tile] @ inverse
    matrix[tile, :width] -= multipliers @ panel[:width].T
    if tile.start > pivot.start:
        matrix[tile, pivot] = sign * multipliers
    else:
        matrix[pivot, tile] = sign * multipliers.T
