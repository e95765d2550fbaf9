"""The report of `lnpc evaluate`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from lnpc.evaluation.summary import reading_lines
from lnpc.methods import METHODS, NULLS
from lnpc.report import plots
from lnpc.report.correlation import heat_map
from lnpc.report.page import pack, render, term_values, thousandths
from lnpc.report.trust import circularity

if TYPE_CHECKING:
    from lnpc.evaluation import Evaluation

# Each with its heading and meaning. Higher is better for all but the last.
MEASURES = {
    "map": ("Mean AP", "how well proteins are ranked for each function (mean average precision)"),
    "fmax": ("Fmax", "how well functions are ranked for each protein, as in CAFA"),
    "accuracy": ("First answer", "the share of proteins whose likeliest function is true"),
    "precision": ("Precision", "the share of calls that are right, averaged over functions"),
    "f1": ("F1", "the balance of right calls and found proteins, averaged over functions"),
    "calibration_error": ("Calibration error", "the gap between stated and observed rates; lower is better"),
}


def evaluation_page(evaluation: Evaluation, record: Mapping[str, Any]) -> str:
    """The report of an evaluation.

    Args:
        evaluation: what `lnpc.evaluate` returned.
        record: the content of `run.json`, or `{}` for a page without a date and a Methods paragraph.

    Returns:
        The whole page, as text.

    Example:
        >>> import lnpc
        >>> evaluation_page(lnpc.evaluate(lnpc.example(200, 6), ["lnp"], 2), {})[:15]
        '<!doctype html>'
    """
    data, methods = evaluation.data, list(evaluation.boundaries)
    cohorts = evaluation.metrics["cohort"].unique(maintain_order=True).to_list()
    numbers = {
        "termSize": data.term_sizes,
        "averagePrecision": thousandths(_term_precisions(evaluation, cohorts, methods)),
    }
    return render(
        "evaluation.html",
        ["evaluation.js"],
        data,
        record,
        reading_lines(evaluation.provenance),
        cohorts=[_cohort(evaluation, cohort) for cohort in cohorts],
        methods={method: METHODS.get(method, "") for method in methods},
        measures=MEASURES,
        heat_map=heat_map(data),
        caveats=circularity(data.provenance),
        folds=evaluation.folds,
        packed=pack(term_values(data) | {"methods": methods, "cohorts": cohorts}, numbers),
    )


def _cohort(evaluation: Evaluation, cohort: str) -> dict[str, Any]:
    """The verdict, the table and the plots for one cohort of proteins."""
    tables = {
        name: table.filter(cohort=cohort) for name, table in evaluation.tables.items() if "cohort" in table
    }
    methods = list(evaluation.boundaries)

    def series(table: pl.DataFrame, x: str, y: str) -> dict[str, tuple[Any, Any]]:
        return {method: tuple(table.filter(method=method).select(x, y)) for method in methods}

    def by_range(name: str, column: str, measure: str, x_label: str, y_label: str) -> plots.Plot:
        ranges = tables[name][column].unique(maintain_order=True).to_list()
        table = tables[name].with_columns(place=pl.col(column).cast(pl.Enum(ranges)).to_physical())
        axes = plots.category_axis(x_label, ranges), plots.share_axis(y_label)
        return plots.plot("marked", *axes, series(table, "place", measure))

    ranked = tables["metrics"].sort("map", descending=True, nulls_last=True, maintain_order=True).to_dicts()
    curves = tables["curves"].partition_by("aspect", as_dict=True)
    reliability = tables["reliability"].filter(pl.col("pairs") >= plots.LEAST_COUNT, links="any")
    return {
        "name": cohort,
        "ranked": ranked,
        "best": {name: _best(ranked, name) for name in MEASURES},
        "null": next((row for row in ranked[1:] if row["method"] in NULLS), None),
        "leads": _leads(tables["differences"]),
        "precision_recall": {
            aspect: plots.precision_recall(series(table, "recall", "precision"))
            for (aspect,), table in curves.items()
        },
        "calibration": plots.calibration(series(reliability, "stated", "observed")),
        "by_size": by_range(
            "by_term_size",
            "term_size",
            "map",
            "Proteins known to have the function",
            "Mean average precision",
        ),
        "gains": tables["by_evidence"].drop_nulls().to_dicts(),
        "by_identity": None
        if tables["by_identity"].is_empty()
        else by_range("by_identity", "identity", "fmax", "Identity of the best annotated hit", "Fmax"),
        "by_degree": by_range("by_degree", "links", "fmax", "Links of the protein", "Fmax"),
    }


def _best(rows: list[dict[str, Any]], measure: str) -> float | None:
    values = [row[measure] for row in rows if row[measure] is not None]
    return (min if measure == "calibration_error" else max)(values, default=None)


def _leads(differences: pl.DataFrame) -> dict[tuple[str, str], dict[str, float]]:
    """For every two methods, the first's lead in mean average precision, with its interval."""
    leads = {}
    rows = differences.filter(metric="map").fill_nan(None).drop_nulls()
    for method, versus, lead, low, high in rows.select(
        "method", "versus", "difference", "low", "high"
    ).rows():
        leads[method, versus] = {"difference": lead, "low": low, "high": high}
        leads[versus, method] = {"difference": -lead, "low": -high, "high": -low}
    return leads


def _term_precisions(evaluation: Evaluation, cohorts: list[str], methods: list[str]) -> Any:
    """Cohorts × methods × terms."""
    table, axes = evaluation.by_term, {"cohort": cohorts, "method": methods, "term": evaluation.data.terms}
    values = np.full([len(names) for names in axes.values()], np.nan)
    cells = tuple(table[axis].cast(pl.Enum(names)).to_physical().to_numpy() for axis, names in axes.items())
    values[cells] = table["average_precision"].to_numpy()
    return values
