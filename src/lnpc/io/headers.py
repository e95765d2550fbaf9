"""Telling titles and headers from data, in tables that follow no standard.

A row that is like the rows below it is data, whatever its words: `GENE1` and `to` may be genes.
"""

import re
from collections.abc import Callable
from functools import cached_property

import polars as pl

from lnpc.io.sheet import Row, Sheet

WIDEST = 40
"""Columns of a plain table that are looked at."""
_TITLE_ROWS = 30
_HEADER_WORDS = """
    accession alias aliases annotation annotations aspect bait category class cluster code col column
    confidence description dst ensembl entrez entry evidence from funcat function functions gene geneid genes
    go goid group head id identifier ids index interaction interactor label labels locus member members module
    name names node orf partner pathway prey prot protein proteins query regulator score source src symbol
    synonym synonyms tail target term terms tf to type uniprot v value var vertex weight
"""
_VOCABULARY = frozenset(_HEADER_WORDS.split())


def find_header(
    sheet: Sheet, rows: pl.DataFrame, is_known: Callable[[str], bool]
) -> tuple[Row | None, Row | None]:
    """The header, and the last row that is not data."""
    if sheet.named_columns is not None:
        header = sheet.head[0] if sheet.named_columns else None
        numbered = header and all(re.fullmatch(r"(column )?\d+", name) for name in header.names)
        return None if numbered else header, header
    sample = sheet.sample
    clues = [_Clues(row, sample[i + 1 :], rows, is_known) for i, row in enumerate(sample[:_TITLE_ROWS])]
    header = above = None
    for clue in clues:
        if clue.is_data:
            break
        if clue.is_header and (header is None or len(clue.filled) >= sum(map(bool, header.cells))):
            header = above = clue.row
    if header is None:
        for clue in clues:
            if not clue.is_foreign:
                break
            above = clue.row
            header = above if len(clue.filled) == clue.usual_width > 1 else None
    if above and (header is None or above != sample[0] or not clues[0].is_header):
        sheet.log.note(
            f"the data were taken to start after line {above.line} ({' '.join(above.cells)[:60]!r})"
        )
    return header or _commented_header(sheet), above


def _commented_header(sheet: Sheet) -> Row | None:
    first = sheet.sample[0]
    for comment in [row for row in sheet.head if row.line < first.line][-1:]:
        cells = [comment.cells[0].lstrip("#! "), *comment.cells[1:]]
        cells = cells if cells[0] else cells[1:]
        wordy = sum(bool(_words(cell)) for cell in cells)
        if len(cells) == len(first.cells) and wordy >= (len(cells) if sheet.separator == " " else 2):
            return Row(comment.line, cells)
    return None


class _Clues:
    """How one of the first rows compares with the rows below it."""

    def __init__(
        self, row: Row, below: list[Row], rows: pl.DataFrame, is_known: Callable[[str], bool]
    ) -> None:
        self.row, self._rows, self._is_known = row, rows, is_known
        self.filled = {i: cell for i, cell in enumerate(row.cells[:WIDEST]) if cell}
        self._leading = list(self.filled.values())[:2]
        self._below = [other for other in below[:300] if other.cells != row.cells]

    @cached_property
    def usual_width(self) -> int:
        widths = sorted(sum(map(bool, row.cells)) for row in self._below)
        return widths[len(widths) // 2] if widths else len(self.filled)

    @cached_property
    def is_data(self) -> bool:
        """Its first cells look like those below, and none is a heading."""
        return len(self.filled) > 1 and all(map(self._is_familiar, self._leading)) and not self._names_numbers

    @cached_property
    def is_header(self) -> bool:
        if len(self.filled) < min(2, self.usual_width):
            return False
        if self._names_numbers:
            return True
        signs = sum(self._is_heading(i) + self._breaks_pattern(i) for i in self.filled)
        return signs >= min(2, self.usual_width) and not self._belongs

    @cached_property
    def is_foreign(self) -> bool:
        """It is unlike the data, though it has none of the usual headings."""
        if not self._below or self._belongs or any(map(self._is_known, self._leading)):
            return False
        if len(self.filled) == 1 < self.usual_width or self.row.cells == [str(i) for i in self.filled]:
            return True
        kinds = {_kind(cell) for row in self._below for cell in row.cells[:3]}
        odd = [_kind(cell) not in kinds for cell in self._leading]
        prose = any(" " in cell for cell in self._leading) or len(self.filled) != self.usual_width
        marked = any(self._is_heading(i) or self._breaks_pattern(i) for i in self.filled)
        return (all(odd) and (prose or len(self._below) >= 20)) or (any(odd) and marked)

    @cached_property
    def _names_numbers(self) -> bool:
        """A heading stands over a column of weights."""
        return any(i > 1 and self._is_heading(i) and self._breaks_pattern(i) for i in self.filled)

    @cached_property
    def _belongs(self) -> bool:
        if any(map(self._is_familiar, self._leading)):
            return True
        cells = pl.col([name for name in "012" if name in self._rows.columns])
        others = pl.any_horizontal(cells.is_in(self._leading)) & ~pl.all_horizontal(
            pl.col(str(i)).eq_missing(cell) for i, cell in self.filled.items()
        )
        return bool(self._rows.select((others & (pl.col("line") > self.row.line)).any()).item())

    def _is_familiar(self, cell: str) -> bool:
        return _stem(cell) in self._leading_stems

    @cached_property
    def _leading_stems(self) -> set[str]:
        return {_stem(cell) for row in self._below for cell in row.cells[:3]}

    def _stems(self, column: int) -> set[str]:
        return {_stem(row.cell(column)) for row in self._below} - {""}

    def _is_heading(self, column: int) -> bool:
        """It has a word of headers that the cells below do not share, as `geneA` over `geneB` would."""
        below = [_words(row.cell(column)) for row in self._below[-50:]]
        return any(
            3 * sum(word in words for words in below) <= len(below) for word in _words(self.filled[column])
        )

    def _breaks_pattern(self, column: int) -> bool:
        """It is a word over a column of numbers or GO identifiers."""
        stems = self._stems(column)
        is_word = not re.search(r"\d|(?i:^[+-]?(nan?|inf|infinity)$)", self.filled[column])
        return is_word and bool(stems) and all(re.fullmatch(r"[-0.,e]+|GO:0.*", stem) for stem in stems)


def _words(cell: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", cell)} & _VOCABULARY


def _stem(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def _kind(cell: str) -> tuple[bool, ...]:
    return tuple(bool(re.search(sort, cell)) for sort in ("[a-z]", "[A-Z]", r"\d", " "))
