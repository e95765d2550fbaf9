"""What each kind of evidence says of the proteins behind an answer."""

import numpy as np

from lnpc.base.arrays import Floats, Ints
from lnpc.core.dataset import Dataset
from lnpc.linalg.picking import NONE
from lnpc.linalg.rows import reciprocal
from lnpc.prediction.influence import Influence


def kind_shares(influence: Influence, rows: Ints, contributors: Ints, shares: Floats) -> Floats:
    """Answers × kinds: each kind's share of the support. A row sums to 1, or to 0 without a contributor.

    A contributor's influence is split among the kinds as its similarity to the protein is.
    """
    named, weights = contributors != NONE, influence.evidence_weights
    if np.count_nonzero(weights) == 1:
        return named.any(axis=1)[:, None] * (weights > 0).astype(np.float32)
    size = len(influence.data.proteins)
    pairs, pair_of = np.unique((rows[:, None].astype(int) * size + contributors)[named], return_inverse=True)
    parts = np.zeros((len(pairs), len(weights)), np.float32)
    for place, kind in enumerate(influence.data.evidence.values()):
        if weights[place]:
            parts[:, place] = weights[place] * np.maximum(kind.similarity(*np.divmod(pairs, size)), 0)
    split = np.zeros((*contributors.shape, len(weights)), np.float32)
    split[named] = (parts * reciprocal(parts.sum(axis=1, keepdims=True)))[pair_of]
    totals = np.einsum("ac,ack->ak", shares.astype(np.float32), split)
    return totals * reciprocal(totals.sum(axis=1, keepdims=True))


def reasons(data: Dataset, first: Ints, second: Ints) -> list[tuple[tuple[str, str], ...]]:
    """For each pair of proteins, the name of each kind that joins them, and its words for how."""
    if not len(first):
        return []
    texts = zip(*(kind.describe(first, second) for kind in data.evidence.values()), strict=True)
    return [
        tuple((name, text) for name, text in zip(data.evidence, own, strict=True) if text) for own in texts
    ]
