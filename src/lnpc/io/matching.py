"""From a file's rows to rows about the run's proteins, by rules that hold for every format."""

from typing import NamedTuple

import polars as pl

from lnpc.base.wording import many
from lnpc.io.annotations.statements import Statements
from lnpc.io.identifiers import CHANGED_BY_SPREADSHEET, DATE, Index, Matches
from lnpc.io.log import Log
from lnpc.io.names import ISOFORM, NO_PROTEIN, examples
from lnpc.io.networks.links import UNNAMED
from lnpc.io.sheet import PLACEHOLDERS, Sheet
from lnpc.io.species import commonest, species, species_in

# Of either side's proteins, the share that must match. One yeast gene in eight has a human symbol.
_LEAST_SHARE_ACROSS_TAXA = 0.5
_LEAST_SHARE_OF_MANY = 0.3
_LEAST_SHARE = 0.1
_MANY = 500
_NOT = r"(?i)(^|[|\s,])not($|[\W_])"
_OPTIONAL = pl.DataFrame(schema={"qualifier": pl.String, "type": pl.String, "isoform": pl.Boolean})


class Setting(NamedTuple):
    """What is known beforehand of the species, and what to advise if nothing matches."""

    asked_taxon: str | None
    network_taxon: str | None
    advice: str
    holder: str = "the network"
    """Where the run's proteins come from, for messages."""
    least: float = 0
    """The share that must match, if it is more than usual."""


def usable_rows(sheet: Sheet, statements: Statements) -> pl.DataFrame:
    """The rows that have both a protein and a term, marked as `negated` or not."""
    rows, log = statements.rows, sheet.log
    absent = {name: pl.col(name).is_null() | pl.col(name).is_in(PLACEHOLDERS) for name in ("protein", "term")}
    rows = log.drop(rows, absent["protein"], UNNAMED, lines=True)
    rows = log.drop(rows, absent["term"], "rows without a term")
    rows, names = pl.concat([rows, _OPTIONAL], how="diagonal"), rows["protein"].unique()
    is_other = pl.col("protein").is_in(names.filter(names.str.contains(NO_PROTEIN)).implode())
    rows = log.drop(
        rows, is_other | pl.col("type").str.contains("complex"), "annotations of RNAs or complexes"
    )
    rows = rows.with_columns(negated=pl.col("qualifier").str.contains(_NOT).fill_null(False))
    # What one isoform does not do, another may.
    isoform = pl.col("isoform") | pl.col("protein").is_in(names.filter(names.str.contains(ISOFORM)).implode())
    rows = log.drop(rows, pl.col("negated") & isoform, "annotations with NOT for a single isoform")
    rows = rows.drop(_OPTIONAL.columns)
    if rows.is_empty():
        raise sheet.error(f"it has no {log.role}{log.reasons()}")
    for column in ("protein", "term"):
        sheet.check_identifiers(rows, rows[column].unique(), column)
    return rows


def match_rows(
    sheet: Sheet, rows: pl.DataFrame, names: pl.DataFrame, index: Index, setting: Setting
) -> pl.DataFrame:
    """The rows, each with the `row` of its protein. The index learns the file's names."""
    log = sheet.log
    rows = _of_one_species(sheet, rows, index, setting.asked_taxon, setting.network_taxon)
    owners = rows["protein"].unique().sort()
    matches = index.match(owners, names)
    check_enough(sheet, owners, matches, index, setting)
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
    if len(names):
        index.rename(matches.found, names)
    return rows.join(found.select("row", protein="owner"), on="protein", maintain_order="left")


def note_dates(log: Log, names: pl.Series) -> None:
    dates = names.filter(names.str.contains(DATE))
    if len(dates):
        log.note(f"it has {many(len(dates), 'identifier')} ({examples(dates)}) {CHANGED_BY_SPREADSHEET}")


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


def check_enough(sheet: Sheet, owners: pl.Series, matches: Matches, index: Index, setting: Setting) -> None:
    """Refuse files that match only by chance."""
    taxon, of_network, found = sheet.log.taxon, setting.network_taxon, matches.found
    mend = "Check that both are of one species, and connect their identifiers with --aliases FILE."
    if taxon and of_network and species(taxon) != species(of_network):
        least = _LEAST_SHARE_ACROSS_TAXA
        found = found.filter(pl.col("route") != "case")  # the mouse's Brca1 is not the human BRCA1
        mend = f"The proteins are of taxon {of_network} and the {sheet.log.role} of {taxon}: use one species."
    elif setting.asked_taxon:
        least = 0
    else:
        uncertain = min(len(owners), len(index.proteins)) >= _MANY and not (taxon and of_network)
        least = max(setting.least, _LEAST_SHARE_OF_MANY if uncertain else _LEAST_SHARE)
        mend += " If so few is right, confirm the species with --taxon NUMBER." if len(found) else ""
    matched = found["owner"].n_unique()
    if max(matched / len(owners), found["protein"].n_unique() / len(index.proteins)) > least:
        return
    how_many = f"only {matched:,}" if matched else "none"
    verdict = f"{how_many} of its {len(owners):,} identifiers match"
    unmatched = matches.missing["owner"] if len(matches.missing) else owners
    raise sheet.error(
        f"{verdict if len(owners) > 1 else 'its one identifier is not in'} {setting.holder}. "
        f"It has {examples(unmatched)}; {setting.holder} has {examples(index.proteins)}. "
        f"{mend} {setting.advice}".rstrip()
    )
