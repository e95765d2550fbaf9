"""From the rows of an interaction database, one for each experiment, to weighted links."""

import polars as pl

from lnpc.io.names import without_isoform
from lnpc.io.networks.links import UNNAMED, Links
from lnpc.io.sheet import Sheet
from lnpc.io.species import commonest, species, species_in


def links_from_evidence(sheet: Sheet, rows: pl.DataFrame, names: pl.DataFrame) -> Links:
    """`rows` has `line`, `a`, `b`, `taxon_a`, `taxon_b`, `kind`, `experiment` and `publication`.

    The kind is "physical", "genetic" or "predicted or colocalised".
    """
    log, options = sheet.log, sheet.options
    rows = log.drop(rows, pl.col("a").is_null() | pl.col("b").is_null(), UNNAMED, lines=True)
    rows = _within_one_organism(sheet, rows, options.taxon)
    others = set() if options.interactions == "all" else set(rows["kind"].unique()) - {options.interactions}
    for kind in sorted(others):
        rows = log.drop(rows, pl.col("kind") == kind, f"rows of {kind} interactions (see --interactions)")
    ends = without_isoform(pl.col("a", "b"))
    pairs = rows.select("experiment", "publication", a=pl.min_horizontal(ends), b=pl.max_horizontal(ends))
    pairs = pairs.unique()
    # With the plain count, the few pairs that have hundreds of papers would drown the rest.
    counted = pairs.group_by("a", "b").len()
    links = counted.select("a", "b", weight=pl.col("len").cast(pl.Float64).sqrt())
    return Links(links, names, experiments=pairs, genetic="genetic" in rows["kind"])


def _within_one_organism(sheet: Sheet, rows: pl.DataFrame, taxon: str | None) -> pl.DataFrame:
    one, other = species_in("taxon_a"), species_in("taxon_b")
    within = rows.filter(one == other)["taxon_a"]
    sheet.log.taxon = taxon or commonest(within) or commonest(pl.concat([rows["taxon_a"], rows["taxon_b"]]))
    if sheet.log.taxon is None:
        return rows
    chosen = species(sheet.log.taxon)
    what = f"rows not within taxon {sheet.log.taxon} (--taxon chooses another)"
    return sheet.log.drop(rows, (one != chosen) | (other != chosen), what)
