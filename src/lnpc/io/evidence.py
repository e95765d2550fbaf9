"""Domains, features and hits: read, and then aligned to the proteins of a run."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.arrays import Ints
from lnpc.evidence.domains import Domains
from lnpc.evidence.homology import Homology
from lnpc.evidence.protocol import Evidence
from lnpc.evidence.vectors import Features
from lnpc.io.features import read_features
from lnpc.io.formats import reader_for
from lnpc.io.hits import read_hits
from lnpc.io.identifiers import Index
from lnpc.io.matching import usable_rows
from lnpc.io.names import NO_NAMES
from lnpc.io.sheet import Sheet
from lnpc.io.tables.header import Knows


class EvidenceFile(NamedTuple):
    sheet: Sheet
    rows: pl.DataFrame
    """With `protein`, as the file names it."""
    aligned: Callable[[pl.DataFrame, Index, Ints], Evidence]
    """Takes the rows with the `row` of each one's protein, the run's proteins, and their lengths."""
    names: pl.DataFrame = NO_NAMES
    circular: bool = False


def _domains(sheet: Sheet, knows: Knows) -> EvidenceFile:
    statements = reader_for(sheet, sheet.options.annotation_format, knows)(sheet, knows)
    stated = usable_rows(sheet, statements).filter(~pl.col("negated"))
    if 2 * stated["term"].str.starts_with("GO:").sum() > len(stated):
        raise sheet.error("its GO terms are annotations, not domains; they go with -a")

    def aligned(rows: pl.DataFrame, index: Index, lengths: Ints) -> Domains:
        about = [pl.min("term_name").over("term")] if "term_name" in rows.columns else []
        titles = rows.select(pl.concat_str("term", *about, separator=" ", ignore_nulls=True)).to_series()
        names = titles.unique().sort()
        sheet.log.counts["domains"] = len(names)
        at = rows["row"].to_numpy(), names.search_sorted(titles).to_numpy()
        return Domains(
            sparse.csr_array((np.ones(len(rows)), at), (len(lengths), len(names))), names.to_list()
        )

    return EvidenceFile(sheet, stated, aligned, statements.names)


def _features(sheet: Sheet, knows: Knows) -> EvidenceFile:
    proteins, matrix, circular = read_features(sheet, knows)

    def aligned(rows: pl.DataFrame, index: Index, lengths: Ints) -> Features:
        """A protein with several rows, as for several probes, gets their mean."""
        at = rows["row"].to_numpy(), rows["place"].to_numpy()
        gather = sparse.csr_array((np.ones(len(rows), np.float32), at), (len(lengths), len(matrix)))
        sheet.log.counts["repeats"] = len(rows) - rows["row"].n_unique()
        with np.errstate(invalid="ignore"):
            return Features((gather @ np.nan_to_num(matrix)) / (gather @ ~np.isnan(matrix)))

    return EvidenceFile(
        sheet, proteins.to_frame("protein").with_row_index("place"), aligned, circular=circular
    )


def _hits(sheet: Sheet, knows: Knows) -> EvidenceFile:
    def aligned(rows: pl.DataFrame, index: Index, lengths: Ints) -> Homology:
        found = index.match(rows["target"].unique()).found
        found = found.select(target="owner", other=index.proteins.search_sorted(found["protein"]))
        rows = rows.join(found, on="target", how="left", maintain_order="left")
        rows = sheet.log.drop(rows, pl.col("other").is_null(), "hits to proteins outside this run")
        if rows.is_empty():
            raise sheet.error("no hit is to a protein of this run; search the proteins against themselves")
        # Without its sequence, a protein's alignment with itself gives its length.
        itself = pl.col("end").filter(pl.col("row") == pl.col("other")).max().over("row")
        length = pl.coalesce("length", pl.Series(lengths[rows["row"].to_numpy()]).replace(0, None), itself)
        coverage = (((pl.col("end") - pl.col("start")).abs() + 1) / length).clip(0, 1)
        hits = rows.select(pl.col("row", "other").cast(pl.Int64), "bits", "identity", coverage)
        return Homology(len(lengths), *(column.to_numpy() for column in hits))

    return EvidenceFile(sheet, read_hits(sheet), aligned)


READERS = {"hits": _hits, "domains": _domains, "features": _features}
"""For each argument of `load`."""
