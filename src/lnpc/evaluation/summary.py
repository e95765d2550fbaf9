"""An evaluation in a few lines of text."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import polars as pl

from lnpc.base.wording import many
from lnpc.evaluation.external import FileScores
from lnpc.evaluation.result import Evaluation
from lnpc.methods import NULLS

SHOWN = "precision", "recall", "f1", "map", "auroc", "fmax", "smin", "accuracy"


def summarize(evaluation: Evaluation) -> list[str]:
    """For each cohort, the main metrics, and how the first method differs from the others in `map`."""
    lines, first = reading_lines(evaluation.provenance), next(iter(evaluation.boundaries))
    for (cohort,), metrics in evaluation.metrics.group_by("cohort", maintain_order=True):
        folds = len(evaluation.by_fold.filter(method=first, cohort=cohort))
        averaged = f"; means over {folds} folds" if folds > 1 else ""
        lines += ["", f"Proteins scored: {metrics['proteins'][0]:,} ({cohort}){averaged}"]
        lines += _aligned(metrics.select("method", *SHOWN))
        if metrics["map"].is_null().all():
            lines.append(
                "Dashes: the folds are too small for any term to have both a positive and a negative."
            )
        differences = evaluation.differences.filter(method=first, cohort=cohort, metric="map").drop_nulls()
        if len(differences) and first not in NULLS:
            lines.append(f"Mean average precision of {first}, with 95% intervals:")
            for versus, difference, low, high in differences.select(
                "versus", "difference", "low", "high"
            ).rows():
                lines.append(f"  {difference:+.3f} ({low:+.3f} to {high:+.3f}) against {versus}")
        if len(gains := evaluation.by_evidence.filter(cohort=cohort)):
            lines.append("What each kind of evidence adds to the rest, on the first fold:")
            lines += [f"  {line}" for line in _aligned(gains.select("evidence", "map_gain", "fmax_gain"))]
    return lines


def summarize_scores(scores: FileScores) -> list[str]:
    """What was left out of the files, and the metrics."""
    return [*reading_lines(scores.provenance), *_aligned(scores.metrics)]


def reading_lines(provenance: Mapping[str, Any]) -> list[str]:
    """What was not used of the files that an evaluation reads beside its data set."""
    unmatched = defaultdict(list)
    for entry in provenance["unmatched"]:
        unmatched[entry["file"]].append(entry["identifier"])
    lines = [
        f"{file}: {many(len(names), 'name')} matched no protein "
        f"({', '.join(names[:3])}{', …' * (len(names) > 3)})"
        for file, names in unmatched.items()
    ]
    lines += ["{file}: left out {count:,} {what}".format(**entry) for entry in provenance["left_out"]]
    return [*lines, *provenance["notes"]]


def _aligned(table: pl.DataFrame) -> list[str]:
    """A small table as lines of text."""
    rows = [table.columns, *([_cell(value) for value in row] for row in table.rows())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else "-" if value is None else str(value)
