"""Evidence from the labels of nearby proteins, counted in several ways."""

import numpy as np
from scipy import sparse

from lnpc.arrays import Floats
from lnpc.dataset import Dataset
from lnpc.ensemble.combiner import Features
from lnpc.ensemble.networks import Networks
from lnpc.linalg.products import multiply


class Votes:
    """Votes of partners, of proteins that share partners, and of the most similar few. None is one's own."""

    def __init__(self, data: Dataset, networks: Networks) -> None:
        voters = data.annotated.astype(np.float32)
        self._links, self._nearest, self._factor = networks.links, networks.nearest, networks.factor
        strengths = self._links.sum(axis=1)
        self._quiet_links = self._links @ sparse.diags_array((strengths + 1) ** -0.5, format="csr")
        self._spread = self._factor.T.tocsr()
        self._own_likeness = self._factor.power(2).sum(axis=1)[:, None]
        self._partners, self._closest = (self._links @ voters)[:, None], (self._nearest @ voters)[:, None]
        self._sharers = self._shared(voters[:, None])
        self._traits = [
            np.log1p(strengths),
            np.log1p(self._partners[:, 0]),
            np.log(self._sharers[:, 0] + 0.1),
            np.cbrt(self._closest[:, 0]),
        ]

    def __call__(self, labels: Floats, rates: Floats) -> Features:
        partners = multiply(self._links, labels)
        of_pairs = [
            np.log1p(partners),
            np.sqrt((partners + 0.5 * rates) / (self._partners + 0.5)),
            np.sqrt(multiply(self._quiet_links, labels)),
            np.arcsinh((self._shared(labels) + 0.1 * rates) / (self._sharers + 0.1) / (rates + 1e-3)),
            np.sqrt((multiply(self._nearest, labels) + 1e-3 * rates) / (self._closest + 1e-3)),
        ]
        return Features(of_pairs, self._traits)

    def _shared(self, labels: Floats) -> Floats:
        """K₁ times the labels, without its diagonal."""
        return np.maximum(
            multiply(self._factor, multiply(self._spread, labels)) - self._own_likeness * labels, 0
        )
