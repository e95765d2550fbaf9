"""A Hopfield network (Karaoz 2004): Eq. 1 of the paper by local search, a term at a time.

Annotated proteins are fixed at ±1, and the others start at 0. One at a time, in a seeded order, each
takes the sign of its input Σ wᵢⱼsⱼ, until none changes. States alone would rank nothing, so an unannotated
protein scores its last input divided by its degree. The sign is the state: the boundary "zero" calls it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.core.dataset import Dataset
from lnpc.evidence.network.graph import Graph
from lnpc.linalg.jit import kernel


@dataclass(frozen=True)
class LocalSearch:
    data: Dataset
    links: Sparse
    order: Ints
    """The unannotated proteins that have a link."""

    def score(self, terms: slice) -> Floats:
        states = self.data.label_block(terms)
        states *= 2
        states -= self.data.annotated[:, None]
        return _settle(self.links.indptr, self.links.indices, self.links.data, self.order, states)


def fit(data: Dataset, seed: int = 0) -> LocalSearch:
    free = np.flatnonzero(~data.annotated & (data.graph.degrees > 0))
    return LocalSearch(
        data, data.graph.derived(_whole_weights), np.random.default_rng(seed).permutation(free)
    )


def _whole_weights(graph: Graph) -> Sparse:
    """Weights as integers of up to 30 bits. Their sums are exact, so the search is sure to end."""
    links = graph.adjacency.copy()
    _, exponent = np.frexp(links.data.max(initial=0))
    links.data = np.ceil(np.ldexp(links.data, 30 - exponent))
    return links


@kernel
def _settle(starts: Any, partners: Any, weights: Floats, order: Ints, states: Floats) -> Floats:
    width = states.shape[1]
    scores, field = states.copy(), np.empty(width)
    stale, unsettled = np.ones(len(states), np.bool_), True
    while unsettled:
        unsettled = False
        for protein in order:
            if not stale[protein]:
                continue
            field[:], degree, changes = 0, 0.0, 0
            for entry in range(starts[protein], starts[protein + 1]):
                partner, weight = np.uint32(partners[entry]), weights[entry]
                degree += weight
                for c in range(width):
                    field[c] += weight * states[partner, c]
            for c in range(width):
                state = np.float32(field[c] > 0) - np.float32(field[c] < 0)
                changes += state != states[protein, c]
                states[protein, c], scores[protein, c] = state, field[c] / degree
            stale[protein] = False
            if changes:
                unsettled = True
                for partner in partners[starts[protein] : starts[protein + 1]]:
                    stale[partner] = True
    return scores
