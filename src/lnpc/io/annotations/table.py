"""Plain tables: a protein and a term, or a list of either, in each row."""

import re

import polars as pl

from lnpc.io.annotations.evidence import CODES
from lnpc.io.annotations.statements import ANY_GO_ID, Statements, go_ids, one_term_a_row
from lnpc.io.identifiers import Index
from lnpc.io.layout import Table, read_table, share_of
from lnpc.io.names import ID, NO_NAMES, SYMBOL, names_from
from lnpc.io.ontology.funcat import CODE
from lnpc.io.options import ASPECTS, Options
from lnpc.io.sheet import PLACEHOLDERS, Sheet

_PROTEINS = r"protein|gene|orf|locus|accession|entrez|uniprot|symbol|node|member"
_TERM_WORDS = "term|label|funct|funcat|annot|categor|class|pathway|complex|cluster|module|group"
_TERMS = (
    r"\b(term|label|funcat|go)s?( id| code)?$",
    _TERM_WORDS,
)
_ABOUT_TERMS = r"name|descr|definition"
_NOT_TERMS = r"\b(with|from|not|parents?|old|obsolete|notes?|comments?|remarks?)\b"
_NEGATIVE, _POSITIVE = r"(?i)^(0|-1|false|no)$", r"(?i)^(\+?1|true|yes)$"
_AROUND_ITEMS = " '\"[]"  # as where pandas has saved a column of lists
_CONTENT = {
    "evidence": f"^({'|'.join(CODES)})$",
    "qualifier": r"(?i)^(not\b.*|enables|(involved|located|is_active)_in|part_of|acts_up\w+|co\w+_\w+|-)$",
    "aspect": f"(?i)^({'|'.join(ASPECTS).replace(' ', '[ _]')})$",
}


def recognises(sheet: Sheet, index: Index | None = None) -> bool:
    return True


def read(sheet: Sheet, options: Options, index: Index) -> Statements:
    table = read_table(sheet, index.knows_one)
    if len(table.columns) < 2:
        raise sheet.error("there is only one column; a list of genes is for `lnpc rank --genes`")
    fits = {i: share_of(index.knows(_items(table.values(i)))) for i in table.columns[:10]}
    protein = _protein_column(table, fits)
    others = [i for i in table.columns if i != protein]
    if options.term_column:
        terms = [table.column_called(sheet, options.term_column, "--term-column")]
    else:
        terms = _term_columns(table, others, fits)
    details = _details(table, [i for i in others if i not in terms])
    extras = [i for i in others if i not in terms and i not in details.values()]
    _check(sheet, table, terms[0], extras, fits)
    sheet.log.counts["columns"] = [table.title(i).strip("'") for i in (protein, *terms)]
    rows = table.rows.select("line", protein=str(protein), **{name: str(i) for name, i in details.items()})
    listed = table.header is None and not details and not options.term_column and extras
    if listed and protein > terms[0] and fits.get(extras[0], 0) > fits[protein] / 2:
        rows = _cells_from(sheet, table, protein).rename({"cell": "protein"})
    if listed and protein < terms[0] and _continue_terms(sheet, table, protein, terms[0], extras[0]):
        cells = _cells_from(sheet, table, terms[0])
    else:
        cells = pl.concat(table.rows.select("line", cell=str(i)).drop_nulls() for i in terms)
    rows = rows.join(_terms_in(sheet, cells, rows["protein"].is_unique().all()), on="line", how="left")
    if index.knows(_items(table.values(protein))).sum() > index.knows(table.values(protein)).sum():
        rows = rows.with_columns(pl.col("protein").str.extract_all(r"[^\s,;|/]+")).explode("protein")
        return Statements(rows, direct="evidence" in details)
    names = _other_names(table, protein, [i for i in extras if table.header and fits.get(i, 0) > 0.2])
    return Statements(rows, names, direct="evidence" in details)


def _items(cells: pl.Series) -> pl.Series:
    """The cells, with lists of names taken apart. Prose is left whole."""
    if share_of(cells.str.contains(r"\b[a-z]{3,} [a-z]{3,}\b|^(sp|tr)\|")) > 0.2:
        return cells
    return cells.str.extract_all(r"[^\s,;|/]+").explode().drop_nulls().head(50_000)


def _protein_column(table: Table, fits: dict[int, float]) -> int:
    """The first column that names proteins about as well as any, unless a header says otherwise."""
    possible = [i for i in fits if table.share(i, ANY_GO_ID) < 0.5] or list(fits)
    named = [i for i in table.named(_PROTEINS) if i in possible and not re.search(_TERM_WORDS, table.name(i))]
    possible = named if any(fits[i] for i in named) or (not any(fits.values()) and named) else possible
    # A few class numbers may all happen to be Entrez genes too, so count the names and not just their share.
    found = {i: fits[i] * _items(table.values(i)).n_unique() for i in possible}
    first = possible[0]
    if fits[first] >= 0.5:
        return first
    return next(i for i in possible if found[i] >= max(found.values()) / 2)


def _term_columns(table: Table, others: list[int], fits: dict[int, float]) -> list[int]:
    allowed = [i for i in others if not re.search(_NOT_TERMS, table.name(i))] or others
    go = [i for i in allowed if table.share(i, ANY_GO_ID) > 0.2]
    if go:
        return go if table.header else go[:1]
    for pattern in _TERMS:
        named = [i for i in table.named(pattern) if i in allowed and not _is_flag(table, i)]
        if named:
            # `term1`, `term2` and so on are one list.
            stem = table.name(named[0]).rstrip("0123456789 ")
            return [i for i in named if table.name(i).rstrip("0123456789 ") == stem]
    return [next((i for i in allowed if fits.get(i, 0) < 0.5 or table.share(i, r"^\d+$")), allowed[0])]


