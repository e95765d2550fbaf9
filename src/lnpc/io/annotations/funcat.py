"""MIPS's FunCat data: an ORF, a code and evidence, parted by bars."""

import re

import polars as pl

from lnpc.io.annotations.statements import Statements
from lnpc.io.identifiers import Index
from lnpc.io.ontology.funcat import CODE
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet


def recognises(sheet: Sheet, index: Index | None = None) -> bool:
    rows = [
        row.cells[0] if len(row.cells) < 2 else sheet.separator.join(row.cells) for row in sheet.sample[:100]
    ]
    return 2 * sum(bool(re.match(rf"[^\s|,;]+\|{CODE}(\||$)", row)) for row in rows) > len(rows)


def read(sheet: Sheet, options: Options, index: Index) -> Statements:
    sheet.separator = "|"
    return Statements(
        sheet.read({"protein": 0, "term": 1}).with_columns(pl.col("protein").str.to_uppercase())
    )
