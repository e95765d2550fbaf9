"""Inverting a large positive definite matrix in place, with the same result on any number of threads."""

from functools import partial

import numpy as np

from lnpc.base import progress
from lnpc.base.arrays import Floats
from lnpc.base.threads import blocks, in_parallel

TILE = 384


def sweep(matrix: Floats) -> None:
    """Turn [K; R] into [−K⁻¹; RK⁻¹], where K is the square top of `matrix` and only its lower half is read.

    This is Gauss–Jordan elimination by tiles. It costs as much as LAPACK's Cholesky inverse, nearly all
    in matrix products, and can be interrupted.
    """
    rows, size = matrix.shape
    pivots = blocks(size, TILE)
    below = [slice(size + tile.start, size + tile.stop) for tile in blocks(rows - size, TILE)]
    with progress.step("Solving the kernel regression", len(pivots)) as advance:
        for pivot in pivots:
            corner = np.tril(matrix[pivot, pivot]).astype(np.float64)
            inverse = np.linalg.inv(corner + np.tril(corner, -1).T).astype(matrix.dtype)
            panel = np.vstack([matrix[pivot, : pivot.start].T, matrix[pivot.start :, pivot]])
            others = [tile for tile in below + pivots[::-1] if tile != pivot]  # the longest first
            in_parallel(partial(_eliminate, matrix, pivot, panel, inverse), others, "Eliminating")
            matrix[pivot, pivot] = -inverse
            advance()
    for tile in pivots:
        matrix[: tile.start, tile] = matrix[tile, : tile.start].T


def _eliminate(matrix: Floats, pivot: slice, panel: Floats, inverse: Floats, tile: slice) -> None:
    width = min(tile.stop, matrix.shape[1])
    multipliers = panel[tile] @ inverse
    matrix[tile, :width] -= multipliers @ panel[:width].T
    if tile.start > pivot.start:
        matrix[tile, pivot] = multipliers
    else:
        matrix[pivot, tile] = multipliers.T
