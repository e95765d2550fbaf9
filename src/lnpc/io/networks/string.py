"""STRING's scores, in its downloads, its website's and API's tables, and any table or graph that has them."""

import re
from collections.abc import Iterable

import polars as pl

from lnpc.base.errors import InputError
from lnpc.io.names import ID, NO_NAMES, SYMBOL, names_from
from lnpc.io.networks.links import Links, above_cut_off, numbers
from lnpc.io.sheet import Row, Sheet
from lnpc.io.species import species
from lnpc.io.tables.header import Knows
from lnpc.io.tables.table import Table

PRIOR = 0.041
CHANNELS = {
    "neighborhood": "neighborhood( on chromosome)?|nscore",
    "fusion": "(gene )?fusion|fscore",
    "cooccurrence": "(phylogenetic )?cooccurr?ence|pscore",
    "coexpression": "coexpression|ascore",
    "experiments": "experiment(s|al|ally determined interaction)|escore",
    "database": "databases?( annotated)?|dscore",
    "textmining": "(automated )?textmining|tscore",
}
_TOTAL = "combined score", "stringdb score"
_CIRCULAR = ("database", "textmining")  # drawn from the same pathways and papers as the annotations
_HEADER = "protein1|node1|stringid a", "protein2|node2|stringid b", "combined score|dscore"


class Scores:
    """The columns that are combined into a weight."""

    def __init__(self, sheet: Sheet, header: Row) -> None:
        self.sheet, asked = sheet, sheet.options.channels
        held = {i: channel for i, name in enumerate(header.names) if (channel := _channel(name))}
        offered, total = list(dict.fromkeys(held.values())), header.find(*_TOTAL, "score")
        self.channels = [_asked_channel(name) for name in asked if name != "all"]
        self.channels = self.channels or [name for name in offered if asked or name not in _CIRCULAR]
        if total is not None and (asked == ("all",) or not (asked or held)):
            self.channels, self.columns = [], {"combined score": total}
        elif self.channels and set(self.channels) <= set(offered):
            self.columns = {f"{name} {i}": i for i, name in held.items() if name in self.channels}
            sheet.log.counts["channels"] = self.channels
        else:
            raise sheet.error(f"choose --channels among those that it has: {', '.join(offered) or 'none'}")
        # The downloads count to 1000; the website's scores are fractions.
        first = (row.cell(i) for row in sheet.sample if row.line > header.line for i in self.columns.values())
        self.scale = 1000 if any(re.fullmatch(r"([2-9]|\d{2,})(\.0)?", cell) for cell in first) else 1

    def weighted(self, rows: pl.DataFrame) -> pl.DataFrame:
        """`a`, `b`, `weight` and each channel's score, from rows that have `columns` as text."""
        sheet, scores = self.sheet, list(self.columns)
        if sheet.log.format != "string":
            rows = rows.with_columns(pl.col(scores).fill_null("0"))  # Cytoscape leaves out the empty channels
        values = rows.select(pl.col(scores).cast(pl.UInt16, strict=False))  # far quicker, for the downloads
        if any(values.null_count().row(0)):
            values = pl.DataFrame([numbers(sheet, rows, name, "score") for name in scores])
        rows, top = rows.with_columns(values), self.scale
        sheet.refuse(rows, pl.max_horizontal(scores) > top, f"a score is above {top}, the top of the scale")
        sheet.refuse(rows, pl.col("a").is_null() | pl.col("b").is_null(), "a link needs two identifiers")
        prior = PRIOR * top if self.channels else 0
        rows = sheet.log.drop(
            rows, pl.max_horizontal(scores) <= prior, "rows with evidence only in other --channels"
        )
        each = {
            name: _combined([own for own in scores if own.startswith(name)], top) for name in self.channels
        }
        channels = ((1000 * score + 0.5).cast(pl.UInt16).alias(name) for name, score in each.items())
        rows = rows.select("a", "b", *channels, weight=_combined(scores, top))
        if taxon := sheet.options.taxon:
            foreign = pl.col("a").str.extract(r"^(\d+)\.").is_in([taxon, species(taxon)]).not_()
            rows = sheet.log.drop(rows, foreign, f"rows not within taxon {taxon}")
        least = sheet.options.min_score
        rows = above_cut_off(sheet, rows, pl.col("weight"), least / 1000 if least and least > 1 else least)
        return rows.with_columns(pl.col("a", "b").cast(pl.Categorical))

    def links(self, rows: pl.DataFrame, names: pl.DataFrame) -> Links:
        circular = is_circular(self.channels or self.columns)
        return Links(rows, names, channels=self.channels, scored=True, circular=circular)


def recognises(sheet: Sheet) -> bool:
    return sheet.header(*_HEADER) is not None


def read(sheet: Sheet, knows: Knows) -> Links:
    header = sheet.required_header(*_HEADER)
    scores = Scores(sheet, header)
    ends = header.columns(a=_HEADER[0], b=_HEADER[1])
    first = next((" ".join(row.cells) for row in sheet.sample if row.line > header.line), "")
    sheet.log.taxon = sheet.options.taxon or next(iter(re.findall(r"(?:^| )(\d+)\.[A-Za-z]", first)), None)
    sheet.log.release = next(iter(re.findall(r"\.v(\d+\.\d+)\.", sheet.log.name)), None)
    names = NO_NAMES
    for end, node in ("a", "node1"), ("b", "node2"):  # the website and the API give symbols too
        own = header.columns(
            id=f"{node} string id|{node} external id|stringid {end}", symbol=f"{node}|preferredname {end}"
        )
        if own["id"] is not None:
            rows = sheet.read(own | {end: ends[end]}, header)
            names = pl.concat([names, names_from(rows, end, {"id": ID, "symbol": SYMBOL})])
    return scores.links(sheet.read(ends | scores.columns, header, scores.weighted), names)


def scores_in(table: Table) -> Scores | None:
    """STRING's scores in a table of another layout, such as stringApp's."""
    channels = [i for i in table.columns if _channel(table.name(i)) and table.is_numeric(i)]
    totals = [
        i for i in table.named("|".join(_TOTAL)) if table.share(i, r"^(\d{1,3}(\.0)?|1000|0?[.,]\d+)$") == 1
    ]
    if table.header and (len(channels) > 2 or (totals and (channels or not table.named("^weight$")))):
        return Scores(table.sheet, table.header)
    return None


def is_circular(headings: Iterable[str]) -> bool:
    return any(name in _TOTAL or _channel(name) in _CIRCULAR for name in headings)


def _channel(heading: str) -> str | None:
    name = heading.removeprefix("stringdb ").removesuffix(" transferred")
    return next((channel for channel, spellings in CHANNELS.items() if re.fullmatch(spellings, name)), None)


def _asked_channel(name: str) -> str:
    if channel := _channel(name.lower().replace("_", " ").replace("-", "").replace("bour", "bor")):
        return channel
    raise InputError(f"STRING has no channel {name!r}; choose from {', '.join(CHANNELS)}, or all")


def _combined(scores: list[str], top: int) -> pl.Expr:
    """STRING's own rule: take the prior out of each channel, combine them as independent, and put it back."""
    if len(scores) == 1:
        return pl.col(scores[0]) / top
    doubt = pl.lit(1 - PRIOR)
    for score in scores:
        doubt *= ((top - pl.col(score)) / (top * (1 - PRIOR))).clip(upper_bound=1)
    return (1 - doubt).round(9)
