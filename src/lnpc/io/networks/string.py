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
        cells = {
            row.cell(i)
            for row in sheet.sample
            if row.line > header.line
            for i in [*held, total]
            if i is not None
        }
        values = [float(cell) for cell in cells if re.fullmatch(r"\d+(\.\d*)?", cell)]
        self.scale = 1000 if max(values, default=0) > 1 else 1

    def weighted(self, rows: pl.DataFrame) -> pl.DataFrame:
        """`a`, `b`, `weight` and each channel's score, from rows that have `columns` as text."""
        sheet, scores = self.sheet, list(self.columns)
        if sheet.nodes is not None or sheet.log.format != "string":
            rows = rows.with_columns(pl.col(scores).fill_null("0"))  # Cytoscape leaves out the empty channels
        rows = rows.with_columns(numbers(sheet, rows, name, "score") / self.scale for name in scores)
        for line in rows.filter(pl.max_horizontal(scores) > 1)["line"].head(1):
            raise sheet.error(f"a score is above {self.scale}, the top of STRING's scale", line)
        for line in rows.filter(pl.col("a").is_null() | pl.col("b").is_null())["line"].head(1):
            raise sheet.error("a link needs two identifiers", line)
        each = {name: _combined([own for own in scores if own.startswith(name)]) for name in self.channels}
        rows = rows.select(
            pl.col("a", "b"),
            *((1000 * score).round().cast(pl.UInt16).alias(name) for name, score in each.items()),
            weight=_combined(scores) if each else pl.col("combined score"),
        )
        rows = sheet.log.drop(
            rows, pl.col("weight") == 0, "rows with no evidence in the channels used (see --channels)"
        )
        if taxon := sheet.options.taxon:
            foreign = pl.col("a").str.extract(r"^(\d+)\.").is_in([taxon, species(taxon)]).not_()
            rows = sheet.log.drop(rows, foreign, f"rows not within taxon {taxon}")
        least = sheet.options.min_score
        rows = above_cut_off(sheet, rows, pl.col("weight"), least / 1000 if least and least > 1 else least)
        return rows.with_columns(pl.col("a", "b").cast(pl.Categorical))

    def links(self, rows: pl.DataFrame) -> Links:
        rows = rows if "weight" in rows.columns else self.weighted(rows)
        return Links(
            rows, channels=self.channels, scored=True, circular=is_circular(self.channels or self.columns)
        )


def recognises(sheet: Sheet) -> bool:
    return sheet.header(*_HEADER) is not None


def read(sheet: Sheet, knows: Knows) -> Links:
    header = sheet.required_header(*_HEADER)
    scores = Scores(sheet, header)
    a, b = (header.find(*names.split("|")) for names in _HEADER[:2])
    links = scores.links(sheet.read({"a": a, "b": b, **scores.columns}, header, scores.weighted))
    first = next((" ".join(row.cells) for row in sheet.sample if row.line > header.line), "")
    taxon = re.search(r"(?:^| )(\d+)\.[A-Za-z]", first)
    sheet.log.taxon = sheet.options.taxon or (taxon[1] if taxon else None)
    if release := re.search(r"\.v(\d+\.\d+)\.", sheet.log.name):
        sheet.log.release = release[1]
    links.names = pl.concat(
        [NO_NAMES, *_other_names(sheet, header, a, "1", "a"), *_other_names(sheet, header, b, "2", "b")]
    )
    return links


def scores_in(table: Table) -> Scores | None:
    """STRING's scores in a table of another layout, such as stringApp's."""
    numeric = [i for i in table.columns if table.is_numeric(i)]
    channels = [i for i in numeric if _channel(table.name(i))]
    total = [
        i
        for i in numeric
        if table.name(i) in _TOTAL and table.share(i, r"^(\d{1,3}(\.0)?|1000|0?[.,]\d+)$") == 1
    ]
    own_weight = table.named("^weight$") and not channels
    return (
        Scores(table.sheet, table.header)
        if table.header and (total or len(channels) > 2) and not own_weight
        else None
    )


def is_circular(headings: Iterable[str]) -> bool:
    return any(name in _TOTAL or _channel(name) in _CIRCULAR for name in headings)


def _channel(heading: str) -> str | None:
    name = heading.removeprefix("stringdb ").removesuffix(" transferred")
    return next((channel for channel, spellings in CHANNELS.items() if re.fullmatch(spellings, name)), None)


def _asked_channel(name: str) -> str:
    if channel := _channel(name.lower().replace("_", " ").replace("-", "").replace("bour", "bor")):
        return channel
    raise InputError(f"STRING has no channel {name!r}; choose from {', '.join(CHANNELS)}, or all")


def _combined(scores: list[str]) -> pl.Expr:
    """STRING's own rule: take the prior out of each channel, combine them as independent, and put it back."""
    doubt = pl.lit(1.0)
    for score in scores:
        doubt *= ((1 - pl.col(score)) / (1 - PRIOR)).clip(upper_bound=1)
    return pl.when(pl.max_horizontal(scores) > PRIOR).then((1 - (1 - PRIOR) * doubt).round(9)).otherwise(0.0)


def _other_names(sheet: Sheet, header: Row, end: int | None, number: str, letter: str) -> list[pl.DataFrame]:
    """The website and the API give a symbol and an identifier side by side."""
    identifier = header.find(f"node{number} string id", f"node{number} external id", f"stringid {letter}")
    if identifier is None:
        return []
    columns = {
        "end": end,
        "id": identifier,
        "symbol": header.find(f"node{number}", f"preferredname {letter}"),
    }
    return [names_from(sheet.read(columns, header), "end", {"id": ID, "symbol": SYMBOL})]
