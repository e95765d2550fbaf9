"""Which column of a table holds the proteins, which the terms, and what the others say of each pair."""

import re
from collections.abc import Iterable

import polars as pl

from lnpc.io.annotations.evidence import CODES
from lnpc.io.annotations.statements import ANY_GO_ID, NEGATION, RELATIONS
from lnpc.io.options import ASPECTS
from lnpc.io.tables.header import PROTEIN_WORDS, Knows
from lnpc.io.tables.table import MEASURE, Table, share_of

TERM_WORDS = (
    "term|label|funct|funcat|annot|categor|class|pathway|process|complex|cluster|module|group"
    "|locali|phenotype|famil|domain|pfam|interpro"
)
_TERMS = r"\b(term|funcat|go)s?( ?id| code)?$", r"\blabels?$", TERM_WORDS
"""From the most to the least telling."""
_GO_HEADING = r"\bgo|ontology|term|process|function|component|^(bp|mf|cc)\b"
_ABOUT_TERMS = r"name|descr|definition"
_NOT_TERMS = (
    r"\b(with|from|not|parents?|ancestors?|old|obsolete|notes?|comments?|remarks?|extensions?"
    r"|date|source|score|count|size|length|evidence|confidence|references?)\b"
)
_CONTENT = {
    "evidence": rf"^({'|'.join(CODES)}|ECO:\d{{7}})$",
    "qualifier": f"(?i)^({RELATIONS})$",
    "aspect": f"(?i)^({'|'.join(ASPECTS).replace(' ', '[ _]')})$",
}


def listed_names(cells: pl.Expr) -> pl.Expr:
    """A list of proteins taken apart. Complex Portal writes the number of copies after each."""
    return cells.str.replace_all(r"\(\d+\)($|\|)", "|").str.extract_all(r"""[^\s,;|/\[\]'"]+""")


def protein_column(table: Table, knows: Knows, among: Iterable[int] | None = None) -> tuple[int, list[int]]:
    """The column whose values are the other inputs' proteins, and any that could be as well."""
    if asked := table.sheet.options.protein_column:
        return table.column_called(asked, "protein-column"), []
    columns = list(table.columns if among is None else among)
    columns = [i for i in columns if table.share(i, f"{ANY_GO_ID}|{MEASURE}") < 0.5] or columns
    known = {
        i: max(knows(table.values(i).unique()), knows(_items(table.values(i))), key=pl.Series.sum)
        for i in columns
    }
    found = {i: int(known[i].sum()) for i in columns}
    fitting = [i for i in columns if share_of(known[i]) > 0.05]
    named = [
        i for i in table.named(PROTEIN_WORDS, columns) if not table.named(f"{TERM_WORDS}|count|num|len", [i])
    ]
    texts = [i for i in fitting if not table.is_numeric(i)]
    # Counts and ranks pass for Entrez genes, so numbers come after names and after what a heading points to.
    possible = [i for i in named if i in fitting] or texts or named or fitting or columns
    most = max(found[i] for i in possible)
    best, *others = sorted(
        possible,
        key=lambda i: (2 * found[i] < most, share_of(known[i]) < 0.5, -found[i] * bool(table.header)),
    )
    rivals = [i for i in others if 2 * found[i] > most and share_of(known[i]) > 0.5]
    return best, [i for i in rivals if not table.are_synonyms(i, best)]


def term_columns(table: Table, protein: int, knows: Knows) -> list[int]:
    """The columns of GO terms, else the one that the header names, else the only one that could be."""
    if asked := table.sheet.options.term_column:
        return [table.column_called(name, "term-column") for name in _column_names(table, asked)]
    others = [i for i in table.columns if i != protein]
    allowed = [i for i in others if not table.named(_NOT_TERMS, [i]) and table.share(i, MEASURE) < 0.5]
    # An extension, as in part_of(GO:0005634), qualifies an annotation and is none.
    go = [i for i in allowed if table.share(i, ANY_GO_ID) > max(0.2, 2 * table.share(i, r"^\w+_\w+\(GO:"))]
    if go and table.sheet.log.role == "annotations":
        if len(go) > 1 and table.header and not table.named(_GO_HEADING, go):
            raise _doubt(table, go)
        return table.named(_GO_HEADING, go) or go[:1]
    if len(others) > 1 and all(table.is_flag(i) or table.share(i, "^1$") == 1 for i in others):
        raise table.sheet.error(
            "it looks like a matrix of zeros and ones; give a row for each protein and term"
        )
    allowed = [i for i in allowed if i not in go and not (table.is_flag(i) and len(others) > 1)] or others
    for pattern in _TERMS:
        named = [i for i in table.named(pattern, allowed) if table.share(i, ANY_GO_ID) < 0.5 or i not in go]
        named = [i for i in named if not table.named(_ABOUT_TERMS, [i])] or named
        if len({table.name(i).rstrip("0123456789 ") for i in named}) > 1:  # `term1`, `term2`… are one list
            raise _doubt(table, named)
        if named:
            return named
    details = detail_columns(table, allowed).values()
    left = [
        i
        for i in allowed
        if i not in details and (table.is_numeric(i) or share_of(knows(table.values(i))) < 0.5)
    ]
    # A column with a value of its own for each protein is a row number, or another of its names.
    many = table.values(protein).n_unique() >= 10
    left = [i for i in left if not (many and table.are_synonyms(i, protein))] or left or allowed
    if len(left) > 1 and table.header:
        raise _doubt(table, left)
    return left[:1]


def detail_columns(table: Table, columns: Iterable[int]) -> dict[str, int]:
    """The columns of evidence codes, qualifiers, aspects, taxa and term names."""
    details: dict[str, int] = {}
    for i in columns:
        role = next((role for role, shape in _CONTENT.items() if table.share(i, shape) > 0.9), None)
        if table.rows[str(i)].unique().str.contains(NEGATION).any():
            details["qualifier"] = i
        elif role:
            details.setdefault(role, i)
        elif re.search(rf"(\bgo|{TERM_WORDS}).*({_ABOUT_TERMS})|^go term$|^recommended name", table.name(i)):
            details.setdefault("term_name", i)
        elif re.search(r"^tax(on|onomy)? ?id", table.name(i)) and table.share(i, r"^\d+$") == 1:
            details["taxon"] = i
    return details


def _items(cells: pl.Series) -> pl.Series:
    """The distinct names in lists. Prose has none."""
    if share_of(cells.str.contains(r"\b[a-z]{3,} [a-z]{3,}\b")) > 0.2:
        return cells.clear()
    return pl.select(listed_names(pl.lit(cells.head(2000))).explode().drop_nulls().unique()).to_series()


def _column_names(table: Table, asked: str) -> list[str]:
    """`2-` stands for the second column and all after it."""
    if re.fullmatch(r"\d+-", asked):
        return [asked[:-1]]
    return [asked] if table.header and asked in table.header.cells else asked.split(",")


def _doubt(table: Table, columns: list[int]) -> Exception:
    return table.doubt(
        "it is unclear which column holds the terms", [("term-column", table.title(i)) for i in columns[:8]]
    )
