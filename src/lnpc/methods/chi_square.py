"""The χ² of a term in a protein's neighbourhood (Hishigaki 2001). Link weights are ignored.

Of the annotated proteins within `radius` links, o have the term, and x are expected to from its overall
frequency. The score is (o − x)²/x, with the sign of o − x.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Sparse
from lnpc.base.errors import InputError
from lnpc.core.dataset import Dataset
from lnpc.linalg.jit import kernel


@dataclass(frozen=True)
class Enrichment:
    data: Dataset
    radius: int
    signed: bool
    annotated_nearby: Floats

    def score(self, terms: slice) -> Floats:
        observed = _count_nearby(self.data.adjacency, self.data.members[terms], self.radius)
        shares = self.data.base_rates[terms]
        return _chi_square(observed, self.annotated_nearby, shares, self.signed)


def fit(data: Dataset, seed: int = 0, *, radius: int = 1, signed: bool = True) -> Enrichment:
    """Count each term among a protein's annotated neighbours.

    Args:
        data: a network, and the labels of one aspect.
        seed: not used.
        radius: how many links away a neighbour may be. The paper uses 1.
        signed: if false, a depleted term scores as high as an enriched one.

    Returns:
        A model that scores blocks of terms.

    Example:
        >>> import lnpc
        >>> fit(lnpc.example(proteins=100, terms=5), radius=2).score(slice(3)).shape
        (100, 3)
    """
    if radius < 1:
        raise InputError(f"the radius must be at least 1, not {radius}")
    annotated = _count_nearby(data.adjacency, sparse.csr_array(data.annotated[None]), radius)
    return Enrichment(data, radius, signed, annotated[:, 0])


def _count_nearby(links: Sparse, members: Sparse, radius: int) -> Floats:
    """n × sets: the members of each set within the radius of each protein, itself left out."""
    sets = members.T.tocsr()
    counts = np.zeros(sets.shape, np.float32)
    _spread(links.indptr, links.indices, sets.indptr, sets.indices, radius, counts)
    return counts


@kernel
def _spread(starts: Any, partners: Any, set_starts: Any, sets: Any, radius: int, counts: Floats) -> None:
    """Search breadth first from each member, and count it at every protein that it reaches."""
    reached_from, queue = np.full(len(counts), -1), np.empty(len(counts), np.int32)
    for member in range(len(counts)):
        own = sets[set_starts[member] : set_starts[member + 1]]
        if not len(own):
            continue
        reached_from[member], queue[0], first, end = member, member, 0, 1
        for _ in range(radius):
            frontier, first = queue[first:end], end
            for protein in frontier:
                for partner in partners[starts[protein] : starts[protein + 1]]:
                    if reached_from[partner] != member:
                        reached_from[partner], queue[end] = member, partner
                        end += 1
        for protein in queue[1:end]:
            for column in own:
                counts[protein, column] += 1


@kernel
def _chi_square(observed: Floats, annotated: Floats, shares: Floats, signed: bool) -> Floats:
    """Overwrites `observed`."""
    for protein in range(len(observed)):
        for term in range(len(shares)):
            expected = annotated[protein] * shares[term]
            excess = observed[protein, term] - expected
            value = excess * (abs(excess) if signed else excess) / expected
            observed[protein, term] = value if abs(excess) > 1e-9 else 0
    return observed
