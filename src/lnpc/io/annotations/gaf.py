"""The GO Consortium's annotation files, GAF 1.0 to 2.2."""

import polars as pl

from lnpc.io.annotations.statements import GO_ID, Statements
from lnpc.io.identifiers import Index
from lnpc.io.names import SYMBOL, SYNONYM, names_from, qualified
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet

_COLUMNS = {
    "db": 0,
    "id": 1,
    "symbol": 2,
    "qualifier": 3,
    "term": 4,
    "evidence": 6,
    "synonyms": 10,
    "type": 11,
    "taxon": 12,
}


def recognises(sheet: Sheet, index: Index | None = None) -> bool:
    return bool(sheet.stated(r"^!\s*(gaf).version")) or sheet.mostly({4: GO_ID, 6: "[A-Z]{2,3}", 8: "[PFC]"})


def read(sheet: Sheet, options: Options, index: Index) -> Statements:
    sheet.log.release = sheet.stated(r"^!\s*(?:date-generated|generated|submission date): *([\d/-]+)")
    rows = sheet.read(_COLUMNS)
    rows = sheet.log.drop(rows, pl.col("type").str.contains("complex"), "annotations of whole complexes")
    # A row that was cut short may have lost its evidence code, or be a shifted one.
    whole = pl.col("term").str.contains(f"^{GO_ID}$") & pl.col("evidence").is_not_null()
    rows = sheet.log.drop(
        rows, ~whole.fill_null(False), "rows without a GO term or evidence code", lines=True
    )
    rows = rows.with_columns(
        protein=qualified(pl.col("db").fill_null(""), pl.col("id")),
        taxon=pl.col("taxon").str.splitn("|", 2).struct[0].str.strip_chars_start("taxonNCBIT:"),
    )
    names = names_from(rows, "protein", {"symbol": SYMBOL, "synonyms": SYNONYM})
    return Statements(rows.select("line", "protein", "term", "qualifier", "evidence", "taxon"), names)
