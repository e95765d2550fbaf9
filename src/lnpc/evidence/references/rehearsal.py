"""Learning what the votes are worth, by annotating reference proteins as if they were a new genome's."""

import hashlib
import inspect
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask
from lnpc.evidence.combiner import Combiner, Examples, Inputs, as_log_odds
from lnpc.evidence.protocol import NamedFeatures
from lnpc.evidence.references.library import Library
from lnpc.evidence.references.search import Search, Votes
from lnpc.linalg.perceptron import Perceptron

FOREIGN, KINDRED = 5000, 3000  # proteins that are annotated without their own species, and with it
LEAST_VOTERS = 3  # with a term, for a rehearsal to ask about it
# Proteins of one species share curators, and so share labels more often than their likeness warrants.
# A single species cannot show by how much. This, in log-odds, stands in for it.
FOREIGN_DISCOUNT = 0.5


class Rehearsal:
    """Each species in turn is annotated from the others, and a sample of all from the rest."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._combiners: dict[str, Combiner] = {}
        species, judged = library.species, ~library.inferred | library.inferred.all()
        size = len(species)
        kindred = _sample(judged[species], min(KINDRED, judged[species].sum() // 3))
        self._turns = [(kindred, ~np.isin(np.arange(size), kindred))]
        for one in np.flatnonzero(judged) if len(judged) > 1 else ():
            self._turns.append((_sample(species == one, FOREIGN // judged.sum()), species != one))

    def log_odds(self, votes: Votes, aspect: str, terms: Ints, kinship: float) -> Floats:
        """`kinship` is 1 for the genome of a reference species, and 0 for a distant one."""
        alone = len(self._turns) == 1
        inputs = _inputs([votes], [1 if alone else kinship], terms)
        return (
            self.combiner(aspect).log_odds(inputs, held_out=False) - alone * (1 - kinship) * FOREIGN_DISCOUNT
        )

    def combiner(self, aspect: str) -> Combiner:
        """Trained once for a set of references, and then kept in the cache."""
        from lnpc.sequence import store

        if aspect not in self._combiners:
            key = self._fingerprint + aspect.encode()
            with store.opened("transfers") as combiners:
                if (saved := combiners.get([key]).get(key)) is None:
                    combiners.put(key, saved := self._train(aspect).to_bytes())
            self._combiners[aspect] = Combiner.from_bytes(saved)
        return self._combiners[aspect]

    @cached_property
    def _fingerprint(self) -> bytes:
        """Of the references, and of the code that learns from them."""
        library, labels = self.library, self.library.labels.sorted_indices()
        content = hashlib.sha256(repr([list(library.aspects), list(library.sequences)]).encode())
        for array in (
            library.vectors,
            labels.indptr,
            labels.indices,
            library.species,
            library.possible,
            library.inferred,
        ):
            content.update(array.tobytes())
        for part in (Library, Votes, Rehearsal, Combiner, Perceptron):
            content.update(Path(inspect.getfile(part)).read_bytes())
        return content.digest()

    def _train(self, aspect: str) -> Combiner:
        library, columns = self.library, self.library.columns(aspect)
        votes = [Votes(search, aspect) for search in self._searches]
        rows = np.concatenate([rows for rows, _ in self._turns])
        truth = library.labels[rows][:, columns]
        asked = [
            library.possible[library.species[own]][:, columns] & (some.sizes >= LEAST_VOTERS)
            for (own, _), some in zip(self._turns, votes, strict=True)
        ]
        kinships = [1] + [0] * (len(votes) - 1)
        examples = Examples(
            lambda terms: _inputs(votes, kinships, terms),
            truth.T.tocsr(),
            truth.sum(axis=1) > 0,
            sparse.csr_array(~np.vstack(asked).T),
        )
        return Combiner([examples], rows)

    @cached_property
    def _searches(self) -> list[Search]:
        library = self.library
        return [
            Search(library, [library.sequences[row] for row in rows], library.vectors[rows], allowed)
            for rows, allowed in self._turns
        ]


def _sample(chosen: Mask, count: int) -> Ints:
    rows = np.flatnonzero(chosen)
    return rows[np.linspace(0, len(rows), min(count, len(rows)), endpoint=False).astype(int)]


def _inputs(votes: Sequence[Votes], kinships: Sequence[float], terms: Ints) -> Inputs:
    """The rows of several searches, one under another."""
    estimates, found = zip(*(own.features(terms) for own in votes), strict=True)
    first = [as_log_odds(estimate, own.rates[terms]) for estimate, own in zip(estimates, votes, strict=True)]
    features = NamedFeatures(
        {name: np.vstack([own.of_pairs[name] for own in found]) for name in found[0].of_pairs},
        {name: np.hstack([own.of_proteins[name] for own in found]) for name in found[0].of_proteins}
        | {"kinship": np.repeat(np.array(kinships, np.float32), list(map(len, first)))},
        {"nothing": np.zeros(len(terms), np.float32)},
    )
    return Inputs(np.vstack(first), [features])
