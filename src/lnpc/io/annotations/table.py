"""Plain tables: a protein and a term, or a list of either, in each row."""

import re

import polars as pl

from lnpc.io.annotations.statements import ANY_GO_ID, Statements, one_term_a_row
from lnpc.io.ontology.funcat import CODE
from lnpc.io.sheet import PLACEHOLDERS, Sheet
from lnpc.io.tables import columns
from lnpc.io.tables.header import Knows
from lnpc.io.tables.table import Table, read_table, share_of

_NO_TERM = r"^(NA|\[\]|(?i:|nan|none|null|unknown|unclassified|unannotated))$"
_GO_ITEM = r"(?i:(\bnot[ |:_]+)?GO[:_](\d{7})\b)"
_BRACKETS = r"\([^()]*\)|\[[^\[\]]*\]"  # what stands within them does not part a name
_QUOTED = "'[^']*'" + '|"[^"]*"'  # as where pandas has saved a column of lists


def read(sheet: Sheet, knows: Knows) -> Statements:
    table = read_table(sheet, knows)
    if len(table.columns) < 2:
        raise sheet.error("there is only one column; a list of genes is for `lnpc rank --genes`")
    protein, rivals = columns.protein_column(table, knows)
    terms = columns.term_columns(table, protein, knows)
    details = columns.detail_columns(table, (i for i in table.columns if i not in (protein, *terms)))
    extras = [i for i in table.columns if i not in (protein, *terms, *details.values())]
    _check(table, protein, terms[0], extras, knows)
    table.chosen(protein, *terms)
    rows = table.rows.select("line", protein=str(protein), **{name: str(i) for name, i in details.items()})
    cells = pl.concat(table.rows.select("line", cell=str(i)).drop_nulls() for i in terms)
    # Where no heading says otherwise, a list of proteins or of terms may fill the rest of the row.
    last = max(protein, *terms)
    following = next((i for i in extras if i > last and not table.name(i) and not details), 0)
    if following and last == protein and _continue_proteins(table, protein, following, knows):
        rows = _cells_from(table, protein).rename({"cell": "protein"})
    elif rivals := [i for i in rivals if i in extras]:
        options = [("protein-column", table.title(i)) for i in (protein, *rivals)]
        raise table.doubt("it is unclear which column holds the proteins", options)
    elif following and last != protein and _continue_terms(table, protein, last, following):
        cells = _cells_from(table, last)
    names = table.values(protein)
    sets = (
        knows(pl.select(columns.listed_names(pl.lit(names)).explode()).to_series()).sum() > knows(names).sum()
    )
    listed = _terms_in(sheet, cells, rows["protein"].is_unique().all(), whole=sets)
    rows = rows.join(listed, on="line", how="left")
    rows = rows.with_columns(qualifier=pl.coalesce("denial", *{"qualifier"} & set(details)))
    rows = rows.with_columns(columns.listed_names(pl.col("protein"))).explode("protein") if sets else rows
    return Statements(
        rows, columns.names_beside(table, protein, [] if sets else extras), "evidence" in details
    )


def _check(table: Table, protein: int, term: int, extras: list[int], knows: Knows) -> None:
    """Refuse the tables that would give wrong labels if they were read as pairs."""
    table.check_no_verdicts(extras, r"^$|^y$|label|value|positive|member|annotated")
    if table.share(term, r"^0[.,]\d+$") > 0.5:
        raise table.error("it has fractions where terms belong; networks go with -n")
    # Class numbers may all happen to be Entrez genes too, but they are few.
    terms, proteins = (table.values(i).unique() for i in (term, protein))
    classes = table.is_numeric(term) and len(terms) <= max(100, len(proteins) / 2)
    meant = classes or table.named(columns.TERM_WORDS, [term]) or table.sheet.options.term_column
    if not meant and min(share_of(knows(terms)), share_of(knows(proteins))) > 0.6:
        raise table.error("both columns name proteins; networks go with -n")


def _continue_proteins(table: Table, protein: int, following: int, knows: Knows) -> bool:
    # A full column of numbers is a count or a score, though its values may be Entrez genes too.
    counts = table.is_numeric(following) and not table.rows[str(table.columns[-1])].null_count()
    first, second = (share_of(knows(table.values(i))) for i in (protein, following))
    return not counts and 2 * second > first


