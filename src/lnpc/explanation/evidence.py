"""The evidence for many pairs of protein and term at once. `explain` and the report share it."""

from typing import Any, NamedTuple

import numpy as np

from lnpc.base.arrays import Floats, Ints, Mask
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.explanation.kinds import kind_shares
from lnpc.linalg.picking import NONE, entries, first_marked, strongest
from lnpc.linalg.rows import row_numbers
from lnpc.prediction.influence import Influence

LEAST_SHARE = 0.001  # a contributor below this is noise
PARTNERS_NAMED = 3
ENTRIES_PER_BLOCK = 2**21


class Support(NamedTuple):
    """A row for each pair of protein and term."""

    contributors: Ints
    """The influential proteins that have the term, strongest first."""
    shares: Floats
    """Each one's share of the influence on the protein."""
    total: Floats
    """The share of all those that have the term, named or not."""
    partners_with_term: Ints
    annotated_partners: Ints
    kinds: Floats
    """The share of each kind of evidence in the named contributors' support."""


class Connections(NamedTuple):
    """A row for each pair of proteins."""

    direct: Mask
    """For each network, whether it links the two."""
    shared: Ints
    """The number of partners that they share."""
    partners: Ints
    """The most telling of those: strongly linked to both, and to little else."""
    partner_networks: Mask
    """For each of those and each network, whether it holds either link of the path."""


def support(influence: Influence, rows: Ints, terms: Ints, count: int) -> Support:
    """The `count` main contributors to each pair. `terms` are columns of the influence's own part."""
    data = influence.data
    proteins, place = np.unique(rows, return_inverse=True)
    sources, shares = influence.strongest_on(proteins)
    annotated_partners = data.adjacency[proteins].astype(bool) @ data.annotated.astype(np.int32)

    def gather(pairs: slice) -> tuple[Any, ...]:
        who, weight = sources[place[pairs]], shares[place[pairs]]
        has_term = entries(data.labels, who, terms[pairs, None]) > 0
        named, named_shares = first_marked(has_term & (weight >= LEAST_SHARE), count, who, weight)
        partners = data.adjacency[rows[pairs]]
        partners.data = entries(data.labels, partners.indices, terms[pairs][row_numbers(partners)])
        with_term, total = partners.sum(axis=1).astype(np.int32), (weight * has_term).sum(axis=1)
        return named, named_shares, total, with_term, annotated_partners[place[pairs]]

    pieces = in_parallel(gather, _blocks_of(data.graph.degrees[rows] + sources.shape[1]), "Weighing evidence")
    named, shares, total, with_term, partners = map(np.concatenate, zip(*pieces, strict=True))
    return Support(named, shares, total, with_term, partners, kind_shares(influence, rows, named, shares))


def connections(data: Dataset, first: Ints, second: Ints) -> Connections:
    """How each protein of `first` is joined to the one beside it in `second`."""
    links, strengths, degrees = data.adjacency, data.adjacency.sum(axis=1), data.graph.degrees
    # Walking from the end with fewer links keeps hubs cheap.
    first, second = np.where(degrees[first] <= degrees[second], [first, second], [second, first])

    def networks(one: Ints, other: Ints) -> Mask:
        matrices = list(data.networks.values()) or [links]
        return np.stack([entries(matrix, one, other) > 0 for matrix in matrices], axis=-1)

    def trace(pairs: slice) -> Connections:
        one, other = first[pairs], second[pairs]
        paths = links[one]
        onward = entries(links, other[row_numbers(paths)], paths.indices)
        paths.data = paths.data / (strengths.max() or 1) * onward / strengths[paths.indices]
        paths.eliminate_zeros()
        partners = strongest(paths, PARTNERS_NAMED)[0]
        through = (partners != NONE)[:, :, None]
        if len(data.networks) > 1:
            through = networks(one[:, None], partners) | networks(other[:, None], partners)
        return Connections(networks(one, other), np.diff(paths.indptr), partners, through)

    pieces = in_parallel(trace, _blocks_of(degrees[first]), "Tracing links")
    return Connections(*map(np.concatenate, zip(*pieces, strict=True)))


def _blocks_of(sizes: Ints) -> list[slice]:
    """At least one block of rows, with about ENTRIES_PER_BLOCK entries in each."""
    return blocks(max(len(sizes), 1), len(sizes) * ENTRIES_PER_BLOCK // (int(sizes.sum()) + 1) + 1)
