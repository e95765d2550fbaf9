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
    if 2 * sum(bool(re.fullmatch(_RELATION, cells[1])) for cells in triples) > len(triples):
        return (
            len(triples) < 20
            or bool(sources & targets)
            or not all(re.match(NUMBER, cell) for cell in targets)
        )
    if relations & (sources | targets) or any(re.match(NUMBER, relation) for relation in relations):
        return False
    numbers = any(re.match(NUMBER, cell) for cell in targets)
    return (
        bool(sources & targets)
        and len(relations) < len(targets)
        and not (numbers and 2 * len(relations) > len(triples))
    )


def read(sheet: Sheet, knows: Knows) -> Links:
    if "\t" in sheet.source.head.replace("\t\n", ""):
        sheet.separator = "\t"
    has_relation = sheet.log.format == "sif"
    cells, column = _without_title(sheet, sheet.cells()), pl.col("column")
    sources = cells.filter(column == 0).select("line", a="cell")
    targets = cells.filter(column > int(has_relation)).select("line", b="cell")
    for line in cells.filter(column == 1).join(targets, on="line", how="anti")["line"].sort().head(1):
        raise sheet.error("a SIF line needs a source, a relation and a target", line)
    for line in targets.join(sources, on="line", how="anti")["line"].sort().head(1):
        raise sheet.error("the source is missing", line)
    for line in targets.filter(pl.col("b").str.contains(r"^-?\d+[.,]\d+$"))["line"].head(1):
        raise sheet.error(
            "this format has no weights; add a header such as 'source type target weight'", line
        )
    denied = cells.filter(column == 1, pl.col("cell").str.contains(r"(?i)(^|[ _-])not?[ _-]") & has_relation)
    rows = sources.join(targets, on="line").with_columns(weight=1.0)
    rows = sheet.log.drop(rows, pl.col("line").is_in(denied["line"].implode()), "pairs shown not to interact")
    return Links(rows, lone=sources.join(targets, on="line", how="anti")["a"].to_list())


def _without_title(sheet: Sheet, cells: pl.DataFrame) -> pl.DataFrame:
    """A title would pass for links. It stands before the first usual relation, and no word of it recurs."""
    cell, line = pl.col("cell"), pl.col("line")
    first_link = line.filter((pl.col("column") == 1) & cell.str.contains(f"^({_RELATION})$")).min()
    words = ((pl.len() > 1) | cell.str.contains(" ").any()).over("line")
    title = (line < first_link) & words & pl.col("once").all().over("line")
    cells = cells.with_columns(once=cell.is_unique())
    return sheet.log.drop(cells, title, "words of a title", lines=True)


def _has_header(rows: list[list[str]]) -> bool:
    """A row at the top that fills the columns, and of which nothing recurs. SIF may have a title."""
    for place, row in enumerate(rows[:3]):
        below = rows[place + 1 :]
        if {len(cells) for cells in below} == {len(row)} and not set(row) & set().union(*below):
            return (
                any(len(cell) > 2 and is_heading(cell) for cell in row)
                or len(row) > 3
                or not re.fullmatch(_RELATION, below[0][1])
            )
    return False
