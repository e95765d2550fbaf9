"""The usual homology baseline, DiamondScore: the labels of a protein's hits, weighted by their bit scores."""

from dataclasses import dataclass

import numpy as np

from lnpc.base.arrays import Floats, Sparse
from lnpc.base.errors import InputError
from lnpc.core.dataset import Dataset
from lnpc.evidence import Homology
from lnpc.linalg.products import multiply
from lnpc.linalg.rows import reciprocal, scale_rows


@dataclass(frozen=True)
class Transfer:
    data: Dataset
    weights: Sparse

    def score(self, terms: slice) -> Floats:
        return multiply(self.weights, self.data.label_block(terms))


def fit(data: Dataset, seed: int = 0) -> Transfer:
    for kind in data.evidence.values():
        if isinstance(kind, Homology):
            bits = kind.measure("bits")
            return Transfer(data, scale_rows(bits, reciprocal(bits @ data.annotated.astype(np.float32))))
    raise InputError("the method homology needs --sequences or --hits")
