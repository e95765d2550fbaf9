"""Cytoscape's simple interaction format: a source, a relation, and any number of targets."""

import re

import polars as pl

from lnpc.io.networks.links import NUMBER, Links, unweighted
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet

_RELATION = (
    r"(?i)pp|pd|pr|rc|cr|gl|pm|mp|ppi|physical|genetic|binds|activates|inhibits|regulates"
    r"|interacts?([ _-]with)?|interaction|in-complex-with|controls-.*"
)


def recognises(sheet: Sheet) -> bool:
    """The second column is a relation if it has few values, none of which is a node."""
    rows = [row.cells for row in sheet.sample if len(row.cells) > 1]
    triples = [cells for cells in rows if len(cells) > 2]
    if 2 * len(triples) <= len(rows) or sheet.named_columns or _has_header(sheet):
        return False
    sources, relations = {cells[0] for cells in triples}, {cells[1] for cells in triples}
    targets = {cell for cells in triples for cell in cells[2:]}
    if 2 * sum(bool(re.fullmatch(_RELATION, cells[1])) for cells in triples) > len(triples):
        return True
    if relations & (sources | targets) or any(re.match(NUMBER, relation) for relation in relations):
        return False
    weights = 2 * sum(bool(re.match(NUMBER, cells[2])) for cells in triples) >= len(triples)
    if weights and not all(source.isdecimal() for source in sources):
        return False
    return bool(sources & targets) and len(relations) < len(targets)


def read(sheet: Sheet, options: Options) -> Links:
    if "\t" in sheet.source.head.replace("\t\n", ""):
        sheet.separator = "\t"
    cells = _without_title(sheet, sheet.cells())
    column = pl.col("column")
    sources = cells.filter(column == 0).select("line", a="cell")
    targets = cells.filter(column > 1).select("line", b="cell")
    relations = cells.filter(column == 1)
    for line in relations.join(targets, on="line", how="anti")["line"].sort().head(1):
        raise sheet.error("a SIF line needs a source, a relation and a target", line)
    for line in targets.join(sources, on="line", how="anti")["line"].sort().head(1):
        raise sheet.error("the source is missing", line)
    for line in cells.filter(column > 1, pl.col("cell").str.contains(r"^-?\d+[.,]\d+$"))["line"].head(1):
        raise sheet.error("SIF has no weights; add a header such as 'source interaction target weight'", line)
    return unweighted(sources.join(targets, on="line", how="left").with_columns(b=pl.coalesce("b", "a")))


def _without_title(sheet: Sheet, cells: pl.DataFrame) -> pl.DataFrame:
    """A title would pass for links. It stands before the first usual relation, and no word of it recurs."""
    cell, line = pl.col("cell"), pl.col("line")
    first_link = line.filter((pl.col("column") == 1) & cell.str.contains(f"^({_RELATION})$")).min()
    words = ((pl.len() > 1) | cell.str.contains(" ").any()).over("line")
    title = (line < first_link) & words & pl.col("once").all().over("line")
    cells = cells.with_columns(once=cell.is_unique())
    return sheet.log.drop(cells, title, "words of a title", lines=True)


def _has_header(sheet: Sheet) -> bool:
    return (
        sheet.header(
            r"source.*|from|.*[a-z ][a1]", r"(interaction|relation)( type)?|type", r"target.*|to|.*[a-z ][b2]"
        )
        is not None
    )
