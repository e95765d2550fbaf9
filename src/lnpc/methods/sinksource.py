"""SinkSource (Law 2021): annotated proteins are fixed at 1 and 0, and elsewhere s = α·D⁻¹Ws."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lnpc.arrays import Floats, Ints, Sparse
from lnpc.dataset import Dataset
from lnpc.errors import InputError
from lnpc.linalg.cg import System, solve
from lnpc.linalg.products import multiply, new_block


@dataclass(frozen=True)
class Absorption:
    data: Dataset
    free: Ints
    """The unannotated proteins that have a link."""
    to_all: Sparse
    """Their links to every protein."""
    system: System
    unscaling: Floats

    def score(self, terms: slice) -> Floats:
        members = self.data.members[terms].tocoo()
        scores = new_block(len(self.data.proteins))[:, : members.shape[0]]
        scores[members.col, members.row] = 1
        if len(self.free):
            scores[self.free] = solve(self.system, multiply(self.to_all, scores)) * self.unscaling
        return scores


def fit(data: Dataset, seed: int = 0, *, alpha: float = 0.95) -> Absorption:
    """Solves (D/α − W)s = Wy among the unannotated, scaled by D^-½ on both sides to be free of units."""
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, not {alpha}")
    free = np.flatnonzero(~data.annotated & (data.graph.degrees > 0))
    links = data.adjacency[free]
    degrees = links.sum(axis=1)
    unit = degrees.max(initial=0)
    scaling = sparse.diags_array((degrees / unit) ** -0.5, format="csr")
    to_all = scaling @ (links / (unit or 1))
    system = System(np.full(len(free), 1 / alpha), to_all[:, free] @ scaling)
    to_annotated = to_all @ sparse.diags_array(data.annotated, dtype=float, format="csr")
    unscaling = scaling.diagonal().astype(np.float32)[:, None]
    return Absorption(data, free, to_annotated.astype(np.float32), system, unscaling)
