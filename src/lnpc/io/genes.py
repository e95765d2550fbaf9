"""A list of genes as people paste it, matched to a data set's proteins."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from lnpc.base.arrays import Ints
from lnpc.base.errors import InputError
from lnpc.core.dataset import Dataset
from lnpc.io.formats import reader_for
from lnpc.io.identifiers import Index
from lnpc.io.names import as_written, examples
from lnpc.io.objects import open_sheet, several
from lnpc.io.sheet import PLACEHOLDERS, Sheet
from lnpc.io.source import is_path
from lnpc.io.tables.columns import protein_column
from lnpc.io.tables.table import NUMBER, read_table, share_of

_HEADING = r"(?i)^(x|(gene|protein|orf|id|symbol|name|entrez|uniprot)s?([ _.]?(id|symbol|name|list)s?)?)$"
_LEAST_ENTREZ_SHARE = 0.9  # of a column of numbers beside one of names; counts match far less often


def match_genes(data: Dataset, genes: Any, aliases: Any = None) -> tuple[Ints, list[tuple[str, str]]]:
    """The rows of the genes in a file or iterable, and each name that has none, with the reason.

    A list of which nothing matches is refused.

    >>> data = Dataset([[0, 1], [1, 0]], [[1], [0]], proteins=["1017", "7157"], symbols=["CDK2", "TP53"])
    >>> match_genes(data, ["Tp53", "2-Sep"])
    (array([1]), [('2-Sep', 'probably changed by a spreadsheet into a date or number')])
    """
    sheets = [open_sheet(item, "aliases") for item in several(aliases)]
    index = Index.of(data, [reader_for(sheet)(sheet) for sheet in sheets])
    if is_path(genes) or hasattr(genes, "columns"):
        names = _listed(open_sheet(genes, "genes"), index)
    elif isinstance(genes, Iterable):
        names = pl.Series([str(gene).strip() for gene in genes], dtype=pl.String)
    else:
        raise InputError(f"genes must be a path, a data frame or a list of names, not {type(genes).__name__}")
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


def _listed(sheet: Sheet, index: Index) -> pl.Series:
    """One column of a table, or every name in a list that is parted by any mix of separators."""
    cells, cell = sheet.cells(), pl.col("cell")
    printed = sheet.stated(r"\A\s*(\[1\]) ") is not None  # R starts each line with its first item's number
    bare = cell.str.replace(r"^\[\d+\]", "") if printed else cell
    words = cells.with_columns(bare.str.extract_all(r"""[^\s,;"'\[\]]+""")).explode("cell").drop_nulls()
    words = words.with_columns(known=index.knows(words["cell"]))
    columns = words.group_by("column").agg(
        pl.col("known").mean(),
        numeric=cell.str.contains(NUMBER).mean() > 0.5,
        lines=pl.col("line").n_unique(),
    )
    full = columns.filter(2 * pl.col("lines") > words["line"].n_unique(), pl.col("lines") > 1)
    unlike = (pl.col("numeric").n_unique() > 1) | (2 * pl.col("known").min() < pl.col("known").max())
    headed = any(re.match(_HEADING, name) for row in sheet.sample[:1] for name in row.cells)
    if len(full) > 1 and not printed and (sheet.separator == "\t" or headed or full.select(unlike).item()):
        return _gene_column(sheet, index)
    heading = cells.head(1).filter(cell.str.contains(_HEADING))["line"]
    return words.filter(pl.col("known") | ~pl.col("line").is_in(heading.implode()))["cell"]


def _gene_column(sheet: Sheet, index: Index) -> pl.Series:
    table = read_table(sheet, index.knows)
    texts = [i for i in table.columns if not table.is_numeric(i)]
    # Beside names, numbers are counts or ranks unless they are plainly the run's Entrez genes.
    entrez = [
        i
        for i in table.columns
        if table.named("entrez|gene ?id", [i])
        or (share_of(index.knows(table.values(i))) >= _LEAST_ENTREZ_SHARE and table.share(i, r"^\d{4}") > 0.5)
    ]
    column, rivals = protein_column(table, index.knows, sorted({*texts, *entrez}) if texts else None)
    if rivals and table.header:
        raise sheet.error(
            f"columns {', '.join(map(table.title, [column, *rivals]))} all name genes; keep one"
        )
    if rivals:  # a list, set out in several columns
        return pl.concat(table.rows[str(i)] for i in [column, *rivals]).drop_nulls()
    return table.rows[str(column)].drop_nulls()
