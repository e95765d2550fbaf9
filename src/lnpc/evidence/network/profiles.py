"""Interaction profiles: what a network says of how alike two proteins are. No label is involved."""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.evidence.network.graph import Graph
from lnpc.linalg.neighbours import gram_summary
from lnpc.linalg.products import multiply
from lnpc.linalg.rows import reciprocal, scale_rows, unit_rows

NEAREST = 32  # neighbours by profile that get a vote; further ones add nothing
SMALL_NETWORK = 500  # proteins; about one experiment
HUB_DAMPING = -0.25  # a shared hub says less than a shared partner with few links


class Profiles:
    """One network's profiles B: the rows of (W + I)D^-¼ at unit length, where W has mean weight 1.

    K₁ = BBᵀ compares proteins' partners. K₂, the cosine between the rows of K₁, compares their partners'
    partners. A protein without links has an empty profile.
    """

    def __init__(self, network: Sparse) -> None:
        self.links: Sparse = (network / (network.data.mean() if network.nnz else 1)).astype(np.float32)
        self.linked = np.diff(network.indptr) > 0
        closed = self.links + sparse.diags_array(self.linked, dtype=np.float32, format="csr")
        closed.data *= closed.sum(axis=1)[closed.indices] ** HUB_DAMPING
        self.factor = unit_rows(closed)


class Kernel:
    """What it takes a comparison of all the profiles to know."""

    def __init__(self, profiles: Profiles) -> None:
        self._factor, self._transposed = profiles.factor, profiles.factor.T.tocsr()
        self.nearest, lengths = gram_summary(self._factor, NEAREST)
        """The largest entries of K₁ for each protein, itself apart."""
        self._inverse_lengths = reciprocal(lengths)

    def columns(self, proteins: Ints) -> Floats:
        """Columns of K₁ + K₁∘K₁ + ½·K₂∘K₂, for up to a block of proteins."""
        first = multiply(self._factor, self._factor[proteins].T.toarray(order="C"))
        second = multiply(self._factor, multiply(self._transposed, first))
        second *= self._inverse_lengths[:, None] * self._inverse_lengths[proteins]
        return first + first * first + 0.5 * second * second


def profiles_of(graph: Graph) -> list[Profiles]:
    """Those of each network. The widest also takes the links that would say little in a network of their own.

    A new bait's preys are already explained by their other links, so only within that network can they
    pass their functions on. That holds for a small network, and for any protein that the widest lacks.
    """
    profiles = [Profiles(network) for network in graph.networks.values()]
    widest = max(range(len(profiles)), key=lambda number: profiles[number].linked.sum())
    main = profiles[widest]
    links, small = main.links, min(SMALL_NETWORK, main.linked.sum() // 5)
    for other in profiles:
        missing = scale_rows(other.links, 1.0 * (~main.linked | (other.linked.sum() <= small)))
        links = links.maximum(missing).maximum(missing.T)
    if len(profiles) > 1:
        profiles[widest] = Profiles(links)
    return profiles


def kernels_of(graph: Graph) -> list[Kernel]:
    return [Kernel(profiles) for profiles in graph.derived(profiles_of)]
