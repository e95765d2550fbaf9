"""Plain tables in which each row holds names for one gene."""

import polars as pl

from lnpc.io.identifiers import Aliases
from lnpc.io.names import names_from
from lnpc.io.sheet import Sheet
from lnpc.io.tables.columns import name_columns
from lnpc.io.tables.table import read_table


def read(sheet: Sheet) -> Aliases:
    table = read_table(sheet)
    if len(table.columns) < 2:
        raise sheet.error("an alias table needs two columns, with names for the same gene in each row")
    kinds = name_columns(table, table.columns)
    kinds = kinds if len(kinds) > 1 else name_columns(table, table.columns[:2], named=False)
    table.chosen(*map(int, kinds))
    # Each row stands alone: joining rows would chain genes that share an accession.
    lists = pl.col(*kinds).str.replace_all(" *(;|,|///) *", "|")
    rows = table.rows.with_columns(lists, owner=pl.col("line").cast(pl.String))
    return Aliases(names_from(rows, "owner", kinds))
