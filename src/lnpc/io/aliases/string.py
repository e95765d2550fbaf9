"""STRING's protein.aliases and protein.info."""

import re

import polars as pl

from lnpc.io.identifiers import Aliases
from lnpc.io.names import ID, SYMBOL, SYNONYM, names_from
from lnpc.io.sheet import Sheet

_PROTEIN = "string protein id", "protein external id"
# Structures, enzyme numbers, pathways and descriptions are shared by many genes and name none.
_NO_NAMES = r"(?i)PDB|_EC$|_DE_|product|description|paralog|_EMBL$|_GO|reactome|MEROPS|ChEMBL|_MIM|^source$"
_SYNONYMS = r"(?i)synonym|alias|prev|ORFNames"
_SYMBOLS = r"(?i)^(SGD_NAME|.*UniProt_GN(_Name)?|.*HGNC(_symbol)?|Ensembl_(EntrezGene|MGI|RGD))$"
_IDS = (
    r"(?i)_AC$|_?ID$|GeneID|entrez_id|RefSeq|OrderedLocus|PRIMARY|_DR_(SGD|FlyBase|WormBase|MGI|ZFIN|TAIR|PomBase)"
    r"|^Ensembl(_gene|_transcript|_translation|_UniProt)?$|KEGGID|KEGG_NCBI"
)


def recognises(sheet: Sheet) -> bool:
    return sheet.header("|".join(_PROTEIN), "alias|preferred name") is not None


def read(sheet: Sheet) -> Aliases:
    header = sheet.required_header("|".join(_PROTEIN))
    owner = {"owner": header.find(*_PROTEIN)}
    if header.find("alias") is None:
        rows = sheet.read(
            owner | {"symbol": header.find("preferred name"), "text": header.find("annotation")}, header
        )
        dubious = rows.filter(pl.col("text").str.contains("(?i)dubious open reading frame"))["owner"]
        return Aliases(names_from(rows, "owner", {"owner": ID, "symbol": SYMBOL}), dubious.to_list())
    rows = sheet.read(owner | {"name": header.find("alias"), "source": header.find("source")}, header)
    rows = (
        rows.drop_nulls(["owner", "name"])
        .with_columns(pl.col("source").fill_null("").str.split(" "))
        .explode("source")
    )
    if rows.is_empty():
        raise sheet.error("it has a header but no data")
    kinds = {source: _kind(source) for source in rows["source"].unique()}
    names = rows.select("owner", "name", kind=pl.col("source").replace_strict(kinds, return_dtype=pl.Int32))
    # Only Entrez numbers may stand bare.
    entrez = rows["source"].str.contains("(?i)geneid|entrez")
    names = (
        names.filter(entrez | ~pl.col("name").str.contains(r"^\d+$")).drop_nulls().unique(maintain_order=True)
    )
    return Aliases(pl.concat([names_from(rows, "owner", {"owner": ID}), names]))


def _kind(source: str) -> int | None:
    for pattern, kind in ((_NO_NAMES, None), (_SYNONYMS, SYNONYM), (_SYMBOLS, SYMBOL), (_IDS, ID)):
        if re.search(pattern, source):
            return kind
    return SYNONYM
