"""LNP, Laplacian network partitioning: Eq. 1 to 6 of Wang, Huang and Ding (IJCAI 2013).

E = eeᵀ has rank one and e sums to zero, so the wanted eigenvector of Lv = λEv is L⁺e: one solve a term.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Sparse
from lnpc.core.dataset import Dataset
from lnpc.evidence.network.graph import Graph
from lnpc.linalg.cg import System, solve
from lnpc.linalg.products import new_block
from lnpc.linalg.rows import unit_rows

# With several components L⁺e is undefined, and centring e in each would discard what its labels say.
COMPONENT_SHIFT = 1e-4


@dataclass(frozen=True)
class Partition:
    """The model of LNP and LNPC, which differ only in their Laplacian."""

    data: Dataset
    system: System
    notes: tuple[str, ...] = ()
    shift: float = 0
    """What was added to the diagonal of a network in several pieces."""

    def score(self, terms: slice) -> Floats:
        solution = solve(self.system, contrasts := self.contrasts(terms))
        if self.shift:  # a small residual hardly fixes a component's mean, but that is known exactly
            members = self.data.graph.derived(_components)
            solution += members.T @ (members @ (contrasts.astype(float) / self.shift - solution))
        solution -= solution.mean(axis=0)  # L⁺e has mean zero, however L was made non-singular
        return solution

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
    return Partition(data, data.graph.derived(laplacian), shift=_shift(data.graph))


def laplacian(graph: Graph) -> System:
    """D − W, made non-singular."""
    links, degrees = graph.adjacency, graph.adjacency.sum(axis=1)
    if shift := _shift(graph):
        return System(degrees + shift, links)
    # Adding ddᵀ/Σd moves the zero eigenvalue to the middle of the preconditioned spectrum.
    return System(degrees, links, degrees[:, None] / np.sqrt(degrees.sum()))


def _shift(graph: Graph) -> float:
    in_one_piece = graph.adjacency.nnz and not graph.components.any()
    return 0 if in_one_piece else COMPONENT_SHIFT * mean_degree(graph.adjacency)


def _components(graph: Graph) -> Sparse:
    """Components × proteins, with rows of length one."""
    return unit_rows(sparse.csr_array((np.ones(graph.size), (graph.components, np.arange(graph.size)))))


def mean_degree(links: Sparse) -> float:
    """d̄, the mean weighted degree; 1 for a network without links."""
    return float(links.sum() / links.shape[0]) or 1.0
