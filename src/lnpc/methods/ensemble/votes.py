"""Evidence from the labels of nearby proteins, counted in several ways."""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Sparse
from lnpc.core.dataset import Dataset
from lnpc.linalg.products import multiply
from lnpc.methods.ensemble.combiner import Features
from lnpc.methods.ensemble.networks import Networks


class Votes:
    """Votes of partners, of proteins that share partners, and of the most similar few. None is one's own.

    `strongest` holds the kernel regression's largest weights, if it has them.
    """

    def __init__(self, data: Dataset, networks: Networks, strongest: Sparse | None) -> None:
        voters = data.annotated.astype(np.float32)[:, None]
        links, self._nearest, self._factor = networks.links, networks.nearest, networks.factor
        strengths = links.sum(axis=1)
        confident = links.power(3)
        confident.data /= confident.data.mean() if links.nnz else 1
        self._links = links
        self._weightings = [links @ sparse.diags_array((strengths + 1) ** -0.5, format="csr"), confident]
        self._supporting = None if strongest is None else strongest.maximum(0)
        if self._supporting is not None:
            self._weightings.append(self._supporting.power(2))
        self._spread = self._factor.T.tocsr()
        self._own_likeness = self._factor.power(2).sum(axis=1)[:, None]
        self._partners, self._closest = links @ voters, self._nearest @ voters
        self._sharers = self._shared(voters)
        self._traits = [
            np.log1p(strengths),
            np.log1p(self._partners[:, 0]),
            np.log1p(confident @ voters[:, 0]),
            np.log(self._sharers[:, 0] + 0.1),
            np.cbrt(self._closest[:, 0]),
            links @ np.log1p(strengths) / (strengths + 0.5),  # whether the partners are hubs
        ]

    def __call__(self, labels: Floats, rates: Floats) -> Features:
        partners = multiply(self._links, labels)
        of_pairs = [
            np.log1p(partners),
            np.sqrt((partners + 0.5 * rates) / (self._partners + 0.5)),
            np.arcsinh((self._shared(labels) + 0.1 * rates) / (self._sharers + 0.1) / (rates + 1e-3)),
            np.sqrt((multiply(self._nearest, labels) + 1e-3 * rates) / (self._closest + 1e-3)),
            *(np.sqrt(multiply(weighting, labels)) for weighting in self._weightings),
        ]
        if self._supporting is not None:
            of_pairs.append(np.arcsinh(multiply(self._supporting, labels) / (rates + 1e-3)))
        return Features(of_pairs, self._traits)

    def _shared(self, labels: Floats) -> Floats:
        """K₁ times the labels, without its diagonal."""
        return np.maximum(
            multiply(self._factor, multiply(self._spread, labels)) - self._own_likeness * labels, 0
        )
