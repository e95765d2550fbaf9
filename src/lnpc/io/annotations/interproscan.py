"""InterProScan's TSV: a row for each match, with GO terms if it was run with --goterms."""

import polars as pl

from lnpc.io.annotations.statements import Statements, go_ids, one_term_a_row
from lnpc.io.identifiers import Index
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet


def recognises(sheet: Sheet, index: Index | None = None) -> bool:
    return sheet.mostly({1: "[0-9a-fA-F]{32}", 2: r"\d+", 6: r"\d+", 7: r"\d+"})


def read(sheet: Sheet, options: Options, index: Index) -> Statements:
    rows = one_term_a_row(sheet.read({"protein": 0, "term": 13}), go_ids(pl.col("term")))
    if not rows["term"].count():
        raise sheet.error("it has no GO terms; run InterProScan with --goterms")
    return Statements(rows.with_columns(evidence=pl.lit("IEA")))
