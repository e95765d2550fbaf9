"""From probabilities to calls."""

import numpy as np

from lnpc.base.arrays import Floats, Mask
from lnpc.base.threads import blocks, in_parallel
from lnpc.calibration.boundaries import LEAST_PROBABILITY, best_f1_boundaries, tally_from_top
from lnpc.calibration.quality import average_precisions
from lnpc.core.dataset import Part
from lnpc.methods.scoring import as_slice

ROWS_AT_ONCE = 1024


def study_held_out(probabilities: Floats, part: Part) -> Floats:
    """Each term's F1 boundary and its average precision, from the annotated proteins' held-out rows."""

    def study(terms: slice) -> Floats:
        block = np.ascontiguousarray(probabilities[:, as_slice(part.columns[terms])])
        tally = tally_from_top(block, part.data.label_block(terms), part.data.annotated[:, None])
        return np.stack([best_f1_boundaries(tally), average_precisions(tally)])

    return np.hstack(in_parallel(study, blocks(len(part.columns)), "Choosing boundaries"))


def expected_boundaries(probabilities: Floats, part: Part, chosen: Mask) -> Floats:
    """The F1 boundaries for proteins that cannot be held out, by the hits that their probabilities expect."""

    def study(terms: slice) -> Floats:
        block = np.ascontiguousarray(probabilities[:, as_slice(part.columns[terms])])
        return best_f1_boundaries(tally_from_top(block, block, chosen[:, None]))

    return np.hstack(in_parallel(study, blocks(len(part.columns)), "Choosing boundaries"))


def call(calls: Mask, probabilities: Floats, part: Part, least: Floats, chosen: Mask) -> None:
    """Call afresh, for the `chosen` proteins, the pairs that reach their term's `least` probability."""
    columns, least = as_slice(part.columns), least.astype(np.float32)
    for rows in blocks(len(calls), ROWS_AT_ONCE):
        passed = probabilities[rows, columns] >= least
        calls[rows, columns] = np.where(chosen[rows, None], passed, calls[rows, columns])


def drop_uninformative(calls: Mask, probabilities: Floats, part: Part, base_rates: Floats) -> None:
    """A pair that is no likelier than its term's base rate says nothing, even if a called term implies it."""
    columns = as_slice(part.columns)
    least = np.maximum(base_rates[columns], LEAST_PROBABILITY).astype(np.float32)
    for rows in blocks(len(calls), ROWS_AT_ONCE):
        calls[rows, columns] &= probabilities[rows, columns] > least
