"""Scores for the annotated proteins that their own labels did not reach."""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from lnpc.base import progress
from lnpc.base.arrays import Floats, Ints, Mask
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.core.folds import inner_folds
from lnpc.methods import Method, Model

PROBES = 500  # unannotated proteins on which the folds are compared with the whole fit


@runtime_checkable
class SelfCalibrated(Protocol):
    """A model whose scores are log-odds, and already held out for the annotated proteins."""

    held_out_log_odds: Floats


class Drift(NamedTuple):
    """How the folds' scores differ from the whole fit's: a vote among four fifths is a fifth smaller."""

    slope: float
    offsets: Floats

    def apply(self, scores: Floats, rows: Mask) -> None:
        """Put some rows of the whole fit on the folds' scale, which is the one that is calibrated."""
        np.multiply(scores, self.slope, out=scores, where=rows[:, None])
        np.add(scores, self.offsets, out=scores, where=rows[:, None])


def hold_out(fit: Method, data: Dataset, seed: int, scores: Floats) -> Drift:
    """Replace the annotated rows of the whole fit's `scores` by those of fits that did not see them."""
    unannotated = np.flatnonzero(~data.annotated)
    probes = unannotated[:: len(unannotated) // PROBES + 1]
    by_folds = np.zeros((len(probes), scores.shape[1]), np.float32)
    folds = inner_folds(data, seed)

    def write_fold(model: Model, rows: Ints) -> None:
        def write(terms: slice) -> None:
            block = model.score(terms)
            scores[rows, terms] = block[rows]
            by_folds[:, terms] += block[probes] / len(folds)

        in_parallel(write, blocks(scores.shape[1]), "Scoring terms")

    with progress.step("Holding out proteins", len(folds)) as advance:
        for rows in folds:
            write_fold(fit(data.hide(rows), seed), rows)
            advance()
    return _drift(scores[probes], by_folds)


def _drift(whole: Floats, by_folds: Floats) -> Drift:
    if not len(whole):
        return Drift(1.0, np.zeros(whole.shape[1], np.float32))
    centred = whole - whole.mean(axis=0, dtype=np.float64)
    spread = np.square(centred).sum()
    slope = float(np.clip(np.sum(centred * by_folds) / spread, 0.5, 2)) if spread else 1.0
    return Drift(slope, (by_folds - slope * whole).mean(axis=0))
