"""A null: every term scores the protein's number of links. Well-studied proteins have more of both."""

from dataclasses import dataclass

import numpy as np

from lnpc.base.arrays import Floats
from lnpc.core.dataset import Dataset


@dataclass(frozen=True)
class Degrees:
    data: Dataset
    is_null = True

    def score(self, terms: slice) -> Floats:
        degrees = self.data.graph.degrees.astype(np.float32)
        return np.broadcast_to(degrees[:, None], (len(degrees), len(self.data.terms[terms])))


def fit(data: Dataset, seed: int = 0) -> Degrees:
    return Degrees(data)
