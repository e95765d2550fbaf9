"""PSI-MITAB 2.5 to 2.8, as IntAct, BioGRID, DIP and others write it."""

import re

import polars as pl

from lnpc.io.names import ID, SYMBOL, SYNONYM, qualified, without_isoform
from lnpc.io.networks.evidence import links_from_evidence
from lnpc.io.networks.links import Links, above_cut_off
from lnpc.io.sheet import Sheet, present
from lnpc.io.tables.header import Knows

_SIDES = {"ids": 0, "others": 2, "aliases": 4, "taxon": 9, "molecule": 20}
_COLUMNS = {f"{field}_{side}": first + i for field, first in _SIDES.items() for i, side in enumerate("ab")}
_COLUMNS |= {"method": 6, "publication": 8, "type": 11, "score": 14, "negative": 35}
_FIRST_HEADING = "(id|id s|unique identifier for) interactor a"
_GENETIC = (
    r"MI:(0208|0254|079[4-9]|093[1-5]|236[89]|237[0-8])|(?i:genetic (interaction|interference|inequality))"
)
_NO_CONTACT = r"MI:(1110|0403)"  # predicted; colocalised
# A quoted part may hold | ( ) and :.
_QUOTED = r'"(?:[^"\\]|\\.)*"?'
_ENTRY = rf'^\s*(?:(?<db>[^:"(]+):)?(?<name>{_QUOTED}|[^(]*)(?:\((?<text>.*)\))?'


def recognises(sheet: Sheet) -> bool:
    return sheet.header(_FIRST_HEADING, "taxid interactor a") is not None or sheet.mostly(
        {6: r".*MI:\d{4}.*|-", 9: r"taxid:.*|-", 0: r".*[A-Za-z][:-].+", 11: ".+"}
    )


def read(sheet: Sheet, knows: Knows) -> Links:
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
        rows = above_cut_off(sheet, rows, score.fill_null(0), sheet.options.min_score)
    cells = ("ids", "others", "aliases")
    sides = [rows.select(**{field: f"{field}_{side}" for field in cells}) for side in "ab"]
    interactors = pl.concat(sides).unique(maintain_order=True)
    entries = pl.concat(_entries(interactors, field) for field in cells)
    owner = _identifiers(entries)
    rows = rows.select(
        "line",
        pl.col("taxon_a", "taxon_b").str.extract(r"taxid:(-?\d+)"),
        experiment=pl.coalesce(pl.col("method").str.extract(r"\((.+?)\)(?:$|\|)"), "method"),
        a=pl.col("ids_a").replace_strict(*owner, default=None),
        b=pl.col("ids_b").replace_strict(*owner, default=None),
        kind=pl.when(pl.concat_str("type", "method", ignore_nulls=True).str.contains(_GENETIC))
        .then(pl.lit("genetic"))
        .when(pl.col("type").str.contains(_NO_CONTACT))
        .then(pl.lit("predicted or colocalised"))
        .otherwise(pl.lit("physical")),
        publication=pl.coalesce(
            "PMID:" + pl.col("publication").str.extract(r"(?:pubmed|pmid):(\d+)"), "publication"
        ),
    )
    names = entries.select(pl.col("ids").replace_strict(*owner, default=None).alias("owner"), "name", "kind")
    links = links_from_evidence(sheet, rows, names.drop_nulls().unique(maintain_order=True))
    links.scored = scored
    return links


def _is_no_protein(side: str) -> pl.Expr:
    molecule = pl.col(f"molecule_{side}")
    return molecule.str.contains("MI:") & ~molecule.str.contains(
        "MI:(0326|0327|0250)"
    )  # protein, peptide, gene


def _entries(interactors: pl.DataFrame, field: str) -> pl.DataFrame:
    """Each `db:name(text)` of a column, beside the cell of identifiers that it belongs to."""
    cell = pl.col(field).str.replace_all('""', '"', literal=True)
    listed = interactors.select("ids", entry=cell.str.extract_all(rf'(?:{_QUOTED}|[^|"])+')).explode("entry")
    entries = listed.select("ids", pl.col("entry").str.extract_groups(_ENTRY).struct.unnest())
    db, text = pl.col("db").fill_null("").str.to_lowercase(), pl.col("text").fill_null("")
    name = without_isoform(pl.col("name").str.strip_chars(' "'))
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
