"""`Sheet`: any input as rows of text cells with their line numbers. Every format is read through it."""

import operator
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

import polars as pl

from lnpc.io import dialect, limits
from lnpc.io.log import Log
from lnpc.io.options import Condition, Options
from lnpc.io.source import Source

PLACEHOLDERS = [*"-–—?.#", "--", "---", "N/A", "n/a", "#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "<NA>"]
"""What files put for "nothing"."""
MISSING = ["NA", "na", "nan", "NaN", "NAN", "null", "NULL", "None"]
"""What programs put for "nothing". Among identifiers these are genes, such as the fly's nan."""

_HEAD_ROWS = 1000
_LONGEST_BLOCK = 1 << 24
_LAST_FILLED = (pl.col("column").filter(pl.col("cell").is_not_null()) + 1).max()
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def names(self) -> list[str]:
        return list(map(heading, self.cells))

    def columns(self, **names: str) -> dict[str, int | None]:
        """For each keyword, the column with the first of its names, which are parted by bars."""
        return {field: self.find(*spellings.split("|")) for field, spellings in names.items()}

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that the row has."""
        own = self.names
        return next((own.index(name) for name in names if name in own), None)


def heading(cell: str) -> str:
    """A cell as a column's name: lower-case words with single spaces."""
    return " ".join(re.findall(r"[^\W_]+", cell.lower()))


class Sheet:
    def __init__(self, source: Source, role: str, *, named_columns: bool | None = None) -> None:
        self.source, self.error, self.options = source, source.error, Options()
        self.log = Log(PurePath(source.name).name, source.sha256, role)
        self.named_columns = named_columns
        """Whether the first row is a header, where that is certain, as for a data frame."""
        self.nodes: pl.DataFrame | None = None
        """For a graph, whose rows are its edges: `id` and `symbol`."""
        self._filtered: list[pl.Series] = []

    @cached_property
    def separator(self) -> str:
        return dialect.separator_of(self.source.head)

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that are not blank, comments included."""
        if self.source.cells is None:
            text = dialect.regular(self.source.head, self.separator)
            lines = split_lines(text).filter(pl.col("text").str.contains(r"[^\s,;]")).head(_HEAD_ROWS)
            cells = self._split(lines, text)
        else:
            cells = self._unpivoted(self.source.cells.head(_HEAD_ROWS))
        rows = cells.group_by("line", maintain_order=True).agg(
            pl.col("cell").fill_null(""), width=_LAST_FILLED
        )
        rows = rows.filter(pl.col("width") > 0).select("line", pl.col("cell").list.head("width"))
        return self._with_row_names([Row(*row) for row in rows.iter_rows()])

    @cached_property
    def sample(self) -> list[Row]:
        """The first rows that are neither blank nor comments."""
        return [row for row in self.head if not re.match(dialect.COMMENT, row.cells[0])]

    @cached_property
    def has_decimal_commas(self) -> bool:
        return any(re.fullmatch(r"-?\d+,\d+", cell) for row in self.sample[:50] for cell in row.cells)

    def mostly(self, patterns: Mapping[int, str]) -> bool:
        """Whether most of the first rows have cells that match these patterns."""
        rows = self.sample[:100]
        fits = sum(all(re.fullmatch(shape, row.cell(i)) for i, shape in patterns.items()) for row in rows)
        return fits > 0 and 2 * fits >= len(rows)

    def header(self, *names: str) -> Row | None:
        """The first row with a column for each of these patterns."""
        for row, own in self._headings:
            if all(any(re.fullmatch(name, cell) for cell in own) for name in names):
                return row
        return None

    def required_header(self, *names: str) -> Row:
        header = self.header(*names)
        if header is None:
            raise self.error(f"it lacks the header line of the {self.log.format} format")
        return header

    def stated(self, pattern: str) -> str | None:
        """The first capture of a pattern in the opening lines, such as a release date."""
        found = re.search(pattern, self.source.head, re.MULTILINE | re.IGNORECASE)
        return found[1] if found else None

    def refuse(self, rows: pl.DataFrame, faulty: pl.Expr, cause: str, shown: str = "line") -> None:
        """Stop at the first faulty row, if there is one. `{}` in `cause` stands for its cell `shown`."""
        for row in rows.filter(faulty).head(1).iter_rows(named=True):
            raise self.error(cause.replace("{}", repr(row[shown])[:60]), row["line"])

    def option(self, name: str, value: str) -> str:
        """An option for this file, as it is typed."""
        return f"--{name} {shlex.quote(f'{self.log.name}:{value}')}"

    def keep_where(self, condition: Condition) -> bool:
        """Leave out the rows that fail a condition, if this sheet has its column."""
        name, sign, value = condition
        header = None if name.isdecimal() else self.header(re.escape(heading(name)))
        column = header.find(heading(name)) if header else int(name) - 1 if name.isdecimal() else None
        if column is None or column < 0:
            return False
        rows = self.read({"cell": column, "first": 0, "second": 1}, header)
        cell = pl.col("cell")
        number = cell.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).fill_nan(None)
        if sign in _COMPARISONS:
            wrong = number.is_null() & ~cell.is_in(PLACEHOLDERS + MISSING)
            self.refuse(rows, wrong, "{} is not a number, so --where cannot compare it", "cell")
            meets = _COMPARISONS[sign](number, float(value))
        else:
            same = (cell.str.to_lowercase() == value.lower()) | (
                number == pl.lit(value).cast(float, strict=False)
            )
            meets = same.fill_null(False) == (sign == "=")
        self._filtered.append(rows.filter(~meets.fill_null(False))["line"])
        self.log.count(f"rows without {name}{sign}{value}", len(self._filtered[-1]))
        if len(self._filtered[-1]) == len(rows):
            raise self.error(f"no row has {name}{sign}{value}")
        return True

    def read(
        self,
        columns: Mapping[str, int | None],
        header: Row | None = None,
        reduce: Callable[[pl.DataFrame], pl.DataFrame] = lambda rows: rows,
    ) -> pl.DataFrame:
        """Some columns of the rows below `header`, and `line`. Empty cells and absent columns are null.

        `reduce` is applied to each block of rows, so that a large file is never held whole as text.
        """
        used = sorted({0, *(column for column in columns.values() if column is not None)})
        unwanted = pl.all_horizontal(pl.col(str(i)).is_null() for i in used) | self._is_skipped(header)
        if header:
            # Files that were joined end to end repeat their header.
            unwanted |= pl.all_horizontal(pl.col(str(i)).eq_missing(header.cell(i) or None) for i in used)
        named = {
            name: pl.lit(None, pl.String) if i is None else pl.col(str(i)) for name, i in columns.items()
        }
        blocks = (rows.filter(~unwanted).select("line", **named).collect() for rows in self._columns(used))
        return self._joined(map(reduce, blocks))

    def cells(self, header: Row | None = None) -> pl.DataFrame:
        """Every filled cell below `header`, as `line`, `column` and `cell`, for rows of any length."""
        if self.source.cells is None:
            blocks = (self._split(split_lines(text, first), text) for first, text in self._blocks())
            cells = self._joined(block.drop_nulls() for block in blocks)
        else:
            cells = self._unpivoted(self.source.cells).drop_nulls()
        comments = cells.filter(pl.col("column") == 0).filter(pl.col("cell").str.contains(dialect.COMMENT))
        return cells.filter(~pl.col("line").is_in(comments["line"].implode()), ~self._is_skipped(header))

    def check_identifiers(self, rows: pl.DataFrame, names: pl.Series, *columns: str) -> None:
        """Refuse `names`, the distinct values of some columns, if a stray quotation mark damaged them."""
        for name in names.filter(names.str.contains(f'{dialect.HIDDEN_BREAK}|^"[^"]*$')).sort().head(1):
            found = rows.filter(pl.any_horizontal(pl.col(columns) == name))
            shown = name.replace(dialect.HIDDEN_BREAK, " ")[:60]
            line = found["line"][0] if "line" in found.columns else None
            raise self.error(f"{shown!r} has a line break or a stray quotation mark", line)

    @cached_property
    def _headings(self) -> list[tuple[Row, list[str]]]:
        return [
            (row, row.names) for row in self.head[:100] if 1 < len(row.cells) < 500 or row is self.head[0]
        ]

    def _with_row_names(self, rows: list[Row]) -> list[Row]:
        """R gives its column of row names no heading, not even an empty one."""
        names = [row.cells[0] for row in rows[1:]]
        quoted = self.source.head.count('\n"') >= len(names) == len(set(names))
        counting = len(names) > 1 and names == [str(number + 1) for number in range(len(names))]
        if names and (quoted or counting) and self.source.cells is None:
            lines = dialect.regular(self.source.head, self.separator).split("\n", 20)[:-1]
            first, *others = (line.rstrip(" ").count(self.separator) for line in lines)
            if set(others) == {first + 1} and first and not any(map(str.isdecimal, rows[0].cells)):
                rows[0].cells.insert(0, "")
        return rows

    def _is_skipped(self, header: Row | None) -> pl.Expr:
        above = pl.col("line") <= (header.line if header else 0)
        return pl.any_horizontal(above, *(pl.col("line").is_in(lines.implode()) for lines in self._filtered))

    def _blocks(self) -> Iterator[tuple[int, str]]:
        first = 1
        blocks = _with_whole_cells(self.source.blocks())
        for text in _read_ahead(dialect.regular(block, self.separator) for block in blocks):
            yield first, text
            first += text.count("\n")

    def _joined(self, blocks: Iterator[pl.DataFrame]) -> pl.DataFrame:
        kept, count = [], 0
        for block in blocks:
            kept.append(block)
            if (count := count + len(block)) > limits.ROWS:
                raise self.error(f"it has more than {limits.ROWS:,} rows, the limit; --taxon may help")
        return pl.concat(kept)

    def _columns(self, used: list[int]) -> Iterator[pl.LazyFrame]:
        """Blocks of some columns, without the comments."""
        names = list(map(str, used))
        is_data = ~pl.col("0").str.contains(dialect.COMMENT).fill_null(False)
        if (cells := self.source.cells) is not None:
            absent = {name: pl.lit(None, pl.String) for name in names if name not in cells.columns}
            yield (
                cells.lazy().with_columns(**absent).select("line", _clean(pl.col(names), " ")).filter(is_data)
            )
            return
        numbers = self.separator.join(map(str, range(used[-1] + 2)))
        for first, text in self._blocks():
            cells = pl.read_csv(
                f"{numbers}\n{text}".encode(),
                separator=self.separator,
                columns=used,
                quote_char=None,
                infer_schema=False,
                truncate_ragged_lines=True,
            )
            rows = cells.lazy().select(_clean(pl.all(), text, self.separator)).with_row_index("line", first)
            yield rows.filter(is_data) if any(mark in text for mark in "#!%`") else rows

    def _split(self, lines: pl.DataFrame, text: str) -> pl.DataFrame:
        split = lines.select("line", cell=pl.col("text").str.split(self.separator))
        cells = split.select("line", pl.int_ranges(pl.col("cell").list.len()).alias("column"), "cell")
        cells = cells.explode("cell", "column")
        return cells.with_columns(_clean(pl.col("cell"), text, self.separator))

    def _unpivoted(self, cells: pl.DataFrame) -> pl.DataFrame:
        cells = cells.unpivot(index="line", variable_name="column", value_name="cell")
        cells = cells.with_columns(pl.col("column").cast(pl.Int64), _clean(pl.col("cell"), " "))
        return cells.sort("line", "column")


def _clean(cell: pl.Expr, text: str, separator: str = "\t") -> pl.Expr:
    """Cells without padding and quotes. Looking for each in the `text` is far quicker than in every cell."""
    padded = any(mark in text for mark in dialect.PADDING.replace(separator, ""))
    cell = cell.str.strip_chars(dialect.PADDING) if padded else cell
    if _opens_a_cell('"', text, separator):
        inside = cell.str.strip_prefix('"').str.strip_suffix('"').str.replace_all('""', '"', literal=True)
        quoted = cell.str.starts_with('"') & cell.str.ends_with('"')
        cell = pl.when(quoted).then(inside.str.strip_chars(dialect.PADDING)).otherwise(cell)
    if _opens_a_cell("'", text, separator):
        cell = cell.str.replace(dialect.SINGLE_QUOTED, "$1")
    if dialect.HIDDEN_SEPARATOR in text:
        cell = cell.str.replace_all(dialect.HIDDEN_SEPARATOR, separator, literal=True)
    return pl.when(cell != "").then(cell)


def _opens_a_cell(quote: str, text: str, separator: str) -> bool:
    return quote in text and re.search(rf"{quote}(?<![^\s{separator}(\[]{quote})", text) is not None


def _with_whole_cells(blocks: Iterator[str]) -> Iterator[str]:
    """Join a block that ends inside quotes to the next. A quote that stays open for long is a stray one."""
    held = ""
    for block in blocks:
        held += block
        if '"' not in held or held.count('"') % 2 == 0 or len(held) > _LONGEST_BLOCK:
            yield held
            held = ""
    if held:
        yield held


def _read_ahead(blocks: Iterator[str]) -> Iterator[str]:
    """Decompress the next block while this one is parsed."""
    if pl.thread_pool_size() == 1:
        yield from blocks
        return
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, blocks, "")
        while block := coming.result():
            coming = pool.submit(next, blocks, "")
            yield block


def split_lines(text: str, first: int = 1) -> pl.DataFrame:
    """A block as `line` and `text`."""
    return pl.Series("text", [text]).str.split("\n").explode().to_frame().with_row_index("line", first)


def present(*columns: str) -> pl.Expr:
    """Columns with their placeholders made null."""
    return pl.when(~pl.col(columns).is_in(PLACEHOLDERS)).then(pl.col(columns))
