"""Row by row operations on sparse matrices."""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.base.threads import blocks

PAIRS_AT_ONCE = 4096


def frozen(matrix: Sparse) -> Sparse:
    """Put a matrix in canonical form and make it read-only."""
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix, np.int32)
    matrix.data.flags.writeable = False
    return matrix


def row_numbers(matrix: Sparse) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def scale_rows(matrix: Sparse, factors: Floats) -> Sparse:
    scaled = matrix.astype(np.float32)
    scaled.data *= np.repeat(factors, np.diff(matrix.indptr))
    return scaled


def unit_rows(matrix: Sparse) -> Sparse:
    """Each row at length one, so that products of rows are cosines. Empty rows stay empty."""
    return scale_rows(matrix, reciprocal(np.sqrt(matrix.power(2).sum(axis=1))))


def row_products(matrix: Sparse, first: Ints, second: Ints) -> Floats:
    """The product of each row of `first` with the row of `second` beside it."""
    pieces = (
        (matrix[first[pairs]] * matrix[second[pairs]]).sum(axis=1)
        for pairs in blocks(len(first), PAIRS_AT_ONCE)
    )
    return np.concatenate([np.zeros(0, np.float32), *pieces])


def reciprocal(values: Floats) -> Floats:
    """1 / values, and 0 for 0."""
    return np.divide(1, values, out=np.zeros_like(values), where=values > 0)
