"""BioGRID's tab, tab2 and tab3 files."""

import re

import polars as pl

from lnpc.io.names import ID, SYMBOL, SYNONYM, names_from
from lnpc.io.networks.evidence import links_from_evidence
from lnpc.io.networks.links import Links
from lnpc.io.sheet import Row, Sheet, present
from lnpc.io.tables.header import Knows
from lnpc.io.tables.table import share_of

_HEADER = "experimental system", "(official symbol (interactor |for )?|systematic name interactor )a"
_ROW = {0: r"\d+", 3: r"\d+", 4: r"\d+", 12: "physical|genetic"}
_SIDE = {
    "systematic": ("systematic name interactor {}", "interactor {}"),
    "entrez": ("entrez gene interactor {}",),
    "biogrid": ("biogrid id interactor {}",),
    "symbol": ("official symbol interactor {}", "official symbol {}", "official symbol for {}"),
    "synonyms": ("synonyms interactor {}", "aliases for {}"),
    "swissprot": ("swiss prot accessions interactor {}",),
    "trembl": ("trembl accessions interactor {}",),
    "refseq": ("refseq accessions interactor {}",),
    "taxon": ("organism id interactor {}", "organism interactor {}", "organism {} id"),
}
_KINDS = dict.fromkeys(("systematic", "entrez", "swissprot", "trembl", "refseq"), ID) | {
    "symbol": SYMBOL,
    "synonyms": SYNONYM,
}
# The oldest format has no column that says which systems are genetic.
_GENETIC = r"(?i)^(dosage|synthetic|phenotypic) |genetic$|^epistatic"
_PHYSICAL = (
    r"(?i)^(affinity|biochemical|co-|cross-link|far western|fret$|pca$|protein-|proximity|purified|"
    r"reconstituted|surface display|thermal shift|two.hybrid|in ?vi(tr|v)o$)"
)


def recognises(sheet: Sheet) -> bool:
    return sheet.header(*_HEADER) is not None or sheet.mostly(_ROW)


def read(sheet: Sheet, knows: Knows) -> Links:
    headless = sheet.mostly(_ROW) and not sheet.header(*_HEADER)
    header = None if headless else sheet.required_header(*_HEADER)
    columns = _columns(header) if header else _usual_columns(tab3=len(sheet.sample[0].cells) > 24)
    rows = sheet.read(columns, header).with_columns(present(*columns))
    if release := re.search(r"\d+\.\d+\.\d+", sheet.log.name):
        sheet.log.release = release[0]
    rows = sheet.log.drop(rows, pl.col("experiment").str.ends_with("-RNA"), "links to an RNA")
    unknown = pl.col("type").is_null() & ~pl.col("experiment").str.contains(f"{_GENETIC}|{_PHYSICAL}")
    for system in rows.filter(unknown)["experiment"].unique().sort().head(20):
        rows = sheet.log.drop(rows, pl.col("experiment") == system, f"rows of the unknown system {system!r}")
    # In human, few genes have a systematic name, and those are clone names.
    systematic = share_of(rows["systematic_a"].is_not_null()) >= 0.5
    genetic = pl.coalesce(
        pl.col("type").str.contains("(?i)genetic"), pl.col("experiment").str.contains(_GENETIC)
    )
    rows = rows.filter(~unknown.fill_null(False)).with_columns(
        **{side: _identifier(side, systematic) for side in "ab"},
        kind=pl.when(genetic).then(pl.lit("genetic")).otherwise(pl.lit("physical")),
        publication=pl.col("publication")
        .str.replace_all(r"(?i)(^|;)(?:pubmed:)?(\d)", "${1}PMID:${2}")
        .str.split(";"),
    )
    sides = [rows.select(owner=side, **{field: f"{field}_{side}" for field in _KINDS}) for side in "ab"]
    names = names_from(pl.concat(sides), "owner", _KINDS)
    # The oldest format writes an Entrez gene as EG6416.
    entrez = names.filter(pl.col("name").str.contains(r"^EG\d+$"), pl.col("name") == pl.col("owner"))
    names = pl.concat([names, entrez.with_columns(pl.col("name").str.slice(2))])
    return links_from_evidence(sheet, rows.explode("publication"), names)


def _usual_columns(*, tab3: bool) -> dict[str, int | None]:
    """For rows that were cut out of a tab2 or tab3 file."""
    columns: dict[str, int | None] = {"experiment": 11, "type": 12, "publication": 14}
    for field, i in {
        "entrez": 1,
        "biogrid": 3,
        "systematic": 5,
        "symbol": 7,
        "synonyms": 9,
        "taxon": 15,
    }.items():
        columns |= {f"{field}_a": i, f"{field}_b": i + 1}
    for i, field in enumerate(("swissprot", "trembl", "refseq"), 23):
        columns |= {f"{field}_a": i if tab3 else None, f"{field}_b": i + 3 if tab3 else None}
    return columns


def _columns(header: Row) -> dict[str, int | None]:
    columns = {
        f"{field}_{side}": header.find(*(name.format(side) for name in names))
        for field, names in _SIDE.items()
        for side in "ab"
    }
    papers = "publication source|pubmed id"
    return columns | header.columns(
        experiment="experimental system", type="experimental system type", publication=papers
    )


def _identifier(side: str, systematic: bool) -> pl.Expr:
    order = ("systematic", "entrez", "symbol") if systematic else ("entrez", "systematic", "symbol")
    return pl.coalesce(*(f"{field}_{side}" for field in order), "biogrid:" + pl.col(f"biogrid_{side}"))
