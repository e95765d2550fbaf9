"""Telling titles and headers from data. A row like the rows below is data: `GENE1` and `to` may be genes."""

import re
from collections.abc import Callable

import polars as pl

from lnpc.io.sheet import MISSING, PLACEHOLDERS, Row, Sheet

Knows = Callable[[pl.Series], pl.Series]
"""Whether each name is that of a protein in the other inputs."""

PROTEIN_WORDS = (
    "gene|prot|orf|locus|accession|entrez|ensembl|symbol|node|member|subunit|interactor|partner|intersections"
)
_HEADING = re.compile(
    rf"(?i:{PROTEIN_WORDS}|source|target|bait|prey|ligand|receptor|name|term|function|weight|score|^col)"
    r"|(?i:(?<![a-z])(from|to|src|dst|tf|id|go)(?![a-z]))|^[A-Za-z]\d?$"
)
"""Only for tables too small or too plain for their content to tell."""
_TYPED = re.compile(r"[+-]?[0.,]+([eE][+-]?0)?|GO:0.*|(?i:[+-]?inf)")  # the stem of a number or a GO term
_BLANKS = {"", *PLACEHOLDERS, *MISSING}
_TITLE_ROWS, _ROWS_COMPARED, _ROWS_SEARCHED = 30, 300, 50_000


def find_header(sheet: Sheet, rows: pl.DataFrame, knows: Knows | None) -> tuple[Row | None, Row | None]:
    """The header, and the last row that is not data."""
    if sheet.named_columns is False:
        return None, None
    top = sheet.sample[:_TITLE_ROWS]
    cells = pl.Series(list({cell for row in top for cell in row.cells[: rows.width]}))
    known, recurring = set(cells.filter(knows(cells)) if knows else ()), _recurring(rows, cells)
    header, above, most = None, None, 0
    for place, row in enumerate(top):
        below = [other for other in sheet.sample[place + 1 :][:_ROWS_COMPARED] if other.cells != row.cells]
        unlike, like = _signs(row, below, rows.width, known, recurring)
        if sheet.named_columns:
            if like > unlike and all(len(cell) > 2 for cell in row.cells[:2]):
                sheet.log.note(f"its column names ({_shown(row)}) look like data, and were not used as such")
            return sheet.head[0], sheet.head[0]
        if (like and like >= unlike) or (place and not below) or (header and row.cells == header.cells):
            break
        if unlike >= 2:
            above, widest = row, max(len(other.cells) for other in below or [row])
            # A title has one cell or, where spaces part the cells, more than the rows below.
            lone = sum(map(bool, row.cells)) < min(2, widest)
            if unlike >= most and not (lone or (sheet.separator == " " and len(row.cells) > widest)):
                header, most = row, unlike
        elif not place and len(below) > 1 and sheet.log.role == "network":
            sheet.log.note(
                f"line {row.line} ({_shown(row)}) was read as a link, though neither name recurs; "
                "if it is a header or title, start it with #"
            )
    if above and not above == header == top[0]:
        sheet.log.note(f"the data were taken to start after line {above.line} ({_shown(above)})")
    return header or _commented_header(sheet), above


def is_heading(cell: object) -> bool:
    return isinstance(cell, str) and bool(_HEADING.search(cell)) and not re.search(r"\d{3}", cell)


def _signs(row: Row, below: list[Row], width: int, known: set[str], recurring: set[str]) -> tuple[int, int]:
    """How much speaks against a row's being data, and how much for it."""
    columns = [[cell for other in below if (cell := other.cell(i)) not in _BLANKS] for i in range(width)]
    stems = [set(map(_stem, set(column))) for column in columns]
    all_stems = set().union(*stems)
    typed = [bool(own) and all(map(_TYPED.fullmatch, own)) for own in stems]
    filled = [cell for cell in row.cells if cell]
    if filled == list(map(str, range(len(filled)))) and columns[0] and not all(typed[:2]) and len(filled) > 1:
        return 2, 0  # pandas numbers the columns that have no names
    usual = sum(2 * len(column) > len(below) for column in columns)
    is_title = len(filled) == 1 < usual or 3 * len(filled) <= usual
    over_row_labels = len(row.cells) > 2 and not row.cells[0] and len(columns[0]) == len(below)
    has_words = bool(below and re.search("[a-z ]", "".join(row.cells)))
    unlike, like = 2 * is_title + over_row_labels, 0
    for cell, column, own, is_typed in zip(row.cells, columns, stems, typed, strict=False):
        stem, some = _stem(cell), column[:10]
        heads = (
            is_heading(cell) and 3 * sum(map(is_heading, some)) <= len(some) and len(cell + "".join(some)) > 1
        )
        if cell in known and not is_typed:
            like += 1 if heads else 4
        elif is_title:
            like += 2 * (cell in recurring and cell != "")
        elif stem in own or (cell and not is_typed and (cell in recurring or stem in all_stems)):
            like += 1 if heads else 2
        elif not heads and len(cell) > 2 and stem.upper() in all_stems:
            like += 1
        elif is_typed and cell not in _BLANKS and not _TYPED.fullmatch(stem):
            unlike += 2 + heads
        elif cell not in _BLANKS and not is_typed:
            # Where every cell below follows one of a few patterns, another pattern stands out.
            patterned = len(column) >= 10 * len(own) > 0
            wordy = has_words and _shape(stem) not in map(_shape, own)
            unlike += (
                heads + wordy + patterned + ((heads or wordy) and 2 * len(known & {*some}) > len({*some}))
            )
    return unlike, like


def _recurring(rows: pl.DataFrame, cells: pl.Series) -> set[str]:
    """The cells that are in several different rows."""
    rows = rows.head(_ROWS_SEARCHED).drop("line").filter(pl.any_horizontal(pl.all().is_in(cells.implode())))
    found = rows.unique().with_row_index().unpivot(index="index").unique(["index", "value"])["value"]
    return set(cells.filter(cells.is_in(found.filter(found.is_duplicated()).implode())))


def _commented_header(sheet: Sheet) -> Row | None:
    first = sheet.sample[0]
    for comment in [row for row in sheet.head if row.line < first.line][-1:]:
        cells = [comment.cells[0].lstrip("#! "), *comment.cells[1:]]
        cells = cells if cells[0] else cells[1:]
        wide = len(cells) == len(first.cells) or (len(cells) > len(first.cells) and sheet.separator != " ")
        if wide and sum(map(is_heading, cells)) >= (2 if sheet.separator in " ," else len(cells) < 2):
            return Row(comment.line, cells)
    return None


def _shown(row: Row) -> str:
    return repr(" ".join(row.cells)[:60])


def _stem(cell: str) -> str:
    return re.sub(r"\d+", "0", cell[:60])


def _shape(stem: str) -> tuple[bool, ...]:
    return stem != stem.upper(), stem != stem.lower(), "0" in stem, " " in stem
