"""The tables of UniProt, STRING, CAFA and MIPS."""

import re

import polars as pl

from lnpc.io.annotations.statements import GO_ID, Statements, go_ids, one_term_a_row
from lnpc.io.names import ID, SYMBOL, SYNONYM, names_from
from lnpc.io.ontology.funcat import CODE
from lnpc.io.sheet import Sheet
from lnpc.io.tables.header import Knows

_UNIPROT = "entry", "gene ontology.*"
_IDS = ("entry name", "gene names ordered locus", "gene names orf", "geneid", "string", "from")
_STRING = "node|string protein id", "category", "term( id)?"
_CAFA = "entryid", "term"


def is_uniprot(sheet: Sheet) -> bool:
    return (
        sheet.header(*_UNIPROT) is not None and sheet.log.role != "domains" and not sheet.options.term_column
    )


def read_uniprot(sheet: Sheet, knows: Knows) -> Statements:
    header = sheet.required_header(*_UNIPROT)
    go = {f"go {i}": i for i, name in enumerate(header.names) if name.startswith("gene ontology")}
    fields = {
        name: header.find(name) for name in (*_IDS, "gene names", "gene names primary", "gene names synonym")
    }
    rows = sheet.read(
        {"protein": header.find("entry"), "taxon": header.find("organism id")} | fields | go, header
    )
    # Names are parted by spaces, and genes by semicolons. The first name of each gene is its official one.
    genes = pl.col("gene names").str.replace_all(r"(^|; *)([^ ;]+)[^;]*", "$2 ")
    named = rows.with_columns(symbol=pl.coalesce("gene names primary", genes))
    kinds = dict.fromkeys(_IDS, ID) | {"symbol": SYMBOL, "gene names": SYNONYM, "gene names synonym": SYNONYM}
    names = names_from(named.with_columns(pl.col(*kinds).str.replace_all(";", " ")), "protein", kinds, " ")
    cells = rows.select(
        "line", "protein", "taxon", term=pl.concat_str(list(go), separator=" ", ignore_nulls=True)
    )
    return Statements(one_term_a_row(cells, go_ids(pl.col("term")).list.unique()), names)


def is_string(sheet: Sheet) -> bool:
    return sheet.header(*_STRING, "identifier|string protein id") is not None


def read_string(sheet: Sheet, knows: Knows) -> Statements:
    header = sheet.required_header(*_STRING)
    columns = header.columns(protein="identifier|string protein id|node", symbol="node", category="category")
    rows = sheet.read(
        columns | header.columns(term="term id|term", term_name="term description|description"), header
    )
    category = pl.col("category")
    if sheet.options.term_column:
        wanted = category.str.to_lowercase().str.contains(sheet.options.term_column.lower(), literal=True)
    else:
        wanted = pl.col("term").str.contains(GO_ID) & category.str.contains("^GO |Gene Ontology")
    if rows.filter(wanted).is_empty():
        held = ", ".join(rows["category"].drop_nulls().unique().sort())
        raise sheet.error(f"choose one of its categories with --term-column: {held}")
    rows = sheet.log.drop(rows, ~wanted, "rows of other categories (see --term-column)")
    return Statements(rows, names_from(rows, "protein", {"symbol": SYMBOL}))


def is_cafa(sheet: Sheet) -> bool:
    return sheet.header(*_CAFA) is not None


def read_cafa(sheet: Sheet, knows: Knows) -> Statements:
    header = sheet.required_header(*_CAFA)
    columns = header.columns(protein="entryid", term="term", aspect="aspect")
    return Statements(sheet.read(columns, header), direct=False)


def is_funcat(sheet: Sheet) -> bool:
    rows = [
        row.cells[0] if len(row.cells) < 2 else sheet.separator.join(row.cells) for row in sheet.sample[:100]
    ]
    return 2 * sum(bool(re.match(rf"[^\s|,;]+\|{CODE}(\||$)", row)) for row in rows) > len(rows)


def read_funcat(sheet: Sheet, knows: Knows) -> Statements:
    sheet.separator = "|"
    return Statements(
        sheet.read({"protein": 0, "term": 1}).with_columns(pl.col("protein").str.to_uppercase())
    )
