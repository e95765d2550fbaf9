"""Edge lists as other programs write them, made plain."""

from dataclasses import replace

import polars as pl

from lnpc.io.layout import Table
from lnpc.io.sheet import Row

_CYTOSCAPE_EDGE = r"^(.+?) \([^()]+\) (.+)$"


def made_plain(table: Table) -> Table:
    for mend in (_from_evidencex, _from_cytoscape, _from_pandas):
        table = mend(table)
    return table


def _from_evidencex(table: Table) -> Table:
    """`write_edgelist` ends each row with a dictionary, as in `A B {'weight': 0.5}`."""
    if table.columns[:3] != [0, 1, 2] or table.share(2, r"^\{") < 1:
        return table
    rest = pl.concat_str(map(str, table.columns[2:]), separator=" ", ignore_nulls=True)
    weight = rest.str.extract(r"'weight': (?:np\.\w+\()?([^ ,})]+)")
    rows = table.rows.select("line", "0", "1", weight.alias("2"))
    if not rows["2"].count():
        return replace(table, rows=rows, columns=[0, 1])
    header = Row(0, ["source", "target", "weight"])
    return replace(
        table, rows=rows.with_columns(pl.col("2").fill_null("1")), columns=[0, 1, 2], header=header
    )


def _from_cytoscape(table: Table) -> Table:
    """Its edge table has both ends in one cell, as in `A (pp) B`."""
    named = [i for i in table.named("^(shared )?name$") if table.share(i, _CYTOSCAPE_EDGE) == 1]
    if not named or table.header is None:
        return table
    a, b = table.rows.width, table.rows.width + 1
    ends = (pl.col(str(named[0])).str.extract(_CYTOSCAPE_EDGE, n).alias(str(i)) for n, i in ((1, a), (2, b)))
    header = Row(table.header.line, [*map(table.header.cell, range(a)), "node 1", "node 2"])
    kept = [i for i in table.columns if i not in table.named("^suid$|name$|^selected$")]
    return replace(table, rows=table.rows.with_columns(ends), columns=[a, b, *kept], header=header)


def _from_pandas(table: Table) -> Table:
    """It writes the Entrez gene 7157 as 7157.0 if the column ever had a gap."""
    whole = [i for i in table.columns if table.share(i, r"^\d+(\.0)?$") == 1]
    floats = [str(i) for i in whole if table.share(i, r"\.0$")]
    if len(whole) < 2 or not floats:
        return table
    return replace(table, rows=table.rows.with_columns(pl.col(floats).str.strip_suffix(".0")))
