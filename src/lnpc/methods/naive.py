"""A null: every protein scores the term's frequency among the annotated."""

from dataclasses import dataclass

import numpy as np

from lnpc.base.arrays import Floats
from lnpc.core.dataset import Dataset


@dataclass(frozen=True)
class Frequencies:
    data: Dataset
    is_null = True

    def score(self, terms: slice) -> Floats:
        shares = self.data.base_rates[terms]
        return np.broadcast_to(shares.astype(np.float32), (len(self.data.proteins), len(shares)))


def fit(data: Dataset, seed: int = 0) -> Frequencies:
    return Frequencies(data)
