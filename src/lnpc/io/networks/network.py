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
from lnpc.io.networks.links import UNNAMED, Links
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
    names = _identifiers(links)
    sheet.check_identifiers(links.rows, names, "a", "b")
    unwanted = {
        UNNAMED: names.is_in(PLACEHOLDERS),
        "links to chemicals, RNAs or complexes": names.str.contains(NO_PROTEIN),
    }
    for what, mask in unwanted.items():
        if mask.any():
            among = pl.any_horizontal(pl.col("a", "b").is_in(names.filter(mask).to_list()))
            links.rows = log.drop(
                links.rows, among, what, lines=what == UNNAMED and "line" in links.rows.columns
            )
            links.lone = list(set(links.lone) - set(names.filter(mask)))
    names = _identifiers(links) if any(mask.any() for mask in unwanted.values()) else names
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
    keys = rows["first"].cast(pl.Int64) * size + rows["second"]
    order = keys.arg_sort().to_numpy()
    starts = np.flatnonzero(np.diff(keys.to_numpy()[order], prepend=-1))
    weights, pairs = np.maximum.reduceat(rows["weight"].to_numpy()[order], starts), rows[order[starts]]
    sheet.log.counts |= {
        "proteins": network.proteins.n_unique(),
        "links": len(pairs),
        "repeats": len(rows) - len(pairs),
    }
    sources = [
        pairs.select(
            "first", "second", experiment=pl.lit(channel, pl.Categorical), score=pl.col(channel) / 1000
        ).filter(pl.col("score") > 0)
        for channel in links.channels
    ]
    if links.experiments is not None:
        held = links.experiments.filter(
            pl.all_horizontal(pl.col("a", "b").is_in(network.identifiers.implode()))
        )
        sources.append(numbered(held).filter(pl.col("first") != pl.col("second")).sort(pl.all()))
    schema = NO_LINK_SOURCES.schema
    sources = [part.with_columns(network=pl.lit(name, pl.Categorical)) for part in sources]
    sources = [part.cast({column: schema[column] for column in part.columns}) for part in sources]
    matrix = sparse.csr_array(
        (weights, (pairs["first"].to_numpy(), pairs["second"].to_numpy())), (size, size)
    )
    return matrix, pl.concat([NO_LINK_SOURCES, *sources], how="diagonal")


def _identifiers(links: Links) -> pl.Series:
    ends = [links.rows[end].unique().cast(pl.String) for end in "ab"]
    return pl.concat([*ends, pl.Series(links.lone, dtype=pl.String)]).unique().sort()
