"""`Table`: the data rows of a plain table, and what its columns hold."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from lnpc.base.errors import InputError
from lnpc.io.sheet import MISSING, PLACEHOLDERS, Row, Sheet, heading
from lnpc.io.tables.header import Knows, find_header

NUMBER = r"(?i)^[+-]?([\d., ]*\d[.,]?(e[+-]?\d+)?%?|inf|infinity)$"
MEASURE = r"(?i)^([+-]?\d*[.,]\d+(e[+-]?\d+)?|[\d.]+e-\d+|-\d+|true|false)$"
"""What cannot be a name."""
_WIDEST = 64  # columns that are looked at; lists may run on past them
_SAMPLE_ROWS = 10_000
_NO, _YES = r"(?i)^(0|-1|false|no)$", r"(?i)^(\+?1|true|yes)$"


@dataclass
class Table:
    """Column i of the file is `str(i)` in `rows`."""

    sheet: Sheet
    rows: pl.DataFrame
    columns: list[int]
    """Those that hold something, apart from row numbers."""
    header: Row | None
    above: Row | None
    """The last row before the data: the header, or a title."""

    def name(self, column: int) -> str:
        """A column's heading in plain words. Those that programs give by default say nothing."""
        name = heading(self.header.cell(column)) if self.header else ""
        return "" if re.fullmatch(r"(col(umn)? ?|v|unnamed )?\d+", name) else name

    def title(self, column: int) -> str:
        """How messages and options refer to a column."""
        cell = self.header.cell(column).lstrip("# ") if self.header and self.name(column) else ""
        plain = cell and "," not in cell and self.header and self.header.find(heading(cell)) == column
        return cell if plain else str(column + 1)

    def named(self, pattern: str, among: Iterable[int] | None = None) -> list[int]:
        return [i for i in (self.columns if among is None else among) if re.search(pattern, self.name(i))]

    def not_named(self, pattern: str, among: Iterable[int]) -> list[int]:
        return [i for i in among if not re.search(pattern, self.name(i))]

    def without(self, pattern: str, among: Iterable[int]) -> list[int]:
        """The columns of which most cells do not match."""
        return [i for i in among if self.share(i, pattern) < 0.5]

    def column_called(self, wanted: str, option: str) -> int:
        """The column that an option gives by its number or name."""
        named = self.header.find(heading(wanted)) if self.header else None
        column = int(wanted) - 1 if wanted.isdecimal() and int(wanted) < self.rows.width else named
        if column is None or column < 0 or not self.rows[str(column)].count():
            titles = ", ".join(map(self.title, self.columns))
            raise self.sheet.error(f"it has no column {wanted!r} for --{option}, only {titles}")
        return column

    def chosen(self, *columns: int | None) -> None:
        """Have the summary name the columns that were read."""
        self.sheet.log.counts["columns"] = [self.title(i) for i in columns if i is not None]

    @cached_property
    def sample(self) -> pl.DataFrame:
        """Rows from all through the file, since many files are sorted. Whatever means "nothing" is null."""
        cells = pl.exclude("line")
        rows = self.rows.gather_every(len(self.rows) // _SAMPLE_ROWS + 1)
        return rows.select(pl.when(~cells.is_in(PLACEHOLDERS + MISSING)).then(cells))

    def values(self, column: int) -> pl.Series:
        return self.sample[str(column)].drop_nulls()

    def share(self, column: int, pattern: str) -> float:
        """The share of a column's filled cells that match."""
        return share_of(self.values(column).str.contains(pattern))

    def is_numeric(self, column: int) -> bool:
        return self.share(column, NUMBER) >= 0.5

    def is_flag(self, column: int) -> bool:
        """Whether a column holds yes and no."""
        no = self.share(column, _NO)
        return no > 0 and no + self.share(column, _YES) > 0.99

    def overlap(self, one: int, other: int) -> float:
        """The share of one column's cells that also occur in the other."""
        return share_of(self.values(one).is_in(self.values(other).unique().implode()))

    def are_synonyms(self, one: int, other: int) -> bool:
        """Whether two columns go together, nearly value for value, as accessions and symbols do."""
        pairs = self.sample.select(str(one), str(other)).drop_nulls().unique()
        return min(column.n_unique() for column in pairs) > 0.8 * len(pairs)

    def error(self, cause: str) -> InputError:
        return self.sheet.error(cause, self.rows["line"][0])

    def doubt(self, cause: str, options: Iterable[tuple[str, str]]) -> InputError:
        """The error for a table that can be read in several ways, with the option for each."""
        shown = self.columns[:12]
        rows = [tuple(map(self.title, shown)), *self.rows[:3].select(map(str, shown)).fill_null("").rows()]
        widths = [min(max(map(len, cells)), 24) for cells in zip(*rows, strict=True)]
        top = "".join("\n    " + "  ".join(map("{:{}.24}".format, row, widths)) for row in rows)
        choices = "".join(f"\n    {self.sheet.option(*option)}" for option in options)
        return self.sheet.error(f"{cause}. It begins{top}\nGive one of{choices}")

    def check_no_verdicts(self, others: list[int], named: str) -> None:
        """Refuse a table that lists false pairs among the true ones."""
        for pattern, false in ((named, _NO), (r"negat|^not\b|decoy", _YES)):
            for i in self.named(pattern, others):
                marks = self.values(i).filter(self.values(i).str.contains(false))
                if len(marks) and self.share(i, f"{_NO}|{_YES}") > 0.99:
                    cause = f"column {self.title(i)} seems to mark some pairs as false"
                    raise self.doubt(cause, [("where", f"{self.title(i)}!={marks[0]}")])


def share_of(mask: pl.Series) -> float:
    return float(mask.sum()) / max(len(mask), 1)


def read_table(sheet: Sheet, knows: Knows | None = None, widest: int | None = _WIDEST) -> Table:
    """Find a table's data. A row with a known name is never taken for a title."""
    if not sheet.sample:
        raise sheet.error("it has no data")
    width = max(len(row.cells) for row in sheet.sample) + 1
    rows = sheet.read({str(i): i for i in range(min(width, widest or width))})
    header, above = find_header(sheet, rows[:, :_WIDEST], knows)
    if above:
        same = (pl.col(str(i)).eq_missing(above.cell(i) or None) for i in range(rows.width - 1))
        rows = rows.filter(pl.col("line") > above.line, ~pl.all_horizontal(same))
    rows = _without_footer(sheet, rows)
    if rows.is_empty():
        raise sheet.error("it has a header but no data")
    table = Table(sheet, rows, [int(cells.name) for cells in rows[:, 1:] if cells.count()], header, above)
    if _has_row_numbers(table):
        del table.columns[0]
    return table


def _without_footer(sheet: Sheet, rows: pl.DataFrame) -> pl.DataFrame:
    """Leave out the sum or remark that people put under a table."""
    first = pl.coalesce(pl.exclude("line"))
    lone = pl.sum_horizontal(pl.exclude("line").is_not_null()) == 1
    footer = first.str.contains(r"(?i)^((grand )?totals?|sum|count)\b:?( |$)") | (
        lone & first.str.contains(r"\pL{2}\S* \S+ \S|: |^\(?\d+ rows?")
    )
    while len(rows) > 1 and rows.tail(1).select(footer).item():
        sheet.log.count("lines under the data", 1, [rows["line"][-1]])
        rows = rows.head(-1)
    return rows


def _has_row_numbers(table: Table) -> bool:
    """pandas, R and people number their rows. Such numbers would pass for Entrez genes."""
    first, *others = table.columns
    numbers, is_network = (
        table.rows[str(first)].cast(pl.Int64, strict=False),
        table.sheet.log.role == "network",
    )
    if not table.header or numbers.null_count() or len(others) < 1 + (table.sheet.log.role != "genes"):
        return False
    if (numbers.diff() == 1).all() and numbers[0] in (0, 1):
        return bool(
            re.fullmatch(r"|unnamed 0|index|idx|row.*|n[or]?|id|number|x|rank", table.header.names[first])
        )
    return table.header.names[first] in ("", "unnamed 0") and (
        is_network or not all(map(table.is_numeric, others))
    )
