"""Tab-separated tables in which every name stays one cell of text."""

import os
from pathlib import Path

import polars as pl

_BREAKS = [*map(chr, range(32)), "\x7f", "\x85", "\u2028", "\u2029"]
_SPELLED_OUT = [character.encode("unicode_escape").decode() for character in _BREAKS]


def write_tsv(frame: pl.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write a table with a header, one line a row. Missing values and NaN are empty cells."""
    header = pl.select(as_text(pl.lit(pl.Series(frame.columns)))).to_series()
    frame = frame.with_columns(
        as_text(pl.selectors.string() | pl.selectors.categorical() | pl.selectors.enum()),
        pl.selectors.float().fill_nan(None),
    )
    frame.columns = header.fill_null("").to_list()
    with Path(path).open("wb") as file:
        frame.write_csv(file, separator="\t")


def as_text(names: pl.Expr) -> pl.Expr:
    """Spell out tabs and line ends, and put `'` before what a spreadsheet would take for a formula.

    >>> pl.select(as_text(pl.lit(pl.Series(["=1+1", "a\\tb", "YAL034W-A"])))).to_series().to_list()
    ["'=1+1", 'a\\\\tb', 'YAL034W-A']
    """
    spelled = names.cast(pl.String).str.replace_many(_BREAKS, _SPELLED_OUT)
    return spelled.str.replace(r"^(\s*[=+\-@])", "'${1}").replace("", None)
