"""GeneMANIA's label propagation (Mostafavi 2008): solve (I + L′)f = y.

L′ is the Laplacian of D^-½ W D^-½. y is ±1 on the annotated proteins, and their mean on the others.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats
from lnpc.core.dataset import Dataset
from lnpc.evidence.network.graph import Graph
from lnpc.linalg.cg import System, solve
from lnpc.linalg.products import new_block


@dataclass(frozen=True)
class GaussianField:
    data: Dataset
    system: System

    def score(self, terms: slice) -> Floats:
        # (I + L′)1 = 1, so solve for y + 1. Nearly all of y is −1, which would use up the tolerance.
        members = self.data.members[terms].tocoo()
        shares = self.data.base_rates[terms]
        lifted = new_block(len(self.data.proteins))[:, : len(shares)]
        lifted[~self.data.annotated] = (2 * shares).astype(np.float32)
        lifted[members.col, members.row] = 2
        solution = solve(self.system, lifted)
        solution -= 1
        return solution


def fit(data: Dataset, seed: int = 0) -> GaussianField:
    return GaussianField(data, data.graph.derived(_smoothing_system))


def _smoothing_system(graph: Graph) -> System:
    degrees = graph.adjacency.sum(axis=1)
    scaling = sparse.diags_array(np.where(degrees > 0, degrees, 1) ** -0.5, format="csr")
    normalised = scaling @ graph.adjacency @ scaling
    return System(1 + normalised.sum(axis=1), normalised)
