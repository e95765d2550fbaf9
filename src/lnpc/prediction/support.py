"""The annotated proteins behind many answers at once, and each kind of evidence's share in them."""

from typing import Any, NamedTuple

import numpy as np

from lnpc.base.arrays import Floats, Ints
from lnpc.base.threads import blocks, in_parallel
from lnpc.linalg.picking import NONE, entries, first_marked
from lnpc.linalg.rows import reciprocal
from lnpc.prediction.influence import Influence

CONTRIBUTORS = 6  # that are named by default, and over which the kinds' shares are counted
LEAST_SHARE = 0.001  # a contributor below this is noise
AT_ONCE = 2**14


class Support(NamedTuple):
    """A row for each pair of protein and term."""

    contributors: Ints
    """The influential proteins that have the term, strongest first."""
    shares: Floats
    """Each one's share of the influence on the protein."""
    total: Floats
    """The share of all those that have the term, named or not."""
    kinds: Floats
    """The share of each kind of evidence in their support. A row sums to 1, or to 0 without a contributor."""


def support(influence: Influence, rows: Ints, terms: Ints, count: int) -> Support:
    """The `count` main contributors to each pair. `terms` are columns of the influence's own part."""
    proteins, place = np.unique(rows, return_inverse=True)
    sources, shares = influence.strongest_on(proteins)
    by_term = np.argsort(terms, kind="stable")

    def gather(some: slice) -> tuple[Any, ...]:
        pairs = by_term[some]
        who, weight = sources[place[pairs]], shares[place[pairs]]
        own, column = np.unique(terms[pairs], return_inverse=True)
        has_term = influence.data.members[own].astype(bool).toarray()[column[:, None], who] & (who != NONE)
        named = first_marked(has_term & (weight >= LEAST_SHARE), max(count, CONTRIBUTORS), who, weight)
        return *named, (weight * has_term).sum(axis=1)

    pieces = in_parallel(gather, blocks(len(rows), AT_ONCE), "Weighing evidence")
    back = np.argsort(by_term)
    named, named_shares, total = (np.concatenate(piece)[back] for piece in zip(*pieces, strict=True))
    kinds = _kind_shares(influence, rows, named[:, :CONTRIBUTORS], named_shares[:, :CONTRIBUTORS])
    for number, shares_of_pairs in influence.optional_shares.items():
        own = entries(shares_of_pairs, rows, terms)
        kinds *= 1 - own[:, None]
        kinds[:, number] = own
    kinds *= reciprocal(kinds.sum(axis=1, keepdims=True))
    return Support(named[:, :count], named_shares[:, :count], total, kinds)


def distinct_pairs(rows: Ints, contributors: Ints, size: int) -> tuple[Ints, Ints, Ints]:
    """Each protein and contributor once, and for each place of `contributors` its number among them."""
    named, number = contributors != NONE, np.full(contributors.shape, NONE, np.int32)
    keys = (rows[:, None].astype(np.int64) * size + contributors)[named]
    pairs, number[named] = np.unique(keys, return_inverse=True)
    return *np.divmod(pairs, size), number


def _kind_shares(influence: Influence, rows: Ints, contributors: Ints, shares: Floats) -> Floats:
    """A contributor's influence is split among the kinds as its similarity to the protein is."""
    weights, kinds = influence.evidence_weights, list(influence.data.evidence.values())
    if np.count_nonzero(weights) == 1:
        return (contributors[:, :1] != NONE) * (weights > 0).astype(np.float32)
    first, second, number = distinct_pairs(rows, contributors, len(influence.data.proteins))
    parts = np.zeros((len(first) + 1, len(kinds)), np.float32)  # the last row is NONE's

    def weigh(some: slice) -> None:
        for kind in np.flatnonzero(weights):
            parts[some, kind] = weights[kind] * kinds[kind].similarity(first[some], second[some]).clip(0)

    in_parallel(weigh, blocks(len(first), AT_ONCE), "Weighing evidence")
    parts *= reciprocal(parts.sum(axis=1, keepdims=True))
    totals = np.einsum("ac,ack->ak", shares, parts[number])
    return totals * reciprocal(totals.sum(axis=1, keepdims=True))
