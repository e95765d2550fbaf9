"""Kernel ridge regression of each row on only its nearest: as good as on all, at a linear cost."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.base.threads import blocks, in_parallel
from lnpc.linalg.jit import kernel
from lnpc.linalg.neighbours import largest_products
from lnpc.linalg.rows import scale_rows

NEAREST, PENALTY = 64, 1.0  # twice as many gain nothing


def weights_by_factor(factor: Sparse, voters: Mask, groups: Ints) -> Sparse:
    """n × n: the weights of the nearest voters outside one's group, in the kernel BBᵀ, for B ≥ 0."""
    nearest, similarities, _ = largest_products(factor, scale_rows(factor, 1.0 * voters), groups, NEAREST)
    starts, columns = (index.astype(np.int32) for index in (factor.indptr, factor.indices))
    among = partial(_grams, starts, columns, factor.data, factor.shape[1])
    weights = local_weights(nearest, similarities, among, PENALTY, len(voters))
    weights.eliminate_zeros()
    return weights


def local_weights(
    nearest: Ints, similarities: Floats, among: Callable[[Ints], Floats], penalty: float, width: int
) -> Sparse:
    """Rows × `width`: the weight of each of a row's `nearest`, given the kernel's `similarities` to them.

    `among` gives the kernel within each of some rows of `nearest`. One of similarity 0 gets no weight.
    """
    rows, count = nearest.shape

    def solve(some: slice) -> Floats:
        used = similarities[some, :, None] > 0
        grams = among(nearest[some]) * (used & used.mT) + penalty * np.eye(count, dtype=np.float32)
        return np.linalg.solve(grams, similarities[some, :, None])

    weights = np.concatenate(in_parallel(solve, blocks(rows), "Weighing the nearest proteins"))
    layout = nearest.ravel(), np.arange(rows + 1, dtype=np.int32) * count
    return sparse.csr_array((weights.ravel(), *layout), (rows, width), copy=True)


@kernel
def _grams(starts: Ints, columns: Ints, values: Floats, width: int, sets: Ints) -> Floats:
    """Sets × members × members: the products of a sparse matrix's rows within each set."""
    products, dense = np.empty((*sets.shape, sets.shape[1]), np.float32), np.zeros(width, np.float32)
    for number, members in enumerate(sets):
        for first, row in enumerate(members):
            own = columns[starts[row] : starts[row + 1]]
            dense[own] = values[starts[row] : starts[row + 1]]
            for second, other in enumerate(members[: first + 1]):
                total = np.float32(0)
                for entry in range(np.uint32(starts[other]), np.uint32(starts[other + 1])):
                    total += values[entry] * dense[np.uint32(columns[entry])]
                products[number, first, second] = products[number, second, first] = total
            dense[own] = 0
    return products
