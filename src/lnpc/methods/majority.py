"""Majority vote (Schwikowski 2000): the summed weight of the links to proteins with the term.

The paper calls each protein's three highest scores, which is the boundary "top3".
"""

from dataclasses import dataclass

from lnpc.base.arrays import Floats
from lnpc.core.dataset import Dataset


@dataclass(frozen=True)
class Vote:
    data: Dataset

    def score(self, terms: slice) -> Floats:
        # Summed in float64 and then rounded, so that the order of the links does not break a tie.
        return (self.data.members[terms] @ self.data.adjacency).astype("float32").T.toarray(order="C")


def fit(data: Dataset, seed: int = 0) -> Vote:
    return Vote(data)
