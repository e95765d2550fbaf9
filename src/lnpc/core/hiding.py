"""Choosing what to hide: whole proteins in folds, or single annotations. `Dataset.hide` does the hiding."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.core.hierarchy import Hierarchy
from lnpc.linalg.products import multiply

INNER_FOLDS = 5
MISSING_SHARE = 0.2  # the assumption behind these probabilities: a fifth of true annotations are unknown
BORROWED_PROTEINS = 200  # a rare term's loss rate is mostly that of all terms
LEAST_IMPLYING_SIZE = 5


Block = Callable[[Ints | slice], Floats]
"""Gives the annotated proteins' probabilities for a block of terms."""


@dataclass(frozen=True)
class Thinned:
    """A data set's labels as they might have stood earlier."""

    hierarchy: Hierarchy
    known: Sparse
    """n × K: what is left, propagated afresh."""
    rows: Mask
    """The proteins that still have a label."""
    loss_rates: Floats
    """For each term, the share of its proteins among `rows` that lost it."""


def inner_folds(data: Dataset, seed: int, count: int = INNER_FOLDS) -> list[Ints]:
    """The annotated rows, dealt at random into up to `count` groups."""
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(data.annotated))
    return [np.sort(rows[fold::count]) for fold in range(min(count, len(rows)))]


def thin(data: Dataset, seed: int) -> Thinned:
    """Hide a share of the most specific annotations, with the ancestors that nothing else implies."""
    random = np.random.default_rng(seed)
    hierarchy = implied_hierarchy(data) if data.hierarchy is None else data.hierarchy
    proteins, terms = hierarchy.most_specific(data.labels).sorted_indices().nonzero()
    kept = random.random(len(terms)) >= MISSING_SHARE
    direct = sparse.csr_array((kept[kept], (proteins[kept], terms[kept])), shape=data.labels.shape)
    known = hierarchy.with_ancestors(direct).astype(np.float32)
    rows = np.diff(known.indptr) > 0
    sizes = data.members @ rows
    lost = sizes - known.sum(axis=0)
    common = (lost.sum() + MISSING_SHARE) / (sizes.sum() + 1)
    return Thinned(
        hierarchy,
        known,
        rows,
        ((lost + BORROWED_PROTEINS * common) / (sizes + BORROWED_PROTEINS)).astype(np.float32),
    )


def implied_hierarchy(data: Dataset) -> Hierarchy:
    """The hierarchy that propagated labels betray: a term lies below those that hold all its proteins."""
    sizes, count = data.term_sizes, len(data.terms)
    standing = np.argsort(np.argsort(sizes, kind="stable"))  # breaks ties between identical terms

    def links_to(parents: slice) -> Ints:
        shared = multiply(data.members, data.label_block(parents))
        inside = (shared == sizes[:, None]) & (sizes >= LEAST_IMPLYING_SIZE)[:, None]
        children, above = np.nonzero(inside & (standing[:, None] < standing[parents]))
        return np.stack([children, above + parents.start])

    links = np.hstack(in_parallel(links_to, blocks(count), "Relating terms"))
    return Hierarchy(sparse.csr_array((np.ones(links.shape[1], bool), tuple(links)), shape=(count, count)))
