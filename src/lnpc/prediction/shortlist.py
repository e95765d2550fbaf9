"""The table of predictions: each protein's best terms, and every call."""

from typing import Any

import numpy as np
import polars as pl

from lnpc.base.arrays import Floats, Ints
from lnpc.base.errors import InputError
from lnpc.base.threads import blocks, in_parallel
from lnpc.calibration.consistency import raise_ancestors
from lnpc.core.dataset import Dataset
from lnpc.core.hierarchy import Hierarchy
from lnpc.prediction.result import ORDERS, Prediction

CELLS_PER_BLOCK = 2**20
REDUNDANT = np.float32(1e-12)  # puts a term after all others, and keeps the order among such terms


def shortlist(prediction: Prediction, top: int, proteins: Any, order: str) -> pl.DataFrame:
    if top < 0:
        raise InputError(f"the number of terms to list must be 0 or more, not {top}")
    if order not in ORDERS:
        raise InputError(f"there is no order {order!r}; choose from {', '.join(ORDERS)}")
    data = prediction.data
    wanted = np.arange(len(data.proteins)) if proteins is None else np.flatnonzero(data.mask_of(proteins))
    information = None
    if order == "informative" and data.hierarchy is not None:
        information = _information(data, data.hierarchy)
    pieces = in_parallel(
        lambda rows: _choose(prediction, wanted[rows], top, information),
        blocks(len(wanted), CELLS_PER_BLOCK // len(data.terms) + 1),
        "Listing predictions",
    )
    return _describe(prediction, *np.hstack([np.empty((3, 0), int), *pieces]))


def _information(data: Dataset, hierarchy: Hierarchy) -> Floats:
    """The bits learned on being told that a protein has each term."""
    depths = np.diff(hierarchy.ancestors.indptr)  # of terms with the same proteins, the deepest says most
    bits = np.log2((data.annotated_counts + 2) / (data.term_sizes + 1))
    return (bits * (1 + 1e-5 * depths)).astype(np.float32)


def _choose(prediction: Prediction, rows: Ints, top: int, information: Floats | None) -> Ints:
    """The row, column and rank of each pair to list."""
    data = prediction.data
    worth = prediction.probabilities[rows]
    worth[data.labels[rows].nonzero()] = 0
    if information is not None and data.hierarchy is not None:
        # Expected bits. A term adds little where a descendant is worth more, since that implies it.
        worth *= information
        best_below = worth.copy()
        raise_ancestors(best_below, data.hierarchy)
        np.multiply(worth, REDUNDANT, out=worth, where=best_below > worth)
    place = -min(max(top, 1), worth.shape[1])
    least = np.maximum(np.partition(worth, place)[:, [place]], np.finfo(np.float32).smallest_subnormal)
    calls = prediction.calls[rows]
    within, columns = np.divmod(np.flatnonzero((worth >= least) | calls), worth.shape[1])
    by_worth = np.lexsort((-worth[within, columns], within))
    within, columns = within[by_worth], columns[by_worth]
    ranks = np.arange(1, len(within) + 1) - np.searchsorted(within, within)
    return np.stack([rows[within], columns, ranks])[:, (ranks <= top) | calls[within, columns]]


def _describe(prediction: Prediction, rows: Ints, columns: Ints, ranks: Ints) -> pl.DataFrame:
    data = prediction.data
    aspects, aspect_of = np.unique(data.aspects, return_inverse=True)
    reached = np.stack([prediction.has_evidence[aspect] for aspect in aspects])
    stated_cells = np.ravel_multi_index(data.stated.nonzero(), data.labels.shape)
    marks = {
        "no network evidence": ~reached[aspect_of[columns], rows],
        "already stated": np.isin(rows * len(data.terms) + columns, stated_cells),
        "dubious ORF": data.dubious[rows],
    }
    notes = ["; ".join(mark for bit, mark in enumerate(marks) if code >> bit & 1) for code in range(8)]
    return pl.DataFrame(
        {
            "protein": pl.Series(data.proteins).gather(rows),
            "symbol": pl.Series(data.symbols).gather(rows),
            "term": pl.Series(data.terms).gather(columns),
            "term_name": pl.Series(data.term_names).gather(columns),
            "aspect": pl.Series(data.aspects).gather(columns),
            "probability": prediction.probabilities[rows, columns],
            "called": prediction.calls[rows, columns],
            "rank": ranks,
            "note": pl.Series(notes).gather(2 ** np.arange(3) @ np.stack(list(marks.values()))),
        }
    )
