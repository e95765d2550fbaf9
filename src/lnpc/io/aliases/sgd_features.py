"""SGD_features.tab."""

import polars as pl

from lnpc.io.identifiers import Aliases
from lnpc.io.names import ID, SYMBOL, SYNONYM, names_from
from lnpc.io.sheet import Sheet

_KINDS = {"sgd": ID, "systematic": ID, "symbol": SYMBOL, "aliases": SYNONYM, "former": SYNONYM}


def recognises(sheet: Sheet) -> bool:
    return sheet.mostly(
        {
            0: r"S\d{9}",
            1: r"[A-Za-z][\w ]+",
            2: r"(Verified|Uncharacterized|Dubious|Merged|Deleted).*|",
            6: ".+",
        }
    )


def read(sheet: Sheet) -> Aliases:
    rows = sheet.read(
        {"sgd": 0, "type": 1, "status": 2, "systematic": 3, "symbol": 4, "aliases": 5, "former": 7}
    )
    orfs = rows.filter(pl.col("type") == "ORF")
    dubious = orfs.filter(pl.col("status").str.contains("Dubious"))["sgd"]
    return Aliases(names_from(orfs, "sgd", _KINDS), dubious.to_list())
