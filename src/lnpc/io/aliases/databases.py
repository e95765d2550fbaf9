"""NCBI's gene_info, GPI 1.1 to 2.0 (the companion of a GPAD file), and SGD_features.tab."""

import polars as pl

from lnpc.io.identifiers import Aliases
from lnpc.io.names import ID, SYMBOL, SYNONYM, names_from, qualified, without_database
from lnpc.io.sheet import Sheet


def is_gene_info(sheet: Sheet) -> bool:
    return sheet.header("tax id", "geneid", "symbol", "locustag") is not None or sheet.mostly(
        {0: r"\d+", 1: r"\d+", 2: ".+", 9: "protein-coding|pseudo|other|unknown|.*RNA"}
    )


def read_gene_info(sheet: Sheet) -> Aliases:
    columns = {"entrez": 1, "symbol": 2, "locus": 3, "synonyms": 4, "references": 5}
    kinds = {"entrez": ID, "locus": ID, "references": ID, "symbol": SYMBOL, "synonyms": SYNONYM}
    names = names_from(sheet.read(columns, sheet.header("tax id", "geneid")), "entrez", kinds)
    name = pl.col("name")
    return Aliases(
        names.with_columns(name=pl.when(pl.col("kind") == ID).then(without_database(name)).otherwise(name))
    )


def is_gpi(sheet: Sheet) -> bool:
    return sheet.stated(r"^!\s*(gpi).version") is not None


def read_gpi(sheet: Sheet) -> Aliases:
    version = sheet.stated(r"^!\s*gpi.version: *(\S+)") or ""
    if version.startswith("1.2"):
        rows = sheet.read(
            {"db": 0, "id": 1, "symbol": 2, "synonyms": 4, "parent": 7, "gene": None, "references": 8}
        )
        rows = rows.with_columns(id=qualified(pl.col("db"), pl.col("id")))
    else:
        parent, gene, references = (7, 6, 9) if version.startswith("2") else (6, None, 7)
        rows = sheet.read(
            {"id": 0, "symbol": 1, "synonyms": 3, "parent": parent, "gene": gene, "references": references}
        )
    lists = pl.col("id", "parent", "gene", "references").str.split("|")
    rows = rows.with_columns(lists.list.eval(without_database(pl.element())).list.join("|"))
    # An isoform's names lead to its gene, where the file has that.
    listed = [pl.when(pl.col(name).is_in(rows["id"].implode())).then(name) for name in ("gene", "parent")]
    rows = rows.with_columns(owner=pl.coalesce(*listed, "id"))
    rows = rows.with_columns(symbol=pl.when(pl.col("owner") == pl.col("id")).then("symbol"))
    return Aliases(
        names_from(rows, "owner", {"id": ID, "references": ID, "symbol": SYMBOL, "synonyms": SYNONYM})
    )


def is_sgd_features(sheet: Sheet) -> bool:
    return sheet.mostly(
        {
            0: r"S\d{9}",
            1: r"[A-Za-z][\w ]+",
            2: r"(Verified|Uncharacterized|Dubious|Merged|Deleted).*|",
            6: ".+",
        }
    )


def read_sgd_features(sheet: Sheet) -> Aliases:
    rows = sheet.read(
        {"sgd": 0, "type": 1, "status": 2, "systematic": 3, "symbol": 4, "aliases": 5, "former": 7}
    )
    orfs = rows.filter(pl.col("type") == "ORF")
    dubious = orfs.filter(pl.col("status").str.contains("Dubious"))["sgd"]
    kinds = {"sgd": ID, "systematic": ID, "symbol": SYMBOL, "aliases": SYNONYM, "former": SYNONYM}
    return Aliases(names_from(orfs, "sgd", kinds), dubious.to_list())
