"""Interaction profiles: what a network says of how alike two proteins are. No label is involved."""

from functools import cached_property

import numpy as np
from scipy import sparse

from lnpc.arrays import Floats, Ints, Sparse
from lnpc.graph import Graph
from lnpc.linalg.neighbours import gram_summary
from lnpc.linalg.products import multiply, new_block

NEAREST = 32


class Profiles:
    """One network's profiles B(p): the rows of (W + I)D⁻ᵖ at unit length, where W has mean weight 1.

    K₁ = B(¼)B(¼)ᵀ compares partners. K₂, the cosine between the rows of B(½)B(½)ᵀ, compares partners'
    partners. A protein without links has an empty profile.
    """

    def __init__(self, network: Sparse) -> None:
        self.links: Sparse = (network / (network.data.mean() if network.nnz else 1)).astype(np.float32)
        self.linked = np.diff(network.indptr) > 0
        self.near = self._profile(0.25)

    @cached_property
    def nearest(self) -> Sparse:
        """The largest entries of K₁ for each protein, itself apart."""
        return gram_summary(self.near, NEAREST)[0]

    @cached_property
    def wide(self) -> tuple[Sparse, Sparse, Sparse]:
        """B(½), its transpose, and B(½) with its rows scaled so that K₂ has a unit diagonal."""
        profile = self._profile(0.5)
        return profile, profile.T.tocsr(), scale_rows(profile, _inverse(gram_summary(profile, 0)[1]))

    def kernel_columns(self, proteins: Ints) -> Floats:
        """Columns of K₁ + K₁∘K₁ + ½·K₂∘K₂, for up to a block of proteins."""
        profile, transposed, scaled = self.wide
        first = multiply(self.near, _as_columns(self.near[proteins]))
        second = multiply(scaled, multiply(transposed, multiply(profile, _as_columns(scaled[proteins]))))
        return first + first * first + 0.5 * second * second

    def _profile(self, power: float) -> Sparse:
        closed = self.links + sparse.diags_array(self.linked, dtype=np.float32, format="csr")
        closed.data *= closed.sum(axis=1)[closed.indices] ** -power
        return scale_rows(closed, _inverse(np.sqrt(closed.power(2).sum(axis=1))))


def profiles_of(graph: Graph) -> list[Profiles]:
    return [Profiles(network) for network in graph.networks.values()]


def scale_rows(matrix: Sparse, factors: Floats) -> Sparse:
    scaled = matrix.astype(np.float32)
    scaled.data *= np.repeat(factors, np.diff(matrix.indptr))
    return scaled


def _inverse(values: Floats) -> Floats:
    return np.divide(1, values, out=np.zeros_like(values), where=values > 0)


def _as_columns(rows: Sparse) -> Floats:
    block, entries = new_block(rows.shape[1]), rows.tocoo()
    block[entries.col, entries.row] = entries.data
    return block[:, : rows.shape[0]] if rows.shape[0] < block.shape[1] else block
