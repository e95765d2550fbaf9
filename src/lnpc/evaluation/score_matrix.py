"""Rows of protein, term and score as a sparse matrix. There can be tens of millions, so little is copied."""

from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.evaluation.ancestry import pattern
from lnpc.io.names import examples
from lnpc.io.sheet import Sheet
from lnpc.linalg.jit import kernel


def score_matrix(
    sheet: Sheet, rows: pl.DataFrame, proteins: pl.DataFrame, terms: pl.DataFrame, shape: tuple[int, int]
) -> Sparse:
    """`proteins` gives each name no, one or several `row`s, and `terms` likewise its `column`s.

    A repeated pair keeps its entries apart, where SciPy would add them.
    """
    term_lookup = _lookup(sheet, rows["term"], terms.select("term", "column"))
    protein_lookup = _lookup(sheet, rows["protein"], proteins.select("protein", "row"))
    entries = _sort_by_row(*protein_lookup, *term_lookup, rows["score"].to_numpy(), shape[0])
    return sparse.csr_array(entries, shape)


def _lookup(sheet: Sheet, names: pl.Series, known: pl.DataFrame) -> tuple[Any, ...]:
    """The code of each name, and compressed rows from a code to its numbers."""
    keys, numbers = known.cast({names.name: pl.Categorical}).get_columns()
    codes, known_codes = names.to_physical().to_numpy(), keys.to_physical().to_numpy()
    shape = int(max(codes.max(), known_codes.max(initial=0))) + 1, int(numbers.to_numpy().max(initial=0)) + 1
    table = sparse.csr_array((np.ones(len(known), bool), (known_codes, numbers.to_numpy())), shape)
    unknown = np.count_nonzero((np.diff(table.indptr) == 0)[codes])
    if unknown == len(names):
        theirs = examples(names.unique().cast(pl.String).sort())
        wanted = f", such as {examples(known[names.name])}" if len(known) else ""
        raise sheet.error(f"none of its {names.name}s ({theirs}) is among those to be scored{wanted}")
    sheet.log.count(f"predictions for {names.name}s that are not scored", unknown)
    return codes, *pattern(table)


@kernel
def _sort_by_row(
    proteins: Ints,
    row_starts: Ints,
    rows: Ints,
    terms: Ints,
    column_starts: Ints,
    columns: Ints,
    scores: Floats,
    size: int,
) -> tuple[Floats, Ints, Ints]:
    counts = np.zeros(size + 1, np.int32)
    for line, protein in enumerate(proteins):
        for place in range(row_starts[protein], row_starts[protein + 1]):
            counts[rows[place] + 1] += column_starts[terms[line] + 1] - column_starts[terms[line]]
    starts = np.cumsum(counts).astype(np.int32)
    free, indices, values = starts.copy(), np.empty(starts[-1], np.int32), np.empty(starts[-1])
    for line, protein in enumerate(proteins):
        for place in range(row_starts[protein], row_starts[protein + 1]):
            for entry in range(column_starts[terms[line]], column_starts[terms[line] + 1]):
                indices[free[rows[place]]], values[free[rows[place]]] = columns[entry], scores[line]
                free[rows[place]] += 1
    return values, indices, starts
