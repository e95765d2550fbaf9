"""An evaluation in a few lines of text."""

import polars as pl

from lnpc.evaluation.external import FileScores
from lnpc.evaluation.nulls import NULLS
from lnpc.evaluation.result import Evaluation

SHOWN = "precision", "recall", "f1", "map", "auroc", "fmax", "smin", "accuracy"


def summarize(evaluation: Evaluation) -> list[str]:
    """For each cohort, the main metrics, and how the first method differs from the others in `map`."""
    lines, first = [], next(iter(evaluation.boundaries))
    for (cohort,), metrics in evaluation.metrics.group_by("cohort", maintain_order=True):
        folds = len(evaluation.by_fold.filter(method=first, cohort=cohort))
        averaged = f"; means over {folds} folds" if folds > 1 else ""
        lines += ["", f"Proteins scored: {metrics['proteins'][0]:,} ({cohort}){averaged}"]
        lines += _aligned(metrics.select("method", *SHOWN))
        differences = evaluation.differences.filter(method=first, cohort=cohort, metric="map").drop_nulls()
        if len(differences) and first not in NULLS:
            lines.append(f"Mean average precision of {first}, with 95% intervals:")
            for versus, difference, low, high in differences.select(
                "versus", "difference", "low", "high"
            ).rows():
                lines.append(f"  {difference:+.3f} ({low:+.3f} to {high:+.3f}) against {versus}")
    return lines


def summarize_scores(scores: FileScores) -> list[str]:
    """What was left out of the files, and the metrics."""
    left_out = (
        f"{entry['file']}: left out {entry['count']:,} {entry['what']}"
        for entry in scores.provenance["left_out"]
    )
    return [*left_out, *scores.provenance["notes"], *_aligned(scores.metrics)]


def _aligned(table: pl.DataFrame) -> list[str]:
    """A small table as lines of text."""
    rows = [table.columns, *([_cell(value) for value in row] for row in table.rows())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else "-" if value is None else str(value)
