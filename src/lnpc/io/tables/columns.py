"""Which column of a table holds the proteins, which the terms, and what the others say of each pair."""

import re
from collections.abc import Iterable

import polars as pl

from lnpc.io.annotations.evidence import CODES
from lnpc.io.annotations.statements import ANY_GO_ID, NEGATION, RELATIONS
from lnpc.io.names import ID, NO_NAMES, SYMBOL, SYNONYM, names_from
from lnpc.io.options import ASPECTS
from lnpc.io.tables.header import PROTEIN_WORDS, Knows
from lnpc.io.tables.table import MEASURE, Table, share_of

TERM_WORDS = (
    "term|label|funct|funcat|annot|categor|class|pathway|process|complex|cluster|module|group"
    "|locali|phenotype|famil|domain|pfam|interpro"
)
_TERMS = r"\b(term|funcat|go)s?( ?id| code)?$", r"\blabels?$", TERM_WORDS  # the most telling first
_GO_HEADING = r"\bgo|ontology|term|process|function|component|^(bp|mf|cc)\b"
_ABOUT_TERMS = r"name|descr|definition"
_NOT_TERMS = (
    r"\b(with|from|not|parents?|ancestors?|old|obsolete|notes?|comments?|remarks?|extensions?"
    r"|date|source|score|count|size|length|evidence|confidence|references?)\b"
)
_NAMES = rf"{PROTEIN_WORDS}|\bids?\b|name|entry|alias|synonym|^(from|to|bait|prey)$"
_NO_NAMES = rf"{TERM_WORDS}|type|descr|chrom|start|end\b|length|count|tax|organism|pubmed|version|mim"
_ACCESSION = (
    r"^(\d+|\d+\..+|\w+:.+|[A-NR-Z]\d[A-Z][A-Z\d]{2}\d\w*|[OPQ]\d[A-Z\d]{3}\d|[A-Za-z_]+\d{5,}.*"
    r"|Y[A-P][LR]\d{3}.+|Q\d{4}|A[Tt]\w[Gg]\d{5}.*|SP[ABC].+\.\d+c?|b\d{4})$"
)
_LEAST_FIT = 0.05  # the share of a column's values that must be proteins for it not to be chance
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
    columns = table.without(ANY_GO_ID, table.not_named(r"count\b|size|number of|length", columns)) or columns
    named = table.not_named(TERM_WORDS, table.named(PROTEIN_WORDS, columns))
    columns = sorted({*named, *table.without(MEASURE, columns)}) or columns
    values = {i: table.values(i).unique() for i in columns}
    known = {i: max(knows(cells), knows(_items(cells)), key=pl.Series.sum) for i, cells in values.items()}
    found, fit = {i: int(known[i].sum()) for i in columns}, {i: share_of(known[i]) for i in columns}
    fitting = [i for i in columns if fit[i] > _LEAST_FIT]
    texts = [i for i in fitting if not table.is_numeric(i)]
    # Counts and ranks pass for Entrez genes, so numbers come after names and after what a heading points to.
    possible = [i for i in named if i in fitting] or texts or named or fitting or columns
    good = [i for i in possible if 2 * found[i] >= max(found[j] for j in possible)]
    best, *others = sorted(good, key=lambda i: (fit[i] < 0.5, -found[i] if table.header else i))
    return best, [i for i in others if fit[i] > 0.5 and not table.are_synonyms(i, best)]


def term_columns(table: Table, protein: int, knows: Knows) -> list[int]:
    """The columns of GO terms, else the one that the header names, else the only one that could be."""
    if asked := table.sheet.options.term_column:
        # `2-` stands for the second column and all after it.
        names = [asked] if table.header and asked in table.header.cells else asked.rstrip("-").split(",")
        return [table.column_called(name, "term-column") for name in names]
    others = [i for i in table.columns if i != protein]
    if len(others) > 1 and all(table.is_flag(i) or table.share(i, "^1$") == 1 for i in others):
        raise table.error("it looks like a matrix of zeros and ones; give a row for each protein and term")
    allowed = table.without(MEASURE, table.not_named(_NOT_TERMS, others))
    # An extension, as in part_of(GO:0005634), qualifies an annotation and is none.
    go = [i for i in allowed if table.share(i, ANY_GO_ID) > max(0.2, 2 * table.share(i, r"^\w+_\w+\(GO:"))]
    if go and table.sheet.log.role == "annotations":
        return table.named(_GO_HEADING, go) or _only(table, protein, go)
    allowed = [i for i in allowed if i not in go and not table.is_flag(i)] or others
    for pattern in _TERMS:
        if named := table.not_named(_ABOUT_TERMS, table.named(pattern, allowed)) or table.named(
            pattern, allowed
        ):
            one_list = len({table.name(i).rstrip("0123456789 ") for i in named}) == 1  # `term1`, `term2`…
            return named if one_list else _only(table, protein, named)
    left = [i for i in allowed if table.is_numeric(i) or share_of(knows(table.values(i))) < 0.5]
    left = [i for i in left if i not in detail_columns(table, [i]).values()]
    # A column with a value of its own for each protein is a row number, or another of its names.
    many = table.values(protein).n_unique() >= 10
    return _only(
        table, protein, [i for i in left if not (many and table.are_synonyms(i, protein))] or left or allowed
    )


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


def name_columns(table: Table, columns: list[int], *, named: bool = True) -> dict[str, int]:
    """The columns that are headed as names of genes, and the kind of name in each."""
    columns = table.not_named(_NO_NAMES, table.named(_NAMES, columns)) if named else columns
    symbols = [
        *table.named("symbol|gene name", columns),
        *(i for i in columns if table.share(i, _ACCESSION) < 0.8),
    ]
    kinds = dict.fromkeys(columns, ID) | dict.fromkeys(
        table.not_named(r"\bids?\b|^(uniprot|entrez|ensembl) ?[ab12]?$", symbols), SYMBOL
    )
    kinds |= dict.fromkeys(table.named(r"syn(onym|$)|alias symbol|aliases|prev", columns), SYNONYM)
    return {str(i): kind for i, kind in kinds.items()}


def names_beside(table: Table, protein: int, columns: list[int]) -> pl.DataFrame:
    """The symbols and accessions that some columns have for the proteins of another."""
    columns = [i for i in table.named(_NAMES, columns) if table.are_synonyms(i, protein)]
    kinds = name_columns(table, table.without(r" |^\d{1,3}$", columns))
    return names_from(table.rows, str(protein), kinds) if kinds else NO_NAMES


def _items(cells: pl.Series) -> pl.Series:
    """The distinct names in lists. Prose has none."""
    if share_of(cells.str.contains(r"\b[a-z]{3,} [a-z]{3,}\b")) > 0.2:
        return cells.clear()
    return pl.select(listed_names(pl.lit(cells.head(2000))).explode().drop_nulls().unique()).to_series()


def _only(table: Table, protein: int, columns: list[int]) -> list[int]:
    """Without a header, the custom is that proteins and terms come first."""
    if len(columns) > 1 and (table.header or protein not in table.columns[:2]):
        options = [("term-column", table.title(i)) for i in columns[:8]]
        raise table.doubt("it is unclear which column holds the terms", options)
    return columns[:1]
