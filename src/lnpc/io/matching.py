"""From an annotation file's rows to statements about the network's proteins."""

import polars as pl

from lnpc.io.alignment import examples, note_dates
from lnpc.io.annotations.statements import Statements
from lnpc.io.identifiers import Index, Matches
from lnpc.io.networks.links import UNNAMED
from lnpc.io.sheet import PLACEHOLDERS, Sheet
from lnpc.io.species import commonest, species, species_in

_LEAST_SHARE = 0.1  # of either side's proteins; fewer matches than this are taken for chance
_LEAST_SHARE_ACROSS_TAXA = 0.5  # related species share many gene symbols


def usable_rows(sheet: Sheet, statements: Statements) -> pl.DataFrame:
    """The rows that have both a protein and a term."""
    rows, log = statements.rows, sheet.log
    absent = {name: pl.col(name).is_null() | pl.col(name).is_in(PLACEHOLDERS) for name in ("protein", "term")}
    rows = log.drop(rows, absent["protein"], UNNAMED, lines=True)
    rows = log.drop(rows, absent["term"], "rows without a term")
    if rows.is_empty():
        raise sheet.error(f"it has no annotations{log.reasons()}")
    for column in ("protein", "term"):
        sheet.check_identifiers(rows, rows[column].unique(), column)
    return rows


def match_rows(
    sheet: Sheet,
    rows: pl.DataFrame,
    names: pl.DataFrame,
    index: Index,
    taxa: tuple[str | None, str | None],
    advice: str,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows, each with the `row` of its protein; and the gene symbols that they bring.

    `taxa` holds the taxon that was asked for and the network's. `advice` is for when nothing matches.
    """
    log = sheet.log
    rows = _of_one_species(sheet, rows, index, *taxa)
    owners = rows["protein"].unique().sort()
    names = names.filter(pl.col("owner").is_in(owners.implode()))
    matches = index.match(owners, names)
    _check_enough(sheet, owners, matches, index, taxa[1], advice)
    note_dates(log, owners)
    routes = dict(matches.found.unique("owner")["route"].value_counts().sort("route").iter_rows())
    log.counts |= {
        "identifiers": len(owners),
        "matched": len(owners) - len(matches.missing),
        "routes": routes,
    }
    log.unmatched = matches.missing.select(
        identifier="owner", file=pl.lit(log.name), reason="reason"
    ).to_dicts()
    found = matches.found.with_columns(row=index.proteins.search_sorted(matches.found["protein"]))
    symbols = found.join(names, on="owner").sort("protein", "owner", "name")
    return rows.join(found.select("row", protein="owner"), on="protein"), symbols


def _of_one_species(
    sheet: Sheet, rows: pl.DataFrame, index: Index, asked: str | None, of_network: str | None
) -> pl.DataFrame:
    if "taxon" not in rows.columns or not rows["taxon"].count():
        return rows
    held = rows["taxon"].drop_nulls().unique().sort()
    same = [taxon for taxon in held if species(taxon) == species(asked or of_network or "")]
    if asked and not same:
        raise sheet.error(f"it has no annotations for taxon {asked}, only for {examples(held)}")
    if same or len(held) == 1:
        taxon = (same or held)[0]
    else:
        genes = rows.select("protein", "taxon").unique()
        taxon = commonest(genes["taxon"].filter(index.knows(genes["protein"]))) or commonest(genes["taxon"])
    sheet.log.taxon = taxon
    return sheet.log.drop(rows, species_in("taxon") != species(taxon), "rows of other species")


def _check_enough(
    sheet: Sheet, owners: pl.Series, matches: Matches, index: Index, network_taxon: str | None, advice: str
) -> None:
    taxon, found = sheet.log.taxon, matches.found
    differ = bool(taxon and network_taxon and species(taxon) != species(network_taxon))
    if differ:
        # The mouse's Brca1 is not the human BRCA1.
        found = found.filter(pl.col("route") != "case")
    matched = found["owner"].n_unique()
    share = max(matched / len(owners), found["protein"].n_unique() / len(index.proteins))
    if share >= (_LEAST_SHARE_ACROSS_TAXA if differ else _LEAST_SHARE):
        return
    how_many = f"only {matched:,}" if matched else "none"
    if differ:
        mend = f"The network is of taxon {network_taxon} and the annotations of {taxon}: use one species."
    else:
        mend = "Check that both are of one species, and connect their identifiers with --aliases FILE."
    unmatched = matches.missing["owner"] if len(matches.missing) else owners
    raise sheet.error(
        f"{how_many} of its {len(owners):,} identifiers match the network. It has {examples(unmatched)}; "
        f"the network has {examples(index.proteins)}. {mend} {advice}".rstrip()
    )
