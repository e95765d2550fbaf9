"""The annotated proteins of the reference organisms, and all that can be learned from them alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.evidence.protocol import term_scales
from lnpc.linalg.components import Whitening
from lnpc.linalg.products import multiply
from lnpc.linalg.rows import unit_rows
from lnpc.linalg.spectra import principal_axes

DECOYS, DECOY_LENGTH = 150, 250  # a few seconds of embedding
COMPONENTS = 256  # of the labels of all aspects, through which related terms vouch for each other


@dataclass(frozen=True, eq=False)
class Library:
    """m reference proteins and K terms."""

    proteins: Sequence[str]
    """As an explanation names them."""
    sequences: Sequence[str]
    species: Ints
    """The number of each protein's species."""
    species_names: Sequence[str]
    inferred: Mask
    """The species whose labels were themselves inferred from sequence."""
    terms: Sequence[str]
    aspects: Sequence[str]
    evidence: Sparse
    """m × K: for each label, the number in `codes` of its best evidence. No label has number 0."""
    codes: Sequence[str]
    possible: Mask
    """Species × K: the terms that can apply to each."""
    model: str | None = None

    @cached_property
    def labels(self) -> Sparse:
        return (self.evidence != 0).astype(np.float32)

    def columns(self, aspect: str) -> Ints:
        return np.flatnonzero(np.array(self.aspects) == aspect)

    def vectors_of(self, sequences: Sequence[str]) -> Floats:
        """Any proteins' embeddings, as unit rows in the space of the references."""
        return self._space[0].apply(self._embed(sequences))

    @property
    def vectors(self) -> Floats:
        return self._space[1]

    @cached_property
    def decoys(self) -> Floats:
        """Some references' sequences, shuffled and embedded: what a protein without a function is like."""
        random, chosen = np.random.default_rng(0), self.sequences[:: len(self.sequences) // DECOYS + 1]
        return self.vectors_of(["".join(random.permutation(list(own[:DECOY_LENGTH]))) for own in chosen])

    @cached_property
    def components(self) -> Floats:
        """m × components: a summary of each protein's labels."""
        scales = term_scales(self.labels, np.ones(len(self.proteins), bool))
        labels = unit_rows(self.labels @ sparse.diags_array(scales, format="csr"))
        return multiply(labels, principal_axes(labels, COMPONENTS)[1])

    @cached_property
    def _space(self) -> tuple[Whitening, Floats]:
        embeddings = self._embed(self.sequences)
        whitening = Whitening.fit(embeddings)
        return whitening, whitening.apply(embeddings)

    def _embed(self, sequences: Sequence[str]) -> Floats:
        from lnpc.sequence import DEFAULT_MODEL, embed

        return embed(sequences, self.model or DEFAULT_MODEL)
