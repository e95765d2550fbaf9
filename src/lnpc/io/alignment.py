"""Networks over different proteins and identifiers, as matrices over one sorted list of proteins."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.arrays import Ints, Sparse
from lnpc.base.errors import InputError
from lnpc.base.wording import many
from lnpc.io.formats import reader_for
from lnpc.io.identifiers import CASELESS, CHANGED_BY_SPREADSHEET, DATE, Aliases, Index
from lnpc.io.log import Log
from lnpc.io.names import NO_NAMES
from lnpc.io.networks.links import Links
from lnpc.io.objects import is_table, open_sheet, several
from lnpc.io.options import Options
from lnpc.io.species import species

_SUFFIXES = r"(?i)(\.(gz|zip|txt|tsv|csv|tab\d?|xlsx?|sif|graphml|xml|mitab|network|edges|edgelist))+$"
_LARGE_ENOUGH_TO_OVERLAP = 20


class Network(NamedTuple):
    links: Links
    proteins: pl.Series
    """The distinct identifiers in the file."""
    log: Log


def read_networks(given: Any, options: Options) -> dict[str, Network]:
    """Read each network, and name it after its key or its file."""
    if isinstance(given, Mapping) and given and all(map(_is_network, given.values())):
        networks = {str(name): _read(item, options) for name, item in given.items()}
    else:
        networks = _named([_read(item, options) for item in several(given)])
    if not networks:
        raise InputError("at least one network is needed")
    if options.min_score is not None and not any(network.links.scored for network in networks.values()):
        raise InputError("--min-score needs scores or weights, and no network has any")
    return networks


def align(networks: Mapping[str, Network], aliases: Sequence[Aliases]) -> tuple[dict[str, Sparse], Index]:
    """A protein keeps the identifier that it has in the first network that holds it."""
    proteins, names, renamed = pl.Series([], dtype=pl.String), NO_NAMES, []
    index, first = None, next(iter(networks.values()))
    for network in networks.values():
        known = _one_spelling(network.proteins)
        if index is not None:
            known |= _already_known(network, index, first)
        renamed.append(network.proteins.replace(known))
        proteins = pl.concat([proteins, renamed[-1]]).unique().sort()
        names = pl.concat([names, network.links.names.with_columns(pl.col("owner").replace(known))])
        index = Index(proteins, names, aliases)
    assert index is not None
    matrices = {
        name: _matrix(network, proteins.search_sorted(own).to_numpy(), len(proteins))
        for (name, network), own in zip(networks.items(), renamed, strict=True)
    }
    return matrices, index


def examples(names: pl.Series) -> str:
    """A few names from all through a list."""
    distinct = names.drop_nulls().unique().sort()
    return ", ".join(name[:40] for name in distinct.gather_every(len(distinct) // 3 + 1, len(distinct) // 6))


def note_dates(log: Log, names: pl.Series) -> None:
    dates = names.filter(names.str.contains(DATE))
    if len(dates):
        log.note(f"it has {many(len(dates), 'identifier')} ({examples(dates)}) {CHANGED_BY_SPREADSHEET}")


def _is_network(value: Any) -> bool:
    """Tells a dictionary of networks from one of each protein's partners."""
    if isinstance(value, str):
        return "/" in value or re.search(_SUFFIXES, value) is not None
    if isinstance(value, Mapping):
        return any(isinstance(key, tuple) or isinstance(item, list | set) for key, item in value.items())
    return is_table(value)


def _read(given: Any, options: Options) -> Network:
    sheet = open_sheet(given, "network")
    links: Links = reader_for(sheet, options.network_format).read(sheet, options)
    if links.rows.is_empty():
        raise sheet.error(f"it has no links{sheet.log.reasons()}")
    links.rows = links.rows.with_columns(pl.col("a", "b").cast(pl.Categorical))
    proteins = pl.concat([links.rows[end].unique() for end in "ab"]).unique().cast(pl.String).sort()
    sheet.check_identifiers(links.rows, proteins, "a", "b")
    note_dates(sheet.log, proteins)
    twins = proteins.filter(proteins.str.to_uppercase().is_duplicated() & ~proteins.str.contains(CASELESS))
    if len(twins):
        sheet.log.note(
            f"{len(twins):,} identifiers ({examples(twins)}) differ only in case, and are kept apart"
        )
    return Network(links, proteins, sheet.log)


def _named(networks: list[Network]) -> dict[str, Network]:
    names = [re.sub(_SUFFIXES, "", network.log.name) or "network" for network in networks]
    repeated = Counter(names)
    return {
        f"{name} {number}" if repeated[name] > 1 else name: network
        for number, (name, network) in enumerate(zip(names, networks, strict=True), 1)
    }


def _one_spelling(proteins: pl.Series) -> dict[str, str]:
    """YAL034w-a and YAL034W-A are one protein."""
    name = pl.col("name")
    caseless = proteins.to_frame("name").filter(name.str.contains(CASELESS))
    spelt = caseless.with_columns(first=name.min().over(name.str.to_uppercase()))
    return dict(spelt.filter(name != pl.col("first")).iter_rows())


def _already_known(network: Network, index: Index, first: Network) -> dict[str, str]:
    """The proteins of a further network that are, beyond doubt, proteins of the earlier ones."""
    found = index.match(network.proteins, network.links.names).found
    # Without a digit, another case may well be another gene, as with the fly's dl and Dl.
    doubtful = (pl.col("route") == "case") & ~pl.col("owner").str.contains(r"\d")
    found = found.filter(pl.col("owner").is_unique() & ~doubtful)
    log, smaller = network.log, min(len(network.proteins), len(index.proteins))
    taxa = {species(taxon) for taxon in (log.taxon, first.log.taxon) if taxon}
    if (found.is_empty() and smaller >= _LARGE_ENOUGH_TO_OVERLAP) or (
        len(taxa) > 1 and 2 * len(found) < smaller
    ):
        raise InputError(
            f"{log.name} ({examples(network.proteins)}) and {first.log.name} ({examples(first.proteins)}) "
            f"share {many(len(found), 'protein')}; if they are of one species, "
            "give --aliases to connect their identifiers"
        )
    log.counts["shared"] = len(found)
    return dict(found.select("owner", "protein").iter_rows())


def _matrix(network: Network, rows_of: Ints, size: int) -> Sparse:
    """Each pair once, with its largest weight."""
    links, log = network.links.rows, network.log
    codes = network.proteins.cast(pl.Categorical).to_physical().to_numpy()
    row_of_code = np.zeros(codes.max() + 1, np.int32)
    row_of_code[codes] = rows_of
    a, b = (row_of_code[links[end].to_physical().to_numpy()] for end in "ab")
    weights = links["weight"].to_numpy()
    log.count("links from a protein to itself", np.count_nonzero(a == b))
    log.count("links of weight 0", np.count_nonzero((a != b) & (weights == 0)))
    kept = (a != b) & (weights > 0)
    if not kept.any():
        raise InputError(f"{log.name}: it has no links{log.reasons()}")
    keys = np.minimum(a, b).astype(np.int64) * size + np.maximum(a, b)
    pairs = pl.DataFrame([keys[kept], weights[kept]], orient="col").sort(pl.first())
    keys, weights = (column.to_numpy() for column in pairs)
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    log.counts |= {
        "proteins": len(network.proteins),
        "links": len(firsts),
        "repeats": len(keys) - len(firsts),
    }
    at = tuple(part.astype(np.int32) for part in np.divmod(keys[firsts], size))
    return sparse.csr_array((np.maximum.reduceat(weights, firsts), at), shape=(size, size))
