"""The heat map of correlations between functions."""

from typing import NamedTuple

import numpy as np

from lnpc.base.arrays import Floats, Ints
from lnpc.core.dataset import Dataset

SHOWN = 20
CANDIDATES = 400
TOO_BROAD = 0.08  # terms held by more than this share of proteins say little
MOST_OVERLAP = 0.6  # of the smaller of two terms


class HeatMap(NamedTuple):
    """Terms, in an order that puts correlated ones side by side."""

    names: list[str]
    correlations: list[list[float]]


def heat_map(data: Dataset) -> HeatMap | None:
    """Pearson's correlation of labels, over the proteins annotated for both terms; None without two terms."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    terms = _distinct_terms(data)
    if len(terms) < 2:
        return None
    correlations = _correlations(data, terms)
    distances = 1 - correlations[np.triu_indices(len(terms), 1)]
    order = leaves_list(linkage(distances, "average", optimal_ordering=True))
    names = [data.term_names[term] or data.terms[term] for term in terms[order]]
    return HeatMap(names, correlations[np.ix_(order, order)].tolist())


def _distinct_terms(data: Dataset) -> Ints:
    """All the terms if they are few; otherwise large ones, no two of which hold much the same proteins."""
    sizes, rates = data.term_sizes, data.base_rates
    if np.count_nonzero(sizes) <= SHOWN:
        return np.flatnonzero(sizes)
    candidates = np.argsort(np.where(rates > TOO_BROAD, rates, -rates), kind="stable")
    candidates = candidates[sizes[candidates] > 0][:CANDIDATES]
    chosen: list[int] = []
    while len(candidates) and len(chosen) < SHOWN:
        chosen.append(candidates[0])
        shared = (data.members[candidates[:1]] @ data.labels).toarray()[0, candidates]
        candidates = candidates[shared <= MOST_OVERLAP * np.minimum(sizes[candidates], sizes[chosen[-1]])]
    return np.array(chosen)


def _correlations(data: Dataset, terms: Ints) -> Floats:
    labels = data.label_block(terms).astype(np.float64)
    counted = np.column_stack([data.annotated_in[data.aspects[term]] for term in terms]).astype(np.float64)
    proteins, positives = counted.T @ counted, labels.T @ counted
    spread = np.sqrt(positives * (proteins - positives))
    covariance, scale = proteins * (labels.T @ labels) - positives * positives.T, spread * spread.T
    return np.divide(covariance, scale, out=np.zeros_like(scale), where=scale > 0).clip(-1, 1)
