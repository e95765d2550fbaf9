"""How well the annotated proteins were predicted, and what that promises for the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from lnpc.base.arrays import Floats, Ints, Mask, cells_of
from lnpc.base.threads import blocks
from lnpc.core.dataset import Dataset, Part
from lnpc.core.folds import DEGREE_FLOORS, degree_classes, held_together
from lnpc.linalg.jit import kernel
from lnpc.methods.scoring import as_slice

TENTHS = 10
SIGNIFICANT = 0.01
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


def beats_chance(held_out: Floats, part: Part) -> bool:
    """Whether the held-out probabilities rise and fall with the labels, by a t test over proteins."""
    data, rates = part.data, part.data.priors
    rows, terms = data.labels.nonzero()
    # Σ (p − rate)(y − rate) for each protein, which has a mean of zero if p knows nothing of y.
    agreement = np.bincount(rows, held_out[rows, part.columns[terms]] - rates[terms], len(held_out)).astype(
        float
    )
    for some in blocks(len(held_out), 1024):
        agreement[some] -= (held_out[some, as_slice(part.columns)] - rates) @ rates
    groups = held_together(data)[data.annotated]
    sums = np.bincount(groups, agreement[data.annotated])[np.unique(groups)].astype(float)
    return p_above_zero(sums) < SIGNIFICANT


def p_above_zero(values: Floats) -> float:
    """The p-value of a one-sided t test that the mean is above zero."""
    if len(values) < 2:
        return 1.0
    return float(
        stdtr(len(values) - 1, -values.mean() / max(values.std(ddof=1) / np.sqrt(len(values)), 1e-9))
    )


def precision_of(
    probabilities: Floats, calls: Mask, cohorts: Sequence[tuple[Part, Mask]], ratios: Floats
) -> float | None:
    """The mean probability of the calls for some proteins of each part, each times its protein's ratio."""
    total, count = 0.0, 0
    for part, chosen in cohorts:
        rows, terms = cells_of(calls[:, as_slice(part.columns)] & chosen[:, None])
        total += float(np.minimum(probabilities[rows, part.columns[terms]] * ratios[rows], 1).sum())
        count += len(rows)
    return total / count if count else None


def assess(
    data: Dataset, parts: Sequence[Part], probabilities: Floats, calls: Mask, average_precision: Floats
) -> tuple[HeldOutQuality, Floats | None]:
    """The quality of the annotated proteins' held-out rows, and each protein's calibration ratio.

    That is the observed hits over the expected ones, in the held-out calls for proteins with about as
    many links. It is None if there are too few calls to tell.
    """
    groups = degree_classes(data)
    reliability = np.zeros((3, len(DEGREE_FLOORS), TENTHS))
    by_term, by_group = np.zeros((2, len(data.terms))), np.zeros((5, len(DEGREE_FLOORS)))
    for part in parts:
        labels = part.data.labels
        answers = probabilities, calls, part.columns, labels.indptr.astype(int), labels.indices.astype(int)
        _count(*answers, part.data.annotated.copy(), groups, reliability, by_term, by_group)
    proteins, first_right, called, right, promised = by_group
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
    if called.sum() < LEAST_CALLS:
        return quality, None
    overall = right.sum() / promised.sum()
    return quality, ((right + LEAST_CALLS * overall) / (promised + LEAST_CALLS))[groups]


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
    groups: Ints,
    reliability: Floats,
    by_term: Floats,
    by_group: Floats,
) -> None:
    for row, group in enumerate(groups):
        best, lowest, lowest_sum, called = columns[0], 0, 0.0, 0
        if not held_out[row]:
            continue
        for column in columns:
            chance = probabilities[row, column]
            if chance * TENTHS < 1:  # nearly all pairs, so these are summed apart
                lowest, lowest_sum = lowest + 1, lowest_sum + chance
            else:
                reliability[0, group, min(int(chance * TENTHS), TENTHS - 1)] += 1
                reliability[2, group, min(int(chance * TENTHS), TENTHS - 1)] += chance
            if calls[row, column]:
                called += 1
                by_term[0, column] += 1
                by_group[4, group] += chance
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
