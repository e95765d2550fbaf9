"""Which predictions are listed: every call, each protein's best terms, and each term's best proteins."""

from typing import Any

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse, cells_of
from lnpc.base.errors import InputError
from lnpc.base.threads import blocks, in_parallel
from lnpc.calibration.consistency import raise_ancestors
from lnpc.core.dataset import Dataset
from lnpc.core.hierarchy import Hierarchy
from lnpc.prediction.answers import Answers, only_thin_evidence
from lnpc.prediction.influence import stored_evidence
from lnpc.prediction.result import ORDERS, Prediction

CELLS_PER_BLOCK, GROUP = 2**20, 16
# Factors that set terms apart, and keep the order within each group.
SPECIFIC_CALL, REDUNDANT, TOO_BROAD = 1e10, 1e-10, 1e-20


def shortlist(prediction: Prediction, top: int, proteins: Any = None, order: str = "informative") -> Answers:
    """The rows of `Prediction.to_frame`."""
    if top < 0:
        raise InputError(f"the number of terms to list must be 0 or more, not {top}")
    if order not in ORDERS:
        raise InputError(f"there is no order {order!r}; choose from {', '.join(ORDERS)}")
    data, calls = prediction.data, _sparse(prediction.calls)
    wanted = np.arange(len(data.proteins)) if proteins is None else np.flatnonzero(data.mask_of(proteins))
    kept = calls + _best_of_terms(prediction, top) if top and proteins is None else calls
    specific = calls if data.hierarchy is None else data.hierarchy.most_specific(calls)

    def choose(some: slice) -> Ints:
        rows = wanted[some]
        worth = prediction.probabilities[rows]
        worth[data.labels[rows].nonzero()] = 0
        if order == "informative":
            _weigh(worth, data, specific[rows])
        within, columns, ranks = _best(worth, top, kept[rows].toarray())
        return np.stack([rows[within], columns, ranks])

    sized = blocks(len(wanted), CELLS_PER_BLOCK // len(data.terms) + 1)
    pieces = in_parallel(choose, sized, "Listing predictions")
    rows, columns, ranks = np.hstack([np.empty((3, 0), int), *pieces])
    return answers_of(prediction, rows, columns, ranks, calls)


def answers_of(prediction: Prediction, rows: Ints, columns: Ints, ranks: Ints, calls: Any = None) -> Answers:
    about = prediction.data, _sparse(prediction.calls) if calls is None else calls, prediction.has_evidence
    probabilities = prediction.probabilities[rows, columns]
    return Answers(*about, stored_evidence(prediction), rows, columns, probabilities, ranks)


def _sparse(mask: Any) -> Sparse:
    """Several times quicker than SciPy's own conversion."""
    cells = cells_of(mask)
    return sparse.csr_array((np.ones(len(cells[0]), bool), cells), shape=mask.shape)


def _weigh(worth: Floats, data: Dataset, specific: Sparse) -> None:
    """Turn some proteins' probabilities into what their terms are worth to a reader."""
    worth *= np.where(data.broad, TOO_BROAD, 1).astype(np.float32)
    if data.hierarchy is not None:
        # Expected bits. A term adds little where a descendant is worth more, since that implies it.
        worth *= _information(data, data.hierarchy)
        leading, best_below = specific.nonzero(), worth.copy()
        raise_ancestors(best_below, data.hierarchy)
        redundant = (best_below > worth) & ~data.broad
        redundant[leading] = False
        np.multiply(worth, REDUNDANT, out=worth, where=redundant)
        worth[leading] *= np.where(data.broad[leading[1]], 1, SPECIFIC_CALL)


def _information(data: Dataset, hierarchy: Hierarchy) -> Floats:
    """The bits learned on being told that a protein has each term."""
    depths = np.diff(hierarchy.ancestors.indptr)  # of terms with the same proteins, the deepest says most
    bits = np.log2((data.annotated_counts + 2) / (data.term_sizes + 1))
    bits[data.transferred] = -np.log2(data.priors[data.transferred])
    return (bits * (1 + 1e-5 * depths)).astype(np.float32)


def _best(worth: Floats, top: int, kept: Mask) -> Ints:
    """The row, column and rank of each row's `top` largest entries, and of those that must be `kept`."""
    # The largest of some groups' maxima bound the row's largest from below, and are far quicker to find.
    step = max(1, min(GROUP, worth.shape[1] // (GROUP * max(top, 1))))
    peaks = worth[:, : worth.shape[1] // step * step].reshape(len(worth), step, -1).max(axis=1)
    place = -min(max(top, 1), peaks.shape[1])
    least = np.maximum(np.partition(peaks, place)[:, [place]], np.finfo(np.float32).smallest_subnormal)
    rows, columns = cells_of((worth >= least) | kept)
    by_worth = np.lexsort((-worth[rows, columns], rows))
    rows, columns = rows[by_worth], columns[by_worth]
    ranks = np.arange(1, len(rows) + 1) - np.searchsorted(rows, rows)
    return np.stack([rows, columns, ranks])[:, (ranks <= top) | kept[rows, columns]]


def _best_of_terms(prediction: Prediction, top: int) -> Sparse:
    """Each term's best candidates above chance, in three groups, so that none crowds out another:
    the annotated proteins, the unannotated, and the unannotated that are dubious or have thin evidence.
    """
    data = prediction.data
    doubtful, aspects = data.dubious | only_thin_evidence(data), np.array(data.aspects)

    def choose(terms: Ints) -> Ints:
        aspect, chances = aspects[terms[0]], new_chances(prediction, terms)
        chances[chances <= data.base_rates[terms, None]] = 0
        group = np.where(data.annotated_in[aspect], 0, 1 + doubtful)
        cells, reached = [np.empty((2, 0), int)], prediction.has_evidence[aspect]
        for rows in (np.flatnonzero((group == own) & reached) for own in np.unique(group[reached])):
            within, places, _ = _best(
                chances.take(rows, axis=1), top, np.zeros((len(terms), len(rows)), bool)
            )
            cells.append(np.stack([rows[places], terms[within]]))
        return np.hstack(cells)

    by_aspect = (np.flatnonzero(aspects == aspect) for aspect in data.annotated_in)
    found = in_parallel(
        choose, [own[some] for own in by_aspect for some in blocks(len(own))], "Listing candidates"
    )
    pairs = np.hstack(found)
    return sparse.csr_array((np.ones(pairs.shape[1], bool), tuple(pairs)), shape=data.labels.shape)


def new_chances(prediction: Prediction, terms: Ints) -> Floats:
    """Terms × proteins: the probabilities, with zero for what is already known."""
    chances = np.ascontiguousarray(prediction.probabilities.take(terms, axis=1).T)
    chances[prediction.data.members[terms].nonzero()] = 0
    return chances
