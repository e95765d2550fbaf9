"""CAFA's protein-centric metrics, for one aspect, as `cafaeval` 1.3 computes them by default."""

from typing import Any

import numpy as np
from scipy import sparse

from lnpc.arrays import Floats, Sparse
from lnpc.hierarchy import Hierarchy
from lnpc.linalg.jit import kernel

# cafaeval's own, rounding included: 23 of them lie just above their names, so 0.06 misses "0.06".
THRESHOLDS = np.arange(0.01, 1, 0.01)

Curve = dict[str, Floats]


def above_lowest_threshold(probabilities: Floats) -> Sparse:
    """The only probabilities that these metrics can see, as a sparse matrix."""
    rows, width = probabilities.shape
    kept = np.flatnonzero(probabilities >= THRESHOLDS[0].item())
    starts = np.searchsorted(kept, np.arange(rows + 1) * width)
    return sparse.csr_array((probabilities.ravel()[kept], kept % width, starts), shape=(rows, width))


def curve(predictions: Sparse, truth: Sparse, information: Floats) -> Curve:
    """The metrics at each threshold, over the proteins that have a true term."""
    proteins = max(np.count_nonzero(np.diff(truth.indptr)), 1)
    sums = _sum_over_proteins(
        *_pattern(predictions), predictions.data.astype(np.float64), *_pattern(truth), information
    )
    (covered, precision, recall, _, _), weighted = sums
    return {
        "threshold": THRESHOLDS.round(2),
        "precision": precision / covered.clip(1),
        "recall": recall / proteins,
        "coverage": covered / proteins,
        "weighted_precision": weighted[1] / weighted[0].clip(1),
        "weighted_recall": weighted[2] / proteins,
        "misinformation": weighted[3] / proteins,
        "remaining_uncertainty": weighted[4] / proteins,
    }


def best_of(points: Curve) -> dict[str, float]:
    """Fmax with the coverage at its threshold, weighted Fmax, and Smin."""
    f1 = _harmonic_mean(points["precision"], points["recall"])
    distance = np.hypot(points["misinformation"], points["remaining_uncertainty"])
    covered = max(np.count_nonzero(points["coverage"]), 1)
    return {
        "fmax": float(f1.max()),
        "weighted_fmax": float(_harmonic_mean(points["weighted_precision"], points["weighted_recall"]).max()),
        "smin": float(distance[:covered].min()),
        "coverage": float(points["coverage"][f1.argmax()]),
    }


def information_accretion(labels: Sparse, hierarchy: Hierarchy | None, annotated: Any) -> Floats:
    """The bits that each term adds to its parents: −log₂ of its share of the proteins with them all.

    A term without parents is set against `annotated`, the number of proteins in its aspect. Both counts
    are raised by one.
    """
    labels = labels.astype(np.int32)
    with_parents = np.broadcast_to(annotated, labels.shape[1])
    if hierarchy is not None:
        members = labels.T.tocsr()
        parents = hierarchy.parents
        counted = _with_all(*_pattern(parents), *_pattern(members), labels.shape[0])
        with_parents = np.where(np.diff(parents.indptr) > 0, counted, with_parents)
    return np.log2((with_parents + 1) / (labels.sum(axis=0) + 1))


def raised_to_ancestors(predictions: Sparse, hierarchy: Hierarchy) -> Sparse:
    """Give every term the largest score among itself and its descendants."""
    given = (*_pattern(predictions), predictions.data.astype(np.float64), *_pattern(hierarchy.ancestors))
    size = _raise(*given, np.empty(0, np.int32), np.empty(0))[-1]
    terms, scores = np.empty(size, np.int32), np.empty(size)
    return sparse.csr_array((scores, terms, _raise(*given, terms, scores)), shape=predictions.shape)


def _pattern(matrix: Sparse) -> tuple[Any, Any]:
    """Row starts and columns, always of the same types, so that each kernel is compiled once."""
    return matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32)


