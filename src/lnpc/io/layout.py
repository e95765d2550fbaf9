"""Tables that follow no standard: their rows of data, and what their columns hold."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from lnpc.io.headers import WIDEST, find_header
from lnpc.io.sheet import Row, Sheet

_INDEX_NAMES = r"|index|idx|row|row (number|no|id)|no|nr|n|id|number|unnamed 0|x"


@dataclass
class Table:
    """The data rows of a plain table. Column i of the file is `str(i)` in `rows`."""

    rows: pl.DataFrame
    columns: list[int]
    """Those that hold something, apart from row numbers."""
    header: Row | None
    above: Row | None
    """The last row before the data: the header, or a title."""

    def name(self, column: int) -> str:
        names = self.header.names if self.header else []
        return names[column] if column < len(names) else ""

    def title(self, column: int) -> str:
        """How a message refers to a column."""
        return repr(self.header.cell(column)) if self.header and self.name(column) else str(column + 1)

    def named(self, pattern: str) -> list[int]:
        return [column for column in self.columns if re.search(pattern, self.name(column))]

    def column_called(self, sheet: Sheet, wanted: str, option: str) -> int:
        """The column that an option gives by its name or number."""
        column = self.header.find(*Row(0, [wanted]).names) if self.header else None
        column = int(wanted) - 1 if column is None and wanted.isdecimal() else column
        if column is None or column not in self.columns:
            titles = ", ".join(map(self.title, self.columns))
            raise sheet.error(f"it has no column {wanted!r} for {option}, only {titles}")
        return column

    @cached_property
    def sample(self) -> pl.DataFrame:
        """Rows from all through the file, since many files are sorted."""
        return self.rows.gather_every(len(self.rows) // 20_000 + 1)

    def values(self, column: int) -> pl.Series:
        return self.sample[str(column)].drop_nulls()

    def share(self, column: int, pattern: str) -> float:
        """The share of a column's filled cells that match."""
        return share_of(self.values(column).str.contains(pattern))

    def overlap(self, one: int, other: int) -> float:
        """The share of one column's cells that also occur in the other."""
        return share_of(self.values(one).is_in(self.values(other).unique().implode()))


def share_of(mask: pl.Series) -> float:
    return float(mask.sum()) / max(len(mask), 1)


def read_table(sheet: Sheet, is_known: Callable[[str], bool] = lambda name: False) -> Table:
    """Find a table's data. A row that starts with a known name is never taken for a title."""
    if not sheet.sample:
        raise sheet.error("it has no data, only comments")
    width = min(max(len(row.cells) for row in sheet.sample) + 1, WIDEST)
    rows = sheet.read({str(i): i for i in range(width)})
    header, above = find_header(sheet, rows, is_known)
    if above:
        repeats = pl.all_horizontal(pl.col(str(i)).eq_missing(above.cell(i) or None) for i in range(width))
        rows = rows.filter((pl.col("line") > above.line) & ~repeats)
    rows = _without_footer(sheet, rows)
    if rows.is_empty():
        raise sheet.error("it has a header but no data")
    table = Table(rows, [i for i in range(width) if rows[str(i)].count()], header, above)
    if header and sheet.separator == " " and len(header.cells) > table.columns[-1] + 1:
        table.header = None  # its headings have spaces in them, so they cannot be told apart
    # The names that pandas and Polars give by default say nothing, but for the gap above the row numbers.
    nameless = header and all(re.fullmatch(r"(col(umn)? ?)?\d+|", name) for name in header.names)
    if not (nameless and table.name(0)):
        _set_aside_row_numbers(table)
    if nameless:
        table.header = None
    return table


def _without_footer(sheet: Sheet, rows: pl.DataFrame) -> pl.DataFrame:
    """Leave out the sum or remark that people put under a table."""
    first = pl.coalesce(pl.exclude("line"))
    lone = pl.sum_horizontal(pl.exclude("line").is_not_null()) == 1
    footer = first.str.contains(r"(?i)^((grand )?totals?|sum|count)\b:?( |$)") | (
        lone & first.str.contains(r"\pL{2}\S* \S+ \S|: |^\(?\d+ rows?")
    )
    while len(rows) > 1 and rows.tail(1).select(footer).item():
        sheet.log.count("closing lines that are not data", 1, [rows["line"][-1]])
        rows = rows.head(-1)
    return rows


def _set_aside_row_numbers(table: Table) -> None:
    """pandas, R and people number their rows. R leaves that column out of the header."""
    first = table.columns[0]
    numbers = table.rows[str(first)].cast(pl.Int64, strict=False)
    if table.header is None or len(table.columns) < 3 or numbers.null_count():
        return
    last = table.columns[-1]
    one_short = len(table.header.cells) == last and not table.rows[str(last)].null_count()
    if one_short and numbers.is_unique().all() and numbers.min() in (0, 1):
        table.header = Row(table.header.line, ["", *table.header.cells])
    counts_up = (numbers.diff() == 1).all() and numbers[0] in (0, 1)
    if not table.name(first) or (counts_up and re.fullmatch(_INDEX_NAMES, table.name(first))):
        table.columns.remove(first)
