"""Picking entries out of sparse matrices, into tables in which NONE fills the spare places."""

from typing import Any

import numpy as np

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.linalg.rows import row_numbers

NONE = -1


def strongest(matrix: Sparse, count: int) -> tuple[Ints, Floats]:
    """The columns and values of each row's largest positive entries, largest first.

    >>> from scipy.sparse import csr_array
    >>> strongest(csr_array([[1.0, 0, 3, 2], [0, 5, 0, -1]]), 2)[0].tolist()
    [[2, 3], [1, -1]]
    """
    height = matrix.shape[0]
    positive = np.flatnonzero(matrix.data > 0)
    rows, sizes = row_numbers(matrix)[positive], matrix.data[positive].astype(np.float32)
    # Positive floats sort as their bits do, and one integer key sorts much faster than two keys.
    order = np.argsort((rows << 32) - sizes.view(np.int32), kind="stable")
    places = np.arange(len(rows)) - np.searchsorted(rows, np.arange(height))[rows]
    kept = places < count
    cells, order = (rows[kept], places[kept]), order[kept]
    columns, values = np.full((height, count), NONE, np.int32), np.zeros((height, count), np.float32)
    columns[cells], values[cells] = matrix.indices[positive[order]], sizes[order]
    return columns, values


def entries(matrix: Sparse, rows: Ints, columns: Ints) -> Any:
    """`matrix[rows, columns]` for indices that broadcast together; zero where either is NONE."""
    rows, columns = np.broadcast_arrays(rows, columns)
    real, values = (rows != NONE) & (columns != NONE), np.zeros(rows.shape, matrix.dtype)
    if real.any():
        values[real] = matrix[rows[real], columns[real]]
    return values


def first_marked(marked: Any, count: int, *tables: Any) -> list[Any]:
    """Each table cut down to the first `count` marked places of each row; NONE or zero fills the rest."""
    places = np.cumsum(marked, axis=1, dtype=np.int16)
    rows, columns = np.nonzero(marked & (places <= count))
    cuts = [np.full((len(marked), count), NONE * (table.dtype.kind == "i"), table.dtype) for table in tables]
    for cut, table in zip(cuts, tables, strict=True):
        cut[rows, places[rows, columns] - 1] = table[rows, columns]
    return cuts
