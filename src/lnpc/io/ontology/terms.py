"""`Ontology`: all the terms of a vocabulary, of which a data set uses some."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.arrays import Ints, Mask, Sparse
from lnpc.base.errors import InputError
from lnpc.core.hierarchy import Hierarchy
from lnpc.io import limits
from lnpc.io.source import Source

GO_ROOTS = ("GO:0008150", "GO:0003674", "GO:0005575")


@dataclass(frozen=True, repr=False)
class Ontology:
    terms: Sequence[str]
    names: Sequence[str]
    aspects: Sequence[str]
    parents: Sparse
    """Row t holds the terms directly above t."""
    uninformative: frozenset[str] = frozenset()
    """Roots, and terms that mean "unknown". They are never labels."""
    alternatives: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The current terms for each alternative or obsolete identifier; none where it has no successor."""
    subsets: Mapping[str, Sequence[str]] = field(default_factory=dict)
    release: str | None = None

    @cached_property
    def position(self) -> dict[str, int]:
        return {term: i for i, term in enumerate(self.terms)}

    @property
    def broad(self) -> list[str]:
        """The terms that GO marks as too broad to annotate with."""
        return [
            term
            for name, terms in self.subsets.items()
            if name.startswith("gocheck_do_not_")
            for term in terms
        ]

    def current(self, term: str) -> Sequence[str]:
        """The terms that an identifier now stands for."""
        return [term] if term in self.position else self.alternatives.get(term, [])

    def beside(self, other: "Ontology") -> "Ontology":
        """This ontology and, unconnected, the terms of another."""
        return replace(
            self,
            terms=[*self.terms, *other.terms],
            names=[*self.names, *other.names],
            aspects=[*self.aspects, *other.aspects],
            parents=sparse.block_diag([self.parents, other.parents], format="csr"),
        )

    def hierarchy(self, terms: Iterable[str]) -> Hierarchy:
        """The hierarchy of some current terms, in their order, with the paths through others kept."""
        chosen = np.array([self.position[term] for term in terms], np.int64)
        needed = self.with_ancestors(chosen)
        return Hierarchy(self.parents[needed][:, needed]).among(np.searchsorted(needed, chosen))

    def with_ancestors(self, positions: Ints) -> Ints:
        """Some terms and all those above them, in order."""
        reached = np.zeros(len(self.terms), bool)
        while len(positions):
            reached[positions] = True
            above = np.unique(self.parents[positions].indices)
            positions = above[~reached[above]]
        return np.flatnonzero(reached)

    def at_level(self, level: int) -> Mask:
        """The terms whose shortest path from the top has `level` informative terms."""
        roots = np.isin(self.terms, list(self.uninformative))
        current = ~roots & ((np.diff(self.parents.indptr) == 0) | (self.parents @ roots))
        seen = current.copy()
        for _ in range(min(level - 1, limits.ONTOLOGY_DEPTH)):
            current = (self.parents @ current) & ~seen
            seen |= current
        return current

    def check(self, source: Source) -> None:
        """Refuse cycles and endless nesting, by peeling off the top terms until none is left."""
        left = np.ones(len(self.terms), bool)
        for _ in range(limits.ONTOLOGY_DEPTH):
            left = self.parents @ left
            if not left.any():
                return
        raise self._cycle(source) or source.error(
            f"its terms are nested more than {limits.ONTOLOGY_DEPTH} deep, the limit"
        )

    def _cycle(self, source: Source) -> InputError | None:
        from scipy.sparse.csgraph import connected_components

        groups = connected_components(self.parents, connection="strong")[1]
        looped = np.flatnonzero((np.bincount(groups)[groups] > 1) | self.parents.diagonal())
        if not len(looped):
            return None
        cycle = [self.terms[i] for i in np.flatnonzero(groups == groups[looped[0]]).tolist()]
        return source.error(f"these terms form a cycle, each its own ancestor: {', '.join(cycle[:12])}")


def parent_matrix(terms: Sequence[str], links: pl.DataFrame) -> Sparse:
    """Links from child to parent as a matrix. Those to terms that are not listed are dropped."""
    at = links.cast(pl.Enum(terms), strict=False).drop_nulls().select(pl.all().to_physical().cast(pl.Int32))
    return sparse.csr_array((np.ones(len(at), bool), tuple(at.to_numpy().T)), shape=(len(terms), len(terms)))


def roots_of(terms: Sequence[str], aspects: Sequence[str], parents: Sparse) -> frozenset[str]:
    """GO's roots, and any term that alone is at the top of its aspect. Several there are real categories."""
    tops = np.flatnonzero(np.diff(parents.indptr) == 0).tolist()
    rivals = Counter(aspects[top] for top in tops)
    with_children = set(parents.indices.tolist())
    roots = [terms[top] for top in tops if top in with_children and rivals[aspects[top]] == 1]
    return frozenset([*GO_ROOTS, *roots])
