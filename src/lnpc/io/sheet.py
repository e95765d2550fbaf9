"""`Sheet`: any input as rows of text cells with their line numbers. Every format is read through it."""

import re
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

import polars as pl

from lnpc.base.memory import require_address_space
from lnpc.io import dialect, limits
from lnpc.io.log import Log
from lnpc.io.source import Source

PLACEHOLDERS = [*"-–—?.#", "--", "---", "N/A", "n/a", "#N/A", "#REF!", "#NAME?", "#VALUE!"]
"""What files put for "nothing". NA, nan and null are not among them: they are genes."""

_HEAD_ROWS = 1000
_LONGEST_BLOCK = 1 << 24


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def names(self) -> list[str]:
        """The cells as column names: lower-case words with single spaces."""
        return [" ".join(re.findall(r"[^\W_]+", cell.lower())) for cell in self.cells]

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that the row has."""
        own = self.names
        return next((own.index(name) for name in names if name in own), None)


class Sheet:
    def __init__(self, source: Source, role: str, *, named_columns: bool | None = None) -> None:
        self.source = source
        self.error = source.error
        self.log = Log(PurePath(source.name).name, source.sha256, role)
        self.named_columns = named_columns
        """Whether the first row is a header, where that is certain, as for a data frame."""

    @cached_property
    def separator(self) -> str:
        return "\t" if self.source.tabular else dialect.separator_of(self.source.head)

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that are not blank, comments included."""
        lines = dialect.regular(self.source.head, self.separator).split("\n")
        rows = []
        for number, line in enumerate(lines, 1):
            line = line.rstrip(dialect.PADDING + self.separator)
            if line:
                cells = [cell.strip(dialect.PADDING) for cell in line.split(self.separator)]
                if self._has_single_quotes:
                    cells = [re.sub(dialect.SINGLE_QUOTED, r"\1", cell) for cell in cells]
                rows.append(
                    Row(number, [cell.replace(dialect.HIDDEN_SEPARATOR, self.separator) for cell in cells])
                )
            if len(rows) == _HEAD_ROWS:
                break
        return rows

    @cached_property
    def sample(self) -> list[Row]:
        """The first rows that are neither blank nor comments."""
        return [row for row in self.head if not re.match(dialect.COMMENT, row.cells[0])]

    def mostly(self, patterns: Mapping[int, str]) -> bool:
        """Whether most of the first rows have cells that match these patterns."""
        rows = self.sample[:100]
        fits = sum(all(re.fullmatch(shape, row.cell(i)) for i, shape in patterns.items()) for row in rows)
        return fits > 0 and 2 * fits >= len(rows)

    def header(self, *names: str) -> Row | None:
        """The first row with a column for each of these patterns."""
        for row in self.head[:100]:
            own = row.names if len(row.cells) < 500 else []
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

    def read(
        self,
        columns: Mapping[str, int | None],
        header: Row | None = None,
        reduce: Callable[[pl.DataFrame], pl.DataFrame] = lambda rows: rows,
    ) -> pl.DataFrame:
        """Some columns of the rows below `header`, and `line`. Empty cells and absent columns are null.

        `reduce` is applied to each block of rows, so that a large file is never held whole as text.
        """
        blocks = (self._columns(text, first, columns, header) for first, text in self._blocks())
        return self._joined(map(reduce, blocks))

    def cells(self, header: Row | None = None) -> pl.DataFrame:
        """Every filled cell below `header`, as `line`, `column` and `cell`, for rows of any length."""
        return self._joined(self._cells(text, first, header) for first, text in self._blocks())

    def check_identifiers(self, rows: pl.DataFrame, names: pl.Series, *columns: str) -> None:
        """Refuse `names`, the distinct values of some columns, if their text was damaged."""
        causes = {
            "\ufffd": "is not UTF-8 text; in a spreadsheet, save the file as 'CSV UTF-8'",
            dialect.HIDDEN_BREAK: "runs over several lines; look for a stray quotation mark",
        }
        for mark, cause in causes.items():
            for name in names.filter(names.str.contains(mark, literal=True)).sort().head(1):
                found = rows.filter(pl.any_horizontal(pl.col(columns) == name))
                line = found["line"][0] if "line" in found.columns else None
                raise self.error(f"{name.replace(dialect.HIDDEN_BREAK, ' ')[:60]!r} {cause}", line)

    @cached_property
    def _has_single_quotes(self) -> bool:
        return re.search(r"[\s,;|(\[]'", f"\n{self.source.head}") is not None

    def _blocks(self) -> Iterator[tuple[int, str]]:
        first = 1
        blocks = _with_whole_cells(self.source.blocks())
        for text in _read_ahead(dialect.regular(block, self.separator) for block in blocks):
            require_address_space(limits.WORKING_BYTES, "reading the input files")
            yield first, text
            first += text.count("\n")

    def _joined(self, blocks: Iterator[pl.DataFrame]) -> pl.DataFrame:
        kept, count = [], 0
        for block in blocks:
            kept.append(block)
            if (count := count + len(block)) > limits.ROWS:
                raise self.error(f"it has more than {limits.ROWS:,} rows, the limit; --taxon may help")
        return pl.concat(kept)

    def _columns(
        self, text: str, first: int, columns: Mapping[str, int | None], header: Row | None
    ) -> pl.DataFrame:
        used = sorted({0, *(column for column in columns.values() if column is not None)})
        numbers = self.separator.join(map(str, range(used[-1] + 2)))
        cells = pl.read_csv(
            f"{numbers}\n{text}".encode(),
            separator=self.separator,
            columns=used,
            quote_char=None,
            infer_schema=False,
            truncate_ragged_lines=True,
        )
        rows = cells.lazy().select(self._clean(pl.col(str(i)), text) for i in used)
        unwanted = pl.all_horizontal(pl.col(str(i)).is_null() for i in used)
        if any(mark in text for mark in "#!%"):
            unwanted |= pl.col("0").str.contains(dialect.COMMENT).fill_null(False)
        if header:
            # Files that were joined end to end repeat their header.
            repeats = pl.all_horizontal(pl.col(str(i)).eq_missing(header.cell(i) or None) for i in used)
            unwanted |= (pl.col("line") <= header.line) | repeats
        absent = pl.lit(None, pl.String)
        named = {name: absent if i is None else pl.col(str(i)) for name, i in columns.items()}
        return rows.with_row_index("line", first).filter(~unwanted).select("line", **named).collect()

    def _cells(self, text: str, first: int, header: Row | None) -> pl.DataFrame:
        lines = split_lines(text, first).filter(
            pl.col("line") > (header.line if header else 0),
            ~pl.col("text").str.strip_chars_start(' "').str.contains(dialect.COMMENT),
        )
        split = lines.select("line", cell=pl.col("text").str.split(self.separator))
        cells = split.with_columns(column=pl.int_ranges(pl.col("cell").list.len())).explode("cell", "column")
        return cells.with_columns(self._clean(pl.col("cell"), text)).drop_nulls("cell")

    def _clean(self, cell: pl.Expr, text: str) -> pl.Expr:
        # Looking for each kind of padding in the block is far quicker than stripping every cell.
        if any(mark in text for mark in dialect.PADDING.replace(self.separator, "")):
            cell = cell.str.strip_chars(dialect.PADDING)
        if self._has_single_quotes:
            cell = cell.str.replace(dialect.SINGLE_QUOTED, "$1")
        if dialect.HIDDEN_SEPARATOR in text:
            cell = cell.str.replace_all(dialect.HIDDEN_SEPARATOR, self.separator, literal=True)
        return pl.when(cell != "").then(cell)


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
