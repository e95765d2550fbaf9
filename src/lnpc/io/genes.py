"""A list of genes as people paste it, matched to a data set's proteins."""

from typing import Any

import numpy as np
import polars as pl

from lnpc.base.arrays import Ints
from lnpc.base.errors import InputError
from lnpc.core.dataset import Dataset
from lnpc.io.alignment import examples
from lnpc.io.formats import reader_for
from lnpc.io.identifiers import Aliases, Index
from lnpc.io.layout import read_table
from lnpc.io.log import Log
from lnpc.io.names import as_written
from lnpc.io.networks.links import NUMBER
from lnpc.io.objects import open_sheet, several
from lnpc.io.sheet import PLACEHOLDERS, Sheet
from lnpc.io.source import is_path

_HEADING = r"(?i)^(x|(gene|protein|orf|id|symbol|name|entrez|uniprot)s?([ _.]?(id|symbol|name|list)s?)?)$"


def match_genes(data: Dataset, genes: Any, aliases: Any = None) -> tuple[Ints, list[tuple[str, str]]]:
    """The rows of the genes in a file or iterable, and each name that has none, with the reason.

    A list of which nothing matches is refused.

    >>> data = Dataset([[0, 1], [1, 0]], [[1], [0]], proteins=["1017", "7157"], symbols=["CDK2", "TP53"])
    >>> match_genes(data, ["Tp53", "2-Sep"])
    (array([1]), [('2-Sep', 'probably changed by a spreadsheet into a date or number')])
    """
    index = Index.of(data, read_aliases(aliases)[0])
    if is_path(genes) or hasattr(genes, "columns"):
        names = _listed(open_sheet(genes, "genes"), index)
    else:
        names = pl.Series([str(gene).strip() for gene in genes], dtype=pl.String)
    names = pl.select(as_written(pl.lit(names))).to_series()
    names = names.filter(~names.is_in([*PLACEHOLDERS, ""])).unique(maintain_order=True)
    if names.is_empty():
        raise InputError(f"{genes if is_path(genes) else 'the list'}: it names no gene")
    found, missing = index.match(names)
    if found.is_empty():
        raise InputError(
            f"{genes if is_path(genes) else 'the list'} names no protein of the network. It has "
            f"{examples(names)}; the network has {examples(index.proteins)}. "
            "--aliases can join two kinds of name"
        )
    reasons = dict(missing.iter_rows())
    rows = np.flatnonzero(index.proteins.is_in(found["protein"].implode()).to_numpy())
    return rows, [(name, reasons[name]) for name in names if name in reasons]


def read_aliases(given: Any) -> tuple[list[Aliases], list[Log]]:
    sheets = [open_sheet(item, "aliases") for item in several(given)]
    return [reader_for(sheet).read(sheet) for sheet in sheets], [sheet.log for sheet in sheets]


def _listed(sheet: Sheet, index: Index) -> pl.Series:
    """One column of a table, or every name in a list that is parted by any mix of separators."""
    cells = sheet.cells()
    words = (
        cells.with_columns(pl.col("cell").str.extract_all(r"""[^\s,;"'\[\]]+""")).explode("cell").drop_nulls()
    )
    words = words.with_columns(known=index.knows(words["cell"]))
    numeric = pl.col("cell").str.contains(NUMBER).mean() > 0.5
    columns = words.group_by("column").agg(
        pl.col("known").mean(), numeric=numeric, lines=pl.col("line").n_unique()
    )
    full = columns.filter(2 * pl.col("lines") > words["line"].n_unique(), pl.col("lines") > 1)
    unlike = (pl.col("numeric").n_unique() > 1) | (2 * pl.col("known").min() < pl.col("known").max())
    if len(full) > 1 and (sheet.separator == "\t" or full.select(unlike).item()):
        return _gene_column(sheet, index)
    heading = cells.head(1).filter(pl.col("cell").str.contains(_HEADING))["line"]
    return words.filter(pl.col("known") | ~pl.col("line").is_in(heading.implode()))["cell"]


def _gene_column(sheet: Sheet, index: Index) -> pl.Series:
    table = read_table(sheet, index.knows_one)
    fits = {i: index.knows(table.values(i)).sum() for i in table.columns}
    # Counts and ranks beside the genes could pass for Entrez numbers, so names come first.
    good = [i for i in table.columns if fits[i] >= max(fits.values()) / 2]
    best = min(good, key=lambda i: (i not in table.named(_HEADING), table.share(i, NUMBER) > 0.5))
    return table.rows[str(best)].drop_nulls()
