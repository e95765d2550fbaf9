"""The calls as GAF and GMT, which enrichment tools read. Both say that they are predictions."""

from __future__ import annotations

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base import __version__
from lnpc.base.arrays import Ints
from lnpc.base.errors import InputError
from lnpc.io.writing import spelled_out

if TYPE_CHECKING:
    from lnpc.core.dataset import Dataset
    from lnpc.prediction.result import Prediction

RELATIONS = {"P": "involved_in", "F": "enables", "C": "located_in"}
COMPLEX = "GO:0032991"  # a protein is part_of one of these, and not located_in it
UNIDENTIFIED = "32644"  # NCBI's taxon; GAF requires one


def require_go_terms(data: Dataset) -> None:
    for term, aspect in zip(data.terms, data.aspects, strict=True):
        if not term.startswith("GO:"):
            raise InputError(f"a GAF file holds only GO terms, and {term!r} is none: use --export gmt")
        if aspect not in RELATIONS:
            raise InputError(f"a GAF file states the aspect of {term}, which only --ontology FILE can give")


def write_gaf(prediction: Prediction, rows: Ints, path: Path) -> None:
    """GAF 2.2 of the most specific calls, which imply the others. IEA says that no curator has seen them."""
    from lnpc.report.sources import taxon

    data, calls = prediction.data, sparse.csr_array(prediction.calls)[rows]
    relations = np.array([RELATIONS[aspect] for aspect in data.aspects], object)
    if data.hierarchy is not None:
        calls = data.hierarchy.most_specific(calls)
        if COMPLEX in data.terms:
            complex_ = data.terms.index(COMPLEX)
            relations[[complex_, *data.hierarchy.ancestors[:, [complex_]].nonzero()[0]]] = "part_of"
    within, columns = calls.sorted_indices().nonzero()
    today = datetime.now(UTC)
    lines = pl.DataFrame(
        {
            "id": pl.Series(data.proteins).gather(rows[within]),
            "symbol": pl.Series(data.symbols).gather(rows[within]).replace("", None),
            "relation": pl.Series(relations.tolist()).gather(columns),
            "term": pl.Series(data.terms).gather(columns),
            "aspect": pl.Series(data.aspects).gather(columns),
        }
    ).select(
        pl.format(
            f"lnpc\t{{}}\t{{}}\t{{}}\t{{}}\tlnpc:{__version__}\tIEA\t\t{{}}\t\t\tprotein\t"
            f"taxon:{taxon(data) or UNIDENTIFIED}\t{today:%Y%m%d}\tlnpc\t\t",
            spelled_out(pl.col("id")),
            spelled_out(pl.coalesce("symbol", "id")),
            "relation",
            spelled_out(pl.col("term")),
            "aspect",
        )
    )
    with path.open("wb") as file:
        file.write(f"!gaf-version: 2.2\n!generated-by: lnpc\n!date-generated: {today:%Y-%m-%d}\n".encode())
        file.write(b"!Computational predictions, which no curator has reviewed.\n")
        lines.write_csv(file, include_header=False, quote_style="never")


def write_gmt(prediction: Prediction, rows: Ints, path: Path) -> None:
    """A line for each term, with every protein called for it: readers of GMT know no hierarchy."""
    data = prediction.data
    within, columns = np.nonzero(prediction.calls[rows])
    calls = pl.DataFrame(
        {
            "term": pl.Series(data.terms).gather(columns),
            "name": pl.Series(data.term_names).gather(columns),
            "protein": pl.Series(data.proteins).gather(rows[within]),
        }
    ).select(spelled_out(pl.all()))
    sets = calls.group_by("term", "name").agg(pl.col("protein").str.join("\t")).sort("term")
    marked = pl.format("{} (computational prediction by lnpc)", "name").str.strip_chars_start()
    with path.open("wb") as file:
        sets.with_columns(name=marked).write_csv(
            file, separator="\t", include_header=False, quote_style="never"
        )
