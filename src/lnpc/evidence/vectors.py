"""Evidence that gives each protein a row of numbers: expression, or an embedding of its sequence."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.base.errors import InputError
from lnpc.base.threads import blocks
from lnpc.evidence.protocol import SAME, Evidence, Fitted, Training
from lnpc.evidence.regression import FittedComponents
from lnpc.linalg.components import whitened
from lnpc.linalg.nearest import nearest
from lnpc.linalg.rows import PAIRS_AT_ONCE

SHARPNESS = 3  # the kernel is exp(SHARPNESS × (cosine − 1)): a twentieth for unrelated proteins
NEAREST = 32  # that get a vote
PENALTY = 3  # of the linear regression, whose rows have length one
MANY_COLUMNS = 20
TELLING_COSINE = 0.2  # unrelated proteins seldom pass it, so an explanation names no lower one


class Features(Evidence):
    """A row of numbers for each protein. Proteins with similar rows probably do similar things.

    Args:
        matrix: n × d, with NaN for a blank. A protein whose row is all blank is not covered.
    """

    reads_sequence = True

    def __init__(self, matrix: Any) -> None:
        self._matrix = np.asarray(matrix, np.float32)
        if self._matrix.ndim != 2:
            raise InputError(f"features must be proteins × numbers, not of shape {self._matrix.shape}")
        self.covered: Mask = np.isfinite(self._matrix).sum(axis=1) > 0

    @property
    def size(self) -> int:
        return len(self.covered)

    @cached_property
    def vectors(self) -> Floats:
        """The leading principal components, in rows of length one; zeros where not covered."""
        found = whitened(self._covered_rows()) if self.covered.any() else np.zeros((0, 1))
        vectors = np.zeros((self.size, found.shape[1]), np.float32)
        vectors[self.covered] = found
        return vectors

    @cached_property
    def neighbours(self) -> Sparse:
        rows = np.flatnonzero(self.covered)
        vectors = self.vectors[rows]
        found, cosines = nearest(vectors, vectors, NEAREST + 1)
        first, second = np.repeat(rows, found.shape[1]), rows[found.ravel()]
        others = first != second
        values = _from_cosines(cosines.ravel()[others])
        return sparse.csr_array((values, (first[others], second[others])), (self.size, self.size))

    def kernel(self, proteins: Ints) -> Floats:
        columns = _from_cosines(self.vectors @ self.vectors[proteins].T)
        columns[~self.covered], columns[:, ~self.covered[proteins]] = 0, 0
        return columns

    def similarity(self, first: Ints, second: Ints) -> Floats:
        """Less the part that any two proteins have, which speaks for no term."""
        above_unrelated = _from_cosines(self._cosines(first, second)) - np.exp(-SHARPNESS)
        return above_unrelated * (self.covered[first] & self.covered[second])

    @cached_property
    def look_alikes(self) -> Ints:
        # With few columns, chance alone brings rows close.
        least = SAME if self.vectors.shape[1] >= MANY_COLUMNS else 1 - 1e-5
        return np.stack((self.neighbours >= least).nonzero())

    def informs(self, sources: Mask) -> Mask:
        return self.covered & (np.count_nonzero(sources & self.covered) > sources)

    def describe(self, first: Ints, second: Ints) -> list[str]:
        cosines = self._cosines(first, second).tolist()
        return [f"similarity {cosine:.2f}" if cosine >= TELLING_COSINE else "" for cosine in cosines]

    def fit(self, training: Training) -> Fitted:
        return FittedComponents(self, training, self.vectors, PENALTY)

    def arrays(self) -> dict[str, Any]:
        return {"vectors": self.vectors.astype(np.float16), "covered": self.covered}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        evidence = cls.__new__(cls)
        evidence.vectors, evidence.covered = arrays["vectors"].astype(np.float32), arrays["covered"]
        return evidence

    def _covered_rows(self) -> Floats:
        return self._matrix[self.covered]

    def _cosines(self, first: Ints, second: Ints) -> Floats:
        pairs = blocks(len(first), PAIRS_AT_ONCE)
        pieces = (np.vecdot(self.vectors[first[some]], self.vectors[second[some]]) for some in pairs)
        return np.concatenate([np.zeros(0, np.float32), *pieces])


class Embeddings(Features):
    """What a protein language model makes of each sequence. Nothing is embedded until it is needed."""

    spreads = False
    sequences: Sequence[str]
    model: str | None

    @classmethod
    def of_sequences(cls, sequences: Sequence[str], model: str | None = None) -> Self:
        """`sequences` has "" for a protein without one. `model` is an ESM-2 size, hub name or folder."""
        evidence = cls.__new__(cls)
        evidence.sequences, evidence.model = sequences, model
        evidence.covered = np.array([bool(sequence) for sequence in sequences])
        return evidence

    def _covered_rows(self) -> Floats:
        from lnpc.sequence import DEFAULT_MODEL, embed

        return embed([sequence for sequence in self.sequences if sequence], self.model or DEFAULT_MODEL)


def _from_cosines(cosines: Floats) -> Floats:
    """The kernel, in place."""
    cosines -= 1
    cosines *= SHARPNESS
    return np.exp(np.minimum(cosines, 0, out=cosines), out=cosines)
