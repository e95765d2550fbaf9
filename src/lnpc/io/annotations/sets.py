"""Files with a set of proteins on each line: GMT, and the complexes of Complex Portal and CORUM."""

import re
from dataclasses import replace

import polars as pl

from lnpc.io.annotations import table
from lnpc.io.annotations.statements import Statements
from lnpc.io.sheet import Sheet
from lnpc.io.tables.header import Knows
from lnpc.io.tables.table import share_of

_NO_DESCRIPTION = "(?i)^(https?://.*|na|)$"
_COMPLEXES = "complex ?(ac|id)", "(identifiers and stoichiometry|subunits) .*"
_CORUM_TAXA = {"Human": "9606", "Mouse": "10090", "Rat": "10116"}


def is_gmt(sheet: Sheet, knows: Knows | None = None) -> bool:
    """A name and a description, and then members to the end of the line."""
    rows = [row for row in sheet.sample[:200] if len(row.cells) > 2]
    if 2 * len(rows) <= len(sheet.sample[:200]) or sheet.named_columns or sheet.separator == " ":
        return False
    sets, descriptions = (pl.Series([row.cells[i] for row in rows]) for i in (0, 1))
    if sets.n_unique() < 0.9 * len(sets):
        return False
    if knows is None:
        return all(re.match("https?://", row.cells[1]) for row in rows)
    members = pl.Series([cell for row in rows for cell in row.cells[2:50] if cell])
    named, described, listed = (share_of(knows(cells)) for cells in (sets, descriptions, members))
    if listed == named == 0:
        return len(members) > len(rows) and bool(descriptions.str.contains(_NO_DESCRIPTION).all())
    # In a table, the rows are of one length, and the proteins fill one or two columns of many.
    ragged = len({len(row.cells) for row in rows}) > 1
    spread = [knows(pl.Series([row.cell(i) for row in rows])).any() for i in range(2, len(rows[0].cells[:8]))]
    runs_on = (ragged and (spread[0] or listed > 0.5)) or (len(spread) > 1 and all(spread))
    return listed > named and described <= listed / 2 and runs_on


def read_gmt(sheet: Sheet, knows: Knows) -> Statements:
    cells, column = sheet.cells(), pl.col("column")
    sets = cells.filter(column == 0).select("line", term="cell")
    described = cells.filter(column == 1, ~pl.col("cell").str.contains(_NO_DESCRIPTION)).select(
        "line", term_name="cell"
    )
    # Enrichr may put a weight after each member.
    members = cells.filter(column > 1).select("line", protein=pl.col("cell").str.replace(r",[\d.]+$", ""))
    return Statements(
        members.join(sets, on="line", how="left").join(described, on="line", how="left"), direct=False
    )


def is_complexes(sheet: Sheet) -> bool:
    return sheet.header(*_COMPLEXES) is not None


def read_complexes(sheet: Sheet, knows: Knows) -> Statements:
    """Each complex is a term, unless `--term-column` chooses another column, such as that of GO terms."""
    header, options = sheet.required_header(*_COMPLEXES), sheet.options
    complexes = header.find("complex ac", "complexid", "complex id") or 0
    members = header.find(
        "expanded participant list", "identifiers and stoichiometry of molecules in complex"
    )
    sheet.options = replace(
        options,
        term_column=options.term_column or str(complexes + 1),
        protein_column=options.protein_column or (None if members is None else str(members + 1)),
    )
    statements = table.read(sheet, knows)
    rows = statements.rows.with_columns(pl.col("term").str.replace(r"^(\d+)$", "CORUM:$1"))
    if (organism := header.find("organism")) is not None:
        taxa = sheet.read({"taxon": organism}, header).with_columns(pl.col("taxon").replace(_CORUM_TAXA))
        rows = rows.drop("taxon", strict=False).join(taxa, on="line", how="left")
    return replace(statements, rows=rows)
