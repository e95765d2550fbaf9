"""SinkSource (Law 2021): annotated proteins are fixed at 1 and 0, and elsewhere s = α·D⁻¹Ws."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.base.errors import InputError
from lnpc.core.dataset import Dataset
from lnpc.linalg.cg import System, solve
from lnpc.linalg.products import multiply, new_block


@dataclass(frozen=True)
class Absorption:
    data: Dataset
    one_step: Sparse
    """α·D⁻¹W from the annotated proteins to the others, and the identity on the annotated."""
    coupled: Ints
    """The unannotated proteins with an unannotated partner. For the rest one step is the answer."""
    system: System
    """I − α·D^-½WD^-½ among the coupled, whose solution is D^½s."""
    root_degrees: Floats

    def score(self, terms: slice) -> Floats:
        members = self.data.members[terms].tocoo()
        labels = new_block(len(self.data.proteins))[:, : members.shape[0]]
        labels[members.col, members.row] = 1
        scores = multiply(self.one_step, labels)
        if len(self.coupled):
            scores[self.coupled] = (
                solve(self.system, scores[self.coupled] * self.root_degrees) / self.root_degrees
            )
        return scores


def fit(data: Dataset, seed: int = 0, *, alpha: float = 0.95) -> Absorption:
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, not {alpha}")
    links, free = data.adjacency, ~data.annotated
    degrees = np.where(data.graph.degrees > 0, links.sum(axis=1), 1)
    fixed = _diagonal(data.annotated)
    one_step = _diagonal(alpha * free / degrees) @ links @ fixed + fixed
    coupled = np.flatnonzero(free & (links @ free > 0))
    roots = np.sqrt(degrees[coupled])
    among = _diagonal(alpha / roots) @ links[coupled][:, coupled] @ _diagonal(1 / roots)
    unitless_roots = (roots / roots.max(initial=0)).astype(np.float32)[:, None]
    return Absorption(
        data, one_step.astype(np.float32), coupled, System(np.ones(len(coupled)), among), unitless_roots
    )


def _diagonal(values: Floats | Mask) -> Sparse:
    return sparse.diags_array(values, dtype=float, format="csr")
