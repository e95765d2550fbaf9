"""A spanning-forest preconditioner. It is exact on chains and trees, where Jacobi's needs n steps."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.base.threads import BLOCK
from lnpc.linalg.jit import kernel, row_on_stack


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
        self.order, self._parents = order[1:], parents[:n]
        self._parents[roots] = roots  # with weight zero
        weights = forest[np.arange(n), self._parents]
        # Strict dominance keeps every pivot positive, even for a Laplacian.
        pivots = np.maximum(diagonal, forest.sum(axis=1)) * (1 + 1e-10)
        _eliminate(self.order, self._parents, weights, pivots)
        self._factors = np.stack([weights / pivots, 1 / pivots])

    def solve(self, block: Floats) -> None:
        """In place."""
        _substitute(self.order, self._parents, *self._factors.astype(block.dtype, copy=False), block)


@kernel
def _eliminate(order: Ints, parents: Ints, weights: Floats, pivots: Floats) -> None:
    for node in order[::-1]:
        pivots[parents[node]] -= weights[node] ** 2 / pivots[node]


@kernel
def _substitute(order: Ints, parents: Ints, shares: Floats, inverses: Floats, block: Floats) -> None:
    carried = row_on_stack(block)  # between two rows of one array, which would not vectorise
    for node in order[::-1]:
        share, parent = shares[node], parents[node]
        for c in range(BLOCK):
            carried[c] = share * block[node, c]
        for c in range(BLOCK):
            block[parent, c] += carried[c]
    for node in order:
        share, inverse, parent = shares[node], inverses[node], parents[node]
        for c in range(BLOCK):
            carried[c] = share * block[parent, c]
        for c in range(BLOCK):
            block[node, c] = inverse * block[node, c] + carried[c]
