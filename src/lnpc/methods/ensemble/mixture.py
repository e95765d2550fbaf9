"""The kinds of evidence as one kernel, and their features under one roof."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.core.dataset import Dataset
from lnpc.core.folds import held_together
from lnpc.evidence import Evidence, NamedFeatures, Training
from lnpc.methods.ensemble.kernel_weights import kernel_weights

Kept = TypeVar("Kept")

LEAST_COVERED = 10  # annotated proteins, from which a kind that only gives features can be learned


class Mixture:
    """Every kind of a data set's evidence, fitted to its labels.

    `learned` holds the `arrays` of an earlier fit, which are then not learned again.
    """

    def __init__(self, data: Dataset, learned: Mapping[str, Any] | None = None) -> None:
        learned = learned or {}
        self.training = Training(
            data.labels, data.annotated, held_together(data), learned.get("network_weights")
        )
        self.kinds = {
            name: kind.fit(self.training)
            for name, kind in data.evidence.items()
            if kind.in_kernel or _can_be_learned(kind, data)
        }
        self.optional = [name for name, kind in self.kinds.items() if not kind.evidence.in_kernel]
        """The kinds that only give features. The combiner learns to do with and without each."""
        in_kernel = {name: kind for name, kind in self.kinds.items() if kind.evidence.in_kernel}
        if "evidence_weights" in learned:
            weights = dict(zip(data.evidence, learned["evidence_weights"].tolist(), strict=True))
        else:
            weights = dict(zip(in_kernel, kernel_weights([*in_kernel.values()], self.training), strict=True))
        self.weights = {name: weights[name] for name in in_kernel}

    @property
    def sources(self) -> Mapping[str, float]:
        return {name: share for kind in self.kinds.values() for name, share in kind.sources.items()}

    @property
    def is_fixed(self) -> bool:
        """Whether the kernel is the same for any labels of the same proteins."""
        return len(self.weights) == 1 and len(self.sources) <= 1

    def kept(self, name: str, compute: Callable[[], Kept]) -> Kept:
        """A result for a fixed kernel, which is kept for as long as its evidence lives."""
        memo = vars(self.kinds[next(iter(self.weights))].evidence)
        return memo[name] if name in memo else memo.setdefault(name, compute())

    @cached_property
    def factor(self) -> Sparse:
        """B, such that BBᵀ is close to the kernel."""
        pieces = [weight**0.5 * self.kinds[name].factor for name, weight in self.weights.items()]
        return sparse.hstack([sparse.csr_array((len(self.training.groups), 1), dtype="f4"), *pieces], "csr")

    def kernel(self, proteins: Ints) -> Floats:
        total = np.zeros((len(self.training.groups), len(proteins)), np.float32)
        for name, weight in self.weights.items():
            total += weight * self.kinds[name].kernel(proteins)
        return total

    def features(self, labels: Floats, rates: Floats) -> dict[str, NamedFeatures]:
        """Each kind's features. Those of proteins that it does not cover are masked."""
        found = {name: kind.features(labels, rates) for name, kind in self.kinds.items()}
        for name, kind in self.kinds.items():
            found[name].of_proteins = {"amount": kind.amount, **found[name].of_proteins}
            if len(self.kinds) > 1:
                found[name] = masked(found[name], kind.evidence.covered)
        return found


def _can_be_learned(kind: Evidence, data: Dataset) -> bool:
    of_other_terms = kind.terms and kind.terms.keys().isdisjoint(data.terms)
    return not of_other_terms and int(np.count_nonzero(kind.covered & data.annotated)) >= LEAST_COVERED


def masked(features: NamedFeatures, covered: Mask) -> NamedFeatures:
    """Zeros for the proteins that are not covered, and a feature that tells those from real zeros."""
    mask = covered.astype(np.float32)
    of_proteins = {"covered": np.ones_like(mask), **features.of_proteins}
    return NamedFeatures(
        {name: values * mask[:, None] for name, values in features.of_pairs.items()},
        {name: values * mask for name, values in of_proteins.items()},
        features.of_terms,
    )
