"""Domains, families or complexes as evidence: proteins that share a rare one probably share a function."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Ints, Mask, Sparse, packed, unpacked
from lnpc.base.errors import InputError
from lnpc.evidence.protocol import Evidence
from lnpc.linalg.neighbours import gram_summary
from lnpc.linalg.rows import unit_rows

NEAREST = 32  # that get a vote
NAMED = 3  # of the domains that two proteins share


class Domains(Evidence):
    """The sets to which each protein belongs.

    Args:
        membership: n × D, of zeros and ones.
        names: of the D sets.
    """

    reads_sequence = True

    def __init__(self, membership: Any, names: Sequence[str]) -> None:
        self.membership: Sparse = sparse.csr_array(membership) != 0
        self.names = np.array(names, str)
        if self.membership.shape[1:] != self.names.shape:
            raise InputError(
                f"there are {len(names)} names for a membership of shape {self.membership.shape}"
            )
        self.covered: Mask = np.diff(self.membership.indptr) > 0
        self._sizes = self.membership.sum(axis=0)

    @property
    def size(self) -> int:
        return len(self.covered)

    @cached_property
    def factor(self) -> Sparse:
        """The kernel is the cosine between sets, in which a rare domain weighs more."""
        rarity = np.log((self.size + 1) / np.maximum(self._sizes, 1))
        return unit_rows(self.membership @ sparse.diags_array(np.sqrt(rarity), format="csr"))

    @cached_property
    def neighbours(self) -> Sparse:
        return gram_summary(self.factor, NEAREST)[0]

    @cached_property
    def look_alikes(self) -> Ints:
        """None: a whole family has the same domains, and is no more than that."""
        return np.zeros((2, 0), int)

    def informs(self, sources: Mask) -> Mask:
        counts = sources.astype(int)
        return self.membership @ (counts @ self.membership) > counts * self.membership.sum(axis=1)

    def describe(self, first: Ints, second: Ints) -> list[str]:
        shared = self.membership[first] * self.membership[second]
        members, words = shared.indices.tolist(), cache(lambda own: self._words(np.array(own)) if own else "")
        return [words(tuple(members[start:stop])) for start, stop in pairwise(shared.indptr.tolist())]

    def arrays(self) -> dict[str, Any]:
        return packed("membership", self.membership) | {"names": self.names}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        return cls(unpacked("membership", arrays), arrays["names"])

    def _words(self, shared: Ints) -> str:
        rarest = self.names[shared[np.argsort(self._sizes[shared], kind="stable")[:NAMED]]]
        return f"shares {', '.join(rarest)}" + f" and {len(shared) - NAMED} more" * (len(shared) > NAMED)
