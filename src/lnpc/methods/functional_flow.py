"""FunctionalFlow (Nabieva 2005): the total flow that reaches a protein from those with the term.

These hold infinite reservoirs R. In each step a link of weight w carries min(w, R(u)·w/degree(u)) from
its fuller end u. The paper calls the training share of positives, which is the boundary "share".
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lnpc.base.arrays import Floats
from lnpc.base.errors import InputError
from lnpc.base.threads import BLOCK
from lnpc.core.dataset import Dataset
from lnpc.evidence.network.graph import Graph
from lnpc.linalg.jit import kernel
from lnpc.linalg.products import new_block

FULLER = np.float32(1 + 1e-5)  # reservoirs that differ only by rounding exchange nothing


@dataclass(frozen=True)
class Flow:
    data: Dataset
    steps: int

    def score(self, terms: slice) -> Floats:
        links, members = self.data.adjacency, self.data.members[terms].tocoo()
        weights, inverse_degrees = self.data.graph.derived(_capacities)
        pieces = []
        for first in range(0, members.shape[0], BLOCK):
            reservoirs, following, inflow = (new_block(links.shape[0]) for _ in range(3))
            chosen = (members.row >= first) & (members.row < first + BLOCK)
            reservoirs[members.col[chosen], members.row[chosen] - first] = np.inf
            for _ in range(self.steps):
                _step(links.indptr, links.indices, weights, inverse_degrees, reservoirs, following, inflow)
                reservoirs, following = following, reservoirs
            pieces.append(inflow)
        return np.hstack(pieces)[:, : members.shape[0]]


def fit(data: Dataset, seed: int = 0, *, steps: int = 6) -> Flow:
    if steps < 1:
        raise InputError(f"the number of steps must be at least 1, not {steps}")
    return Flow(data, steps)


def _capacities(graph: Graph) -> tuple[Floats, Floats]:
    degrees = graph.adjacency.sum(axis=1)
    return graph.adjacency.data.astype(np.float32), (1 / np.where(degrees > 0, degrees, 1)).astype(np.float32)


@kernel
def _step(
    starts: Any,
    partners: Any,
    weights: Floats,
    inverse_degrees: Floats,
    reservoirs: Floats,
    following: Floats,
    inflow: Floats,
) -> None:
    one, zero = np.float32(1), np.float32(0)
    gained, open_weight = np.zeros(BLOCK, np.float32), np.zeros(BLOCK, np.float32)
    for protein in range(len(starts) - 1):
        for entry in range(starts[protein], starts[protein + 1]):
            partner, weight = np.uint32(partners[entry]), weights[entry]
            inverse = inverse_degrees[partner]
            for c in range(BLOCK):
                own, other = reservoirs[protein, c], reservoirs[partner, c]
                share = other * inverse
                gained[c] += weight * np.float32(other > own * FULLER) * (share if share < one else one)
                open_weight[c] += weight * np.float32(own > other * FULLER)
        for c in range(BLOCK):
            own = reservoirs[protein, c]
            share = own * inverse_degrees[protein]
            left = own - open_weight[c] * (share if share < one else one)
            following[protein, c] = (left if left > zero else zero) + gained[c]
            inflow[protein, c] += gained[c]
            gained[c], open_weight[c] = zero, zero
