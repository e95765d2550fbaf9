"""A prediction in other tools' formats. Each writer takes the rows of the proteins to include."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl
from polars.io.plugins import register_io_source

from lnpc.base.arrays import Ints
from lnpc.base.errors import InputError
from lnpc.base.threads import blocks
from lnpc.io.writing import write_rows
from lnpc.runs.gene_sets import require_go_terms, write_gaf, write_gmt
from lnpc.runs.graphml import write_graphml

if TYPE_CHECKING:
    from lnpc.core.dataset import Dataset
    from lnpc.prediction.result import Prediction

CAFA_MOST_TERMS = 1500
CAFA_LOWEST_SCORE = 0.01  # cafaeval's first threshold


def write_cafa(prediction: Prediction, rows: Ints, path: Path) -> None:
    """As CAFA 5 and cafaeval take it: target, term and a score to three figures, without a header."""
    path.parent.mkdir()
    with path.open("wb") as file:
        for lines in _cafa_lines(prediction, rows):
            write_rows(lines.with_columns(pl.col("score").round_sig_figs(3)), file)


def write_cafa_submission(prediction: Prediction, rows: Ints, path: Path) -> None:
    """As CAFA 2 to 4 take it: between AUTHOR, MODEL and END lines, with exactly two decimals."""
    with path.open("wb") as file:
        file.write(b"AUTHOR lnpc\nMODEL 1\n")
        for lines in _cafa_lines(prediction, rows):
            write_rows(lines.with_columns(pl.col("score").cast(pl.Decimal(3, 2))), file)
        file.write(b"END\n")


def _cafa_lines(prediction: Prediction, rows: Ints) -> Iterator[pl.DataFrame]:
    """Each target's best new terms, best first."""
    data = prediction.data
    # CAFA's tools split a line at any space.
    proteins, terms = (pl.Series(names).str.replace_all(r"\s", "_") for names in (data.proteins, data.terms))
    for block in _row_blocks(rows, len(terms)):
        scores = prediction.probabilities[block]
        scores[data.labels[block].nonzero()] = 0
        row, column = np.nonzero(scores >= CAFA_LOWEST_SCORE)
        pairs = pl.DataFrame({"row": block[row], "column": column, "score": scores[row, column]})
        best = pairs.sort("row", "score", "column", descending=[False, True, False]).filter(
            pl.int_range(pl.len()).over("row") < CAFA_MOST_TERMS
        )
        yield best.select(
            target=proteins.gather(best["row"]), term=terms.gather(best["column"]), score="score"
        )


def write_scores(prediction: Prediction, rows: Ints, path: Path) -> None:
    """A row for every protein and term, with exact names and probabilities."""
    data = prediction.data
    proteins, terms = (pl.Series(names, dtype=pl.Enum(names)) for names in (data.proteins, data.terms))

    def pairs_of(block: Ints) -> pl.DataFrame:
        return pl.DataFrame(
            {
                "protein": proteins.gather(np.repeat(block, len(terms))),
                "term": terms.gather(np.tile(np.arange(len(terms)), len(block))),
                "probability": prediction.probabilities[block].ravel(),
                "called": prediction.calls[block].ravel(),
                "known": data.labels[block].astype(bool).toarray().ravel(),
            }
        )

    def pieces(*_: Any) -> Iterator[pl.DataFrame]:
        return map(pairs_of, _row_blocks(rows, len(terms)))

    with path.open("wb") as file:
        scores = register_io_source(pieces, schema=pairs_of(rows[:0]).schema)
        scores.sink_parquet(file, compression_level=1, row_group_size=1 << 20)


class Export(NamedTuple):
    file: str
    write: Callable[[Prediction, Ints, Path], None]
    purpose: str
    check: Callable[[Dataset], None] = lambda data: None
    """Refuses a data set that the format cannot hold."""


EXPORTS = {
    "gaf": Export("predictions.gaf", write_gaf, "the specific calls, as GO annotations", require_go_terms),
    "gmt": Export("predictions.gmt", write_gmt, "the calls, as gene sets"),
    "cafa": Export("cafa/lnpc.tsv", write_cafa, "for cafaeval"),  # which reads every file of a folder
    "cafa-submission": Export("submission.txt", write_cafa_submission, "for the CAFA challenge"),
    "parquet": Export("scores.parquet", write_scores, "every probability"),
    "cytoscape": Export("network.graphml", write_graphml, "for Cytoscape"),
}


def exports_named(names: str | Iterable[str], data: Dataset | None = None) -> list[Export]:
    """The exports in a list of names, or in one text with commas. They must suit `data`."""
    words = (names if isinstance(names, str) else ",".join(names)).lower().replace(",", " ").split()
    for word in words:
        if word not in EXPORTS:
            raise InputError(f"there is no export {word!r}; choose from {', '.join(EXPORTS)}")
        if data is not None:
            EXPORTS[word].check(data)
    return [export for name, export in EXPORTS.items() if name in words]


def _row_blocks(rows: Ints, terms: int) -> Iterator[Ints]:
    """Blocks of about a million pairs."""
    return (rows[block] for block in blocks(len(rows), max(1, (1 << 20) // max(1, terms))))
