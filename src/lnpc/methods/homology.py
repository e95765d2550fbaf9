"""The usual homology baseline, DiamondScore: the labels of a protein's hits, weighted by their bit scores."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from lnpc.base.arrays import Floats, Sparse
from lnpc.base.errors import InputError
from lnpc.core.dataset import Dataset
from lnpc.evidence import Homology, References
from lnpc.linalg.products import multiply
from lnpc.linalg.rows import reciprocal, scale_rows
from lnpc.methods import transfers
from lnpc.methods.ensemble.transfer import Transfer


@dataclass(frozen=True)
class DiamondScore:
    data: Dataset
    weights: Sparse
    evidence_weights: Mapping[str, float]

    def score(self, terms: slice) -> Floats:
        return multiply(self.weights, self.data.label_block(terms))


@transfers
def fit(data: Dataset, seed: int = 0) -> DiamondScore | Transfer:
    for kind in data.evidence.values():
        if isinstance(kind, References) and data.transferred.all():
            return Transfer(data, logit(kind.by_homology(data.terms).clip(1e-6, 1 - 1e-6)))
    for name, kind in data.evidence.items():
        if isinstance(kind, Homology):
            bits = kind.measure("bits")
            weights = scale_rows(bits, reciprocal(bits @ data.annotated.astype(np.float32)))
            return DiamondScore(data, weights, {name: 1})
    raise InputError("the method homology needs --sequences or --hits")
