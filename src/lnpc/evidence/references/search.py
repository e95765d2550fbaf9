"""What some reference proteins say of some queries: homologues vote, and so do the nearest by embedding."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.evidence.protocol import NamedFeatures, enrichment
from lnpc.evidence.references.library import Library
from lnpc.evidence.vectors import SHARPNESS
from lnpc.linalg.local import local_weights
from lnpc.linalg.nearest import nearest
from lnpc.linalg.products import multiply
from lnpc.linalg.rows import reciprocal, scale_rows

NEAREST = 96
PENALTY = 0.75
VOTE_SHARPNESS = 12  # of the cosine, in the plain vote of the nearest
PULL = 0.6  # of a query's embedding towards its homologues', which undoes some of the gap between species
HOMOLOGY_SHARE = 0.3  # of the first estimate, for a query that has a hit


class Search:
    """Some queries' hits among the `allowed` rows of a library."""

    def __init__(self, library: Library, sequences: Sequence[str], vectors: Floats, allowed: Mask) -> None:
        from lnpc.sequence import homologues

        rows = np.flatnonzero(allowed)
        hits = homologues(
            sequences, vectors, [library.sequences[row] for row in rows.tolist()], library.vectors[rows]
        )
        self.library, self.allowed, self.hits = library, allowed, hits._replace(targets=rows[hits.targets])
        self._shape = len(sequences), len(allowed)
        pulled = vectors + PULL * (shares(self.matrix(hits.bits**2)) @ library.vectors)
        self.vectors: Floats = pulled * reciprocal(np.linalg.norm(pulled, axis=1, keepdims=True))

    def matrix(self, values: Floats) -> Sparse:
        """Queries × references, from a value for each hit."""
        return sparse.csr_array((values, (self.hits.queries, self.hits.targets)), self._shape, np.float32)

    def of_best_hit(self, values: Floats, among: Mask) -> Floats:
        """Each query's value for its best hit `among` some references; 0 without one."""
        kept = among[self.hits.targets]
        queries, firsts = np.unique(self.hits.queries[kept], return_index=True)
        return np.bincount(queries, values[kept][firsts], self._shape[0]).astype(np.float32)


class Votes:
    """The features of a search for the terms of one aspect. Only references annotated in it have a say."""

    def __init__(self, search: Search, aspect: str) -> None:
        library, hits = search.library, search.hits
        labels = library.labels[:, library.columns(aspect)]
        depth = labels.sum(axis=1)
        voters = search.allowed & (depth > 0)
        self.members, self.sizes = labels.T.tocsr(), labels.T @ voters
        self.rates = ((self.sizes + 0.5) / (voters.sum() + 1)).astype(np.float32)
        cosines, regression = _nearest(search.vectors, library.vectors, np.flatnonzero(voters))
        near = shares(_with_values(cosines, np.exp(VOTE_SHARPNESS * (cosines.data - 1))))
        counted = voters[hits.targets]
        homologues = shares(search.matrix(hits.bits * counted))
        has_hit = homologues.sum(axis=1)
        self.weights: Sparse = (
            scale_rows(regression, 1 - HOMOLOGY_SHARE * has_hit) + HOMOLOGY_SHARE * homologues
        )
        """Queries × references: the first estimate is rate + weights @ (labels − rate)."""
        self._regression, self._homologues = regression, homologues
        # A protein with few labels means more by each of them.
        sparing = sparse.diags_array(reciprocal(depth), format="csr")
        self._votes = {
            "nearest": near,
            "nearest, by label": shares(near @ sparing),
            "homologues": homologues,
            "homologues, by label": shares(homologues @ sparing),
            "support": search.matrix(hits.similarity**3 * counted),
            "best homologues": shares(search.matrix(hits.similarity**4 * counted)),
        }
        self._library, self._voters = library, voters
        usual = np.float32((depth @ voters + 1) / (voters.sum() + 1))
        self.of_proteins = {
            "has a hit": has_hit,
            "hits": np.log1p(search.matrix(counted).sum(axis=1)),
            "similarity": search.of_best_hit(np.sqrt(hits.similarity), voters),
            "identity": search.of_best_hit(hits.identity, voters),
            "coverage": search.of_best_hit(hits.coverage, voters),
            "cosine": cosines.max(axis=1).toarray(),
            "explained": (regression * _with_values(cosines, _kernel(cosines.data))).sum(axis=1),
            "total weight": regression.sum(axis=1),
            "labels of the nearest": np.log((near @ depth).clip(1) / usual),
            "labels of the hits": np.log((homologues @ depth).clip(1) / usual) * has_hit,
        }

    def features(self, terms: Ints) -> tuple[Floats, NamedFeatures]:
        """The first estimate and the features, for a block of the aspect's terms."""
        labels, rates = self.members[terms].T.toarray(order="C"), self.rates[terms]
        centred = labels - rates
        regression = multiply(self._regression, centred) + rates
        queries, projector = self._correlation
        related = queries @ (self.members[terms] @ projector).T + rates
        of_pairs = {
            "regression": regression,
            "enrichment": enrichment(regression, rates),
            "related terms": related,
            "their enrichment": enrichment(related, rates),
            "rate": np.broadcast_to(np.log(rates / (1 - rates)) / 3, regression.shape),
        }
        of_pairs |= {name: np.sqrt(multiply(own, labels)) for name, own in self._votes.items()}
        of_pairs["support"] = np.cbrt(np.square(of_pairs["support"]))  # on the scale of one similarity
        return multiply(self.weights, centred) + rates, NamedFeatures(of_pairs, self.of_proteins)

    def by_homology(self, terms: Ints) -> Floats:
        """The hits' labels, weighted by their bit scores; without a hit, the base rate."""
        rates = self.rates[terms]
        return multiply(self._homologues, self.members[terms].T.toarray(order="C") - rates) + rates

    @cached_property
    def _correlation(self) -> tuple[Floats, Floats]:
        """The queries' estimated components, and the matrix that regresses a term on the voters'."""
        components, voters = self._library.components, self._voters[:, None]
        centred = (components - components.sum(axis=0, where=voters) / max(voters.sum(), 1)) * voters
        gram = (centred.T @ centred).astype(np.float64)
        gram += (gram.trace() / len(gram) + 1) * np.eye(len(gram))
        return (self.weights @ centred).astype(np.float32), (centred @ np.linalg.inv(gram)).astype(np.float32)


def shares(matrix: Sparse) -> Sparse:
    """Each row with a sum of one. Empty rows stay empty."""
    return scale_rows(matrix, reciprocal(matrix.sum(axis=1)))


def _nearest(queries: Floats, vectors: Floats, rows: Ints) -> tuple[Sparse, Sparse]:
    """Each query's cosines with its nearest among `rows`, and the weights of a kernel regression on them."""
    found, cosines = nearest(queries, vectors[rows], NEAREST)
    found = rows[found]

    def among(sets: Ints) -> Floats:
        return _kernel((near := vectors[sets]) @ near.mT)

    weights = local_weights(found, _kernel(cosines), among, PENALTY, len(vectors))
    return _with_values(weights, cosines.ravel()), weights


def _kernel(cosines: Floats) -> Floats:
    return np.exp(SHARPNESS * (cosines - 1))


def _with_values(matrix: Sparse, values: Floats) -> Sparse:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape, copy=True)
