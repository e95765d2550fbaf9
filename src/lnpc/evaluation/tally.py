"""Collect the measures of each method, fold and aspect, and average them into tables."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from lnpc.base.arrays import Ints, Mask
from lnpc.core.dataset import Dataset
from lnpc.core.folds import DEGREE_FLOORS, FEW_LINKS
from lnpc.evaluation import measures
from lnpc.evaluation.by_protein import TENTHS, Tenths
from lnpc.evaluation.measures import METRICS, PROTEIN_METRICS, TERM_METRICS, Answers, range_names
from lnpc.evaluation.trials import Case

IDENTITY_CLASSES = {0: "no hit", 1: "under 30%", 30: "30 to 49%", 50: "50 to 69%", 70: "70% or more"}
SIZE_FLOORS = (1, 11, 31, 101, 301)
ALL_PROTEINS, POORLY_LINKED = "any", f"{FEW_LINKS} or fewer"

_WHO = ("method", "cohort")
_WHEN = ("repeat", "fold")


class Tally:
    """Every table is a mean over folds of what was measured within each fold."""

    def __init__(self, data: Dataset) -> None:
        self._data = data
        self._pieces: dict[str, list[pl.DataFrame]] = defaultdict(list)
        self._scored: dict[str, Mask] = defaultdict(lambda: np.zeros(len(data.proteins), bool))

    def add(self, method: str, repeat: int, fold: int, case: Case, answers: Answers) -> dict[str, Any]:
        """Measure one case, and return the key under which it is kept."""
        key = {"method": method, "cohort": case.cohort, "repeat": repeat, "fold": fold, "aspect": case.aspect}
        self._scored[case.cohort][case.rows] = True
        terms = {"column": case.columns, "positives": answers.truth.sum(axis=0)}
        self._keep("terms", key, terms | measures.measure_terms(answers))
        whole = measures.measure_proteins(answers)
        self._keep("aspects", key, {"proteins": whole.proteins, **whole.metrics})
        self._keep("curves", key, whole.curve)
        self._keep_tenths(key, ALL_PROTEINS, whole.tenths)
        return key

    @property
    def is_empty(self) -> bool:
        return not self._scored

    def add_classes(self, key: dict[str, Any], answers: Answers, classes: Mapping[str, Ints]) -> None:
        """Measure the same case again for each class of proteins, in each way of classing them."""
        for way, floors in classes.items():
            for floor in np.unique(floors).tolist():
                own = measures.measure_proteins(answers.among(floors == floor))
                if own.tenths.positives.any():
                    self._keep(
                        "classes", key, {"way": way, "floor": floor, "proteins": own.proteins, **own.metrics}
                    )
                if way == "links" and floor <= FEW_LINKS:
                    self._keep_tenths(key, POORLY_LINKED, own.tenths)

    def tables(self) -> dict[str, pl.DataFrame]:
        """The tables of `Evaluation`, by name."""
        makers = self.metrics, self.by_fold, self.by_aspect, self.by_term, self.by_term_size, self.by_degree
        return {make.__name__: make() for make in (*makers, self.by_identity, self.reliability, self.curves)}

    def by_fold(self) -> pl.DataFrame:
        return self._within_folds(*_WHO)

    def metrics(self) -> pl.DataFrame:
        spread = pl.col(METRICS).std().name.suffix("_sd")
        means = self.by_fold().group_by(_WHO, maintain_order=True).agg(pl.col(METRICS).mean(), spread)
        counts = {cohort: int(mask.sum()) for cohort, mask in self._scored.items()}
        return means.insert_column(len(_WHO), pl.col("cohort").replace_strict(counts).alias("proteins"))

    def by_aspect(self) -> pl.DataFrame:
        return _mean(self._within_folds(*_WHO, "aspect"), (*_WHO, "aspect"), METRICS)

    def by_term(self) -> pl.DataFrame:
        data, frame = self._data, self._whole("terms")
        means = frame.group_by(*_WHO, "column", maintain_order=True).agg(
            pl.col("positives").sum() // frame["repeat"].n_unique(), pl.col(TERM_METRICS).mean()
        )
        described = {"term": data.terms, "term_name": data.term_names, "aspect": data.aspects}
        terms = pl.DataFrame(described | {"term_size": data.term_sizes})[means["column"]]
        named = pl.concat([means.select(_WHO), terms, means.drop(*_WHO, "column")], how="horizontal")
        return named.rename({"map": "average_precision"})

    def by_term_size(self) -> pl.DataFrame:
        frame = self._whole("terms").drop_nulls("map")
        sizes = self._data.term_sizes[frame["column"].to_numpy()].clip(1)
        frame = frame.with_columns(floor=np.array(SIZE_FLOORS)[np.digitize(sizes, SIZE_FLOORS) - 1])
        counts = frame.group_by(*_WHO, "floor").agg(terms=pl.col("column").n_unique())
        means = _mean(_mean(frame, (*_WHO, "floor", *_WHEN), TERM_METRICS), (*_WHO, "floor"), TERM_METRICS)
        return _by_range(
            means.join(counts, on=(*_WHO, "floor")), "term_size", range_names(SIZE_FLOORS), "terms", frame
        )

    def by_degree(self) -> pl.DataFrame:
        return self._by_class("links", range_names(DEGREE_FLOORS))

    def by_identity(self) -> pl.DataFrame:
        return self._by_class("identity", IDENTITY_CLASSES)

    def _by_class(self, way: str, names: dict[int, str]) -> pl.DataFrame:
        whole, keys = self._whole("classes"), (*_WHO, "floor")
        frame = whole.filter(way=way)
        counts = frame.group_by(keys).agg(pl.col("proteins").sum() // whole["repeat"].n_unique())
        means = _mean(_mean(frame, (*keys, *_WHEN), PROTEIN_METRICS), keys, PROTEIN_METRICS)
        return _by_range(means.join(counts, on=keys), way, names, "proteins", whole)

    def reliability(self) -> pl.DataFrame:
        sums = self._whole("tenths").group_by(*_WHO, "links", "floor", maintain_order=True)
        filled = sums.agg(pl.col(Tenths._fields).sum()).filter(pl.col("pairs") > 0)
        rates = {
            "stated": pl.col("stated") / pl.col("pairs"),
            "observed": pl.col("positives") / pl.col("pairs"),
        }
        return filled.select(*_WHO, "links", "floor", "pairs", **rates)

    def curves(self) -> pl.DataFrame:
        frame, keys = self._whole("curves"), (*_WHO, "aspect", "threshold")
        # Where a fold has no prediction it has no precision, and a 0 would drag the mean down.
        covered = pl.when(pl.col("coverage") > 0).then(pl.col("precision", "weighted_precision"))
        values = [column for column in frame.columns if column not in (*keys, *_WHEN)]
        return _mean(frame.with_columns(covered), keys, values).filter(pl.col("coverage") > 0)

    def _within_folds(self, *keys: str) -> pl.DataFrame:
        """Means over all the terms, and over the aspects, of each fold."""
        keys = (*keys, *_WHEN)
        of_terms = _mean(self._whole("terms"), keys, TERM_METRICS)
        of_proteins = self._whole("aspects").group_by(keys).agg(pl.col(PROTEIN_METRICS).mean())
        return of_terms.join(of_proteins, on=keys, maintain_order="left")

    def _keep(self, table: str, key: dict[str, Any], columns: dict[str, Any]) -> None:
        self._pieces[table].append(pl.DataFrame(key | columns).fill_nan(None))

    def _keep_tenths(self, key: dict[str, Any], links: str, tenths: Tenths) -> None:
        self._keep("tenths", key, {"links": links, "floor": np.arange(TENTHS) / TENTHS, **tenths._asdict()})

    def _whole(self, table: str) -> pl.DataFrame:
        return pl.concat(self._pieces[table])


def _mean(frame: pl.DataFrame, keys: Any, values: Any) -> pl.DataFrame:
    return frame.group_by(keys, maintain_order=True).agg(pl.col(values).mean())


def _by_range(
    means: pl.DataFrame, name: str, names: dict[int, str], count: str, in_order: pl.DataFrame
) -> pl.DataFrame:
    """Name each floor's range, and sort the ranges within the methods' own order."""
    order = in_order.select(_WHO).unique(maintain_order=True)
    ordered = order.join(means.sort("floor"), on=_WHO, maintain_order="left_right")
    ranges = pl.col("floor").replace_strict(names, return_dtype=pl.String).alias(name)
    return ordered.select(*_WHO, ranges, count, pl.exclude(*_WHO, "floor", count))
