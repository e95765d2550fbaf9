"""GPAD 1.1 to 2.0. Its symbols are in a companion GPI file, which serves as an alias file."""

import polars as pl

from lnpc.io.annotations.evidence import CODE_OF_ECO
from lnpc.io.annotations.statements import GO_ID, Statements
from lnpc.io.identifiers import Index
from lnpc.io.names import qualified, without_database
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet


def recognises(sheet: Sheet, index: Index | None = None) -> bool:
    return bool(sheet.stated(r"^!\s*(gpad?).version")) or sheet.mostly({3: GO_ID, 5: r"ECO:\d+"})


def read(sheet: Sheet, options: Options, index: Index) -> Statements:
    sheet.log.release = sheet.stated(r"^!\s*(?:date-generated|generated): *([\d-]+)")
    rows = sheet.read({"first": 0, "second": 1, "third": 2, "term": 3, "eco": 5, "properties": 11})
    first, second = pl.col("first"), pl.col("second")
    version_2 = first.str.contains(":")
    rows = rows.select(
        "line",
        "term",
        protein=pl.when(version_2).then(without_database(first)).otherwise(qualified(first, second)),
        qualifier=pl.when(version_2).then(second).otherwise("third"),
        evidence=pl.coalesce(
            pl.col("properties").str.extract(r"go_evidence=(\w+)"), pl.col("eco").replace(CODE_OF_ECO)
        ),
    )
    return Statements(rows)
