"""The tables that an evaluation reads beside its data set: other tools' scores, and their truth."""

import polars as pl

from lnpc.core.dataset import Dataset
from lnpc.io.identifiers import Index
from lnpc.io.names import as_written, examples
from lnpc.io.networks.links import numbers
from lnpc.io.sheet import Sheet

_CAFA_KEYWORDS = r"^(AUTHOR|MODEL|KEYWORDS|ACCURACY|END)(\s|$)"
_HEADINGS = {
    "protein": ("protein", "target", "gene", "entryid"),
    "term": ("term", "go", "go id", "go term"),
    "score": ("probability", "score", "confidence", "ia"),
}


def read_columns(sheet: Sheet, *names: str) -> pl.DataFrame:
    """Some of protein, term and score: in that order, unless a header places them. Scores are numbers."""
    header = sheet.header("|".join(_HEADINGS["term"]))
    found = [header and header.find(*_HEADINGS[name]) for name in names]
    columns = {name: i if None in found else found[i] for i, name in enumerate(names)}

    def checked(rows: pl.DataFrame) -> pl.DataFrame:
        if rows[names[0]].rle().struct["value"].str.contains(_CAFA_KEYWORDS).any():  # runs are few
            rows = rows.filter(~pl.col(names[0]).str.contains(_CAFA_KEYWORDS).fill_null(False))
        cause = f"each line needs these cells: {', '.join(names)}"
        sheet.refuse(rows, pl.any_horizontal(pl.col(names).is_null()), cause)
        if "score" in names:
            rows = rows.with_columns(score=numbers(sheet, rows, "score", "score"))
        texts = [name for name in names if name != "score"]
        guarded = [name for name in texts if rows[name].str.starts_with("'").any()]
        return rows.with_columns(as_written(pl.col(guarded))).with_columns(pl.col(texts).cast(pl.Categorical))

    sheet.log.format = "table"
    rows = sheet.read(columns, header, checked)
    if rows.is_empty():
        raise sheet.error("it has no data")
    sheet.log.counts["rows"] = len(rows)
    return rows


def read_scores(sheet: Sheet) -> pl.DataFrame:
    """Protein, term, and a score from 0 to 1."""
    rows = read_columns(sheet, "protein", "term", "score")
    sheet.refuse(rows, pl.col("score") > 1, "scores must lie between 0 and 1, not {}", "score")
    return rows


def rows_of(data: Dataset, sheet: Sheet, names: pl.Series, least: float = 0.5) -> pl.DataFrame:
    """`protein` and `row`, by any name that `load` knew. More than the share `least` must match.

    The others go to the sheet's log.
    """
    proteins, names = pl.Series(data.proteins, dtype=pl.String), names.cast(pl.String).drop_nulls().unique()
    found, missing = Index.of(data).match(names)
    matched = len(names) - len(missing)
    if matched <= least * min(len(names), len(proteins)):
        raise sheet.error(
            f"{matched:,} of its {len(names):,} names match the network. "
            f"It has {examples(missing['owner'].sort())}; the network has {examples(proteins)}"
        )
    sheet.log.unmatched = [
        {"identifier": name, "file": sheet.log.name, "reason": reason}
        for name, reason in missing.sort("owner").rows()
    ]
    rows = pl.DataFrame({"protein": proteins, "row": range(len(proteins))})
    return found.join(rows, on="protein").select("row", protein="owner").unique()
