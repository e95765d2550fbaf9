"""Block conjugate gradients: many right-hand sides share each pass over the matrix."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numba
import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Sparse
from lnpc.base.errors import ConvergenceError
from lnpc.base.threads import BLOCK, blocks
from lnpc.linalg.jit import kernel, prefetch_row, row_on_stack
from lnpc.linalg.products import as_block, multiply_block, new_block
from lnpc.linalg.split import Split

QUICK_STEPS = 100  # interaction networks need 7 to 40
LAPLACIAN_LIKE = 0.9  # the links' share of a row's diagonal
ROWS_AHEAD = 24
TREE_LIKE = 3  # links a row, up to which a spanning forest is the better preconditioner


class System:
    """The symmetric positive definite matrix diag(diagonal) − links + factor · diag(signs) · factorᵀ.

    `links` is sparse and non-negative. `factor` is a few dense columns, or sparse. `signs` default to 1.
    """

    def __init__(
        self, diagonal: Floats, links: Sparse | None = None, factor: Any = None, signs: Floats | None = None
    ) -> None:
        n = len(diagonal)
        self.diagonal = np.asarray(diagonal, np.float64)
        self.links = sparse.csr_array((n, n) if links is None else links).astype(np.float64, copy=False)
        # A copy, since SciPy may sort the indices that a converted matrix shares with its source.
        self.factor = sparse.csr_array((n, 0) if factor is None else factor, dtype=np.float64, copy=True)
        self.signs = np.ones(self.factor.shape[1]) if signs is None else signs
        # Working at unit scale keeps float32 clear of overflow, whatever the unit of the weights.
        whole_diagonal = self.diagonal + self.factor.power(2) @ self.signs
        self._scale = float(whole_diagonal.mean()) if n else 1.0
        self._jacobi = self._scale / whole_diagonal
        self._single = self._stacked(np.float32)
        # With a heavier diagonal than a Laplacian's, Jacobi's preconditioner needs few steps as it is.
        self._loose = n and np.mean(self.links.sum(axis=1) / whole_diagonal) > LAPLACIAN_LIKE
        self._split = None
        if self._loose and self.links.nnz > TREE_LIKE * n:
            scaled = self.diagonal / self._scale, self.links / self._scale, self.factor / self._scale**0.5
            self._split = Split(*scaled, self.signs, self._forest.order[::-1])

    def __matmul__(self, dense: Floats) -> Floats:
        """The product in float64, for checks and single vectors."""
        low_rank = self.factor @ (self.signs * (self.factor.T @ dense).T).T
        return (self.diagonal * dense.T).T - self.links @ dense + low_rank

    def _stacked(self, dtype: Any) -> tuple[Sparse, Sparse]:
        """Matrices (wide, extra) such that the scaled product with x is wide @ [x; extra @ x]."""
        unit = self.factor / np.sqrt(self._scale)
        square = (sparse.diags_array(self.diagonal, format="csr") - self.links) / self._scale
        wide = sparse.hstack([square, unit @ sparse.diags_array(self.signs, format="csr")], format="csr")
        matrices = wide.astype(dtype), unit.T.tocsr().astype(dtype)
        for matrix in matrices:
            matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix, np.int32)
        return matrices

    @cached_property
    def _double(self) -> tuple[Sparse, Sparse]:
        return self._stacked(np.float64)

    @cached_property
    def _forest(self) -> Any:
        from lnpc.linalg.forest import Forest

        return Forest(self.diagonal / self._scale, self.links / self._scale)


def solve(system: System, rhs: Floats, tolerance: float = 1e-4) -> Floats:
    """Solve for each column of `rhs` to a true relative residual of `tolerance`, or raise.

    Float32 serves most networks. Where it falls short, the solve goes on in float64, preconditioned by
    a spanning forest.

    >>> solve(System(np.array([2.0, 4.0])), np.array([[1.0], [1.0]])).ravel().round(3).tolist()
    [0.5, 0.25]
    """
    width = rhs.shape[1]
    if width > BLOCK:
        return np.hstack([solve(system, rhs[:, columns], tolerance) for columns in blocks(width)])
    target, ones = as_block(rhs), np.ones(len(rhs))
    goals = tolerance**2 * _dots(target, target)
    if system._split:
        solution = _by_split(system._split, target, goals)
    else:
        preconditioner = (ones, system._forest) if system._loose else (system._jacobi,)
        solution = _by_products(system._single, target, goals, QUICK_STEPS, *preconditioner)
    if not _within(_residual(system._single, solution, target), goals):
        start = np.nan_to_num(solution.astype(np.float64), posinf=0, neginf=0)
        remainder = _residual(system._double, start, target)
        steps = 2 * len(rhs) + 1000
        solution = start + _by_products(system._double, remainder, goals, steps, ones, system._forest)
        if not _within(_residual(system._double, solution, target), goals):
            raise ConvergenceError(
                f"a linear solve did not reach a relative residual of {tolerance:g}; "
                "the link weights may span too many orders of magnitude"
            )
    solution /= system._scale
    return solution[:, :width].astype(np.float32, copy=False)


def _by_split(split: Split, rhs: Floats, goals: Floats) -> Floats:
    """Its own residual is close to the true one, and as a rule a little larger."""
    work, direction = split.new_work(), new_block(len(rhs))
    apply, rhs = partial(split.apply, work, direction), split.transformed(rhs, work)
    solution = _iterate(apply, direction, rhs, goals, QUICK_STEPS, split.jacobi)
    return split.restored(solution, work)


def _by_products(stacked: tuple[Sparse, Sparse], rhs: Floats, *settings: Any) -> Floats:
    extended = new_block(stacked[0].shape[1], stacked[0].dtype)
    residual = new_block(len(rhs), extended.dtype)
    residual[:] = rhs

    def apply(image: Floats) -> Floats:
        _apply(stacked, extended, image)
        return _dots(extended[: len(rhs)], image)

    return _iterate(apply, extended[: len(rhs)], residual, *settings)


def _iterate(
    apply: Callable[[Floats], Floats],
    direction: Floats,
    residual: Floats,
    goals: Floats,
    steps: int,
    scaling: Floats,
    forest: Any = None,
) -> Floats:
    """`apply` writes the matrix times `direction`, and returns the curvature along it.

    `residual` starts as the right-hand side. The preconditioner is `scaling`, or a `forest`.
    """
    dtype = direction.dtype
    solution, image = (new_block(len(residual), dtype) for _ in range(2))
    scaling = scaling.astype(dtype)
    stride, previous = np.zeros(BLOCK, dtype), np.ones(BLOCK, dtype)
    for _ in range(steps):
        remaining, energy = _descend(residual, image, stride, scaling)
        if forest:
            image[:] = residual  # it is spent by now
            forest.solve(image)
            energy = _dots(residual, image)
        # A finished column stays as it is, so no term depends on which others share its block.
        # The margin is for the drift between this residual and the true one.
        active = remaining > 0.9 * goals
        _turn(
            solution,
            direction,
            image if forest else residual,
            scaling,
            stride,
            _ratio(energy, previous, active),
        )
        if not active.any():
            break
        curvature = apply(image)
        if not (curvature[active] > 0).all():
            break
        stride, previous = _ratio(energy, curvature, active), energy
    return solution


def _ratio(above: Floats, below: Floats, active: Any) -> Floats:
    return np.divide(above, below, out=np.zeros_like(above), where=active)


def _apply(stacked: tuple[Sparse, Sparse], extended: Floats, image: Floats) -> None:
    wide, extra = stacked
    multiply_block(extra, extended, extended[len(image) :])
    multiply_block(wide, extended, image)


def _residual(stacked: tuple[Sparse, Sparse], solution: Floats, rhs: Floats) -> Floats:
    extended, image = (new_block(rows, solution.dtype) for rows in stacked[0].shape[::-1])
    extended[: len(rhs)] = solution
    _apply(stacked, extended, image)
    return np.subtract(rhs, image, out=image)


def _within(residual: Floats, goals: Floats) -> bool:
    return bool((_dots(residual, residual) <= goals).all())


@kernel
def _dots(left: Floats, right: Floats) -> Floats:
    dots = np.zeros(BLOCK, left.dtype)
    for row in range(len(left)):
        for c in range(BLOCK):
            dots[c] += left[row, c] * right[row, c]
    return dots


@kernel
def _descend(residual: Floats, image: Floats, stride: Floats, scaling: Floats) -> tuple[Floats, Floats]:
    """Update the residual; return its squared length, plain and weighted by `scaling`."""
    remaining, energy, values = row_on_stack(residual), row_on_stack(residual), row_on_stack(residual)
    for c in range(BLOCK):
        remaining[c] = energy[c] = 0
    for row in range(len(residual)):
        scale = scaling[row]
        for c in range(BLOCK):
            values[c] = residual[row, c] - stride[c] * image[row, c]
            remaining[c] += values[c] * values[c]
            energy[c] += values[c] * values[c] * scale
        for c in range(BLOCK):
            residual[row, c] = values[c]
    return numba.carray(remaining, BLOCK).copy(), numba.carray(energy, BLOCK).copy()


@kernel
def _turn(
    solution: Floats, direction: Floats, residual: Floats, scaling: Floats, stride: Floats, memory: Floats
) -> None:
    """Step along the old direction, then choose the new one."""
    moved, turned = row_on_stack(solution), row_on_stack(solution)  # arrays might overlap, which is slow
    for row in range(len(solution)):
        prefetch_row(solution, min(row + ROWS_AHEAD, len(solution) - 1))  # nothing else keeps it in the cache
        scale = scaling[row]
        for c in range(BLOCK):
            moved[c] = solution[row, c] + stride[c] * direction[row, c]
            turned[c] = scale * residual[row, c] + memory[c] * direction[row, c]
        for c in range(BLOCK):
            solution[row, c] = moved[c]
        for c in range(BLOCK):
            direction[row, c] = turned[c]
