"""The report of `lnpc predict`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lnpc.calibration.quality import HeldOutQuality
from lnpc.core.folds import FEW_LINKS
from lnpc.evaluation.measures import range_names
from lnpc.prediction.answers import Answers
from lnpc.prediction.result import Prediction
from lnpc.report import plots
from lnpc.report.correlation import heat_map
from lnpc.report.explorer import EXPLORER_SCRIPTS, explorer
from lnpc.report.page import render, thousandths
from lnpc.report.trust import trust


def prediction_page(prediction: Prediction, answers: Answers, record: Mapping[str, Any]) -> str:
    """The page for a prediction, given the rows of `predictions.tsv` and the content of `run.json`."""
    data, quality = prediction.data, prediction.quality
    few = quality.degree_floors <= FEW_LINKS
    groups = {"All proteins": np.ones_like(few)} | (
        {f"{FEW_LINKS} links or fewer": few} if data.networks else {}
    )
    tested = np.isfinite(quality.average_precision)
    return render(
        "prediction.html",
        [*EXPLORER_SCRIPTS, "prediction.js"],
        data,
        record,
        explorer=explorer(prediction, answers, data, _term_numbers(prediction)),
        table_rows=len(answers.rows),
        trust=trust(record),
        heat_map=heat_map(data),
        confident_precision=_confident(quality, np.ones_like(few))[0],
        mean_precision=quality.average_precision[tested].mean() if tested.any() else None,
        mean_chance=data.base_rates[tested].mean() if tested.any() else None,
        precision_recall=plots.precision_recall(
            {name: _curve(quality, group) for name, group in groups.items()}, "marked"
        ),
        calibration=plots.calibration({name: _reliability(quality, group) for name, group in groups.items()}),
        by_term=_by_term(data.term_sizes[tested], quality.average_precision[tested]),
        by_degree=_by_degree(quality),
    )


def _term_numbers(prediction: Prediction) -> dict[str, Any]:
    quality = prediction.quality
    return {
        "termSize": prediction.data.term_sizes,
        "termCalls": np.count_nonzero(prediction.calls, axis=0),
        "averagePrecision": thousandths(quality.average_precision),
        "precision": thousandths(quality.precision),
        "recall": thousandths(quality.recall),
    }


def _rate(hits: Any, counts: Any) -> Any:
    return np.where(counts >= plots.LEAST_COUNT, hits / np.maximum(counts, 1), np.nan)


def _confident(quality: HeldOutQuality, group: Any) -> tuple[float | None, float | None]:
    """Precision and recall at a probability of one half. A protein's likeliest term is too easy a test."""
    pairs, hits = quality.pairs[group], quality.positives[group]
    above = quality.probability_floors >= 0.5
    rates = (_rate(hits[:, above].sum(), whole) for whole in (pairs[:, above].sum(), hits.sum()))
    precision, recall = (None if np.isnan(rate) else float(rate) for rate in rates)
    return precision, recall


def _curve(quality: HeldOutQuality, group: Any) -> tuple[Any, Any]:
    """Recall and precision of the pairs at or above 0.9, 0.8 and so on down to 0.1."""
    pairs, hits = (counts[group].sum(axis=0)[::-1].cumsum() for counts in (quality.pairs, quality.positives))
    return _rate(hits[:-1], hits[-1]), _rate(hits, pairs)[:-1]


def _reliability(quality: HeldOutQuality, group: Any) -> tuple[Any, Any]:
    pairs, stated, hits = (
        sums[group].sum(axis=0) for sums in (quality.pairs, quality.stated, quality.positives)
    )
    return _rate(stated, pairs), _rate(hits, pairs)


def _by_term(sizes: Any, average_precision: Any) -> plots.Plot:
    x, y = plots.log_axis("Proteins known to have the function", sizes), plots.share_axis("Average precision")
    return plots.plot("dots", x, y, {"Functions": (np.log10(sizes), average_precision)})


def _by_degree(quality: HeldOutQuality) -> plots.Plot:
    names = range_names(tuple(quality.degree_floors)).items()
    rates = {name: _confident(quality, quality.degree_floors == floor) for floor, name in names}
    rates = {name: (precision, recall) for name, (precision, recall) in rates.items() if recall is not None}
    x, y = plots.category_axis("Links of the protein", list(rates)), plots.share_axis("Share")
    series = {
        name: (range(len(rates)), [both[place] for both in rates.values()])
        for place, name in enumerate(("Predictions right", "Functions found"))
    }
    return plots.plot("marked", x, y, series)
