"""STRING's links files, and the export of its website."""

from functools import partial

import polars as pl

from lnpc.base.errors import InputError
from lnpc.io.names import ID, NO_NAMES, SYMBOL, names_from
from lnpc.io.networks.links import Links, above_cut_off, numbers
from lnpc.io.options import Options
from lnpc.io.sheet import Row, Sheet
from lnpc.io.species import species

PRIOR = 0.041
CHANNELS = {
    "neighborhood": ("neighborhood", "neighborhood transferred", "neighborhood on chromosome"),
    "fusion": ("fusion", "gene fusion"),
    "cooccurrence": ("cooccurence", "cooccurrence", "phylogenetic cooccurrence"),
    "coexpression": ("coexpression", "coexpression transferred"),
    "experiments": (
        "experimental",
        "experiments",
        "experiments transferred",
        "experimentally determined interaction",
    ),
    "database": ("database", "database transferred", "database annotated"),
    "textmining": ("textmining", "textmining transferred", "automated textmining"),
}
_CIRCULAR = ("database", "textmining")  # drawn from the same pathways and papers as the annotations
_OPTIMISTIC = (
    "the database and text-mining channels draw on the annotations, so estimates of accuracy are optimistic"
)
_HEADER = "(protein|node)1", "(protein|node)2", "combined score"


def recognises(sheet: Sheet) -> bool:
    return sheet.header(*_HEADER) is not None


def read(sheet: Sheet, options: Options) -> Links:
    header = sheet.required_header(*_HEADER)
    scores = _score_columns(sheet, header, options.channels)
    # The downloads count to 1000; the website's scores are fractions.
    total = header.names.index("combined score")
    totals = [row.cell(total) for row in sheet.sample if row.line > header.line]
    scale = 1000 if all(cell.isdecimal() or not cell for cell in totals) and set(totals) != {"1"} else 1
    ends = {"a": header.find("protein1", "node1"), "b": header.find("protein2", "node2")}
    rows = sheet.read(ends | scores, header, partial(_links, sheet, options, list(scores), scale))
    sheet.log.taxon = options.taxon or sheet.stated(r"(?:^|[\t,;])\"?(\d+)\.[A-Za-z]")
    circular = bool({"combined score"}.union(*(CHANNELS[name] for name in _CIRCULAR)) & set(scores))
    return Links(rows, _export_names(sheet, header), scored=True, circular=circular)


def _score_columns(sheet: Sheet, header: Row, asked: tuple[str, ...]) -> dict[str, int | None]:
    """The columns to combine."""
    held = [channel for channel, names in CHANNELS.items() if header.find(*names) is not None]
    if asked == ("all",) or not (asked or held):
        has_only = "" if held else "it has only the combined score, in which "
        sheet.log.note(has_only + _OPTIMISTIC + ("" if held else "; STRING's 'detailed' file avoids this"))
        return {"combined score": header.find("combined score")}
    chosen = [_channel(name) for name in asked] or [channel for channel in held if channel not in _CIRCULAR]
    if not chosen or set(chosen) - set(held):
        raise sheet.error(f"choose --channels among those that it has: {', '.join(held) or 'none'}")
    if set(chosen) & set(_CIRCULAR):
        sheet.log.note(_OPTIMISTIC)
    sheet.log.counts["channels"] = chosen
    return {
        name: header.find(name) for channel in chosen for name in CHANNELS[channel] if name in header.names
    }


def _channel(name: str) -> str:
    spelling = name.lower().replace("_", " ").replace("-", "").replace("bour", "bor")
    for channel, names in CHANNELS.items():
        if spelling in names:
            return channel
    raise InputError(f"STRING has no channel {name!r}; choose from {', '.join(CHANNELS)}, or all")


def _links(sheet: Sheet, options: Options, scores: list[str], scale: int, rows: pl.DataFrame) -> pl.DataFrame:
    rows = rows.with_columns(numbers(sheet, rows, score, f"{score} score") / scale for score in scores)
    for line in rows.filter(pl.max_horizontal(scores) > 1)["line"].head(1):
        raise sheet.error(f"a score is above {scale}, the top of STRING's scale", line)
    for line in rows.filter(pl.col("a").is_null() | pl.col("b").is_null())["line"].head(1):
        raise sheet.error("a link needs two identifiers", line)
    rows = rows.select("a", "b", weight=_combined(scores))
    rows = sheet.log.drop(
        rows, pl.col("weight") == 0, "rows with evidence only in channels that are not used (see --channels)"
    )
    if options.taxon:
        foreign = pl.col("a").str.extract(r"^(\d+)\.").is_in([options.taxon, species(options.taxon)]).not_()
        rows = sheet.log.drop(rows, foreign, f"rows not within taxon {options.taxon}")
    least = options.min_score
    rows = above_cut_off(sheet, rows, pl.col("weight"), least / 1000 if least and least > 1 else least)
    return rows.with_columns(pl.col("a", "b").cast(pl.Categorical))


def _combined(scores: list[str]) -> pl.Expr:
    """STRING's own rule: take the prior out of each channel, combine them as independent, and put it back."""
    if scores == ["combined score"]:
        return pl.col("combined score")
    doubt = pl.lit(1.0)
    for score in scores:
        doubt *= ((1 - pl.col(score)) / (1 - PRIOR)).clip(upper_bound=1)
    return pl.when(pl.max_horizontal(scores) > PRIOR).then((1 - (1 - PRIOR) * doubt).round(9)).otherwise(0.0)


def _export_names(sheet: Sheet, header: Row) -> pl.DataFrame:
    """The website names its nodes by symbol, with STRING's identifier beside them."""
    sides = []
    for node in ("node1", "node2"):
        if (column := header.find(f"{node} string id", f"{node} external id")) is not None:
            rows = sheet.read({"node": header.find(node), "id": column}, header)
            sides.append(names_from(rows, "node", {"id": ID, "node": SYMBOL}))
    return pl.concat([NO_NAMES, *sides])
