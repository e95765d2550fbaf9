"""Networks as evidence: a protein probably does what its partners do."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Ints, Mask, Sparse, packed, unpacked
from lnpc.evidence.network.fitted import FittedNetworks
from lnpc.evidence.network.graph import Graph
from lnpc.evidence.network.profiles import Profiles
from lnpc.evidence.network.twins import twins
from lnpc.evidence.protocol import Evidence, Training

THIN = 0.5  # links to a typical partner


class Networks(Evidence):
    """One or more networks over the same proteins."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    def __reduce__(self) -> tuple[Any, ...]:
        return Networks, (self.graph,)  # without what has been worked out

    @property
    def size(self) -> int:
        return self.graph.size

    @cached_property
    def covered(self) -> Mask:
        return self.graph.degrees > 0

    @cached_property
    def neighbours(self) -> Sparse:
        links = self.graph.adjacency
        return (links / links.data.max(initial=1e-300)).astype(np.float32)

    @cached_property
    def thin(self) -> Mask:
        """Those whose few partners are all hubs. A link counts for less the more links its other end has."""
        degrees = np.maximum(self.graph.degrees, 1)
        typical = np.exp(np.average(np.log(degrees), weights=degrees))
        return self.covered & (self.graph.adjacency.astype(bool) @ (typical / degrees) < THIN)

    @cached_property
    def factor(self) -> Sparse:
        return Profiles(self.graph.adjacency).factor

    @cached_property
    def look_alikes(self) -> Ints:
        return twins(self.graph.adjacency)

    def informs(self, sources: Mask) -> Mask:
        components = self.graph.components
        return np.bincount(components, sources)[components] > sources

    def describe(self, first: Ints, second: Ints) -> list[str]:
        """Nothing: an explanation draws the links themselves."""
        return [""] * len(first)

    def fit(self, training: Training) -> FittedNetworks:
        return FittedNetworks(self, self.graph, training)

    def arrays(self) -> dict[str, Any]:
        arrays = {"names": np.array(list(self.graph.networks))}
        for number, matrix in enumerate(self.graph.networks.values()):
            arrays |= packed(f"network{number}", sparse.triu(matrix, format="csr"))
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        size = len(arrays["network0.indptr"]) - 1
        names = enumerate(map(str, arrays["names"]))
        return cls(Graph({name: unpacked(f"network{number}", arrays, size) for number, name in names}, size))
