"""Folds and groups that the user gives, as a file, a frame, a mapping, or a value for each protein."""

from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.arrays import Ints
from lnpc.core.dataset import Dataset
from lnpc.evaluation.reading import rows_of
from lnpc.io.log import Log
from lnpc.io.names import as_written
from lnpc.io.objects import open_sheet
from lnpc.io.sheet import Sheet

_HEADINGS = "protein|gene|family|group|cluster|orthogroup"


def given_folds(data: Dataset, given: Any, logs: list[Log]) -> Ints:
    """Repeats × n: each protein's fold, from 1 in the order of their names, or 0 if it is not listed."""
    sheet = _open(data, given, "folds", logs)
    header = sheet.header("fold")
    columns = {"protein": 0, "fold": 1, "repeat": None}
    if header:
        columns = {
            "protein": header.find("protein") or 0,
            "fold": header.find("fold"),
            "repeat": header.find("repeat"),
        }
    listed = sheet.read(columns, header).with_columns(as_written(pl.col("protein")))
    rows = listed.join(rows_of(data, sheet, listed["protein"]), on="protein").sort("line")
    sheet.refuse(rows, pl.col("fold").is_null(), "each line needs a protein and its fold")
    rows = rows.with_columns(repeat=_ranks("repeat"), fold=_ranks("fold"))
    twice = rows.filter(pl.col("fold") != pl.col("fold").first().over("row", "repeat"))
    for line, protein in twice.select("line", "protein").head(1).rows():
        raise sheet.error(f"{protein} is in two folds", line)
    repeats, proteins, folds = rows.select("repeat", "row", "fold").to_numpy().T
    assigned = np.zeros((repeats.max(), len(data.proteins)), np.int64)
    assigned[repeats - 1, proteins] = folds
    return assigned


def given_groups(data: Dataset, given: Any, logs: list[Log]) -> Ints:
    """A group number for each protein. Names on one line belong together, and so do lines that share a name.

    That serves a protein and its family, pairs of paralogues, and a family's members alike.
    """
    from scipy.sparse.csgraph import connected_components

    sheet = _open(data, given, "groups", logs)
    cells = sheet.cells().select("line", "column", protein=as_written(pl.col("cell")))
    if not (cells["column"] > 0).any():
        raise sheet.error("each line needs a protein and its group, or several proteins")
    numbered = _numbers_groups(cells)
    cells = cells.with_columns(protein=pl.when(numbered).then("\t" + pl.col("protein")).otherwise("protein"))
    cells = cells.join(rows_of(data, sheet, cells["protein"], least=0), on="protein", how="left")
    # Past the second column, scores and descriptions must not tie lines together.
    cells = cells.filter((pl.col("column") < 2) | (pl.col("row").is_not_null().mean().over("column") > 0.5))
    meant = _meant_as_proteins(sheet, cells)
    sheet.log.unmatched = [entry for entry in sheet.log.unmatched if entry["identifier"] in meant]
    n = len(data.proteins)
    names = pl.col("row").fill_null(n - 1 + pl.col("protein").rank("dense").cast(pl.Int64))
    ends = cells.with_columns(name=names).select("name", first=pl.first("name").over("line")).to_numpy().T
    links = sparse.csr_array((np.ones(len(cells)), tuple(ends)), shape=(n + len(cells),) * 2)
    return connected_components(links, directed=False)[1][:n]


def _open(data: Dataset, given: Any, role: str, logs: list[Log]) -> Sheet:
    if (
        isinstance(given, np.ndarray | list | pl.Series)
        and len(given) == len(data.proteins)
        and np.ndim(given[0]) == 0
    ):
        given = [(protein, f"{role} {value}") for protein, value in zip(data.proteins, given, strict=True)]
    sheet = open_sheet(given, role)
    sheet.log.format = "table"
    logs.append(sheet.log)
    return sheet


def _meant_as_proteins(sheet: Sheet, cells: pl.DataFrame) -> set[str]:
    """The names in the columns of proteins. A heading, or the name of a family, is no failure to match."""
    header = sheet.header(_HEADINGS)
    share = pl.col("row").is_not_null().mean().over("column")
    body = cells.filter(pl.col("line") != (header.line if header else 0))
    return set(body.filter(2 * share > share.max())["protein"])


def _ranks(column: str) -> pl.Expr:
    """1, 2, … in the order of the names, so that 10 follows 9."""
    names = pl.col(column).fill_null("")
    return pl.struct(length=names.str.len_chars(), name=names).rank("dense").cast(pl.Int64)


def _numbers_groups(cells: pl.DataFrame) -> pl.Expr:
    """Whether a cell's column counts groups from 0 or 1. Such numbers could pass for Entrez identifiers."""
    numbers = pl.col("protein").cast(pl.Int64, strict=False).drop_nulls()
    counting = (numbers.max() <= numbers.n_unique()) & (numbers.n_unique() < numbers.len())
    columns = cells.group_by("column").agg(counting=counting).filter("counting")["column"]
    return pl.col("column").is_in(columns.implode()) if len(columns) == 1 else pl.lit(False)
