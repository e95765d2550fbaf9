"""SGD's go_slim_mapping.tab."""

import polars as pl

from lnpc.io.annotations.statements import GO_ID, Statements
from lnpc.io.identifiers import Index
from lnpc.io.names import ID, SYMBOL, names_from
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet


def recognises(sheet: Sheet, index: Index | None = None) -> bool:
    return sheet.mostly({2: r"(SGD:)?S\d{9}", 3: "[PFC]", 5: f"({GO_ID})?"})


def read(sheet: Sheet, options: Options, index: Index) -> Statements:
    rows = sheet.read(
        {"protein": 0, "symbol": 1, "sgd": 2, "aspect": 3, "term_name": 4, "term": 5, "type": 6}
    )
    rows = sheet.log.drop(rows, pl.col("type").str.contains("complex"), "annotations of whole complexes")
    return Statements(rows, names_from(rows, "protein", {"sgd": ID, "symbol": SYMBOL}))
