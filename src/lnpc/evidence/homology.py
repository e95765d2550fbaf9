"""Homology as evidence: proteins whose sequences align probably do the same thing."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.evidence.protocol import Evidence
from lnpc.evidence.vectors import Embeddings
from lnpc.linalg.picking import entries, strongest
from lnpc.linalg.rows import unit_rows

MEASURES = "bits", "similarity", "identity", "coverage"


class Homology(Evidence):
    """Significant alignments among n proteins.

    Args:
        queries, targets: the row numbers of each hit. A protein's hit on itself gives its scale.
        bits: the bit scores.
        identity, coverage: shares of the alignment and of the query, from 0 to 1; NaN if unknown.
    """

    reads_sequence, spreads = True, False

    def __init__(
        self, size: int, queries: Ints, targets: Ints, bits: Floats, identity: Floats, coverage: Floats
    ) -> None:
        self._size = size
        # Without a hit on itself, a protein's best hit suggests what a perfect one would score.
        perfect = np.zeros(size)
        scaled = bits / np.nan_to_num(identity, nan=1).clip(0.2, 1)
        np.maximum.at(perfect, np.append(queries, targets), np.tile(scaled, 2))
        perfect[queries[queries == targets]] = 0
        np.maximum.at(perfect, queries[queries == targets], bits[queries == targets])
        similarity = np.minimum(bits / np.sqrt(perfect[queries] * perfect[targets]).clip(1e-6), 1)
        # A search may report a pair one way only. The coverage of the other end is then unknown.
        forward = np.stack([bits, similarity, identity, coverage], axis=1)
        backward = np.where(np.array(MEASURES) == "coverage", np.nan, forward)
        pairs = np.append(queries, targets), np.append(targets, queries)
        self._hits = _best_hits(size, *pairs, np.vstack([forward, backward]))

    @classmethod
    def by_alignment(cls, embeddings: Embeddings) -> Self:
        """Align each sequence to its likeliest homologues, when the hits are first needed."""
        evidence = cls.__new__(cls)
        evidence._size, evidence._embeddings = embeddings.size, embeddings
        return evidence

    @property
    def size(self) -> int:
        return self._size

    @cached_property
    def neighbours(self) -> Sparse:
        return self.measure("similarity")

    @cached_property
    def factor(self) -> Sparse:
        """Even a weak hit is significant, so hits count almost alike."""
        return unit_rows(self.neighbours.power(0.25) + sparse.diags_array(0.5 * self.covered, format="csr"))

    def measure(self, name: str) -> Sparse:
        """n × n: one of MEASURES for each hit, with the query in the row."""
        starts, targets, measures = self._hits
        values = measures[:, MEASURES.index(name)].astype(np.float32)
        return sparse.csr_array((values, targets, starts), (self._size, self._size))

    def best_identities(self, sources: Mask) -> Floats:
        best = strongest(sparse.csr_array(self.measure("bits") * sources), 1)[0][:, 0]
        return np.nan_to_num(entries(self.measure("identity"), np.arange(self._size), best))

    def describe(self, first: Ints, second: Ints) -> list[str]:
        measures = (self.measure(name)[first, second].tolist() for name in ("bits", "identity", "coverage"))
        return [hit_in_words(*hit) if hit[0] else "" for hit in zip(*measures, strict=True)]

    def arrays(self) -> dict[str, Any]:
        return dict(zip(("starts", "targets", "measures"), self._hits, strict=True))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        evidence = cls.__new__(cls)
        evidence._hits = arrays["starts"], arrays["targets"], arrays["measures"]
        evidence._size = len(arrays["starts"]) - 1
        evidence.neighbours.check_format()
        return evidence

    _embeddings: Embeddings

    @cached_property
    def _hits(self) -> tuple[Ints, Ints, Floats]:
        from lnpc.sequence import homologues

        rows = np.flatnonzero(self._embeddings.covered)
        hits = homologues(list(filter(None, self._embeddings.sequences)), self._embeddings.vectors[rows])
        measures = np.stack([getattr(hits, name) for name in MEASURES], axis=1)
        return _best_hits(self._size, rows[hits.queries], rows[hits.targets], measures)


def _best_hits(size: int, queries: Ints, targets: Ints, measures: Floats) -> tuple[Ints, Ints, Floats]:
    """The best hit of each pair of different proteins, as compressed rows."""
    order = np.argsort(-measures[:, 0], kind="stable")
    order = order[queries[order] != targets[order]]
    keys, firsts = np.unique(queries[order].astype(np.int64) * size + targets[order], return_index=True)
    starts = np.searchsorted(keys, np.arange(size + 1) * size)
    return starts.astype(np.int32), (keys % size).astype(np.int32), measures[order[firsts]].astype(np.float32)


def hit_in_words(bits: float, identity: float, coverage: float) -> str:
    if np.isnan(identity):
        return f"{bits:.0f} bits"
    return f"{identity:.0%} identical" + ("" if np.isnan(coverage) else f" over {coverage:.0%} of its length")
