"""Sparse matrices times blocks of columns: the loop in which lnpc spends most of its time."""

from typing import Any

import numpy as np

from lnpc.base.arrays import Floats, Sparse
from lnpc.base.threads import BLOCK, blocks
from lnpc.linalg.jit import CACHE_LINE, kernel, prefetch_row, row_on_stack

LOOK_AHEAD = 56  # entries; three times faster where a block outgrows the processor's cache


def new_block(rows: int, dtype: Any = np.float32) -> Floats:
    """Zeros, `rows` × BLOCK, with each row on whole cache lines (a third faster to gather)."""
    size = rows * BLOCK * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(rows, BLOCK)


def as_block(columns: Floats) -> Floats:
    """Up to BLOCK columns in float32, padded with zeros if need be."""
    fits = columns.shape[1] == BLOCK and columns.dtype == np.float32 and columns.flags.c_contiguous
    if fits and columns.ctypes.data % CACHE_LINE == 0:
        return columns
    block = new_block(len(columns))
    block[:, : columns.shape[1]] = columns
    return block


def multiply(matrix: Sparse, dense: Floats) -> Floats:
    """`matrix @ dense` in float32, without the GIL. A float32 matrix saves a conversion."""
    if matrix.format != "csr" or matrix.shape[1] != len(dense):
        raise ValueError(f"cannot multiply {matrix!r} by an array of shape {dense.shape}")
    if dense.shape[1] > BLOCK:
        return np.hstack([multiply(matrix, dense[:, columns]) for columns in blocks(dense.shape[1])])
    product = new_block(matrix.shape[0])
    multiply_block(matrix, as_block(dense), product)
    return product[:, : dense.shape[1]]


def multiply_block(matrix: Sparse, block: Floats, product: Floats) -> None:
    """Write `matrix @ block` into `product`. Both come from `new_block`."""
    weights = matrix.data.astype(block.dtype, copy=False).view()
    weights.flags.writeable = False  # one signature for frozen and other matrices, so one compilation
    starts, columns = (np.asarray(index, np.int32) for index in (matrix.indptr, matrix.indices))
    _multiply(starts, columns, weights, block, product)


@kernel
def _multiply(starts: Any, columns: Any, weights: Floats, block: Floats, product: Floats) -> None:
    total, last = row_on_stack(block), len(columns) - 1
    for row in range(len(starts) - 1):
        for c in range(BLOCK):
            total[c] = 0
        for entry in range(np.uint32(starts[row]), np.uint32(starts[row + 1])):
            prefetch_row(block, columns[np.uint32(min(entry + LOOK_AHEAD, last))])
            source, weight = np.uint32(columns[entry]), weights[entry]  # unsigned: no test for wraparound
            for c in range(BLOCK):
                total[c] += weight * block[source, c]
        for c in range(BLOCK):
            product[row, c] = total[c]
