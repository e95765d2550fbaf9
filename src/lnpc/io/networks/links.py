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
    """`a`, `b` and `weight`; perhaps `line`; and the score in each of `channels`. A pair may repeat."""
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
    texts = rows[column]
    values = texts.cast(pl.Float64, strict=False)
    if values.null_count():
        check_commas(sheet, rows, column, what)
        values = texts.str.replace_many([",", "−"], [".", "-"]).cast(pl.Float64, strict=False)
    wrong = ~(values.is_finite() & ((values >= 0) | signed)).fill_null(False)
    for line, text in rows.select("line", column).filter(wrong).head(1).iter_rows():
        kinds = "infinite or not a number" if signed else "negative, infinite or not a number"
        raise sheet.error(f"the {what} {'is missing' if text is None else f'{text[:40]!r} is {kinds}'}", line)
    return values


def above_cut_off(sheet: Sheet, rows: pl.DataFrame, score: pl.Expr, least: float | None) -> pl.DataFrame:
    if least is None:
        return rows
    # The margin keeps a score that equals the cut-off but for rounding.
    return sheet.log.drop(rows, score < least * (1 - 1e-9), f"rows with a score under {least:g}")


def weighted(sheet: Sheet, rows: pl.DataFrame) -> Links:
    """Links from rows that have their weights as text."""
    weight, negative = pl.col("weight"), sheet.options.negative_weights
    rows = rows.with_columns(weight=numbers(sheet, rows, "weight", "weight", signed=True))
    if negative == "drop":
        rows = sheet.log.drop(rows, weight < 0, "rows with a negative weight")
    for line, value in rows.filter(weight < 0, negative is None).select("line", "weight").head(1).rows():
        raise sheet.error(
            f"the weight {value:g} is negative. For correlations, {sheet.option('negative-weights', 'drop')} "
            f"keeps the positive ones, {sheet.option('negative-weights', 'absolute')} takes their size, and "
            f"{sheet.option('weight-column', 'none')} makes every row a link",
            line,
        )
    rows = above_cut_off(sheet, rows.with_columns(weight.abs()), weight, sheet.options.min_score)
    usual = weight.filter(weight > 0).quantile(0.5, "lower")
    extreme = (weight > _WIDEST_RANGE * usual) | ((weight > 0) & ~weight.is_between(1e-30, 1e30))
    for line, value in rows.filter(extreme).select("line", "weight").head(1).rows():
        raise sheet.error(
            f"the weight {value:g} is out of all proportion; correct it, or use logarithms", line
        )
    return Links(rows, scored=True)


def check_commas(sheet: Sheet, rows: pl.DataFrame, column: str, what: str) -> None:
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
