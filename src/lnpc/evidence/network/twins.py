"""Proteins with nearly the same links, found without comparing every two."""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Ints, Sparse
from lnpc.evidence.protocol import SAME
from lnpc.linalg.picking import entries
from lnpc.linalg.rows import row_products

# The distinct members of a large complex share nine in ten of their many links.
MANY_LINKS, SAME_WITH_MANY = 64, 0.97
ROUNDS, HASHES = 6, 4  # twins nearly always sort side by side in some round


def twins(links: Sparse) -> Ints:
    """2 × pairs whose links have a cosine of SAME or more, apart from any link between the two.

    Proteins are sorted by the smallest random numbers among their partners (MinHash), and each is
    compared with the next.
    """
    random, size = np.random.default_rng(0), links.shape[0]
    linked, candidates = np.flatnonzero(np.diff(links.indptr)), [np.zeros(0, int)]
    for number in range(ROUNDS if len(linked) else 0):
        numbers = random.random((HASHES, size), np.float32)
        smallest = np.minimum.reduceat(numbers.take(links.indices, axis=1), links.indptr[linked], axis=1)
        if number % 2:  # twins that are linked to each other agree only if each counts itself
            smallest = np.minimum(smallest, numbers[:, linked])
        order = np.lexsort(smallest)
        close = (smallest[-2:, order[1:]] == smallest[-2:, order[:-1]]).all(axis=0)
        candidates.append((linked[order[1:]] * size + linked[order[:-1]])[close])
    first, second = pairs = np.stack(np.divmod(np.unique(np.concatenate(candidates)), size))
    links = sparse.csr_array(links / (links.data.mean() if links.nnz else 1))
    squares, mutual = links.power(2).sum(axis=1), entries(links, first, second) ** 2
    lengths = np.sqrt(np.maximum(squares[first] - mutual, 0) * np.maximum(squares[second] - mutual, 0))
    degrees = np.diff(links.indptr)
    least = np.where(np.minimum(degrees[first], degrees[second]) > MANY_LINKS, SAME_WITH_MANY, SAME)
    return pairs[:, row_products(links, first, second) > least * lengths]
