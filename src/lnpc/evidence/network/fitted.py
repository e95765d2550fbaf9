"""Several networks as one, with weights learned from the labels."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.evidence.network.graph import Graph
from lnpc.evidence.network.profiles import kernels_of, profiles_of
from lnpc.evidence.network.votes import Votes
from lnpc.evidence.network.weights import learn_weights
from lnpc.evidence.protocol import Evidence, Fitted, NamedFeatures, Training
from lnpc.linalg.rows import scale_rows

LEAST_RELIABILITY = 0.1
# A term's own trend with degree takes many proteins to learn; from few it is only noise.
DEGREE_WEIGHT, DEGREE_SAMPLE = 0.2, 2000


class FittedNetworks(Fitted):
    def __init__(self, evidence: Evidence, graph: Graph, training: Training) -> None:
        super().__init__(evidence, training)
        self._graph, self._profiles = graph, graph.derived(profiles_of)
        self._weights = (
            learn_weights(self._profiles, training) if training.sources is None else training.sources
        )
        # Networks cover different proteins, so their sum is scaled back to a mean diagonal of one.
        coverage = self._weights @ [profiles.linked for profiles in self._profiles]
        self._shares = (self._weights / (coverage[coverage > 0].mean() if coverage.any() else 1)).tolist()
        degrees = np.dot(self._shares, [np.diff(profiles.links.indptr) for profiles in self._profiles])
        self.amount = np.log1p(degrees).astype(np.float32)
        # A profile of many links is more reliable than one of a few, and gets more say.
        typical = self.amount[training.annotated].mean() or 1
        self.reliability: Floats = np.sqrt(self.amount / typical + LEAST_RELIABILITY)
        self._degree_weight = DEGREE_WEIGHT * min(1, int(training.annotated.sum()) / DEGREE_SAMPLE) ** 2

    @property
    def sources(self) -> Mapping[str, float]:
        return dict(zip(self._graph.networks, self._weights.tolist(), strict=True))

    @cached_property
    def factor(self) -> Sparse:
        return scale_rows(self._joint_profiles, self.reliability)

    @cached_property
    def neighbours(self) -> Sparse:
        return self._weighted_sum(profiles.links for profiles in self._profiles)

    def kernel(self, proteins: Ints) -> Floats:
        columns = self._weighted_sum(kernel.columns(proteins) for kernel in self._graph.derived(kernels_of))
        columns *= self.reliability[:, None] * self.reliability[proteins]
        # This part lets each term favour hubs, or their opposite.
        gaps = self.amount[:, None] - self.amount[proteins]
        return columns + self._degree_weight * np.exp(-0.5 * gaps * gaps)

    def features(self, labels: Floats, rates: Floats) -> NamedFeatures:
        return self._votes(labels, rates)

    @cached_property
    def _votes(self) -> Votes:
        nearest = self._weighted_sum(kernel.nearest.power(3) for kernel in self._graph.derived(kernels_of))
        return Votes(self.neighbours, nearest, self._joint_profiles, self.training)

    @cached_property
    def _joint_profiles(self) -> Sparse:
        """B, such that BBᵀ is the weighted sum of the networks' K₁."""
        pieces = [share**0.5 * p.factor for share, p in zip(self._shares, self._profiles, strict=True)]
        return sparse.hstack(pieces, format="csr")

    def _weighted_sum(self, parts: Iterable[Any]) -> Any:
        first, *rest = (share * part for share, part in zip(self._shares, parts, strict=True))
        return sum(rest, first)
