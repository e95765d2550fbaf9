"""NCBI's gene_info."""

import polars as pl

from lnpc.io.identifiers import Aliases
from lnpc.io.names import ID, SYMBOL, SYNONYM, names_from, without_database
from lnpc.io.sheet import Sheet

_KINDS = {"entrez": ID, "locus": ID, "references": ID, "symbol": SYMBOL, "synonyms": SYNONYM}


def recognises(sheet: Sheet) -> bool:
    return sheet.header("tax id", "geneid", "symbol", "locustag") is not None or sheet.mostly(
        {0: r"\d+", 1: r"\d+", 2: ".+", 9: "protein-coding|pseudo|other|unknown|.*RNA"}
    )


def read(sheet: Sheet) -> Aliases:
    columns = {"entrez": 1, "symbol": 2, "locus": 3, "synonyms": 4, "references": 5}
    names = names_from(sheet.read(columns, sheet.header("tax id", "geneid")), "entrez", _KINDS)
    name = pl.col("name")
    return Aliases(
        names.with_columns(name=pl.when(pl.col("kind") == ID).then(without_database(name)).otherwise(name))
    )
