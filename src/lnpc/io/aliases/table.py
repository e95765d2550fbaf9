"""Plain tables in which each row holds names for one gene."""

import re

import polars as pl

from lnpc.io.identifiers import Aliases
from lnpc.io.names import ID, SYMBOL, SYNONYM, names_from
from lnpc.io.sheet import Sheet
from lnpc.io.tables.table import Table, read_table

_NAMED = (
    r"\bids?\b|symbol|name|gene|protein|entrez|uniprot|ensembl|entry|alias|synonym|orf|locus|accession"
    r"|^(from|to)$"
)
_NO_NAMES = r"type|descr|family|group|chrom|start|end\b|length|tax|organism|pubmed|version|mim"
_ACCESSION = (
    r"^(\d+|\d+\..+|\w+:.+|[A-NR-Z]\d[A-Z][A-Z\d]{2}\d\w*|[OPQ]\d[A-Z\d]{3}\d|[A-Za-z_]+\d{5,}.*"
    r"|Y[A-P][LR]\d{3}.+|Q\d{4}|A[Tt]\w[Gg]\d{5}.*|SP[ABC].+\.\d+c?|b\d{4})$"
)


def read(sheet: Sheet) -> Aliases:
    table = read_table(sheet)
    if len(table.columns) < 2:
        raise sheet.error("an alias table needs two columns, with names for the same gene in each row")
    named = [i for i in table.named(_NAMED) if i not in table.named(_NO_NAMES)]
    columns = named if len(named) > 1 else table.columns[:2]
    table.chosen(*columns)
    kinds = {str(i): _kind(table, i) for i in columns}
    # Each row stands alone: joining rows would chain genes that share an accession.
    lists = pl.col(*kinds).str.replace_all(" *(;|,|///) *", "|")
    return Aliases(
        names_from(table.rows.with_columns(lists, owner=pl.col("line").cast(pl.String)), "owner", kinds)
    )


def _kind(table: Table, column: int) -> int:
    name = table.name(column)
    if re.search("synonym|alias symbol|aliases|prev", name):
        return SYNONYM
    if re.search(r"\bids?\b", name):
        return ID
    is_symbol = re.search("symbol|gene name", name) or table.share(column, _ACCESSION) < 0.8
    return SYMBOL if is_symbol else ID
