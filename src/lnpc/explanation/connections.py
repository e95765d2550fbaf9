"""How a protein is joined to others: its links and shared partners, and the experiments behind them."""

from typing import NamedTuple

import numpy as np
import polars as pl

from lnpc.base.arrays import Ints, Mask
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.linalg.picking import NONE, entries, strongest
from lnpc.linalg.rows import row_numbers

PARTNERS_NAMED = 3
TERMS_AT_ONCE = 128
ENTRIES_PER_BLOCK = 2**21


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


def partner_counts(data: Dataset, rows: Ints, terms: Ints) -> tuple[Ints, Ints]:
    """For each protein and term: its partners that have the term, and those annotated in that aspect."""
    linked, with_term = data.adjacency.astype(bool).astype(np.int32), np.zeros(len(rows), np.int32)

    def count(some: slice) -> None:
        if len(own := np.flatnonzero((terms >= some.start) & (terms < some.stop))):
            with_term[own] = (data.members[some] @ linked).toarray()[terms[own] - some.start, rows[own]]

    in_parallel(count, blocks(len(data.terms), TERMS_AT_ONCE), "Counting partners")
    aspects, aspect_of = np.unique(data.aspects, return_inverse=True)
    annotated = np.stack([linked @ data.annotated_in[aspect] for aspect in aspects])
    return with_term, annotated[aspect_of[terms], rows]


def experiments(data: Dataset, first: Ints, second: Ints) -> pl.DataFrame:
    """For each pair of proteins, the lists `experiments` and `publications` behind its direct link."""
    ends = {"first": np.minimum(first, second), "second": np.maximum(first, second)}
    pairs = pl.DataFrame(ends, schema=dict.fromkeys(ends, pl.Int32))
    named, paper = pl.col("experiment").cast(pl.String), pl.col("publication").cast(pl.String)
    # A paper's own score means nothing outside it, but one of a database's channels does.
    scored = pl.when(paper.is_null()).then(pl.format("{} {}", named, pl.col("score").round(2)))
    found = (
        data.link_sources.join(pairs, on=list(ends), how="semi")
        .group_by(*ends)
        .agg(
            experiments=pl.coalesce(scored, named).drop_nulls().unique().sort(),
            publications=paper.drop_nulls().unique().sort(),
        )
    )
    return (
        pairs.join(found, on=list(ends), how="left", maintain_order="left")
        .drop(*ends)
        .select(pl.all().fill_null([]))
    )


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
