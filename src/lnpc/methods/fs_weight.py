"""FS-Weight (Chua 2006): first and second neighbours vote, each with its functional similarity.

A term scores its share of the annotated voters' weight.

S(u, v) is the product over both directions of 2c / (|Nᵤ∖Nᵥ| + 2c + λᵤ), where N includes the protein,
c = |Nᵤ∩Nᵥ| and λᵤ = max(0, mean degree − |Nᵤ|). Link weights are ignored. Hubs make S nearly dense, so
each of its rows is worked out when it is needed, and never stored.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Sparse
from lnpc.core.dataset import Dataset
from lnpc.evidence.network.graph import Graph
from lnpc.linalg.jit import kernel


@dataclass(frozen=True)
class WeightedVote:
    data: Dataset
    per_vote: Floats
    """One over the weight of each protein's annotated voters."""

    def score(self, terms: slice) -> Floats:
        return (_votes(self.data.graph, self.data.members[terms]) * self.per_vote).T


def fit(data: Dataset, seed: int = 0) -> WeightedVote:
    totals = _votes(data.graph, sparse.csr_array(data.annotated[None]))[0]
    return WeightedVote(data, np.divide(1, totals, out=np.zeros_like(totals), where=totals > 0))


def _votes(graph: Graph, members: Sparse) -> Floats:
    """Sets × n: the summed similarity of each protein to the members of each set."""
    closed, sizes = graph.derived(_neighbourhoods)
    sets, votes = members.T.tocsr(), np.zeros(members.shape, np.float32)
    _vote(closed.indptr, closed.indices.view(np.uint32), sizes, sets.indptr, sets.indices, votes)
    return votes


def _neighbourhoods(graph: Graph) -> tuple[Sparse, Floats]:
    """Each N, and |N| + λ, so that a direction's denominator is that plus c."""
    closed = graph.adjacency.astype(bool) + sparse.eye_array(graph.size, dtype=bool, format="csr")
    closed.indices, closed.indptr = sparse.safely_cast_index_arrays(closed, np.int32)
    return closed, np.maximum(graph.degrees + 1, graph.degrees.mean()).astype(np.float32)


@kernel
def _vote(starts: Any, partners: Any, sizes: Floats, label_starts: Any, labels: Any, votes: Floats) -> None:
    n = len(sizes)
    shared, similarity = np.zeros(n, np.float32), np.empty(n, np.float32)
    reached = np.empty(n + 1, np.uint32)
    for voter in range(n):
        own = labels[label_starts[voter] : label_starts[voter + 1]]
        if not len(own):
            continue
        count = 0
        shared[voter] = 1  # so that it is never listed, and casts no vote for itself
        for middle in partners[starts[voter] : starts[voter + 1]]:
            for protein in partners[starts[middle] : starts[middle + 1]]:
                reached[count] = protein
                count += shared[protein] == 0
                shared[protein] += 1
        shared[voter] = 0
        for place in range(count):
            protein = reached[place]
            c, shared[protein] = shared[protein], 0
            similarity[place] = np.float32(4) * c * c / ((sizes[voter] + c) * (sizes[protein] + c))
        for term in own:
            for place in range(count):
                votes[term, reached[place]] += similarity[place]
