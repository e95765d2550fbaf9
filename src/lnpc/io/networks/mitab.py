"""PSI-MITAB 2.5 to 2.8, as IntAct, BioGRID, DIP and others write it."""

import re

import polars as pl

from lnpc.io.names import ID, SYMBOL, SYNONYM, qualified
from lnpc.io.networks.evidence import links_from_evidence
from lnpc.io.networks.links import Links, above_cut_off
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet, present

_SIDES = {"ids": 0, "others": 2, "aliases": 4, "taxon": 9, "molecule": 20}
_COLUMNS = {f"{field}_{side}": first + i for field, first in _SIDES.items() for i, side in enumerate("ab")}
_COLUMNS |= {"method": 6, "publication": 8, "type": 11, "score": 14, "negative": 35}
_FIRST_HEADING = "(id|id s|unique identifier for) interactor a"
_GENETIC = r"MI:(0208|0254|079[4-9]|093[1-5]|236[89]|237[0-8])|(?i:genetic)"
# A quoted part may hold | ( ) and :. At the end of a cell, its closing quote has been stripped.
_QUOTED = r'"(?:[^"\\]|\\.)*"?'
_ENTRY = rf'^\s*(?:(?<db>[^:"(]+):)?(?<name>{_QUOTED}|[^(]*)(?:\((?<text>.*)\))?'
_ISOFORM = r"^([A-Z][A-Z\d]{5,9})-(?:\d+|PRO_\d+)$"


def recognises(sheet: Sheet) -> bool:
    return sheet.header(_FIRST_HEADING, "taxid interactor a") is not None or sheet.mostly(
        {6: r".*MI:\d{4}.*|-", 9: r"taxid:.*|-", 0: r".*[A-Za-z][:-].+", 11: ".+"}
    )


def read(sheet: Sheet, options: Options) -> Links:
    log = sheet.log
    header = sheet.header(_FIRST_HEADING)
    if header and not (re.fullmatch(_FIRST_HEADING, header.names[0]) and "tax" in header.cell(9).lower()):
        raise sheet.error(
            "its columns are not in MITAB's order; use the file as it was published", header.line
        )
    if sheet.sample and not sheet.mostly({9: ".+"}):
        raise sheet.error("it lacks the 15 tab-separated columns of MITAB")
    rows = sheet.read(_COLUMNS, header)
    rows = rows.with_columns(present(*_COLUMNS))
    rows = log.drop(rows, pl.col("negative").str.to_lowercase() == "true", "pairs shown not to interact")
    rows = log.drop(rows, _is_no_protein("a") | _is_no_protein("b"), "links to chemicals or nucleic acids")
    score = pl.col("score").str.extract(r"intact-miscore:([\d.]+)").cast(pl.Float64, strict=False)
    scored = bool(rows.select(score.is_not_null().any()).item())
    if scored:
        rows = above_cut_off(sheet, rows, score.fill_null(0), options.min_score)
    cells = ("ids", "others", "aliases")
    sides = [rows.select(**{field: f"{field}_{side}" for field in cells}) for side in "ab"]
    interactors = pl.concat(sides).unique(maintain_order=True)
    entries = pl.concat(_entries(interactors, field) for field in cells)
    owner = _identifiers(entries)
    rows = rows.select(
        "line",
        pl.col("taxon_a", "taxon_b").str.extract(r"taxid:(-?\d+)"),
        pl.col("method").str.extract(r"MI:(\d+)"),
        a=pl.col("ids_a").replace_strict(*owner, default=None),
        b=pl.col("ids_b").replace_strict(*owner, default=None),
        genetic=pl.concat_str("type", "method", ignore_nulls=True).str.contains(_GENETIC),
        publication=pl.coalesce(pl.col("publication").str.extract(r"(?:pubmed|pmid):(\d+)"), "publication"),
    )
    names = entries.select(pl.col("ids").replace_strict(*owner, default=None).alias("owner"), "name", "kind")
    links = links_from_evidence(sheet, rows, names.drop_nulls().unique(maintain_order=True), options)
    links.scored = scored
    return links


def _is_no_protein(side: str) -> pl.Expr:
    molecule = pl.col(f"molecule_{side}")
    other_molecule = molecule.str.contains("MI:") & ~molecule.str.contains(
        "MI:(0326|0327|0250)"
    )  # 0250: gene
    return other_molecule | pl.col(f"ids_{side}").str.contains("(?i)^(chebi|chembl|rnacentral)")


def _entries(interactors: pl.DataFrame, field: str) -> pl.DataFrame:
    """Each `db:name(text)` of a column, beside the cell of identifiers that it belongs to."""
    cell = pl.col(field).str.replace_all('""', '"', literal=True)
    listed = interactors.select("ids", entry=cell.str.extract_all(rf'(?:{_QUOTED}|[^|"])+')).explode("entry")
    entries = listed.select("ids", pl.col("entry").str.extract_groups(_ENTRY).struct.unnest())
    db, text = pl.col("db").fill_null("").str.to_lowercase(), pl.col("text").fill_null("")
    name = pl.col("name").str.strip_chars(' "')
    name = pl.when(db.str.contains("uniprot")).then(name.str.replace(_ISOFORM, "$1")).otherwise(name)
    # BioGRID files symbols, and then systematic names, under Entrez.
    entrez_name = db.str.contains("entrez") & ~name.str.contains(r"^\d+$") & (text == "")
    kind = (
        pl.when(
            (text == "gene name")
            | (db == "gene name")
            | (entrez_name & (entrez_name.cum_sum().over("ids") == 1))
        )
        .then(SYMBOL)
        .when(
            (text == "locus name") | (db == "locus name") | ((field != "aliases") & ~text.str.contains("syn"))
        )
        .then(ID)
        .otherwise(SYNONYM)
    )
    return entries.select(
        "ids", db=db, name=qualified(db, name), kind=kind, leads=pl.lit(field == "ids")
    ).filter(~pl.col("name").is_in(["", "-"]))


def _identifiers(entries: pl.DataFrame) -> list[pl.Series]:
    """Each cell of identifiers, and the one to use: UniProt's, else Entrez's, else the first."""
    db = pl.col("db")
    preference = (
        pl.when(db.str.contains("uniprot")).then(0).when(db.str.contains("entrez")).then(1).otherwise(2)
    )
    leading = entries.filter("leads").sort(preference, maintain_order=True).unique("ids", keep="first")
    return leading.select("ids", "name").get_columns()
