"""Plain tables: a protein and a term, or a list of either, in each row."""

import re

import polars as pl

from lnpc.io.annotations.columns import (
    PROTEINS,
    check_columns,
    detail_columns,
    items,
    protein_column,
    term_columns,
)
from lnpc.io.annotations.statements import ANY_GO_ID, Statements, go_ids, one_term_a_row
from lnpc.io.identifiers import Index
from lnpc.io.layout import Table, read_table, share_of
from lnpc.io.names import ID, NO_NAMES, SYMBOL, names_from
from lnpc.io.ontology.funcat import CODE
from lnpc.io.options import Options
from lnpc.io.sheet import PLACEHOLDERS, Sheet

_AROUND_ITEMS = " '\"[]"  # as where pandas has saved a column of lists
_NO_TERM = r"^(NA|(?i:|nan|none|null|unknown|unclassified|unannotated))$"


def recognises(sheet: Sheet, index: Index | None = None) -> bool:
    return True


def read(sheet: Sheet, options: Options, index: Index) -> Statements:
    table = read_table(sheet, index.knows_one)
    if len(table.columns) < 2:
        raise sheet.error("there is only one column; a list of genes is for `lnpc rank --genes`")
    fits = {i: share_of(index.knows(items(table.values(i)))) for i in table.columns[:10]}
    protein = protein_column(table, fits)
    others = [i for i in table.columns if i != protein]
    if options.term_column:
        terms = [table.column_called(sheet, options.term_column, "--term-column")]
    else:
        terms = term_columns(sheet, table, protein, fits)
    details = detail_columns(table, [i for i in others if i not in terms])
    extras = [i for i in others if i not in terms and i not in details.values()]
    check_columns(sheet, table, terms[0], extras, fits)
    sheet.log.counts["columns"] = [table.title(i).strip("'") for i in (protein, *terms)]
    rows = table.rows.select("line", protein=str(protein), **{name: str(i) for name, i in details.items()})
    # Where no heading says otherwise, a list of proteins or of terms may fill the rest of the row.
    following = next((i for i in extras if i > max(protein, terms[0])), 0)
    runs_on = following and not (table.name(following) or details or options.term_column)
    if runs_on and protein > terms[0] and _continue_proteins(table, protein, following, fits):
        rows = _cells_from(sheet, table, protein).rename({"cell": "protein"})
    if runs_on and protein < terms[0] and _continue_terms(sheet, table, protein, terms[0], following):
        cells = _cells_from(sheet, table, terms[0])
    else:
        cells = pl.concat(table.rows.select("line", cell=str(i)).drop_nulls() for i in terms)
    rows = rows.join(_terms_in(sheet, cells, rows["protein"].is_unique().all()), on="line", how="left")
    if index.knows(items(table.values(protein))).sum() > index.knows(table.values(protein)).sum():
        rows = rows.with_columns(pl.col("protein").str.extract_all(r"[^\s,;|/]+")).explode("protein")
        return Statements(rows, direct="evidence" in details)
    names = _other_names(table, protein, [i for i in extras if table.header and fits.get(i, 0) > 0.2])
    return Statements(rows, names, direct="evidence" in details)


def _continue_proteins(table: Table, protein: int, following: int, fits: dict[int, float]) -> bool:
    # A full column of numbers is a count or a score, though its values may be Entrez genes too.
    counts = table.share(following, r"^\d+$") == 1 and not table.rows[str(table.columns[-1])].null_count()
    return fits.get(following, 0) > fits[protein] / 2 and not counts


def _continue_terms(sheet: Sheet, table: Table, protein: int, term: int, following: int) -> bool:
    """Whether the cells after the first term, in columns without a heading, are more terms."""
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
    if table.header and prose and sheet.separator not in ", ":
        return False
    if one_row_each and ragged and not (prose or words or table.header):
        return True
    if one_row_each or (ragged and sheet.separator == " "):
        raise sheet.error(
            f"column {following + 1} may hold more terms, the rest of a term's name, or remarks; "
            "use tabs and name each column, as in 'protein term note', or give --term-column",
            table.rows.drop_nulls(str(following))["line"][0],
        )
    return False


def _cells_from(sheet: Sheet, table: Table, first: int) -> pl.DataFrame:
    cells = sheet.cells(table.above).filter(pl.col("column") >= first)
    return cells.join(table.rows, on="line", how="semi").select("line", "cell")


def _terms_in(sheet: Sheet, cells: pl.DataFrame, one_row_each: bool) -> pl.DataFrame:
    """`line` and `term`, with lists taken apart. Each distinct cell is parsed once."""
    cell, term = pl.col("cell"), pl.col("term")
    distinct = cells.select("cell").unique().filter(~cell.is_in(PLACEHOLDERS), ~cell.str.contains(_NO_TERM))
    texts = distinct["cell"]
    if share_of(texts.str.contains(ANY_GO_ID)) > 0.5:
        # What is no GO term is kept, to be counted as one that the ontology lacks.
        terms = pl.when(cell.str.contains(ANY_GO_ID)).then(go_ids(cell)).otherwise(pl.concat_list(cell))
    else:
        terms = cell.str.extract_all(f"[^{_list_marks(sheet, texts, one_row_each)}]+").list.eval(
            pl.element().str.strip_chars(_AROUND_ITEMS)
        )
    parsed = one_term_a_row(distinct, terms).filter(~term.str.contains(_NO_TERM))
    # `Apoptosis` and `apoptosis` are one term, but short codes may differ by case alone.
    spelling = pl.when(term.str.contains(r"\pL{4}")).then(term.str.to_lowercase()).otherwise(term)
    return cells.join(parsed.with_columns(term.min().over(spelling)), on="cell").select("line", "term")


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
    named = [i for i in columns if i in table.named(PROTEINS)]
    kinds = {str(i): SYMBOL if re.search("symbol|name", table.name(i)) else ID for i in named}
    return names_from(table.rows, str(protein), kinds) if kinds else NO_NAMES
