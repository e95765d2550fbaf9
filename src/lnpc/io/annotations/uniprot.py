"""UniProt's table, with whichever columns its user chose."""

import polars as pl

from lnpc.io.annotations.statements import Statements, go_ids, one_term_a_row
from lnpc.io.identifiers import Index
from lnpc.io.names import ID, SYMBOL, SYNONYM, names_from
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet

_HEADER = "entry", "gene ontology.*"
_IDS = ("entry name", "gene names ordered locus", "gene names orf", "geneid", "string", "from")


def recognises(sheet: Sheet, index: Index | None = None) -> bool:
    return sheet.header(*_HEADER) is not None


def read(sheet: Sheet, options: Options, index: Index) -> Statements:
    header = sheet.required_header(*_HEADER)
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
