"""Other organisms as evidence: a protein probably does what its counterparts there are known to do."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import logit

from lnpc.base.arrays import Floats, Ints, Mask, Sparse, packed, unpacked
from lnpc.base.threads import blocks
from lnpc.evidence.homology import hit_in_words
from lnpc.evidence.protocol import Evidence, Witness
from lnpc.evidence.references.library import Library
from lnpc.evidence.references.rehearsal import Rehearsal
from lnpc.evidence.references.search import Search, Votes, shares
from lnpc.linalg.nearest import nearest
from lnpc.linalg.picking import entries, strongest

BEYOND_DECOYS = 0.1  # in cosine; of yeast proteins without a hit, 80% pass, and 5% of shuffled ones
# The median identity of the best hits: chance relatives have the first, and mouse and human the second.
DISTANT, NEAR = 0.45, 0.85
WITNESSES = 24  # kept for each protein and aspect, for explanations
NAMES = "proteins", "species", "species_names", "inferred", "terms", "aspects", "codes", "possible"


class References(Evidence):
    """The annotated proteins of other organisms. The labels of this one never enter it.

    Args:
        sequences: of the n proteins; "" for one without.
        possible: a mask of the library's terms that can apply to this organism.
        is_reference: whether its species is among the library's.
    """

    in_kernel, reads_sequence = False, True

    def __init__(
        self, library: Library, sequences: Sequence[str], possible: Mask, is_reference: bool
    ) -> None:
        self._rehearsal, self._library = Rehearsal(library), library
        self._sequences, self._possible, self._is_reference = sequences, possible, is_reference
        self._rows = np.flatnonzero([bool(sequence) for sequence in sequences])
        self.rests_on_inference = bool(library.inferred.all())
        self._votes: dict[str, Votes] = {}
        self.neighbours = sparse.csr_array((len(sequences),) * 2, dtype=np.float32)

    @cached_property
    def terms(self) -> Mapping[str, float]:
        library, rates = self._library, np.zeros(len(self._library.terms))
        for aspect in set(library.aspects):
            labels = library.labels[:, columns := library.columns(aspect)]
            rates[columns] = labels.sum(axis=0) / np.count_nonzero(labels.sum(axis=1))
        return {
            library.terms[column]: float(rates[column]) for column in np.flatnonzero(self._possible).tolist()
        }

    @cached_property
    def covered(self) -> Mask:
        """The proteins that have a hit, or whose embedding is nearer to a reference than to any decoy."""
        library, search, covered = self._library, self._search, np.zeros(self.size, bool)
        real, shuffled = (
            nearest(search.vectors, own, 1)[1][:, 0] for own in (library.vectors, library.decoys)
        )
        covered[self._rows] = real > shuffled + BEYOND_DECOYS
        covered[self._rows[search.hits.queries]] = True
        return covered

    def prepare(self, terms: Sequence[str]) -> None:
        aspect, _ = self._places(terms)
        _ = self._rehearsal.combiner(aspect), self._votes_in(aspect), self.covered, self._kinship

    def log_odds(self, terms: Sequence[str]) -> Floats:
        (aspect, places), found = self._places(terms), logit(self._base_rates(terms))
        for some in blocks(len(terms)):
            found[self._rows, some] = self._rehearsal.log_odds(
                self._votes[aspect], aspect, places[some], self._kinship
            )
        return found

    def by_homology(self, terms: Sequence[str]) -> Floats:
        """DiamondScore, for terms of one aspect."""
        (aspect, places), found = self._places(terms), self._base_rates(terms)
        for some in blocks(len(terms)):
            found[self._rows, some] = self._votes_in(aspect).by_homology(places[some])
        return found

    @cached_property
    def notes(self) -> list[str]:
        library, search, lines = self._library, self._search, []
        for number, name in enumerate(library.species_names):
            identity = search.of_best_hit(search.hits.identity, library.species == number)
            found = identity[identity > 0]
            lines.append(
                f"Reference {name}: {len(found) / len(identity):.0%} of the proteins have a homologue there"
                + (f", typically {np.median(found):.0%} identical." if len(found) else ".")
            )
        if unlike := len(self._rows) - int(self.covered.sum()):
            lines.append(f"Proteins that resemble no reference: {unlike:,}.")
        return lines

    def witnesses(self, proteins: Ints, terms: Sequence[str], count: int) -> list[list[Witness]]:
        library, found = self._library, list[list[Witness]]([] for _ in terms)
        pairs = np.flatnonzero(
            np.array([term in self.terms for term in terms], bool) & self.covered[proteins]
        )
        columns = np.array([self._columns[terms[pair]] for pair in pairs.tolist()], np.intp)
        queries, aspects = self._rows.searchsorted(proteins[pairs]), np.array(library.aspects)[columns]
        rows, weights = np.zeros((len(pairs), WITNESSES), int), np.zeros((len(pairs), WITNESSES))
        for aspect, matrix in self._strongest.items():
            own = aspects == aspect
            rows[own], weights[own] = strongest(matrix[queries[own]], WITNESSES)
        codes = entries(library.evidence, rows, columns[:, None])
        places = np.nonzero((codes > 0) & (np.cumsum(codes > 0, axis=1) <= count))
        measures = (entries(own, queries[places[0]], rows[places]) for own in self._alignments)
        for pair, row, code, share, identity, coverage in zip(
            pairs[places[0]], rows[places], codes[places], weights[places], *measures, strict=True
        ):
            names = library.proteins[row], library.species_names[library.species[row]], library.codes[code]
            similarity = hit_in_words(0, identity, coverage) if identity else "similar embedding"
            found[pair].append(Witness(str(names[0]), str(names[1]), str(names[2]), float(share), similarity))
        return found

    def arrays(self) -> dict[str, Any]:
        """Enough to explain the answers, but not to predict again."""
        arrays = {name: np.array(getattr(self._library, name)) for name in NAMES}
        arrays |= {
            "rows": self._rows,
            "covered": self.covered,
            "allowed": self._possible,
            "notes": np.array(self.notes),
        }
        matrices = {
            "evidence": self._library.evidence,
            "identity": self._alignments[0],
            "coverage": self._alignments[1],
        }
        for name, matrix in (
            matrices | {f"in {aspect}": own for aspect, own in self._strongest.items()}
        ).items():
            arrays |= packed(name, matrix)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        evidence = cls.__new__(cls)
        library = Library(
            sequences=(), evidence=unpacked("evidence", arrays), **{name: arrays[name] for name in NAMES}
        )
        evidence._library, evidence._rows, evidence._possible = library, arrays["rows"], arrays["allowed"]
        evidence.covered, evidence.notes = arrays["covered"], arrays["notes"].tolist()
        evidence._alignments = unpacked("identity", arrays), unpacked("coverage", arrays)
        evidence._strongest = {aspect: unpacked(f"in {aspect}", arrays) for aspect in set(library.aspects)}
        evidence.neighbours = sparse.csr_array((len(evidence.covered),) * 2, dtype=np.float32)
        return evidence

    def _places(self, terms: Sequence[str]) -> tuple[str, Ints]:
        """The terms' aspect, and their places among its terms."""
        columns = [self._columns[term] for term in terms]
        aspect = self._library.aspects[columns[0]]
        return aspect, np.searchsorted(self._library.columns(aspect), columns)

    def _base_rates(self, terms: Sequence[str]) -> Floats:
        return np.tile(np.array([self.terms[term] for term in terms], "f4").clip(max=0.999), (self.size, 1))

    def _votes_in(self, aspect: str) -> Votes:
        return self._votes.get(aspect) or self._votes.setdefault(aspect, Votes(self._search, aspect))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self._library.terms)}

    @cached_property
    def _search(self) -> Search:
        library, sequences = self._library, [self._sequences[row] for row in self._rows.tolist()]
        return Search(library, sequences, library.vectors_of(sequences), np.ones(len(library.proteins), bool))

    @cached_property
    def _kinship(self) -> float:
        identity = self._search.of_best_hit(self._search.hits.identity, self._search.allowed)
        typical = np.median(identity[identity > 0]) if identity.any() else 0
        return 1.0 if self._is_reference else float(np.interp(typical, (DISTANT, NEAR), (0, 1)))

    @cached_property
    def _alignments(self) -> tuple[Sparse, Sparse]:
        return self._search.matrix(self._search.hits.identity), self._search.matrix(
            self._search.hits.coverage
        )

    @cached_property
    def _strongest(self) -> dict[str, Sparse]:
        return {
            aspect: _largest(shares(self._votes_in(aspect).weights.maximum(0)))
            for aspect in set(self._library.aspects)
        }


def _largest(weights: Sparse) -> Sparse:
    columns, values = strongest(weights, WITNESSES)
    cells = np.nonzero(values)
    return sparse.csr_array((values[cells], (cells[0], columns[cells])), weights.shape)
