"""GMT gene sets: a name, a description, and the members."""

import re

import polars as pl

from lnpc.io.annotations.statements import Statements
from lnpc.io.identifiers import Index
from lnpc.io.layout import share_of
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet


def recognises(sheet: Sheet, index: Index | None = None) -> bool:
    rows = [row for row in sheet.sample[:200] if len(row.cells) > 2]
    if 2 * len(rows) <= len(sheet.sample[:200]) or sheet.named_columns or sheet.separator == " ":
        return False
    sets = pl.Series([row.cells[0] for row in rows])
    if sets.n_unique() < 0.9 * len(sets):
        return False
    if index is None:
        return all(re.match("https?://", row.cells[1]) for row in rows)
    descriptions = pl.Series([row.cells[1] for row in rows])
    members = pl.Series([cell for row in rows for cell in row.cells[2:50] if cell])
    named, described, listed = (share_of(index.knows(cells)) for cells in (sets, descriptions, members))
    several = len(members) > len(rows)
    if listed == named == 0:
        return several and bool(descriptions.str.contains("(?i)^(https?://.*|na|)$").all())
    spread = sum(index.knows(pl.Series([row.cell(i) for row in rows])).any() for i in range(2, 8))
    # Where the second column names proteins too, it is a table of members without descriptions.
    return (
        listed > named
        and described <= listed / 2
        and (spread > 1 or len({len(row.cells) for row in rows}) > 1)
    )


def read(sheet: Sheet, options: Options, index: Index) -> Statements:
    cells, column = sheet.cells(), pl.col("column")
    sets = cells.filter(column == 0).select("line", term="cell")
    described = cells.filter(column == 1, ~pl.col("cell").str.contains("(?i)^(https?://|na$)"))
    # Enrichr may put a weight after each member.
    members = cells.filter(column > 1).select("line", protein=pl.col("cell").str.replace(r",[\d.]+$", ""))
    rows = members.join(sets, on="line", how="left")
    return Statements(
        rows.join(described.select("line", term_name="cell"), on="line", how="left"), direct=False
    )
