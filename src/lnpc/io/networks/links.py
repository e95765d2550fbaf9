"""`Links`, which every network reader gives, and the weights in it."""

from dataclasses import dataclass, field

import polars as pl

from lnpc.io.names import NO_NAMES
from lnpc.io.sheet import Sheet

UNNAMED = "rows without an identifier"
_WIDEST_RANGE = 1e7  # beyond the precision of float32, in which a protein's weights are added up


@dataclass
class Links:
    rows: pl.DataFrame
    """`a`, `b` and `weight` (as text, with `line`, or as numbers); and a score in each of `channels`."""
    names: pl.DataFrame = field(default_factory=lambda: NO_NAMES)
    lone: list[str] = field(default_factory=list)
    """Proteins of the network, whether or not they have a link."""
    channels: list[str] = field(default_factory=list)
    experiments: pl.DataFrame | None = None
    """`a`, `b`, `experiment` and `publication`."""
    scored: bool = False
    """The file has scores, to which `--min-score` was applied."""
    circular: bool = False
    """The links may draw on the same knowledge as the annotations."""
    genetic: bool = False
    """Genetic interactions are among the links."""


def numbers(sheet: Sheet, rows: pl.DataFrame, column: str, what: str, *, signed: bool = False) -> pl.Series:
    """A column of text as finite numbers. A decimal comma is read as a point."""
    values = rows[column].cast(pl.Float64, strict=False)
    if values.null_count() or sheet.has_decimal_commas:
        _check_separators(sheet, rows, column, what)
        values = rows[column].str.replace_many([",", "−"], [".", "-"]).cast(pl.Float64, strict=False)
    sheet.refuse(rows, pl.col(column).is_null(), f"the {what} is missing")
    wrong = ~(values.is_finite() & ((values >= 0) | signed)).fill_null(False)
    kinds = "infinite or not a number" if signed else "negative, infinite or not a number"
    sheet.refuse(rows, pl.lit(wrong), f"the {what} {{}} is {kinds}", column)
    return values


def above_cut_off(sheet: Sheet, rows: pl.DataFrame, score: pl.Expr, least: float | None) -> pl.DataFrame:
    if least is None:
        return rows
    # The margin keeps a score that equals the cut-off but for rounding.
    return sheet.log.drop(rows, score < least * (1 - 1e-9), f"rows with a score under {least:g}")


def weighted(sheet: Sheet, rows: pl.DataFrame) -> pl.DataFrame:
    """Rows that have their weights as text, with them as numbers."""
    weight, negative = pl.col("weight"), sheet.options.negative_weights
    rows = rows.with_columns(weight=numbers(sheet, rows, "weight", "weight", signed=True))
    rows = sheet.log.drop(rows, (weight < 0) & (negative == "drop"), "rows with a negative weight")
    cause = (
        f"the weight {{}} is negative. For correlations, {sheet.option('negative-weights', 'drop')} "
        f"keeps the positive ones, {sheet.option('negative-weights', 'absolute')} takes their size, and "
        f"{sheet.option('weight-column', 'none')} makes every row a link"
    )
    sheet.refuse(rows, (weight < 0) & (negative is None), cause, "weight")
    rows = above_cut_off(sheet, rows.with_columns(weight.abs()), weight, sheet.options.min_score)
    usual = weight.filter(weight > 0).quantile(0.5, "lower")
    extreme = (weight > _WIDEST_RANGE * usual) | ((weight > 0) & ~weight.is_between(1e-30, 1e30))
    sheet.refuse(
        rows, extreme, "the weight {} is out of all proportion; mend it, or use logarithms", "weight"
    )
    return rows


def _check_separators(sheet: Sheet, rows: pl.DataFrame, column: str, what: str) -> None:
    """1,234 and 1.234 may be either number, unless the rest of the file tells."""
    texts, marked = rows[column], pl.col(column).str.contains(r"^\d+[,.]\d+$")
    commas, points = (texts.filter(texts.str.contains(rf"^\d+{mark}\d+$")) for mark in (",", r"\."))
    grouped = pl.concat([commas, points]).str.contains(r"^[1-9]\d{0,2}[,.]\d{3}$").all()
    plainly_decimal = len(commas) and sheet.separator == ";" and not texts.str.contains(r"^\d{2,3}$").any()
    if (len(commas) and len(points)) or (
        grouped and (len(commas) or sheet.has_decimal_commas) and not plainly_decimal
    ):
        cause = f"the {what} {{}} may have decimals or thousands; use decimal points and no other separator"
        sheet.refuse(rows, marked, cause, column)