def _details(table: Table, columns: list[int]) -> dict[str, int]:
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


def _check(sheet: Sheet, table: Table, term: int, extras: list[int], fits: dict[int, float]) -> None:
    """Refuse the tables that would give wrong labels if they were read as pairs."""
    line = table.rows["line"][0]
    if _is_flag(table, term):
        raise sheet.error(
            "it looks like a matrix of zeros and ones; give a row for each protein and term", line
        )
    for i in extras:
        if _is_flag(table, i) and re.search("^$|label|value|positive|member|annotated|^y$", table.name(i)):
            raise sheet.error(
                f"column {table.title(i)} seems to mark some pairs as false; keep only the true ones", line
            )
    terms, numbered = table.values(term).n_unique(), table.share(term, r"^\d+$") > 0.5
    proteins = max(table.values(i).n_unique() for i in fits)
    like_proteins = min(sorted(fits.values())[-2], fits.get(term, 0)) > 0.8
    # Class numbers may all happen to be Entrez genes too, but they are few.
    few_numbers = numbered and terms <= max(100, proteins / 2)
    if like_proteins and not few_numbers and not re.search(_TERM_WORDS, table.name(term)):
        raise sheet.error("both columns name proteins; networks go with -n, and annotations with -a", line)


def _continue_terms(sheet: Sheet, table: Table, protein: int, term: int, following: int) -> bool:
    """Whether the cells after the first term, in a table without a header, are more terms."""
    if any(table.share(term, shape) > 0.5 for shape in (ANY_GO_ID, f"^{CODE}$")):
        shape = ANY_GO_ID if table.share(term, ANY_GO_ID) else f"^{CODE}$"
        return table.share(following, shape) > 0.5
    one_row_each = table.values(protein).is_unique().all()
    ragged = table.rows[str(table.columns[-1])].null_count() > 0
    if table.overlap(following, term) > 0.3 and (one_row_each or sheet.separator != " "):
        return True
    if table.share(following, r"^[\d.,eE+-]+$") > 0.9 > table.share(term, r"^[\d.]+$"):
        return False
    prose = table.share(following, " ") > table.share(term, " ") + 0.5
    words = sheet.separator == " " and table.share(following, r"^[a-z]+$") >= 0.5
    if one_row_each and ragged and not prose and not words:
        return True
    if one_row_each or (ragged and sheet.separator == " "):
        raise sheet.error(
            f"column {following + 1} may hold more terms, the rest of a term's name, or remarks; "
            "use tabs and add a header, such as 'protein term note', or give --term-column",
            table.rows.drop_nulls(str(following))["line"][0],
        )
    return False


def _cells_from(sheet: Sheet, table: Table, first: int) -> pl.DataFrame:
    cells = sheet.cells(table.above).filter(pl.col("column") >= first)
    return cells.join(table.rows, on="line", how="semi").select("line", "cell")


def _terms_in(sheet: Sheet, cells: pl.DataFrame, one_row_each: bool) -> pl.DataFrame:
    """`line` and `term`, with lists taken apart. Each distinct cell is parsed once."""
    distinct = cells.select("cell").unique().filter(~pl.col("cell").is_in([*PLACEHOLDERS, "NA"]))
    texts, cell = distinct["cell"], pl.col("cell")
    if share_of(texts.str.contains(ANY_GO_ID)) > 0.5:
        # What is no GO term is kept, to be counted as one that the ontology lacks.
        terms = pl.when(cell.str.contains(ANY_GO_ID)).then(go_ids(cell)).otherwise(pl.concat_list(cell))
    else:
        terms = cell.str.extract_all(f"[^{_list_marks(sheet, texts, one_row_each)}]+").list.eval(
            pl.element().str.strip_chars(_AROUND_ITEMS)
        )
    return cells.join(one_term_a_row(distinct, terms), on="cell").select("line", "term")


def _list_marks(sheet: Sheet, texts: pl.Series, one_row_each: bool) -> str:
    """Commas and spaces part a list of codes, but belong to a name such as `protein folding, refolding`."""
    commas = texts.filter(texts.str.contains(","))
    if sheet.separator == ";" and len(commas) and commas.str.contains(r"^\d+,\d+$").all():
        raise sheet.error(f"the term {commas.min()!r} may be a list, or a code that a spreadsheet changed")
    words = texts.str.extract_all(r"[^\s,;|]+").explode()
    if words.str.contains(r"\d").all():
        return r";|,\s"
    parts = texts.str.split(",").explode().str.strip_chars(_AROUND_ITEMS)
    in_lists = commas.str.split(",").explode().str.strip_chars(_AROUND_ITEMS)
    recurring = share_of(in_lists.is_in(parts.filter(parts.is_duplicated()).implode()))
    single_words = not in_lists.str.contains(r" |^\d+$").any()
    return ";|," if single_words or (one_row_each and recurring >= 0.5) else ";|"


def _other_names(table: Table, protein: int, columns: list[int]) -> pl.DataFrame:
    """Symbols and accessions beside the protein's identifier."""
    named = [i for i in columns if i in table.named(_PROTEINS)]
    kinds = {str(i): SYMBOL if re.search("symbol|name", table.name(i)) else ID for i in named}
    return names_from(table.rows, str(protein), kinds) if kinds else NO_NAMES
