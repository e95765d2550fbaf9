"""STRING's functional annotations: the website's export, and the protein.enrichment.terms download."""

import polars as pl

from lnpc.io.annotations.statements import GO_ID, Statements
from lnpc.io.identifiers import Index
from lnpc.io.names import SYMBOL, names_from
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet

_HEADER = "node|string protein id", "category", "term( id)?"


def recognises(sheet: Sheet, index: Index | None = None) -> bool:
    return sheet.header(*_HEADER, "identifier|string protein id") is not None


def read(sheet: Sheet, options: Options, index: Index) -> Statements:
    header = sheet.required_header(*_HEADER)
    columns = {
        "protein": header.find("identifier", "string protein id", "node"),
        "symbol": header.find("node"),
        "category": header.find("category"),
        "term": header.find("term id", "term"),
        "term_name": header.find("term description", "description"),
    }
    rows = sheet.read(columns, header)
    category = pl.col("category")
    if options.term_column:
        wanted = category.str.to_lowercase().str.contains(options.term_column.lower(), literal=True)
    else:
        wanted = pl.col("term").str.contains(GO_ID) & category.str.contains("^GO |Gene Ontology")
    if rows.filter(wanted).is_empty():
        held = ", ".join(rows["category"].drop_nulls().unique().sort())
        raise sheet.error(f"choose one of its categories with --term-column: {held}")
    rows = sheet.log.drop(rows, ~wanted, "rows of other categories (see --term-column)")
    return Statements(rows, names_from(rows, "protein", {"symbol": SYMBOL}))