def _continue_terms(table: Table, protein: int, term: int, following: int) -> bool:
    """Whether the cells after the first term, in columns without a heading, are more terms."""
    if asked := table.sheet.options.term_column:
        return re.fullmatch(r"\d+-", asked) is not None
    for shape in (ANY_GO_ID, f"^{CODE}$"):
        if table.share(term, shape) > 0.5:
            return table.share(following, shape) > 0.5
    one_row_each, spaced = table.values(protein).is_unique().all(), table.sheet.separator == " "
    ragged = table.rows[str(table.columns[-1])].null_count() > 0
    if table.overlap(following, term) > 0.3 and (one_row_each or not spaced):
        return True
    if table.is_numeric(following) > table.is_numeric(term) or not (one_row_each or (ragged and spaced)):
        return False
    prose = table.share(following, "^[a-z]+$" if spaced else " ") > table.share(term, " ") + 0.4
    if ragged and one_row_each and not (prose or table.header):
        return True
    cause = f"column {following + 1} may hold more terms, remarks, or the rest of a term's name (use tabs)"
    raise table.doubt(cause, [("term-column", f"{term + 1}"), ("term-column", f"{term + 1}-")])


def _cells_from(table: Table, first: int) -> pl.DataFrame:
    cells = table.sheet.cells(table.above).filter(pl.col("column") >= first)
    return cells.join(table.rows, on="line", how="semi").select("line", "cell")


def _terms_in(sheet: Sheet, cells: pl.DataFrame, one_row_each: bool, *, whole: bool) -> pl.DataFrame:
    """`line`, `term` and `denial`, with lists taken apart. Each distinct cell is parsed once."""
    cell, term = pl.col("cell"), pl.col("term")
    distinct = cells.select("cell").unique().filter(~cell.is_in(PLACEHOLDERS), ~cell.str.contains(_NO_TERM))
    terms, item = pl.concat_list(cell), pl.element()
    if share_of(distinct["cell"].str.contains(ANY_GO_ID)) > 0.2:
        # What is no GO term is kept, to be counted as one that the ontology lacks.
        terms = pl.when(cell.str.contains(ANY_GO_ID)).then(cell.str.extract_all(_GO_ITEM)).otherwise(terms)
    elif not whole:
        marks = _list_marks(sheet, distinct["cell"], one_row_each)
        items = cell.str.extract_all(rf"(?:{_BRACKETS}|[^{marks}])+").list.eval(item.str.strip_chars())
        printed = cell.str.extract_all(_QUOTED).list.eval(item.str.replace(".(.*).", "$1"))
        terms = pl.when(cell.str.contains(rf"^\[({_QUOTED}|, )+\]$")).then(printed).otherwise(items)
    parsed = one_term_a_row(distinct, terms).filter(~term.str.contains(_NO_TERM))
    go = "GO:" + term.str.extract(f"^{_GO_ITEM}$", 2)
    parsed = parsed.with_columns(term=pl.coalesce(go, term), denial=term.str.extract(f"^{_GO_ITEM}$"))
    # `Apoptosis` and `apoptosis` are one term, but short codes may differ by case alone.
    spelling = pl.when(term.str.contains(r"\pL{4}")).then(term.str.to_lowercase()).otherwise(term)
    return cells.join(parsed.with_columns(term.min().over(spelling)), on="cell").drop("cell")


def _list_marks(sheet: Sheet, texts: pl.Series, one_row_each: bool) -> str:
    """Commas and spaces part a list of codes, but belong to a name such as `protein folding, refolding`."""
    commas = texts.filter(texts.str.contains(","))
    if sheet.separator == ";" and len(commas) and commas.str.contains(r"^\d+,\d+$").all():
        raise sheet.error(f"the term {commas.min()!r} may be a list, or a code that a spreadsheet changed")
    if texts.str.extract_all(r"[^\s,;|]+").explode().str.contains(r"\d").all():
        return r";|,\s"
    parts = texts.str.split(",").explode().str.strip_chars()
    in_lists = commas.str.split(",").explode().str.strip_chars()
    recurring = share_of(in_lists.is_in(parts.filter(parts.is_duplicated()).implode()))
    single_words = not in_lists.str.contains(r" |^\d+$").any()
    return ";|," if single_words or (one_row_each and recurring >= 0.5) else ";|"
