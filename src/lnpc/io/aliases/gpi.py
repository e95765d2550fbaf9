"""GPI 1.1 to 2.0, the companion of a GPAD file."""

import polars as pl

from lnpc.io.identifiers import Aliases
from lnpc.io.names import ID, SYMBOL, SYNONYM, names_from, qualified, without_database
from lnpc.io.sheet import Sheet

_KINDS = {"id": ID, "references": ID, "symbol": SYMBOL, "synonyms": SYNONYM}


def recognises(sheet: Sheet) -> bool:
    return sheet.stated(r"^!\s*(gpi).version") is not None


def read(sheet: Sheet) -> Aliases:
    version = sheet.stated(r"^!\s*gpi.version: *(\S+)") or ""
    if version.startswith("1.2"):
        rows = sheet.read({"db": 0, "id": 1, "symbol": 2, "synonyms": 4, "references": 8})
        identifier = qualified(pl.col("db"), pl.col("id"))
    else:
        rows = sheet.read(
            {"id": 0, "symbol": 1, "synonyms": 3, "references": 9 if version.startswith("2") else 7}
        )
        identifier = without_database(pl.col("id"))
    references = pl.col("references").str.split("|").list.eval(without_database(pl.element())).list.join("|")
    return Aliases(names_from(rows.with_columns(id=identifier, references=references), "id", _KINDS))
