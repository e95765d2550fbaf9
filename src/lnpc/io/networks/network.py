"""The rules that hold for the links of every format, and the matrix that results."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.arrays import Sparse
from lnpc.core.dataset import NO_LINK_SOURCES
from lnpc.io.formats import reader_for
from lnpc.io.identifiers import CASELESS
from lnpc.io.matching import note_dates
from lnpc.io.names import NO_PROTEIN, SYMBOL, examples, names_from
from lnpc.io.networks.links import UNNAMED, Links, weighted
from lnpc.io.networks.string import PRIOR
from lnpc.io.proteome import Proteome
from lnpc.io.sheet import MISSING, PLACEHOLDERS, Sheet
from lnpc.io.tables.header import Knows


class Network(NamedTuple):
    sheet: Sheet
    links: Links
    identifiers: pl.Series
    """The distinct identifiers in the file."""
    proteins: pl.Series
    """The protein that each stands for."""


def read_network(sheet: Sheet, proteome: Proteome, knows: Knows) -> Network:
    log, options = sheet.log, sheet.options
    plain = sheet.nodes is not None or options.columns
    links: Links = reader_for(sheet, "edges" if plain else options.network_format)(sheet, knows)
    if sheet.nodes is not None:
        links.lone = sheet.nodes["id"].to_list()
        links.names = names_from(sheet.nodes, "id", {"symbol": SYMBOL})
    links.rows = links.rows.with_columns(pl.col("a", "b").cast(pl.Categorical))
    names, count = _identifiers(links), len(links.rows)
    sheet.check_identifiers(links.rows, names, "a", "b")
    unwanted = names.filter(names.is_in(PLACEHOLDERS) | names.str.contains(NO_PROTEIN)).to_list()
    if unwanted:
        unnamed, other = (pl.any_horizontal(pl.col("a", "b").is_in(own)) for own in (PLACEHOLDERS, unwanted))
        links.rows = log.drop(links.rows, unnamed, UNNAMED, lines="line" in links.rows.columns)
        links.rows = log.drop(links.rows, other, "links to chemicals, RNAs or complexes")
        links.lone = list(set(links.lone) - set(unwanted))
    if links.rows["weight"].dtype == pl.String:
        links.rows = weighted(sheet, links.rows)
    names = _identifiers(links) if len(links.rows) < count or unwanted else names
    if links.rows.is_empty():
        raise sheet.error(f"it has no links{log.reasons()}")
    note_dates(log, names)
    for name in names.filter(names.is_in(MISSING)):
        log.note(f"{name} is kept as a protein, but may be a missing value that joins unrelated genes")
    twins = names.filter(names.str.to_uppercase().is_duplicated() & ~names.str.contains(CASELESS))
    if len(twins):
        log.note(f"{len(twins):,} identifiers ({examples(twins)}) differ only in case, and are kept apart")
    return Network(sheet, links, names, proteome.add(log, names, links.names))


def matrix_of(name: str, network: Network, proteins: pl.Series) -> tuple[Sparse, pl.DataFrame]:
    """Each pair once, with its largest weight; and its rows of `Dataset.link_sources`."""
    sheet, links, size = network.sheet, network.links, len(proteins)
    codes = network.identifiers.cast(pl.Categorical).to_physical().to_numpy()
    row_of_code = np.zeros(codes.max() + 1, np.int32)
    row_of_code[codes] = proteins.search_sorted(network.proteins).to_numpy()

    def numbered(rows: pl.DataFrame) -> pl.DataFrame:
        a, b = (row_of_code[rows[end].cast(pl.Categorical).to_physical().to_numpy()] for end in "ab")
        return rows.drop("a", "b").with_columns(first=np.minimum(a, b), second=np.maximum(a, b))

    rows = numbered(links.rows.select("a", "b", "weight", *links.channels))
    rows = sheet.log.drop(rows, pl.col("first") == pl.col("second"), "links from a protein to itself")
    rows = sheet.log.drop(rows, pl.col("weight") == 0, "links of weight 0")
    if rows.is_empty():
        raise sheet.error(f"it has no links{sheet.log.reasons()}")
    keys = rows["first"].to_numpy().astype(np.int64) * size + rows["second"].to_numpy()
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    pairs = pl.DataFrame({own.name: np.maximum.reduceat(own.to_numpy()[order], starts) for own in rows})
    sheet.log.counts |= {"proteins": network.proteins.n_unique(), "links": len(pairs)}
    sheet.log.counts["repeats"] = len(rows) - len(pairs)
    sources = [_in_channel(pairs, channel) for channel in links.channels]
    if links.experiments is not None:
        held = pl.all_horizontal(pl.col("a", "b").is_in(network.identifiers.implode()))
        rows = numbered(links.experiments.filter(held)).filter(pl.col("first") != pl.col("second"))
        sources.append(rows.sort(pl.all()).with_columns(pl.col(pl.String).cast(pl.Categorical)))
    named = pl.concat([NO_LINK_SOURCES, *sources], how="diagonal").with_columns(
        network=pl.lit(name, pl.Categorical)
    )
    weights, first, second = (pairs[column].to_numpy() for column in ("weight", "first", "second"))
    return sparse.csr_array((weights, (first, second)), (size, size)), named


def _in_channel(pairs: pl.DataFrame, channel: str) -> pl.DataFrame:
    score, experiment = pl.col(channel).cast(pl.Float32) / 1000, pl.lit(channel, pl.Categorical)
    return pairs.filter(pl.col(channel) > 1000 * PRIOR).select(
        "first", "second", score=score, experiment=experiment
    )


def _identifiers(links: Links) -> pl.Series:
    ends = [links.rows[end].unique().cast(pl.String) for end in "ab"]
    return pl.concat([*ends, pl.Series(links.lone, dtype=pl.String)]).unique().sort()
