"""A spanning-forest preconditioner. It is exact on chains and trees, where Jacobi's needs n steps."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from lnpc.arrays import Floats, Ints, Sparse
from lnpc.linalg.jit import kernel


class Forest:
    """Solves with diag(diagonal) less the heaviest spanning forest of `links`, in linear time."""

    def __init__(self, diagonal: Floats, links: Sparse) -> None:
        n = len(diagonal)
        forest = -csgraph.minimum_spanning_tree(-links)
        forest = sparse.csr_array(forest + forest.T)
        # One search covers every tree if they all hang from an extra node.
        roots = np.unique(csgraph.connected_components(forest)[1], return_index=True)[1]
        hooks = sparse.csr_array((np.ones(len(roots)), (np.zeros_like(roots), roots)), shape=(1, n))
        hung = sparse.block_array([[forest, hooks.T], [hooks, None]], format="csr")
        order, parents = csgraph.breadth_first_order(hung, n)
        self._order, self._parents = order[1:], parents[:n]
        self._parents[roots] = roots  # with weight zero
        self._weights = forest[np.arange(n), self._parents]
        # Strict dominance keeps every pivot positive, even for a Laplacian.
        self._pivots = np.maximum(diagonal, forest.sum(axis=1)) * (1 + 1e-10)
        _eliminate(self._order, self._parents, self._weights, self._pivots)

    def solve(self, block: Floats) -> Floats:
        solution = block.copy()
        _substitute(self._order, self._parents, self._weights, self._pivots, solution)
        return solution


@kernel
def _eliminate(order: Ints, parents: Ints, weights: Floats, pivots: Floats) -> None:
    for node in order[::-1]:
        pivots[parents[node]] -= weights[node] ** 2 / pivots[node]


@kernel
def _substitute(order: Ints, parents: Ints, weights: Floats, pivots: Floats, block: Floats) -> None:
    for node in order[::-1]:
        share, parent = weights[node] / pivots[node], parents[node]
        for c in range(block.shape[1]):
            block[parent, c] += share * block[node, c]
    for node in order:
        weight, inverse, parent = weights[node], 1 / pivots[node], parents[node]
        for c in range(block.shape[1]):
            block[node, c] = (block[node, c] + weight * block[parent, c]) * inverse
