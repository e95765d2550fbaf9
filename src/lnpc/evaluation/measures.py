"""Every metric of one method's answers to one case."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lnpc.base.arrays import Floats, Mask, Sparse
from lnpc.evaluation import cafa
from lnpc.evaluation.by_protein import Tenths, count_tenths, first_right
from lnpc.evaluation.by_term import call_quality, pooled_average_precision, ranking_quality
from lnpc.evaluation.trials import Case

TERM_METRICS = ("precision", "recall", "f1", "map", "auroc")
PROTEIN_METRICS = ("micro_ap", "accuracy", "fmax", "weighted_fmax", "smin", "coverage", "calibration_error")
METRICS = TERM_METRICS + PROTEIN_METRICS


class Answers(NamedTuple):
    """A method's answers to a case, as rows × columns. Known pairs score NaN."""

    scores: Floats
    probabilities: Floats
    calls: Mask
    truth: Sparse
    information: Floats
    """Each term's information accretion."""

    def among(self, proteins: Mask) -> "Answers":
        """The answers for some of the proteins."""
        rows = np.flatnonzero(proteins)
        return self._replace(
            **{name: getattr(self, name)[rows] for name in self._fields if name != "information"}
        )


class ProteinMeasures(NamedTuple):
    """What the probabilities of a set of proteins come to."""

    proteins: int
    metrics: dict[str, float]
    curve: cafa.Curve
    tenths: Tenths


def answers_to(
    case: Case, scores: Floats, probabilities: Floats, calls: Mask, information: Floats
) -> Answers:
    """Take over a method's arrays for a case, and strike out the known pairs."""
    scores, known = probabilities if case.in_training else scores, case.known.nonzero()
    scores[known], probabilities[known], calls[known] = np.nan, np.nan, False
    return Answers(scores, probabilities, calls, case.truth, information[case.columns])


def measure_terms(answers: Answers) -> dict[str, Floats]:
    """TERM_METRICS for each term; NaN unless it has a positive and a negative among these proteins."""
    average_precision, auroc = ranking_quality(answers.scores, answers.truth)
    of_calls = (np.where(np.isnan(auroc), np.nan, v) for v in call_quality(answers.calls, answers.truth))
    return dict(zip(TERM_METRICS, (*of_calls, average_precision, auroc), strict=True))


def measure_proteins(answers: Answers) -> ProteinMeasures:
    """PROTEIN_METRICS, with the curve and the counts behind them."""
    probabilities, truth = answers.probabilities, answers.truth
    has_truth = np.diff(truth.indptr) > 0
    curve = cafa.curve(cafa.above_lowest_threshold(probabilities), truth, answers.information)
    tenths = count_tenths(probabilities, truth)
    metrics = {
        "micro_ap": pooled_average_precision(probabilities, truth),
        "accuracy": float(first_right(probabilities, truth)[has_truth].mean()) if truth.nnz else np.nan,
        **cafa.best_of(curve),
        "calibration_error": tenths.calibration_error,
    }
    return ProteinMeasures(len(has_truth), metrics, curve, tenths)


def range_names(floors: tuple[int, ...]) -> dict[int, str]:
    """Names for the ranges that start at `floors`. A dash would be a date to a spreadsheet.

    >>> range_names((0, 1, 5))
    {0: '0', 1: '1 to 4', 5: '5 or more'}
    """
    names = {low: f"{low} to {high - 1}" if high - 1 > low else str(low) for low, high in pairwise(floors)}
    return names | {floors[-1]: f"{floors[-1]} or more"}
