"""The strongest entries of each row of a matrix too large to keep."""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.base.threads import blocks, in_parallel
from lnpc.linalg.jit import kernel


def gram_summary(factor: Sparse, count: int) -> tuple[Sparse, Floats]:
    """Of BBᵀ, for a non-negative B: each row's `count` largest entries off the diagonal, and its length."""
    columns, values, lengths = largest_products(factor, factor, np.arange(factor.shape[0]), count)
    return _from_rows(columns, values, factor.shape[0]), lengths


def largest_products(factor: Sparse, others: Sparse, groups: Ints, count: int) -> tuple[Ints, Floats, Floats]:
    """Each row's largest products with the rows of `others` outside its group, and the length of them all.

    The first two results are the products' row numbers and values, largest first and padded with zeros.
    """
    transposed, groups = others.T.tocsr(), groups.astype(np.int32)
    transposed.eliminate_zeros()
    arrays = [
        array
        for matrix in (factor, transposed)
        for array in (matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32), matrix.data.copy())
    ]
    size = factor.shape[0]
    columns, values = np.zeros((size, count), np.int32), np.zeros((size, count), np.float32)
    lengths = np.zeros(size, np.float32)
    in_parallel(
        lambda rows: _gram_rows(rows.start, rows.stop, *arrays, groups, columns, values, lengths),
        blocks(size, 1024),
        "Finding the nearest proteins",
    )
    return columns, values, lengths


def strongest_entries(dense: Floats, count: int) -> Sparse:
    """The `count` entries of each row that are largest in size."""
    count = min(count, dense.shape[1])
    columns = np.argpartition(abs(dense), -count)[:, -count:]
    return _from_rows(columns, np.take_along_axis(dense, columns, axis=1), dense.shape[1])


def _from_rows(columns: Ints, values: Floats, width: int) -> Sparse:
    starts = np.arange(len(columns) + 1, dtype=np.int32) * columns.shape[1]
    matrix = sparse.csr_array(
        (values.ravel(), columns.ravel().astype(np.int32), starts), (len(columns), width)
    )
    matrix.eliminate_zeros()
    return matrix


@kernel
def _gram_rows(
    first: int,
    last: int,
    starts: Ints,
    features: Ints,
    weights: Floats,
    sharer_starts: Ints,
    sharers: Ints,
    sharer_weights: Floats,
    groups: Ints,
    columns: Ints,
    values: Floats,
    lengths: Floats,
) -> None:
    sums, touched = np.zeros(len(lengths), np.float32), np.empty(len(lengths) + 1, np.uint32)
    for row in range(first, last):
        found = 0
        for entry in range(starts[row], starts[row + 1]):
            feature, weight = features[entry], weights[entry]
            for shared in range(sharer_starts[feature], sharer_starts[feature + 1]):
                other = np.uint32(sharers[np.uint32(shared)])
                touched[found] = other
                found += sums[other] == 0
                sums[other] += max(weight * sharer_weights[np.uint32(shared)], np.float32(1e-30))
        squares, best, best_columns = 0.0, values[row], columns[row]
        for other in touched[:found]:
            value, sums[other] = sums[other], 0
            squares += value * value
            if value > best[-1] and groups[other] != groups[row]:
                place = len(best) - 1
                while place and best[place - 1] < value:
                    best[place], best_columns[place] = best[place - 1], best_columns[place - 1]
                    place -= 1
                best[place], best_columns[place] = value, other
        lengths[row] = np.sqrt(squares)
