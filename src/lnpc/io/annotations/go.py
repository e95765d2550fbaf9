"""The files in which GO annotations are published: GAF, GPAD, NCBI's gene2go and SGD's slim mapping."""

import polars as pl

from lnpc.io.annotations.statements import GO_ID, Statements
from lnpc.io.names import ID, SYMBOL, SYNONYM, names_from, qualified, without_database
from lnpc.io.sheet import Sheet
from lnpc.io.species import species, species_in
from lnpc.io.tables.header import Knows

_GAF = {"db": 0, "id": 1, "symbol": 2, "qualifier": 3, "term": 4, "evidence": 6}
_GAF |= {"synonyms": 10, "type": 11, "taxon": 12, "form": 16}
_RELEASE = r"^!\s*(?:date-generated|generated|submission date): *([\d/-]+)"
_ALWAYS_KEPT = 100  # rows of gene2go, so that there are examples to show if nothing matches


def is_gaf(sheet: Sheet) -> bool:
    return bool(sheet.stated(r"^!\s*(gaf).version")) or sheet.mostly({4: GO_ID, 6: "[A-Z]{2,3}", 8: "[PFC]"})


def read_gaf(sheet: Sheet, knows: Knows) -> Statements:
    sheet.log.release = sheet.stated(_RELEASE)
    # A row that was cut short may have lost its evidence code, or be a shifted one.
    whole = pl.col("term").str.contains(f"^{GO_ID}$") & pl.col("evidence").is_not_null()
    rows = sheet.log.drop(
        sheet.read(_GAF), ~whole.fill_null(False), "rows without a GO term or evidence code", lines=True
    )
    rows = rows.with_columns(
        protein=qualified(pl.col("db").fill_null(""), pl.col("id")),
        taxon=pl.col("taxon").str.splitn("|", 2).struct[0].str.strip_chars_start("taxonNCBIT:"),
        isoform=~pl.col("form").str.ends_with(pl.col("id")),
    )
    names = names_from(rows, "protein", {"symbol": SYMBOL, "synonyms": SYNONYM})
    return Statements(rows.drop("db", "id", "symbol", "synonyms", "form"), names)


def is_gpad(sheet: Sheet) -> bool:
    return bool(sheet.stated(r"^!\s*(gpad?).version")) or sheet.mostly(
        {3: GO_ID, 5: r"ECO:\d+", 8: r"[\d-]{8,}.*|"}
    )


def read_gpad(sheet: Sheet, knows: Knows) -> Statements:
    """Its symbols are in a companion GPI file, which serves as an alias file."""
    sheet.log.release = sheet.stated(_RELEASE)
    rows = sheet.read({"first": 0, "second": 1, "third": 2, "term": 3, "eco": 5, "properties": 11})
    first, second = pl.col("first"), pl.col("second")
    version_2 = first.str.contains(":")
    rows = rows.select(
        "line",
        "term",
        protein=pl.when(version_2).then(without_database(first)).otherwise(qualified(first, second)),
        qualifier=pl.when(version_2).then(second).otherwise("third"),
        evidence=pl.coalesce(pl.col("properties").str.extract(r"go_evidence[=:](\w+)"), "eco"),
        isoform=first.str.contains("^PR(:|$)"),  # the Protein Ontology names forms of proteins
    )
    return Statements(rows)


def is_gene2go(sheet: Sheet) -> bool:
    return sheet.mostly({0: r"\d+", 1: r"\d+", 2: GO_ID, 7: "Function|Process|Component"})


def read_gene2go(sheet: Sheet, knows: Knows) -> Statements:
    def of_this_species(rows: pl.DataFrame) -> pl.DataFrame:
        """The whole file is too large to hold, so other species go block by block."""
        if sheet.options.taxon:
            wanted = species_in("taxon") == species(sheet.options.taxon)
        else:
            genes = rows["protein"].drop_nulls().unique()
            wanted = pl.col("protein").is_in(genes.filter(knows(genes)).implode()).any().over("taxon")
            wanted |= pl.col("line") < _ALWAYS_KEPT
        return sheet.log.drop(rows, ~wanted, "rows of other species")

    columns = {"taxon": 0, "protein": 1, "term": 2, "evidence": 3, "qualifier": 4}
    return Statements(sheet.read(columns, sheet.header("tax id", "geneid"), of_this_species))


def is_sgd_slim(sheet: Sheet) -> bool:
    return sheet.mostly({2: r"(SGD:)?S\d{9}", 3: "[PFC]", 5: f"({GO_ID})?"})


def read_sgd_slim(sheet: Sheet, knows: Knows) -> Statements:
    rows = sheet.read(
        {"protein": 0, "symbol": 1, "sgd": 2, "aspect": 3, "term_name": 4, "term": 5, "type": 6}
    )
    return Statements(rows, names_from(rows, "protein", {"sgd": ID, "symbol": SYMBOL}))
