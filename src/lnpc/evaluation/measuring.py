"""Put each method through the same trials, and measure its answers."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lnpc.base import progress
from lnpc.base.arrays import Ints, Sparse
from lnpc.core.dataset import Dataset
from lnpc.core.folds import DEGREE_FLOORS, degree_classes
from lnpc.evaluation import intervals
from lnpc.evaluation.ancestry import information_accretion
from lnpc.evaluation.held_out import write_scores
from lnpc.evaluation.measures import Answers, answers_to
from lnpc.evaluation.result import Evaluation
from lnpc.evaluation.tally import IDENTITY_CLASSES, Tally
from lnpc.evaluation.trials import SOME_EARLIER_LABEL, Case, Trial
from lnpc.methods import DEFAULT_METHOD, NULLS, Method
from lnpc.prediction.pipeline import predict_with_scores

CALLED_FROM = 0.5  # another tool's file has no calls


class Comparison:
    """The trials that every method faces, and what has been measured so far."""

    def __init__(self, data: Dataset, trials: list[Trial], seed: int, boundaries: dict[str, str]) -> None:
        self.data, self.trials, self.seed, self.boundaries = data, trials, seed, boundaries
        self.information = information_accretion(data.labels, data.hierarchy, data.annotated_counts)
        self.tally = Tally(data)
        self.ablations = Tally(data)
        self.jackknife = Tally(data) if len(trials) == 1 else None
        self.network_weights: dict[str, list[list[float]]] = defaultdict(list)

    def measure(self, name: str, fit: Method | Sparse, folder: Path | None) -> None:
        """Measure a method, or another tool's n × K scores. Held-out scores go to `folder`."""
        with progress.step(f"Evaluating {name}", len(self.trials)) as advance:
            for trial in self.trials:
                self._measure_trial(name, fit, trial, folder)
                advance()

    def ablate(self, name: str, fit: Method) -> None:
        """Measure a method on the first trial again, without each kind of evidence in turn."""
        trial = self.trials[0]
        kinds, scored = self.data.hide(trial.hidden).evidence, np.hstack([case.rows for case in trial.cases])
        useful = [kind for kind in kinds if kinds[kind].covered[scored].any()]
        useful = [kind for kind in useful if any(kinds[other].in_kernel for other in kinds if other != kind)]
        with progress.step("Leaving out each kind of evidence", len(useful)) as advance:
            for kind in useful:
                for case, answers in self._answers(name, fit, trial, self.data.without_evidence(kind)):
                    self.ablations.add(kind, trial.repeat, trial.fold, case, answers)
                advance()

    def result(self, folds: pl.DataFrame, provenance: dict[str, Any]) -> Evaluation:
        data, tally = self.data, self.tally
        if self.jackknife:
            differences = intervals.by_jackknife(tally.metrics(), self.jackknife.by_fold())
        else:
            test_share = float(np.mean([trial.hidden[data.annotated].mean() for trial in self.trials]))
            differences = intervals.over_folds(tally.metrics(), tally.by_fold(), test_share)
        weights = {
            name: dict(zip(data.networks, np.mean(shares, axis=0).tolist(), strict=True))
            for name, shares in self.network_weights.items()
        }
        return Evaluation(
            data,
            self.seed,
            self.boundaries,
            weights,
            provenance,
            differences=differences,
            folds=folds,
            by_evidence=self._gains(),
            **tally.tables(),
        )

    def _gains(self) -> pl.DataFrame:
        keys, metrics = ["cohort", "repeat", "fold"], ("map", "fmax")
        whole = self.tally.by_fold().filter(method=DEFAULT_METHOD)
        without = whole.clear() if self.ablations.is_empty else self.ablations.by_fold()
        gains = {f"{name}_gain": pl.col(name) - pl.col(f"{name}_right") for name in metrics}
        joined = whole.join(without, on=keys, maintain_order="left_right")
        return joined.select("method", "cohort", pl.col("method_right").alias("evidence"), *metrics, **gains)

    def _answers(
        self, name: str, fit: Method | Sparse, trial: Trial, data: Dataset
    ) -> Iterator[tuple[Case, Answers]]:
        for case, (scores, probabilities, calls) in zip(
            trial.cases, self._predict(name, fit, trial, data), strict=True
        ):
            yield case, answers_to(case, scores, probabilities, calls, self.information)

    def _classes(self, trial: Trial, case: Case) -> dict[str, Ints]:
        """The ways of classing the scored proteins, each as the floor of each one's class."""
        classes = {"links": np.take(DEGREE_FLOORS, degree_classes(self.data))}
        for kind in self.data.evidence.values():
            identities = kind.best_identities(self.data.annotated_in[case.aspect] & ~trial.hidden)
            if identities is not None:
                floors = np.array(list(IDENTITY_CLASSES))
                classes["identity"] = floors[np.digitize(100 * identities, floors) - 1]
        return {name: floors[case.rows] for name, floors in classes.items()}

    def _measure_trial(self, name: str, fit: Method | Sparse, trial: Trial, folder: Path | None) -> None:
        for case, answers in self._answers(name, fit, trial, self.data):
            key = self.tally.add(name, trial.repeat, trial.fold, case, answers)
            self.tally.add_classes(key, answers, self._classes(trial, case))
            if self.jackknife:
                for group, kept in enumerate(intervals.jackknife_samples(case.rows, self.seed)):
                    if answers.truth[kept].nnz:
                        self.jackknife.add(name, 1, group, case, answers.among(kept))
            if folder:
                write_scores(self.data, trial, case, answers, folder, name)

    def _predict(self, name: str, fit: Method | Sparse, trial: Trial, data: Dataset) -> list[tuple[Any, ...]]:
        """Each case's scores, probabilities and calls. Only here does a method meet the data."""
        if not callable(fit):
            given = [case.cut(fit).astype(np.float32) for case in trial.cases]
            return [(scores, scores, scores >= CALLED_FROM) for scores in given]
        training, boundary = data.hide(trial.hidden), self.boundaries[name]
        new_functions = any(case.cohort == SOME_EARLIER_LABEL for case in trial.cases)
        # Proteins that are hidden at random are typical; those that a later release adds were unstudied.
        population = "typical" if trial.hidden.any() else "unstudied"
        scores = np.zeros(training.labels.shape, np.float32)
        prediction = predict_with_scores(
            training, fit, population, boundary, self.seed, new_functions, scores
        )
        if data is self.data and name not in NULLS:
            self.network_weights[name].append(list(prediction.network_weights.values()))
        arrays = scores, prediction.probabilities, prediction.calls
        return [tuple(map(case.cut, arrays)) for case in trial.cases]