def _harmonic_mean(first: Floats, second: Floats) -> Floats:
    return np.divide(2 * first * second, first + second, out=np.zeros(len(first)), where=first + second > 0)


@kernel
def _sum_over_proteins(
    starts: Any, terms: Any, scores: Floats, true_starts: Any, true_terms: Any, information: Floats
) -> Floats:
    """Plain and weighted × (covered, precision, recall, wrong, missed) × thresholds."""
    sums = np.zeros((2, 5, len(THRESHOLDS)))
    true_for = np.full(len(information), -1)
    passing = np.zeros((2, 2, len(THRESHOLDS) + 1))  # plain and weighted × wrong and right × thresholds met
    for protein in range(len(starts) - 1):
        true = true_terms[true_starts[protein] : true_starts[protein + 1]]
        if not len(true):
            continue
        true_bits = 0.0
        for term in true:
            true_for[term] = protein
            true_bits += information[term]
        passing.fill(0)
        for entry in range(starts[protein], starts[protein + 1]):
            met, right = _thresholds_met(scores[entry]), int(true_for[terms[entry]] == protein)
            passing[0, right, met] += 1
            passing[1, right, met] += information[terms[entry]]
        _add_protein(passing[0], float(len(true)), sums[0])
        _add_protein(passing[1], true_bits, sums[1])
    return sums


@kernel
def _thresholds_met(score: float) -> int:
    met = min(max(int(score * 100) - 1, 0), len(THRESHOLDS))
    while met < len(THRESHOLDS) and score >= THRESHOLDS[met]:
        met += 1
    return met


@kernel
def _add_protein(passing: Floats, true: float, sums: Floats) -> None:
    wrong, right = 0.0, 0.0
    for threshold in range(len(THRESHOLDS) - 1, -1, -1):
        wrong += passing[0, threshold + 1]
        right += passing[1, threshold + 1]
        if wrong + right > 0:
            sums[0, threshold] += 1
            sums[1, threshold] += right / (wrong + right)
        if true > 0:
            sums[2, threshold] += right / true
        sums[3, threshold] += wrong
        sums[4, threshold] += true - right


@kernel
def _with_all(parent_starts: Any, parents: Any, member_starts: Any, members: Any, proteins: int) -> Any:
    """For each term, the number of proteins that have every one of its parents."""
    counts, held = np.zeros(len(parent_starts) - 1, np.int64), np.zeros(proteins, np.int32)
    for term in range(len(counts)):
        own = parents[parent_starts[term] : parent_starts[term + 1]]
        for parent in own:
            for protein in members[member_starts[parent] : member_starts[parent + 1]]:
                held[protein] += 1
                counts[term] += held[protein] == len(own)
        for parent in own:
            for protein in members[member_starts[parent] : member_starts[parent + 1]]:
                held[protein] = 0
    return counts


@kernel
def _raise(
    starts: Any, terms: Any, scores: Floats, above_starts: Any, above: Any, new_terms: Any, new_scores: Floats
) -> Any:
    """Return the new row starts, and fill the new arrays unless they are empty."""
    best, reached = np.zeros(len(above_starts) - 1), np.empty(len(above_starts) - 1, np.int32)
    new_starts = np.zeros(len(starts), np.int64)
    for protein in range(len(starts) - 1):
        count = 0
        for entry in range(starts[protein], starts[protein + 1]):
            term, score = terms[entry], scores[entry]
            if score <= best[term]:  # a descendant has raised this term, and so its ancestors too
                continue
            for place in range(above_starts[term], above_starts[term + 1] + 1):
                target = above[place] if place < above_starts[term + 1] else term
                if best[target] == 0:
                    reached[count] = target
                    count += 1
                best[target] = max(best[target], score)
        first = new_starts[protein]
        for place in range(count):
            if len(new_terms):
                new_terms[first + place], new_scores[first + place] = reached[place], best[reached[place]]
            best[reached[place]] = 0
        new_starts[protein + 1] = first + count
    return new_starts
