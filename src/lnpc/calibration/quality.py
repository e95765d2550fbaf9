"""How well the annotated proteins were predicted, and what that promises for the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lnpc.base.arrays import Floats, Ints, Mask
from lnpc.core.dataset import Dataset, Part
from lnpc.linalg.jit import kernel

DEGREE_FLOORS = (0, 1, 5, 17, 65)  # the fewest links of each group of proteins that is measured apart
FEW_LINKS = DEGREE_FLOORS[2] - 1
TENTHS = 10
LEAST_CALLS = 30  # held out; fewer say too little of their precision


@dataclass(frozen=True)
class HeldOutQuality:
    """How the annotated proteins were predicted with their own labels hidden."""

    average_precision: Floats
    """For each term; NaN without a positive."""
    precision: Floats
    """Of each term's calls; NaN without a call."""
    recall: Floats
    """Of each term's calls; NaN without a positive."""
    pairs: Ints
    """Degree groups × probability bins: the pairs of protein and term in each."""
    positives: Ints
    """Likewise, the pairs that were true."""
    stated: Floats
    """Likewise, the sum of the probabilities."""
    degree_floors: Ints
    """The fewest links of each degree group."""
    probability_floors: Floats
    """The lowest probability of each bin."""
    proteins_by_degree: Ints
    """The annotated proteins in each degree group, counted once for each aspect."""
    first_right_by_degree: Ints
    """Those whose most probable term was true."""


def average_precisions(tally: Floats) -> Floats:
    """Each term's average precision, from `tally_from_top`; pairs in one bin count as tied."""
    pairs, hits, _ = tally
    gained = -np.diff(hits, append=0)
    return _share((gained * hits / np.maximum(pairs, 1)).sum(axis=1), hits[:, 0])


def assess(
    data: Dataset, parts: Sequence[Part], probabilities: Floats, calls: Mask, average_precision: Floats
) -> tuple[HeldOutQuality, float | None]:
    """The held-out quality, and the precision to expect of the calls for unannotated proteins.

    The rows of the annotated proteins must be held out. Poorly connected proteins are harder and more
    often unannotated, so precision is measured by degree and weighted by where the new calls fall.
    """
    groups = np.searchsorted(DEGREE_FLOORS, data.graph.degrees, side="right") - 1
    reliability = np.zeros((3, len(DEGREE_FLOORS), TENTHS))
    by_term, by_group = np.zeros((2, len(data.terms))), np.zeros((5, len(DEGREE_FLOORS)))
    for part in parts:
        labels = part.data.labels
        answers = probabilities, calls, part.columns, labels.indptr.astype(int), labels.indices.astype(int)
        kinds = part.data.annotated.copy(), ~data.annotated_in[part.aspect]
        _count(*answers, *kinds, groups, reliability, by_term, by_group)
    proteins, first_right, called, right, wanted = by_group
    quality = HeldOutQuality(
        average_precision=average_precision,
        precision=_share(by_term[1], by_term[0]),
        recall=_share(by_term[1], data.term_sizes),
        pairs=reliability[0].astype(int),
        positives=reliability[1].astype(int),
        stated=reliability[2],
        degree_floors=np.array(DEGREE_FLOORS),
        probability_floors=np.arange(TENTHS) / TENTHS,
        proteins_by_degree=proteins.astype(int),
        first_right_by_degree=first_right.astype(int),
    )
    if called.sum() < LEAST_CALLS or not wanted.any():
        return quality, None
    precision = (right + right.sum() / called.sum()) / (called + 1)  # a group without calls takes the mean
    return quality, float(precision @ wanted / wanted.sum())


def _share(part: Floats, whole: Floats | Ints) -> Floats:
    return np.divide(part, whole, out=np.full(len(part), np.nan), where=whole > 0)


@kernel
def _count(
    probabilities: Floats,
    calls: Mask,
    columns: Ints,
    starts: Ints,
    labelled: Ints,
    held_out: Mask,
    predicted: Mask,
    groups: Ints,
    reliability: Floats,
    by_term: Floats,
    by_group: Floats,
) -> None:
    for row, group in enumerate(groups):
        best, lowest, lowest_sum, called = columns[0], 0, 0.0, 0
        for column in columns:
            called += calls[row, column]
        by_group[4, group] += called * predicted[row]
        if not held_out[row]:
            continue
        for column in columns:
            chance = probabilities[row, column]
            if chance * TENTHS < 1:  # nearly all pairs, so these are summed apart
                lowest, lowest_sum = lowest + 1, lowest_sum + chance
            else:
                reliability[0, group, min(int(chance * TENTHS), TENTHS - 1)] += 1
                reliability[2, group, min(int(chance * TENTHS), TENTHS - 1)] += chance
            by_term[0, column] += calls[row, column]
            if chance > probabilities[row, best]:
                best = column
        reliability[0, group, 0] += lowest
        reliability[2, group, 0] += lowest_sum
        by_group[0, group] += starts[row + 1] > starts[row]
        by_group[2, group] += called
        for term in labelled[starts[row] : starts[row + 1]]:
            column = columns[term]
            reliability[1, group, min(int(probabilities[row, column] * TENTHS), TENTHS - 1)] += 1
            by_term[1, column] += calls[row, column]
            by_group[1, group] += column == best
            by_group[3, group] += calls[row, column]
