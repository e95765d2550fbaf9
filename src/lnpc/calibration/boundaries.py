"""Where a probability or a score becomes a call."""

import numpy as np

from lnpc.base.arrays import Floats, Mask
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.linalg.jit import kernel

BINS = 400
BIN_FLOORS = np.square(np.arange(BINS) / BINS)  # finest near zero, where most probabilities lie
LEAST_PROBABILITY = 0.05  # for a term that cannot be predicted, F1 is highest when everything is called
BORROWED_POSITIVES = 50


def tally_from_top(probabilities: Floats, labels: Floats, counted: Mask) -> Floats:
    """3 × terms × BINS: the pairs, the true pairs and the summed probability at or above each floor.

    `counted` says which pairs count, and is broadcast to the shape of the block.
    """
    tally = _tally(probabilities, labels, np.broadcast_to(counted, probabilities.shape))
    return tally[:, :, ::-1].cumsum(axis=2)[:, :, ::-1]


def best_f1_boundaries(tally: Floats) -> Floats:
    """The least probability to call for each term.

    A rare term's few positives say little, so its counts are blended with those that the probabilities
    expect. They were calibrated over all terms, and so carry the others' evidence.
    """
    pairs, observed, expected = tally
    own_share = observed[:, :1] / (observed[:, :1] + BORROWED_POSITIVES)
    hits = own_share * observed + (1 - own_share) * expected
    f1 = 2 * hits / np.maximum(pairs + hits[:, :1], 1)
    # For true probabilities, F1 is highest where the boundary is half of it. The height of the peak is much
    # better determined than its place.
    return np.maximum(f1.max(axis=1) / 2, LEAST_PROBABILITY).astype(np.float32)


def score_boundaries(rule: str, scores: Floats, data: Dataset) -> Floats:
    """For each term, the score to exceed under one of the paper's rules, from the whole fit's scores."""
    if rule not in ("balanced", "share"):
        return np.zeros(scores.shape[1], np.float32)
    find = _balanced if rule == "balanced" else _share
    pieces = in_parallel(
        lambda terms: find(scores[:, terms], data, terms), blocks(scores.shape[1]), "Calling"
    )
    return np.concatenate(pieces)


def calls_by_score(rule: str, scores: Floats, boundaries: Floats) -> Mask:
    if rule != "top3" or scores.shape[1] <= 3:
        return scores > boundaries
    # Terms that tie with the fourth are all left out, so that their order does not matter.
    fourth = [np.partition(scores[rows], -4)[:, -4].copy() for rows in blocks(len(scores), 1024)]
    return scores > np.concatenate(fourth)[:, None]


def _balanced(scores: Floats, data: Dataset, terms: slice) -> Floats:
    """Eq. 8: the least e₊/|S₊| + e₋/|S₋| over the training proteins."""
    training = scores[data.annotated].T.copy()
    order = training.argsort(axis=1)
    ascending = np.take_along_axis(training, order, axis=1)
    missed = np.take_along_axis(data.label_block(terms)[data.annotated].T, order, axis=1).cumsum(axis=1)
    rejected = np.arange(1, training.shape[1] + 1) - missed
    errors = missed / np.maximum(missed[:, -1:], 1) + 1 - rejected / np.maximum(rejected[:, -1:], 1)
    following = np.column_stack([ascending[:, 1:], np.full(len(ascending), np.inf, np.float32)])
    errors[ascending == following] = np.inf  # no boundary lies between equal scores
    best = np.arange(len(errors)), errors.argmin(axis=1)
    return np.minimum((ascending[best] + following[best]) / 2, np.nextafter(following[best], -np.inf))


def _share(scores: Floats, data: Dataset, terms: slice) -> Floats:
    candidates = scores if data.annotated.all() else scores[~data.annotated]
    descending = np.sort(candidates.T.copy())[:, ::-1]
    wanted = np.rint(data.term_sizes[terms] / data.annotated.sum() * len(candidates)).astype(int)
    return descending[np.arange(len(wanted)), np.minimum(wanted, len(candidates) - 1)]


@kernel
def _tally(probabilities: Floats, labels: Floats, counted: Mask) -> Floats:
    tally = np.zeros((probabilities.shape[1], BINS, 3))
    for row in range(len(probabilities)):
        for term in range(probabilities.shape[1]):
            if counted[row, term]:
                chance = probabilities[row, term]
                place = min(int(np.sqrt(chance) * BINS), BINS - 1)
                tally[term, place, 0] += 1
                tally[term, place, 1] += labels[row, term]
                tally[term, place, 2] += chance
    return tally.transpose(2, 0, 1)
