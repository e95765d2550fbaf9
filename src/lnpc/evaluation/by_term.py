"""Metrics that compare the proteins within a term. Tied scores count as one threshold."""

from typing import Any

import numpy as np

from lnpc.base.arrays import Floats, Mask, Sparse
from lnpc.linalg.jit import kernel


def ranking_quality(scores: Floats, truth: Sparse) -> tuple[Floats, Floats]:
    """Each column's average precision and AUROC; NaN unless it has a positive and a negative.

    Pairs that score NaN are left out.

    >>> from scipy.sparse import csr_array
    >>> ranking_quality(np.array([[0.9], [0.5], [0.5], [0.1]]), csr_array([[1], [1], [0], [0]]))
    (array([0.83333333]), array([0.875]))
    """
    members = truth.T.tocsr()
    terms, proteins = members.nonzero()
    positives = scores[proteins, terms]
    ordered = scores.T.copy()
    ordered.sort()
    return _walk(ordered, positives[np.lexsort((positives, terms))], members.indptr.astype(np.int64))


def pooled_average_precision(scores: Floats, truth: Sparse) -> float:
    """The average precision of all pairs in one ranking."""
    positives = np.sort(scores[truth.nonzero()])
    return float(_walk(np.sort(scores, axis=None)[None], positives, np.array([0, len(positives)]))[0][0])


def call_quality(calls: Mask, truth: Sparse) -> tuple[Floats, Floats, Floats]:
    """Each column's precision, recall and F1. Without a call, or without a positive, they are 0."""
    proteins, terms = truth.nonzero()
    right = np.bincount(terms, calls[proteins, terms], truth.shape[1])
    called, true = calls.sum(axis=0), np.bincount(terms, minlength=truth.shape[1])
    return right / called.clip(1), right / true.clip(1), 2 * right / (called + true).clip(1)


@kernel
def _walk(ordered: Floats, positives: Floats, starts: Any) -> tuple[Floats, Floats]:
    """Merge each term's ascending scores, NaN last, with the ascending scores of its positives."""
    precision, area = np.full(len(ordered), np.nan), np.full(len(ordered), np.nan)
    for term in range(len(ordered)):
        scores, first, end = ordered[term], starts[term], starts[term + 1]
        count, true = len(scores), end - first
        while count and np.isnan(scores[count - 1]):
            count -= 1
        if not 0 < true < count:
            continue
        precision_sum, rank_sum, below, up_to, first_tied = 0.0, 0.0, 0, 0, first
        for entry in range(first, end):
            while below < count and scores[below] < positives[entry]:
                below += 1
            while up_to < count and scores[up_to] <= positives[entry]:
                up_to += 1
            if positives[entry] > positives[first_tied]:
                first_tied = entry
            precision_sum += (end - first_tied) / (count - below)
            rank_sum += (below + up_to + 1) / 2
        precision[term] = precision_sum / true
        area[term] = (rank_sum - true * (true + 1) / 2) / (true * (count - true))
    return precision, area
