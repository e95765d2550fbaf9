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
    confidence description dst edges ensembl entrez entry evidence from funcat function functions gene geneid
    genes go goid group head id identifier ids index interaction interactions interactor kinase label labels
    ligand links locus member members module name names network node orf partner pathway prey prot protein
    proteins query receptor regulator score source src substrate symbol synonym synonyms tail target term
    terms tf to type uniprot v value var vertex weight year
"""
_PAIRS = {("a", "b"), ("x", "y"), ("u", "v"), ("p1", "p2"), ("g1", "g2"), ("src", "dst")}
"""Headings that could be names, and so count only over rows of other names."""
_VOCABULARY = frozenset(_HEADER_WORDS.split())


def find_header(
    sheet: Sheet, rows: pl.DataFrame, is_known: Callable[[str], bool]
) -> tuple[Row | None, Row | None]:
    """The header, and the last row that is not data."""
    if sheet.named_columns is not None:
        header = sheet.head[0] if sheet.named_columns else None
        if header and _Clues(header, sheet.sample[1:], rows, is_known).is_lost_row:
            sheet.log.note(
                f"its column names ({_shown(header)}) look like data and were not used; "
                "if the table has no header, read it without one"
            )
        return header, header
    sample = sheet.sample
    clues = [_Clues(row, sample[i + 1 :], rows, is_known) for i, row in enumerate(sample[:_TITLE_ROWS])]
    best: _Clues | None = None
    above = None
    for clue in clues:
        # Files that were joined end to end repeat their header.
        if clue.is_data or (best and clue.row.cells == best.row.cells):
            break
        if clue.is_header and (clue.has_rows_below or clue is clues[0]):
            best, above = max(clue, best or clue, key=lambda candidate: candidate.headings), clue.row
    header = best.row if best else None
    if header is None:
        for clue in clues:
            if not clue.is_foreign:
                break
            above = clue.row
            header = above if len(clue.filled) == clue.usual_width > 1 else None
    if above and (header is None or above != sample[0] or not clues[0].is_header):
        sheet.log.note(f"the data were taken to start after line {above.line} ({_shown(above)})")
    if above is None and sheet.log.role == "network" and clues[0].stands_apart:
        sheet.log.note(
            f"line {sample[0].line} ({_shown(sample[0])}) was read as a link, though neither name recurs; "
            "if it is a header or title, start it with #"
        )
    return header or _commented_header(sheet), above


def is_plain_heading(name: object) -> bool:
    """Whether a name is made of nothing but the words of headers, as `gene_id` is."""
    return isinstance(name, str) and set(re.split("[ _]", name.lower())) <= _VOCABULARY


def _shown(row: Row) -> str:
    return repr(" ".join(row.cells)[:60])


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
        self.has_rows_below = bool(below)
        self._below = [other for other in below[:300] if other.cells != row.cells]

    @cached_property
    def usual_width(self) -> int:
        widths = sorted(sum(map(bool, row.cells)) for row in self._below)
        return widths[len(widths) // 2] if widths else len(self.filled)

    @cached_property
    def is_data(self) -> bool:
        """Its first cells look like those below, and nothing marks it as a header."""
        familiar = len(self.filled) > 1 and all(map(self._is_familiar, self._leading))
        return (familiar or self._has_weight) and not self._is_marked_as_header

    @cached_property
    def is_header(self) -> bool:
        if len(self.filled) < min(2, self.usual_width):
            return False
        if self._is_marked_as_header or self._is_usual_pair:
            return True
        if any(map(self._is_known, self._leading)) and not any(map(self._is_heading, self.filled)):
            return False
        signs = sum(self._is_heading(i) + self._breaks_pattern(i) for i in self.filled)
        enough = signs >= min(2, self.usual_width) or (signs > 0 and self._heads_known_names)
        return enough and not self._belongs

    @property
    def stands_apart(self) -> bool:
        """Nothing speaks for its being data, or against."""
        return len(self._below) > 1 and not (self.is_data or self._belongs)

    @property
    def is_lost_row(self) -> bool:
        """pandas takes the first row for column names, unless it is told otherwise."""
        if any(len(cell) < 3 or _words(cell) for cell in self._leading):
            return False
        return self.is_data or self._belongs or any(map(self._is_known, self._leading))

    @property
    def _heads_known_names(self) -> bool:
        first = min(self.filled)
        known_below = any(self._is_known(row.cell(first)) for row in self._below[:5])
        return self._is_heading(first) and known_below and not self._is_known(self.filled[first])

    @cached_property
    def headings(self) -> int:
        """A title that divides into more words than there are columns counts for little."""
        count = sum(map(self._is_heading, self.filled))
        return count if len(self.filled) <= self._widest + 1 else min(count, 1)

    @cached_property
    def _widest(self) -> int:
        return max(len(row.cells) for row in self._below or [self.row])

    @cached_property
    def is_foreign(self) -> bool:
        """It is unlike the data, though it has none of the usual headings."""
        if not self._below or self.is_data or self._belongs or any(map(self._is_known, self._leading)):
            return False
        if {cell.upper() for row in self._below for cell in row.cells[:2]} >= set(
            map(str.upper, self._leading)
        ):
            return False
        if len(self.filled) == 1 < self.usual_width or self._counts_columns:
            return True
        kinds = {_kind(cell) for row in self._below for cell in row.cells[:3]}
        odd = [_kind(cell) not in kinds for cell in self._leading]
        prose = any(" " in cell for cell in self._leading) or len(self.filled) != self.usual_width
        marked = any(self._is_heading(i) or self._breaks_pattern(i) for i in self.filled)
        return (all(odd) and (prose or len(self._below) >= 20)) or (any(odd) and marked)

    @property
    def _is_marked_as_header(self) -> bool:
        over_names = self._counts_columns and self._below and not any(map(_is_number, self._stems(0)))
        return bool(over_names) or self._names_numbers or self._heads_row_labels

    @property
    def _counts_columns(self) -> bool:
        """pandas numbers the columns that have no names."""
        return self.row.cells == [str(i) for i in self.filled]

    @cached_property
    def _has_weight(self) -> bool:
        """It has a number where the rows below have theirs."""
        if len(self.filled) != self.usual_width or self._counts_columns:
            return False
        stems = {i: _stem(cell) for i, cell in self.filled.items() if i > 1}
        return any(_is_number(stem) and stem in self._stems(i) for i, stem in stems.items())

    @cached_property
    def _is_usual_pair(self) -> bool:
        if tuple(map(str.lower, self._leading)) not in _PAIRS or len(self._below) < 2 or self._has_weight:
            return False
        short = any(len(cell) < 3 for row in self._below for cell in row.cells[:2] if cell[:1].isalpha())
        return not (short and len(self._leading[0]) < 3) and not all(map(self._is_familiar, self._leading))

    @cached_property
    def _names_numbers(self) -> bool:
        """A heading stands over a column of weights."""
        return any(i > 1 and self._is_heading(i) and self._breaks_pattern(i) for i in self.filled)

    @cached_property
    def _heads_row_labels(self) -> bool:
        """pandas and spreadsheets leave the corner above the row labels empty."""
        cells = list(self.filled.values())
        numbered = cells == [str(i) for i in range(len(cells))]
        worded = not any(_is_number(_stem(cell)) for cell in cells)
        corner = not self.row.cells[0] and bool(self._below) and all(row.cells[0] for row in self._below)
        return corner and len(cells) == self._widest - 1 > 1 and (numbered or worded)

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
        return is_word and bool(stems) and all(_is_number(stem) or stem.startswith("GO:0") for stem in stems)


def _words(cell: str) -> set[str]:
    if re.search(r"\d{3}", cell):  # an accession, such as GO:0008150
        return set()
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", cell)} & _VOCABULARY


def _stem(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def _is_number(stem: str) -> bool:
    return re.fullmatch(r"[+-]?[0.,]+([eE][+-]?0)?", stem) is not None


def _kind(cell: str) -> tuple[bool, ...]:
    return tuple(bool(re.search(sort, cell)) for sort in ("[a-z]", "[A-Z]", r"\d", " "))
