"""A protein and its partners on each line: Cytoscape's SIF, with a relation between, and adjacency lists."""

import re

import polars as pl

from lnpc.io.networks.links import Links
from lnpc.io.sheet import Sheet
from lnpc.io.tables.header import Knows, is_heading
from lnpc.io.tables.table import NUMBER

_RELATION = (
    r"(?i)pp|pd|pr|rc|cr|gl|pm|mp|ppi|physical|genetic|binds|activates|inhibits|regulates"
    r"|interacts?([ _-]with)?|interaction|in-complex-with|controls-.*"
)


def recognises(sheet: Sheet) -> bool:
    """The second column holds a few relations, and all the others hold nodes, so that some recur."""
    rows = [row.cells for row in sheet.sample if len(row.cells) > 1]
    triples = [cells for cells in rows if len(cells) > 2]
    if 2 * len(triples) <= len(rows) or sheet.named_columns or _has_header(triples):
        return False
    sources, relations = {cells[0] for cells in triples}, {cells[1] for cells in triples}
    targets = {cell for cells in triples for cell in cells[2:]}
    # In a table every row is as long as the next, and the further columns hold other things than nodes.
    columns = [{cells[i] for cells in triples} for i in range(2, min(map(len, triples)))]
    if len(triples) > 1 and len(columns) > 1 and not all(column & sources for column in columns):
        return False
    recur, numbers = bool(sources & targets), [bool(re.match(NUMBER, cell)) for cell in targets]
    if 2 * sum(bool(re.fullmatch(_RELATION, cells[1])) for cells in triples) > len(triples):
        return recur or len(triples) < 20 or not all(numbers)
    if relations & (sources | targets) or any(re.match(NUMBER, relation) for relation in relations):
        return False
    return recur and len(relations) < (len(triples) / 2 if any(numbers) else len(targets))


def read(sheet: Sheet, knows: Knows) -> Links:
    if "\t" in sheet.source.head.replace("\t\n", ""):
        sheet.separator = "\t"
    cells, column, first = (
        _without_title(sheet, sheet.cells()),
        pl.col("column"),
        1 + (sheet.log.format == "sif"),
    )
    sources = cells.filter(column == 0).select("line", a="cell")
    rows = (
        cells.filter(column >= first)
        .select("line", b="cell")
        .join(sources, on="line", how="left")
        .sort("line")
    )
    unlinked = ~pl.col("line").is_in(rows["line"].implode())
    sheet.refuse(cells, (column == 1) & unlinked, "a SIF line needs a source, a relation and a target")
    sheet.refuse(rows, pl.col("a").is_null(), "the source is missing")
    cause = "this format has no weights; add a header such as 'source type target weight'"
    sheet.refuse(rows, pl.col("b").str.contains(r"^-?\d+[.,]\d+$"), cause)
    denials = cells.filter(
        column == 1, column < first, pl.col("cell").str.contains(r"(?i)(^|[ _-])not?[ _-]")
    )
    rows = sheet.log.drop(
        rows, pl.col("line").is_in(denials["line"].implode()), "pairs shown not to interact"
    )
    return Links(rows.with_columns(weight=1.0), lone=sources.filter(unlinked)["a"].to_list())


def _without_title(sheet: Sheet, cells: pl.DataFrame) -> pl.DataFrame:
    """A title would pass for links. It stands before the first usual relation, and no word of it recurs."""
    cell, line = pl.col("cell"), pl.col("line")
    first_link = line.filter((pl.col("column") == 1) & cell.str.contains(f"^({_RELATION})$")).min()
    words = ((pl.len() > 1) | cell.str.contains(" ").any()).over("line")
    title = (line < first_link) & words & pl.col("once").all().over("line")
    cells = cells.with_columns(once=cell.is_unique())
    if sheet.sample and all(len(name) > 2 and is_heading(name) for name in sheet.sample[0].cells):
        title |= (line == sheet.sample[0].line) & pl.col("once").all().over("line") & words
    return sheet.log.drop(cells, title, "words of a title", lines=True)


def _has_header(rows: list[list[str]]) -> bool:
    """A row at the top that fills the columns, and of which nothing recurs. SIF may have a title."""
    for place, row in enumerate(rows[:3]):
        below = rows[place + 1 :]
        if {len(cells) for cells in below} == {len(row)} and not set(row) & set().union(*below):
            headed = any(len(cell) > 2 and is_heading(cell) for cell in row)
            return headed or len(row) > 3 or not re.fullmatch(_RELATION, below[0][1])
    return False
