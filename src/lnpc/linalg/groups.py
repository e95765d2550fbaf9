"""Leaving rows out of a linear fit, alone or in groups, without fitting again.

`groups` gives each row a number, and rows that share one are left out together.
"""

import heapq
from collections.abc import Callable

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.linalg.rows import row_numbers

LEAST_RESIDUAL = 1e-5  # keeps a row that alone determines its fit from dividing by zero


def in_company(groups: Ints) -> Mask:
    """The rows whose group has another member."""
    return np.bincount(groups)[groups] > 1


def between_groups(matrix: Sparse, groups: Ints) -> Sparse:
    """A square matrix without its entries within a group."""
    matrix = matrix.copy()
    matrix.data[groups[row_numbers(matrix)] == groups[matrix.indices]] = 0
    matrix.eliminate_zeros()
    return matrix


def block_diagonal(groups: Ints, blocks_of: Callable[[Ints], Floats]) -> Sparse:
    """A matrix with a block for each group. `blocks_of` takes g × s rows and gives g × s × s entries."""
    order = np.argsort(groups, kind="stable")
    sizes, total = np.bincount(groups)[groups[order]], sparse.csr_array((len(groups),) * 2, dtype=np.float32)
    for size in np.unique(sizes):
        members = order[sizes == size].reshape(-1, size)
        cells = np.repeat(members, size), np.tile(members, size).ravel()
        total += sparse.csr_array((blocks_of(members).ravel().astype(np.float32), cells), total.shape)
    return total


def residual_inverse(hat: Floats) -> Floats:
    """(I − H)⁻¹ for each block of a hat matrix. It gives a group's residuals in a fit without it."""
    return np.linalg.inv((1 + LEAST_RESIDUAL) * np.eye(hat.shape[-1]) - hat)


class Regression:
    """A ridge regression on the `features` of some `rows`, applied to those of all rows in `applied_to`.

    Each of `rows` gets the estimate of a regression without its group.
    """

    def __init__(
        self, features: Floats, applied_to: Floats, rows: Ints, groups: Ints, penalty: float
    ) -> None:
        gram = (features.T @ features).astype(np.float64)
        gram += max(penalty, 0.01 * gram.trace() / len(gram), 1.0) * np.eye(len(gram))
        self._rows, self._projector = rows, features @ np.linalg.inv(gram).astype(np.float32)

        def own_share(members: Ints) -> Floats:
            columns = self._projector[members].mT
            return applied_to[rows[members]] @ columns @ residual_inverse(features[members] @ columns)

        # Each row gives back a share of its group's residuals, which are the targets less the fit.
        shares = block_diagonal(groups[rows], own_share).tocoo()
        self._shares = sparse.csr_array(
            (shares.data, (rows[shares.row], shares.col)), (len(applied_to), len(rows))
        )
        self._applied_to = applied_to + self._shares @ features

    def __call__(self, targets: Floats) -> Floats:
        """The estimates for a block of centred targets, which has a row for every row of `applied_to`."""
        targets = targets[self._rows]
        estimates = self._applied_to @ (self._projector.T @ targets)
        estimates -= self._shares @ targets
        return estimates


def deal(
    groups: Ints,
    chosen: Mask,
    count: int,
    random: np.random.Generator | None = None,
    last: Mask | None = None,
) -> Ints:
    """The fold of each chosen protein, from 0, and −1 for the others. Groups stay whole, and folds even.

    Each group, largest first, goes to the smallest fold. Those with only `last` proteins follow the rest.
    """
    sizes = np.bincount(groups, chosen).astype(int)
    leading = sizes if last is None else np.bincount(groups, chosen & ~last).astype(int)
    shuffled = np.flatnonzero(sizes) if random is None else random.permutation(np.flatnonzero(sizes))
    order = shuffled[np.argsort(-leading[shuffled], kind="stable")]
    loads, fold_of = [(0, fold) for fold in range(count)], np.zeros(len(sizes), int)
    for group, size in zip(order.tolist(), np.where(leading, leading, sizes)[order].tolist(), strict=True):
        load, fold_of[group] = loads[0]
        heapq.heapreplace(loads, (load + size, loads[0][1]))
    return np.where(chosen, fold_of[groups], -1)
