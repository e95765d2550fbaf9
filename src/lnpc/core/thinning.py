"""Hiding single annotations, to learn how likely a further function is for a protein that has some."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.core.folds import held_together
from lnpc.core.hierarchy import Hierarchy
from lnpc.linalg.products import multiply

MISSING_SHARE = 0.2  # the assumption behind these probabilities: a fifth of true annotations are unknown
TURNS = round(1 / MISSING_SHARE)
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


def thin(data: Dataset) -> list[Thinned]:
    """Hide each share of the most specific annotations in turn, with the ancestors that nothing else implies.

    A protein's annotations take turns, so each is hidden once and nothing is left to chance.
    Look-alikes lose theirs together.
    """
    hierarchy = implied_hierarchy(data) if data.hierarchy is None else data.hierarchy
    proteins, terms = hierarchy.most_specific(data.labels).sorted_indices().nonzero()
    keys = held_together(data)[proteins].astype(np.int64) * len(data.terms) + terms
    turns = np.unique(keys, return_inverse=True)[1] % TURNS
    result = []
    for turn in range(TURNS):
        kept = turns != turn
        direct = sparse.csr_array((kept[kept], (proteins[kept], terms[kept])), shape=data.labels.shape)
        known = hierarchy.with_ancestors(direct).astype(np.float32)
        result.append(Thinned(hierarchy, known, np.diff(known.indptr) > 0))
    return result


def loss_rates(data: Dataset, turns: Sequence[Thinned]) -> Floats:
    """For each term, the share of its proteins that lost it, among those that kept some label."""
    sizes = np.mean([data.members @ turn.rows for turn in turns], axis=0)
    lost = sizes - np.mean([turn.known.sum(axis=0) for turn in turns], axis=0)
    common = (lost.sum() + MISSING_SHARE) / (sizes.sum() + 1)
    return ((lost + BORROWED_PROTEINS * common) / (sizes + BORROWED_PROTEINS)).astype(np.float32)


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
