"""Each row's nearest rows of another matrix, by cosine."""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints
from lnpc.base.threads import blocks, in_parallel

EXACT_ROWS = 50_000  # up to its square in pairs, all are compared
BLOCK_ENTRIES = 2**23  # cosines that a thread holds at once
CELL_ROWS = 500  # the mean size of a k-means cell
PROBES = 50  # cells searched for each query
ROUNDS = 4  # of k-means; the cells need only be compact, not converged
QUERY_ROWS = 8192  # searched together, so that each cell is met by enough of them for a fast product


def nearest(queries: Floats, targets: Floats, count: int) -> tuple[Ints, Floats]:
    """The row numbers and cosines of each query's `count` nearest targets, nearest first.

    Rows have unit length. With fewer targets than `count`, all are returned. A query that is among the
    targets finds itself. The search is exact at ordinary sizes; beyond them it looks only in the nearest
    k-means cells, so that its time grows in proportion to the rows.
    """
    count = min(count, len(targets))
    if not count or not len(queries):
        return np.zeros((len(queries), count), np.intp), np.zeros((len(queries), count), np.float32)
    if len(targets) <= EXACT_ROWS or len(queries) * len(targets) <= EXACT_ROWS**2:
        found = in_parallel(
            lambda rows: _exact(queries[rows], targets, count),
            _query_blocks(queries, targets),
            "Finding the nearest proteins",
        )
    else:
        cells = _Cells(targets)
        found = in_parallel(
            lambda rows: cells.search(queries[rows], count),
            blocks(len(queries), QUERY_ROWS),
            "Finding the nearest proteins",
        )
    rows, cosines = _joined(found)
    order = np.lexsort((rows, -cosines))
    return np.take_along_axis(rows, order, 1), np.take_along_axis(cosines, order, 1)


class _Cells:
    """The targets, grouped by spherical k-means from a fixed start."""

    def __init__(self, targets: Floats) -> None:
        self.targets = targets
        size = len(targets)
        centres = targets[np.random.default_rng(0).choice(size, size // CELL_ROWS, replace=False)]
        for _ in range(ROUNDS):
            cell = np.unique(nearest(targets, centres, 1)[0].ravel(), return_inverse=True)[1]  # none empty
            membership = sparse.csr_array((np.ones(size, np.float32), (cell, np.arange(size))))
            centres = membership @ targets
            centres /= np.linalg.norm(centres, axis=1, keepdims=True).clip(min=np.finfo(np.float32).tiny)
        self.centres = centres
        self.members = np.split(membership.indices, membership.indptr[1:-1])

    def search(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        probed = np.zeros((len(self.centres), len(queries)), bool)
        probed[_exact(queries, self.centres, PROBES)[0].T, np.arange(len(queries))] = True
        rows, cosines = (
            np.zeros((len(queries), count), np.intp),
            np.full((len(queries), count), -np.inf, "f4"),
        )
        for members, asking in zip(self.members, map(np.flatnonzero, probed), strict=True):
            if len(asking):
                places, values = _exact(queries[asking], self.targets[members], count)
                best, cosines[asking] = _largest(np.hstack([cosines[asking], values]), count)
                rows[asking] = np.take_along_axis(np.hstack([rows[asking], members[places]]), best, 1)
        if (short := np.isinf(cosines).any(axis=1)).any():  # their cells held fewer than `count`
            rows[short], cosines[short] = _exact(queries[short], self.targets, count)
        return rows, cosines


def _exact(queries: Floats, targets: Floats, count: int) -> tuple[Ints, Floats]:
    return _joined([_largest(queries[rows] @ targets.T, count) for rows in _query_blocks(queries, targets)])


def _query_blocks(queries: Floats, targets: Floats) -> list[slice]:
    return blocks(len(queries), max(1, BLOCK_ENTRIES // len(targets)))


def _largest(values: Floats, count: int) -> tuple[Ints, Floats]:
    count = min(count, values.shape[1])
    columns = np.argpartition(values, -count)[:, -count:].copy()  # a view would keep the whole block
    return columns, np.take_along_axis(values, columns, 1)


def _joined(parts: list[tuple[Ints, Floats]]) -> tuple[Ints, Floats]:
    rows, cosines = zip(*parts, strict=True)
    return np.vstack(rows), np.vstack(cosines)
