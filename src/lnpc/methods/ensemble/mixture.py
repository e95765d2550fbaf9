"""The kinds of evidence as one kernel, and their features under one roof."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.core.dataset import Dataset
from lnpc.evidence import NamedFeatures, Training

Kept = TypeVar("Kept")


class Mixture:
    """Every kind of a data set's evidence, fitted to its labels."""

    def __init__(self, data: Dataset, seed: int, sources: Floats | None = None) -> None:
        training = Training(data.labels, data.annotated, seed, sources)
        self.kinds = {name: kind.fit(training) for name, kind in data.evidence.items()}
        self.weights = dict.fromkeys(self.kinds, 1.0)

    @property
    def sources(self) -> Mapping[str, float]:
        return {name: share for kind in self.kinds.values() for name, share in kind.sources.items()}

    @property
    def amounts(self) -> dict[str, Floats]:
        return {f"{name}: amount": kind.amount for name, kind in self.kinds.items()}

    @property
    def is_fixed(self) -> bool:
        """Whether the kernel is the same for any labels of the same proteins."""
        return len(self.kinds) == 1 and len(self.sources) <= 1

    def kept(self, compute: Callable[[], Kept]) -> Kept:
        """One result for a fixed kernel, which is kept for as long as the evidence lives."""
        memo = vars(next(iter(self.kinds.values())).evidence)
        return memo.get("_kept") or memo.setdefault("_kept", compute())

    @cached_property
    def factor(self) -> Sparse:
        """B, such that BBᵀ is close to the kernel."""
        pieces = [weight**0.5 * self.kinds[name].factor for name, weight in self.weights.items()]
        return sparse.hstack(pieces, format="csr")

    @cached_property
    def neighbours(self) -> Sparse:
        first, *rest = (weight * self.kinds[name].neighbours for name, weight in self.weights.items())
        return sum(rest, first)

    def kernel(self, proteins: Ints) -> Floats:
        first, *rest = (weight * self.kinds[name].kernel(proteins) for name, weight in self.weights.items())
        return sum(rest, first)

    def features(self, labels: Floats, rates: Floats) -> Iterator[NamedFeatures]:
        """Each kind's features under its name. Those of proteins that it does not cover are masked."""
        for name, kind in self.kinds.items():
            found, covered = kind.features(labels, rates), kind.evidence.covered
            of_pairs, of_proteins = dict(found.of_pairs), dict(found.of_proteins)
            if len(self.kinds) > 1 and not covered.all():
                for values in of_pairs.values():
                    values[~covered] = 0
                of_proteins["covered"] = covered.astype(np.float32)
            groups = of_pairs, of_proteins, found.of_terms
            yield NamedFeatures(*({f"{name}: {key}": group[key] for key in group} for group in groups))
