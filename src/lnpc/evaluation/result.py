"""`Evaluation`: what `evaluate` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import polars as pl

from lnpc.core.dataset import Dataset


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Tables of means over folds. A metric that is undefined is null.

    Each table but `folds` starts with `method` and `cohort`. The cohort is "held out" in a
    cross-validation; with `later` there are two, "no earlier label" and "some earlier label".

    Example:
        >>> import lnpc
        >>> lnpc.evaluate(lnpc.example(200, 6), ["majority"], folds=2).by_fold["fold"].max()
        2
    """

    data: Dataset
    seed: int
    boundaries: Mapping[str, str]
    """The calling rule of each method, in the order of the tables."""
    network_weights: Mapping[str, Mapping[str, float]]
    """For each method but the nulls, each network's share. Only the ensemble learns them."""
    provenance: Mapping[str, Any]
    """The given folds, groups and predictions: their `files`, and what is `unmatched` or `left_out`."""
    metrics: pl.DataFrame
    """A row for each method and cohort: the number of `proteins` scored; precision, recall, f1, map, auroc,
    micro_ap, accuracy, fmax, weighted_fmax, smin, coverage and calibration_error; and their spread over
    folds, as `f1_sd` and so on."""
    differences: pl.DataFrame
    """For each two methods and each `metric`: `method` minus `versus`, and its 95% interval `low`, `high`."""
    by_fold: pl.DataFrame
    """The metrics for each `repeat` and `fold`."""
    by_aspect: pl.DataFrame
    """The metrics for each `aspect`."""
    by_term: pl.DataFrame
    """term, term_name, aspect, term_size, positives, precision, recall, f1, average_precision, auroc."""
    by_term_size: pl.DataFrame
    """term_size (a range), terms, precision, recall, f1, map, auroc."""
    by_degree: pl.DataFrame
    """links (a range), proteins (counted in each aspect), and the metrics from micro_ap on."""
    by_identity: pl.DataFrame
    """Likewise, by the `identity` of a protein's best hit in training. Empty without sequences or hits."""
    by_evidence: pl.DataFrame
    """The ensemble's map and fmax on the first fold, and each `evidence`'s map_gain and fmax_gain."""
    reliability: pl.DataFrame
    """links ("any" or "4 or fewer"), floor (of a tenth), pairs, and their stated and observed rates."""
    curves: pl.DataFrame
    """For each aspect and threshold: CAFA's precision, recall, coverage, weighted_precision,
    weighted_recall, misinformation and remaining_uncertainty."""
    folds: pl.DataFrame
    """protein, fold, repeat. Empty with `later`."""

    def __repr__(self) -> str:
        return f"<Evaluation of {', '.join(self.boundaries)} on {self.data!r}>"

    @property
    def tables(self) -> dict[str, pl.DataFrame]:
        """Every table by its name."""
        return {name: getattr(self, name) for name in TABLES}


TABLES = tuple(field.name for field in fields(Evaluation) if field.type is pl.DataFrame)
