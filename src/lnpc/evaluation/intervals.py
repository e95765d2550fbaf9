"""Paired 95% confidence intervals for the difference between two methods."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl
from scipy.special import stdtrit

from lnpc.base.arrays import Ints, Mask
from lnpc.evaluation.measures import METRICS

JACKKNIFE_GROUPS = 10

_COLUMNS = {
    **dict.fromkeys(("method", "versus", "cohort", "metric"), pl.String),
    **dict.fromkeys(("difference", "low", "high"), pl.Float64),
}


def over_folds(metrics: pl.DataFrame, by_fold: pl.DataFrame, test_share: float) -> pl.DataFrame:
    """Nadeau and Bengio's corrected t interval.

    Folds share most of their training proteins, so the variance of the mean of J differences is not
    s²/J but about s²(1/J + tested/trained). More repeats therefore cannot shrink it to nothing.
    """
    return _differences(metrics, by_fold, lambda count: 1 / count + test_share / (1 - test_share))


def jackknife_samples(rows: Ints, seed: int) -> list[Mask]:
    """Masks that each leave out one random group of the proteins, the same groups in every aspect."""
    groups = np.random.default_rng(seed).integers(JACKKNIFE_GROUPS, size=rows.max() + 1)[rows]
    return [groups != group for group in range(JACKKNIFE_GROUPS)]


def by_jackknife(metrics: pl.DataFrame, replicates: pl.DataFrame) -> pl.DataFrame:
    """For a single split: each replicate is the metrics without one random group of the proteins."""
    return _differences(metrics, replicates, lambda count: (count - 1) ** 2 / count)


def _differences(
    metrics: pl.DataFrame, replicates: pl.DataFrame, variance_factor: Callable[[int], float]
) -> pl.DataFrame:
    rows = []
    for method, versus, cohort in _pairs(metrics):
        differences = _values(metrics, method, cohort) - _values(metrics, versus, cohort)
        samples = _values(replicates, method, cohort) - _values(replicates, versus, cohort)
        for metric, difference, sample in zip(METRICS, differences[0], samples.T, strict=True):
            sample = sample[~np.isnan(sample)]
            count, margin = len(sample), np.nan
            if count > 1:
                margin = stdtrit(count - 1, 0.975) * np.sqrt(sample.var(ddof=1) * variance_factor(count))
            rows.append(
                (method, versus, cohort, metric, difference, difference - margin, difference + margin)
            )
    return pl.DataFrame(rows, _COLUMNS, orient="row").fill_nan(None)


def _pairs(metrics: pl.DataFrame) -> Iterator[Sequence[str]]:
    for cohort in metrics["cohort"].unique(maintain_order=True):
        for pair in combinations(metrics["method"].unique(maintain_order=True), 2):
            yield (*pair, cohort)


def _values(frame: pl.DataFrame, method: str, cohort: str) -> Any:
    """Replicates × METRICS. Every method has the same replicates, in the same order."""
    return frame.filter(method=method, cohort=cohort).select(METRICS).to_numpy()
