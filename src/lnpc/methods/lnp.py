"""LNP, Laplacian network partitioning: Eq. 1 to 6 of Wang, Huang and Ding (IJCAI 2013).

E = eeᵀ has rank one and e sums to zero, so the wanted eigenvector of Lv = λEv is L⁺e: one solve a term.
"""

from dataclasses import dataclass

import numpy as np

from lnpc.arrays import Floats, Sparse
from lnpc.dataset import Dataset
from lnpc.graph import Graph
from lnpc.linalg.cg import System, solve
from lnpc.linalg.products import new_block

# With several components L⁺e is undefined, and centring e in each would discard what its labels say.
COMPONENT_SHIFT = 1e-4


@dataclass(frozen=True)
class Partition:
    """The model of LNP and LNPC, which differ only in their Laplacian."""

    data: Dataset
    system: System
    notes: tuple[str, ...] = ()

    def score(self, terms: slice) -> Floats:
        return solve(self.system, self.contrasts(terms))

    def contrasts(self, terms: slice) -> Floats:
        """The vectors e = 1₊/|S₊| − 1₋/|S₋| of Eq. 2; zero where either set is empty."""
        members = self.data.members[terms].tocoo()
        positives = self.data.term_sizes[terms]
        negatives = self.data.annotated.sum() - positives
        usable = (positives > 0) & (negatives > 0)
        contrasts = new_block(len(self.data.proteins))[:, : len(positives)]
        contrasts[self.data.annotated] = (-1.0 * usable / np.maximum(negatives, 1)).astype(np.float32)
        contrasts[members.col, members.row] = (usable / np.maximum(positives, 1))[members.row]
        return contrasts


def fit(data: Dataset, seed: int = 0) -> Partition:
    return Partition(data, data.graph.derived(laplacian))


def laplacian(graph: Graph) -> System:
    """D − W, made non-singular."""
    links, degrees, typical = graph.adjacency, graph.adjacency.sum(axis=1), mean_degree(graph.adjacency)
    if links.nnz and not graph.components.any():
        return System(degrees, links, constant_column(links))
    return System(degrees + COMPONENT_SHIFT * typical, links)


def mean_degree(links: Sparse) -> float:
    """d̄, the mean weighted degree; 1 for a network without links."""
    return float(links.sum() / links.shape[0]) or 1.0


def constant_column(links: Sparse) -> Floats:
    """The factor of d̄·11ᵀ/n, which lifts a Laplacian's zero eigenvalue and leaves L⁺e as it is."""
    size = links.shape[0]
    return np.full((size, 1), np.sqrt(mean_degree(links) / size))
