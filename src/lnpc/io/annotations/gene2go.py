"""NCBI's gene2go, which holds every species."""

from functools import partial

import polars as pl

from lnpc.io.annotations.statements import GO_ID, Statements
from lnpc.io.identifiers import Index
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet
from lnpc.io.species import species, species_in

_COLUMNS = {"taxon": 0, "protein": 1, "term": 2, "evidence": 3, "qualifier": 4}
_ALWAYS_KEPT = 100  # rows, so that there are examples to show if nothing matches


def recognises(sheet: Sheet, index: Index | None = None) -> bool:
    return sheet.mostly({0: r"\d+", 1: r"\d+", 2: GO_ID, 7: "Function|Process|Component"})


def read(sheet: Sheet, options: Options, index: Index) -> Statements:
    return Statements(
        sheet.read(_COLUMNS, sheet.header("tax id", "geneid"), partial(_wanted, sheet, options, index))
    )


def _wanted(sheet: Sheet, options: Options, index: Index, rows: pl.DataFrame) -> pl.DataFrame:
    """The whole file is too large to hold, so other species go block by block."""
    if options.taxon:
        wanted = species_in("taxon") == species(options.taxon)
    else:
        genes = rows["protein"].drop_nulls().unique()
        wanted = pl.col("protein").is_in(genes.filter(index.knows(genes)).implode()).any().over("taxon")
        wanted |= pl.col("line") < _ALWAYS_KEPT
    return sheet.log.drop(rows, ~wanted, "rows of other species")
