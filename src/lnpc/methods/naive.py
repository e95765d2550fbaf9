"""A null: every protein scores the term's frequency among the annotated."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from lnpc.base.arrays import Floats
from lnpc.core.dataset import Dataset
from lnpc.methods import transfers
from lnpc.methods.ensemble.transfer import Transfer


@dataclass(frozen=True)
class Frequencies:
    data: Dataset
    is_null = True

    def score(self, terms: slice) -> Floats:
        shares = self.data.base_rates[terms]
        return np.broadcast_to(shares.astype(np.float32), (len(self.data.proteins), len(shares)))


@transfers
def fit(data: Dataset, seed: int = 0) -> Frequencies | Transfer:
    if data.transferred.all():
        return Transfer(data, np.broadcast_to(logit(data.priors), data.labels.shape), is_null=True)
    return Frequencies(data)
