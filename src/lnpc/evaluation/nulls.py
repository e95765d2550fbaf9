"""The nulls' answers in closed form, since they stand in every evaluation and should add no time to it.

A null can tell proteins apart only by degree, so a small table of training rates holds all that it knows.
"""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask
from lnpc.calibration.boundaries import LEAST_PROBABILITY
from lnpc.calibration.consistency import raise_ancestors
from lnpc.core.dataset import Dataset
from lnpc.evaluation.trials import Case, scorable
from lnpc.methods import Method, degree, naive

NULLS: dict[str, Method] = {"naive": naive.fit, "degree": degree.fit}
PRIOR_POSITIVES = 10


def null_answers(fit: Method, training: Dataset, case: Case) -> tuple[Floats, Floats, Mask]:
    """Scores, probabilities and calls for a case. `naive` states each term's frequency, as in CAFA."""
    data = training.select_terms(case.columns)
    doublings = np.log2(data.graph.degrees + 1).astype(int)
    groups = doublings if fit is degree.fit else np.zeros_like(doublings)
    rows = np.flatnonzero(scorable(data)[case.aspect])
    grouping = sparse.csr_array((np.ones(len(rows)), (groups[rows], rows)), (groups.max() + 1, len(groups)))
    sizes = np.bincount(groups[rows], minlength=groups.max() + 1)[:, None]
    rates = _rates((grouping @ data.labels).toarray(), sizes).astype(np.float32)
    if data.hierarchy is not None:
        raise_ancestors(rates, data.hierarchy)
    scores = fit(data, 0).score(slice(None))[case.rows]
    return scores, rates[groups[case.rows]], _best_calls(rates, sizes)[groups[case.rows]]


def _rates(positives: Floats, sizes: Ints) -> Floats:
    """Groups × terms. A rare term's rates follow the trend of all terms over the groups."""
    frequencies = positives.sum(axis=0) / max(sizes.sum(), 1)
    expected = sizes * frequencies.sum()
    trend = (
        frequencies * (positives.sum(axis=1, keepdims=True) + PRIOR_POSITIVES) / (expected + PRIOR_POSITIVES)
    )
    return np.minimum(trend * (positives + PRIOR_POSITIVES) / (sizes * trend + PRIOR_POSITIVES), 1)


def _best_calls(rates: Floats, sizes: Ints) -> Mask:
    """For each term, the groups that give the highest expected F1."""
    at_least = rates[None] >= rates[:, None]  # boundaries × groups × terms
    hits, called = (at_least * rates * sizes).sum(axis=1), (at_least * sizes).sum(axis=1)
    f1 = hits / np.maximum(called + (rates * sizes).sum(axis=0), 1)
    return rates >= np.maximum(rates[f1.argmax(axis=0), np.arange(rates.shape[1])], LEAST_PROBABILITY)
