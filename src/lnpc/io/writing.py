"""Tab-separated tables in which every name stays one cell of text."""

import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import polars as pl

from lnpc.core.dataset import Dataset

_BREAKS = [*map(chr, range(32)), "\x7f", "\x85", "\u2028", "\u2029", "\ufffe", "\uffff"]
_SPELLED_OUT = [character.encode("unicode_escape").decode() for character in _BREAKS]


def write_tsv(frame: pl.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write a table with a header, one line a row. Fractions get six figures, and NaN an empty cell."""
    with Path(path).open("wb") as file:
        _write_table(frame, file)


def tsv_text(frame: pl.DataFrame) -> str:
    """What `write_tsv` would write."""
    _write_table(frame, text := io.BytesIO())
    return text.getvalue().decode()


def _write_table(frame: pl.DataFrame, file: BinaryIO) -> None:
    write_rows(pl.DataFrame([frame.columns], orient="row"), file)
    write_rows(frame, file)


def write_rows(frame: pl.DataFrame, file: BinaryIO) -> None:
    """Add rows to an open table."""
    frame.with_columns(
        as_text(pl.selectors.string() | pl.selectors.categorical() | pl.selectors.enum()),
        pl.selectors.float().cast(pl.Float64).round_sig_figs(6).fill_nan(None),
    ).write_csv(file, separator="\t", include_header=False)


def unmatched_table(data: Dataset, missing: Iterable[tuple[str, str]] = (), source: str = "") -> pl.DataFrame:
    """The identifiers that matched no protein, and after them the `missing` names of the list `source`."""
    rows = [*data.provenance.get("unmatched", ())]
    rows += [{"identifier": name, "file": source, "reason": reason} for name, reason in missing]
    return pl.DataFrame(rows, schema=dict.fromkeys(("identifier", "file", "reason"), pl.String))


def as_text(names: pl.Expr) -> pl.Expr:
    """Spell out tabs and line ends, and put `'` before what a spreadsheet would take for a formula.

    >>> pl.select(as_text(pl.lit(pl.Series(["=1+1", "a\\tb", "YAL034W-A"])))).to_series().to_list()
    ["'=1+1", 'a\\\\tb', 'YAL034W-A']
    """
    return spelled_out(names).str.replace(r"^(\s*[=+\-@])", "'${1}").replace("", None)


def spelled_out(names: pl.Expr) -> pl.Expr:
    """Write control characters as Python would."""
    return names.cast(pl.String).str.replace_many(_BREAKS, _SPELLED_OUT)
