"""Scores for the annotated proteins that their own labels did not reach."""

from typing import Protocol, runtime_checkable

import numpy as np

from lnpc import progress
from lnpc.arrays import Floats, Ints
from lnpc.dataset import Dataset
from lnpc.methods import Method, Model
from lnpc.threads import blocks, in_parallel

INNER_FOLDS = 5
WITNESSES = 500  # unannotated proteins on which the folds are compared with the whole fit


@runtime_checkable
class SelfCalibrated(Protocol):
    """A model whose scores are log-odds, and already held out for the annotated proteins."""

    held_out_log_odds: Floats


def inner_folds(data: Dataset, seed: int, count: int = INNER_FOLDS) -> list[Ints]:
    """The annotated rows, dealt at random into up to `count` groups."""
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(data.annotated))
    return [np.sort(rows[fold::count]) for fold in range(min(count, len(rows)))]


def hold_out(fit: Method, data: Dataset, seed: int, scores: Floats) -> float:
    """Replace the annotated rows of the whole fit's `scores` by those of fits that did not see them.

    Returns how far the folds' scores spread for each unit that the whole fit's do. A vote among four
    fifths of the labels is a fifth smaller, and calibration has to allow for that.
    """
    unannotated = np.flatnonzero(~data.annotated)
    witnesses = unannotated[:: len(unannotated) // WITNESSES + 1]
    by_folds = np.zeros((len(witnesses), scores.shape[1]), np.float32)
    folds = inner_folds(data, seed)

    def write_fold(model: Model, rows: Ints) -> None:
        def write(terms: slice) -> None:
            block = model.score(terms)
            scores[rows, terms] = block[rows]
            by_folds[:, terms] += block[witnesses] / len(folds)

        in_parallel(write, blocks(scores.shape[1]), "Scoring terms")

    with progress.step("Holding out proteins", len(folds)) as advance:
        for rows in folds:
            write_fold(fit(data.hide(rows), seed), rows)
            advance()
    centres = (data.annotated / data.annotated.sum()).astype(np.float32) @ scores
    whole = (scores[witnesses] - centres).astype(np.float64)
    spread = np.square(whole).sum()
    return float(np.clip(np.sum(whole * (by_folds - centres)) / spread, 0.5, 2)) if spread else 1.0
