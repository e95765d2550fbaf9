"""`Links`, which every network reader gives, and the weights in it."""

from dataclasses import dataclass, field

import polars as pl

from lnpc.io.names import NO_NAMES
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet

NUMBER = r"(?i)^[+-]?([\d.,]*\d[.,]?(e[+-]?\d+)?%?|inf|infinity|nan)$"
UNNAMED = "rows without an identifier"


@dataclass
class Links:
    rows: pl.DataFrame
    """`a`, `b` and `weight`. A pair may repeat; a row from a protein to itself only names it."""
    names: pl.DataFrame = field(default_factory=lambda: NO_NAMES)
    scored: bool = False
    """The file has scores, to which `--min-score` was applied."""
    circular: bool = False
    """The links may draw on the same knowledge as the annotations."""
    genetic: bool = False
    """Genetic interactions are among the links."""


def numbers(sheet: Sheet, rows: pl.DataFrame, column: str, what: str = "weight") -> pl.Series:
    """A column of text as numbers, none negative or infinite. A decimal comma is read as a point."""
    texts = rows[column]
    values = texts.cast(pl.Float64, strict=False)
    if values.null_count():
        _check_commas(sheet, rows, column, what)
        values = texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    wrong = ~(values.is_finite() & (values >= 0)).fill_null(False)
    for line, text in rows.select("line", column).filter(wrong).head(1).iter_rows():
        cause = "is missing" if text is None else f"{text[:40]!r} is negative, infinite or not a number"
        raise sheet.error(f"the {what} {cause}", line)
    return values


def above_cut_off(sheet: Sheet, rows: pl.DataFrame, score: pl.Expr, least: float | None) -> pl.DataFrame:
    if least is None:
        return rows
    # The margin keeps a score that equals the cut-off but for rounding.
    return sheet.log.drop(rows, score < least * (1 - 1e-9), f"rows with a score under {least:g}")


def weighted(sheet: Sheet, rows: pl.DataFrame, options: Options) -> Links:
    """Links from rows that have their weights as text."""
    rows = rows.with_columns(weight=numbers(sheet, rows, "weight"))
    rows = above_cut_off(sheet, rows, pl.col("weight"), options.min_score)
    return Links(rows, scored=True)


def unweighted(rows: pl.DataFrame) -> Links:
    return Links(rows.with_columns(weight=pl.lit(1.0)))


def _check_commas(sheet: Sheet, rows: pl.DataFrame, column: str, what: str) -> None:
    text = pl.col(column)
    commas = rows.filter(text.str.contains(r"^\d+,\d+$"))
    if commas.is_empty():
        return
    has_points = rows[column].str.contains(".", literal=True).any()
    may_be_thousands = commas[column].str.contains(r"^[1-9]\d{0,2},\d{3}$").all()
    has_hundreds = rows[column].str.contains(r"^\d{2,3}$").any()
    if has_points or (may_be_thousands and (sheet.separator != ";" or has_hundreds)):
        raise sheet.error(
            f"the comma in the {what} {commas[column][0]!r} may mark decimals or thousands; "
            "write every number with a decimal point and no thousands separator",
            commas["line"][0],
        )
