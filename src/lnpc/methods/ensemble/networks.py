"""Several networks as one, with weights learned from the labels."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.base.threads import blocks
from lnpc.core.dataset import Dataset
from lnpc.evidence.graph import Graph
from lnpc.linalg.products import multiply
from lnpc.methods.ensemble.profiles import likenesses_of, profiles_of, scale_rows

SAMPLE = 3000  # proteins on which the networks are compared
DOUBT = 20  # labelled proteins' worth of belief that all networks are equally good
DEGREE_WEIGHT, DEGREE_SAMPLE = 0.2, 2000


class Networks:
    """The weighted networks of a data set, as the ensemble's parts need them."""

    def __init__(self, graph: Graph, annotated: Mask, weights: Floats) -> None:
        self.weights = weights
        self._graph, self._profiles = graph, graph.derived(profiles_of)
        # Networks cover different proteins, so their sum is scaled back to a mean diagonal of one.
        coverage = weights @ [profiles.linked for profiles in self._profiles]
        self._shares = (weights / (coverage[coverage > 0].mean() if coverage.any() else 1)).tolist()
        self.log_degrees = np.log1p(np.dot(self._shares, [np.diff(p.links.indptr) for p in self._profiles]))
        self.log_degrees = self.log_degrees.astype(np.float32)
        # A profile of many links is surer than one of a few, and gets more say.
        typical = self.log_degrees[annotated].mean() or 1
        self.sureness: Floats = np.sqrt(self.log_degrees / typical + 0.1)
        # A term's own trend with degree takes many proteins to learn; from few it is only noise.
        self._degree_weight = DEGREE_WEIGHT * min(1, int(annotated.sum()) / DEGREE_SAMPLE) ** 2

    @cached_property
    def links(self) -> Sparse:
        return self._weighted_sum(profiles.links for profiles in self._profiles)

    @cached_property
    def nearest(self) -> Sparse:
        """Each protein's nearest neighbours by profile, the closest far ahead of the rest."""
        return self._weighted_sum(found.nearest.power(3) for found in self._graph.derived(likenesses_of))

    @cached_property
    def factor(self) -> Sparse:
        """B, such that BBᵀ is the weighted sum of the networks' K₁."""
        pieces = [share**0.5 * p.factor for share, p in zip(self._shares, self._profiles, strict=True)]
        return sparse.hstack(pieces, format="csr")

    @cached_property
    def sure_factor(self) -> Sparse:
        return scale_rows(self.factor, self.sureness)

    def fingerprints(self) -> Floats:
        """A number that two proteins share only if they have the same links in every network."""
        random = np.random.default_rng(0)
        return np.sum([p.links @ random.random(self._graph.size) for p in self._profiles], axis=0)

    def kernel(self) -> Callable[[Ints], Floats]:
        """A function from a block of proteins to their columns of the whole kernel."""
        likenesses = self._graph.derived(likenesses_of)

        def columns_of(proteins: Ints) -> Floats:
            columns = self._weighted_sum(likeness.kernel_columns(proteins) for likeness in likenesses)
            columns *= self.sureness[:, None] * self.sureness[proteins]
            # This part lets each term favour hubs, or their opposite.
            gaps = self.log_degrees[:, None] - self.log_degrees[proteins]
            return columns + self._degree_weight * np.exp(-0.5 * gaps * gaps)

        return columns_of

    def _weighted_sum(self, parts: Iterable[Any]) -> Any:
        first, *rest = (share * part for share, part in zip(self._shares, parts, strict=True))
        return sum(rest, first)


def learn_weights(data: Dataset, seed: int) -> Floats:
    """The non-negative mix of the networks' K₁ that best matches the sharing of labels; it sums to 1."""
    count = len(data.networks)
    equal = np.full(count, 1 / count)
    if count == 1:
        return equal
    from scipy.optimize import nnls

    labelled = np.diff(data.labels.indptr) > 0
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(data.annotated))
    rows = rows[np.argsort(~labelled[rows], kind="stable")[:SAMPLE]]  # a gene list before its background
    labels = data.labels[rows] @ sparse.diags_array((data.term_sizes + 5.0) ** -0.25)
    kernels = np.stack([_centred_gram(p.factor[rows]) for p in data.graph.derived(profiles_of)])
    products = (kernels @ kernels.T).astype(np.float64)
    if not products.any():
        return equal
    root = np.linalg.cholesky(products + 1e-4 * products.trace() * np.eye(count))
    weights = nnls(root.T, np.linalg.solve(root, kernels @ _centred_gram(labels.tocsr())))[0]
    belief = labelled.sum() / (labelled.sum() + DOUBT) if weights.any() else 0
    return belief * weights / (weights.sum() or 1) + (1 - belief) * equal


def _centred_gram(factor: Sparse) -> Floats:
    """FFᵀ, centred and flattened, without its diagonal: likeness to oneself predicts nothing."""
    factor = factor[:, np.unique(factor.indices)].astype(np.float32)
    gram = np.hstack([multiply(factor, factor[rows].T.toarray()) for rows in blocks(factor.shape[0])])
    np.fill_diagonal(gram, 0)
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    np.fill_diagonal(gram, 0)
    return gram.ravel()
