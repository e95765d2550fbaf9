"""What each column of a plain annotation table holds. `fits` has each column's share of protein names."""

import re

import polars as pl

from lnpc.io.annotations.evidence import CODES
from lnpc.io.annotations.statements import ANY_GO_ID
from lnpc.io.layout import Table, share_of
from lnpc.io.options import ASPECTS
from lnpc.io.sheet import Sheet

PROTEINS = r"protein|gene|orf|locus|accession|entrez|uniprot|symbol|node|member"
_TERM_WORDS = (
    "term|label|funct|funcat|annot|categor|class|pathway|process|complex|cluster|module|group"
    "|locali|phenotype"
)
_TERMS = r"\b(term|funcat|go)s?( id| code)?$", r"\blabels?$", _TERM_WORDS
"""From the most to the least telling."""
_ABOUT_TERMS = r"name|descr|definition"
_NOT_TERMS = (
    r"\b(with|from|not|parents?|old|obsolete|notes?|comments?|remarks?"
    r"|date|source|score|count|size|length|evidence|confidence|references?)\b"
)
_VERDICTS = r"^$|^y$|^not$|label|value|positive|negat|member|annotated"
_NEGATIVE, _POSITIVE = r"(?i)^(0|-1|false|no)$", r"(?i)^(\+?1|true|yes)$"
_CONTENT = {
    "evidence": f"^({'|'.join(CODES)})$",
    "qualifier": r"(?i)^(not\b.*|enables|(involved|located|is_active)_in|part_of|acts_up\w+|co\w+_\w+|-)$",
    "aspect": f"(?i)^({'|'.join(ASPECTS).replace(' ', '[ _]')})$",
}


def items(cells: pl.Series) -> pl.Series:
    """The cells, with lists of names taken apart. Prose is left whole."""
    if share_of(cells.str.contains(r"\b[a-z]{3,} [a-z]{3,}\b|^(sp|tr)\|")) > 0.2:
        return cells
    return cells.str.extract_all(r"[^\s,;|/]+").explode().drop_nulls().head(50_000)


def protein_column(table: Table, fits: dict[int, float]) -> int:
    """The first column that names proteins about as well as any, unless a header says otherwise."""
    possible = [i for i in fits if table.share(i, ANY_GO_ID) < 0.5] or list(fits)
    named = [i for i in table.named(PROTEINS) if i in possible and not re.search(_TERM_WORDS, table.name(i))]
    possible = named if any(fits[i] for i in named) or (not any(fits.values()) and named) else possible
    # A few class numbers may all happen to be Entrez genes too, so count the names and not just their share.
    found = {i: fits[i] * items(table.values(i)).n_unique() for i in possible}
    first = possible[0]
    if fits[first] >= 0.5:
        return first
    return next(i for i in possible if found[i] >= max(found.values()) / 2)


def term_columns(sheet: Sheet, table: Table, protein: int, fits: dict[int, float]) -> list[int]:
    others = [i for i in table.columns if i != protein]
    allowed = [i for i in others if not re.search(_NOT_TERMS, table.name(i))] or others
    go = [i for i in allowed if table.share(i, ANY_GO_ID) > 0.2]
    if go:
        return go if table.header else go[:1]
    for pattern in _TERMS:
        named = [i for i in table.named(pattern) if i in allowed and not _is_flag(table, i)]
        named = [i for i in named if i not in table.named(_ABOUT_TERMS)] or named
        # `term1`, `term2` and so on are one list.
        if len({table.name(i).rstrip("0123456789 ") for i in named}) == 1:
            return named
        if named:
            raise _unclear(sheet, table, named)
    details = detail_columns(table, allowed).values()
    left = [i for i in allowed if i not in details and (fits.get(i, 0) < 0.5 or table.share(i, r"^\d+$"))]
    # What stands before the protein and is its own is a row number, or another of its names.
    left = [i for i in left if i > protein or not _is_own(table, i, protein)] or left or allowed
    in_doubt = table.name(left[-1]) or _is_own(table, left[0], protein)
    if len(left) > 1 and in_doubt and not _is_flag(table, left[0]):
        raise _unclear(sheet, table, left)
    return left[:1]


def _is_own(table: Table, column: int, protein: int) -> bool:
    """Whether hardly any value of a column is shared by two proteins, in a table large enough to tell."""
    values = table.sample.select(str(column), str(protein)).drop_nulls().unique()[str(column)]
    return len(values) >= 10 and share_of(values.is_unique()) > 0.9


def _unclear(sheet: Sheet, table: Table, columns: list[int]) -> Exception:
    titles = " or ".join(map(table.title, columns[:8]))
    return sheet.error(f"the terms may be in column {titles}; say which with --term-column")


def detail_columns(table: Table, columns: list[int]) -> dict[str, int]:
    """The columns of evidence codes, qualifiers, aspects and term names."""
    details: dict[str, int] = {}
    for i in columns:
        role = next((role for role, shape in _CONTENT.items() if table.share(i, shape) > 0.9), None)
        if table.name(i) == "qualifier" or table.rows[str(i)].str.contains(r"^NOT($|[| ][a-z_]*$)").any():
            role = "qualifier"
        elif not role and re.search(f"(term|go|{_TERM_WORDS}).*({_ABOUT_TERMS})|^go term$", table.name(i)):
            role = "term_name"
        if role:
            details.setdefault(role, i)
    return details


def _is_flag(table: Table, column: int) -> bool:
    no, yes = table.share(column, _NEGATIVE), table.share(column, _POSITIVE)
    return len(table.columns) > 2 and no > 0 and no + yes > 0.99


def check_columns(sheet: Sheet, table: Table, term: int, extras: list[int], fits: dict[int, float]) -> None:
    """Refuse the tables that would give wrong labels if they were read as pairs."""
    line = table.rows["line"][0]
    if _is_flag(table, term):
        raise sheet.error(
            "it looks like a matrix of zeros and ones; give a row for each protein and term", line
        )
    for i in extras:
        if _is_flag(table, i) and re.search(_VERDICTS, table.name(i)):
            raise sheet.error(
                f"column {table.title(i)} seems to mark some pairs as false; keep only the true ones", line
            )
    terms, numbered = table.values(term).n_unique(), table.share(term, r"^\d+$") > 0.5
    proteins = max(table.values(i).n_unique() for i in fits)
    like_proteins = sorted(fits.values())[-2] >= 0.5 and fits.get(term, 0) > 0.6
    # Class numbers may all happen to be Entrez genes too, but they are few.
    few_numbers = numbered and terms <= max(100, proteins / 2)
    if like_proteins and not few_numbers and not re.search(_TERM_WORDS, table.name(term)):
        raise sheet.error(
            "both columns name proteins; networks go with -n, "
            "and annotations need a row for each protein and term",
            line,
        )
    if table.share(term, r"^0[.,]\d+$") > 0.5:
        raise sheet.error(
            f"column {table.title(term)} holds fractions where terms belong; networks go with -n", line
        )
