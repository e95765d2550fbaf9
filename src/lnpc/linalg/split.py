"""An incomplete Cholesky factor that costs no more than the product itself.

With the links split into triangles L and Lᵀ, and the factor's pivots D, conjugate gradients run on
D(D − L)⁻¹A(D − Lᵀ)⁻¹D. On a Laplacian that takes about half the steps.
"""

from typing import Any

import numba
import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.base.threads import BLOCK
from lnpc.linalg.jit import kernel, prefetch_row, row_on_stack
from lnpc.linalg.products import LOOK_AHEAD, multiply_block, new_block
from lnpc.linalg.rows import scale_rows

ROWS_AHEAD = 8
LEAST_PIVOT = 1e-6  # of the diagonal; the last pivot of a tree's Laplacian is zero


class Split:
    """Of diag(diagonal) − links + factor · diag(signs) · factorᵀ. `order` should put leaves first."""

    def __init__(self, diagonal: Floats, links: Sparse, factor: Sparse, signs: Floats, order: Ints) -> None:
        lower, diagonal = sparse.tril(links[order][:, order], -1, "csr"), diagonal[order]
        pivots = _pivots(lower.indptr, lower.indices, lower.data, diagonal)
        factor, rest = factor[order], sparse.diags_array(diagonal - 2 * pivots, format="csr")
        whole = sparse.hstack([lower + rest, factor @ sparse.diags_array(signs, format="csr")], "csr")
        rows = np.arange(len(order), dtype=np.uint32)
        self._down, self._whole = _by_rows(lower, pivots, rows), _by_rows(whole, pivots, rows)
        self._up = _by_rows(lower.T.tocsr(), pivots, rows[::-1].copy())
        self._extra, self._order, self._places = factor.T.tocsr().astype("f4"), order, np.argsort(order)
        self.jacobi: Floats = (1 / pivots).astype(np.float32)

    def new_work(self) -> Floats:
        """A block for the other methods to write in."""
        return new_block(len(self._order) + self._extra.shape[0])

    def transformed(self, rhs: Floats, work: Floats) -> Floats:
        """The right-hand side of the new system."""
        scaled = rhs.take(self._order, axis=0, out=new_block(len(rhs)), mode="clip")
        scaled *= self.jacobi[:, None]
        _substitute(*self._down, scaled, work, None)
        return np.divide(work[: len(rhs)], self.jacobi[:, None], out=scaled)

    def apply(self, work: Floats, direction: Floats, image: Floats) -> Floats:
        """Write the new system times `direction`, and return each column's product with it."""
        _substitute(*self._up, direction, work, None)
        multiply_block(self._extra, work, work[len(image) :])
        return _substitute(*self._whole, direction, work, image)

    def restored(self, solution: Floats, work: Floats) -> Floats:
        """In place: the solution of the first system."""
        _substitute(*self._up, solution, work, None)
        return work.take(self._places, axis=0, out=solution, mode="clip")


def _by_rows(matrix: Sparse, pivots: Floats, rows: Ints) -> tuple[Any, ...]:
    matrix = scale_rows(matrix, 1 / pivots)[rows]
    return rows, pivots.astype("f4"), matrix.indptr.astype("u4"), matrix.indices.astype("u4"), matrix.data


@kernel
def _pivots(starts: Ints, columns: Ints, weights: Floats, diagonal: Floats) -> Floats:
    pivots = diagonal.copy()
    for row in range(len(pivots)):
        for entry in range(starts[row], starts[row + 1]):
            pivots[row] -= weights[entry] ** 2 / pivots[columns[entry]]
        pivots[row] = max(pivots[row], LEAST_PIVOT * diagonal[row])
    return pivots


@kernel
def _substitute(
    rows: Ints,
    pivots: Floats,
    starts: Ints,
    columns: Ints,
    weights: Floats,
    rhs: Floats,
    work: Floats,
    sums: Floats | None,
) -> Floats:
    """Row by row, work = rhs + matrix @ work. `sums` get each row's old plus new value, times its pivot.

    Returns the products of their columns with those of `rhs`, while both are at hand.
    """
    total, dots, last = row_on_stack(work), row_on_stack(work), len(columns) - 1
    for c in range(BLOCK):
        dots[c] = 0
    for place, row in enumerate(rows):
        ahead = rows[min(place + ROWS_AHEAD, len(rows) - 1)]
        prefetch_row(rhs, ahead)
        prefetch_row(work, ahead)
        if sums is not None:
            prefetch_row(sums, ahead)
        for c in range(BLOCK):
            total[c] = rhs[row, c]
        for entry in range(starts[place], starts[place + 1]):
            prefetch_row(work, columns[np.uint32(min(entry + LOOK_AHEAD, last))])
            source, weight = columns[entry], weights[entry]
            for c in range(BLOCK):
                total[c] += weight * work[source, c]
        if sums is not None:
            pivot = pivots[row]
            for c in range(BLOCK):
                dots[c] += pivot * (work[row, c] + total[c]) * rhs[row, c]
            for c in range(BLOCK):
                sums[row, c] = pivot * (work[row, c] + total[c])
        for c in range(BLOCK):
            work[row, c] = total[c]
    return numba.carray(dots, BLOCK).copy()
