"""Put each method through the same trials, and measure its answers."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lnpc.base import progress
from lnpc.base.arrays import Sparse
from lnpc.core.dataset import Dataset
from lnpc.evaluation import intervals
from lnpc.evaluation.ancestry import information_accretion
from lnpc.evaluation.held_out import write_scores
from lnpc.evaluation.measures import answers_to
from lnpc.evaluation.result import Evaluation
from lnpc.evaluation.tally import Tally
from lnpc.evaluation.trials import SOME_EARLIER_LABEL, Trial
from lnpc.methods import Method
from lnpc.prediction.pipeline import predict_with_scores

CALLED_FROM = 0.5  # another tool's file has no calls


class Comparison:
    """The trials that every method faces, and what has been measured so far."""

    def __init__(self, data: Dataset, trials: list[Trial], seed: int, boundaries: dict[str, str]) -> None:
        self.data, self.trials, self.seed, self.boundaries = data, trials, seed, boundaries
        self.information = information_accretion(data.labels, data.hierarchy, data.annotated_counts)
        self.tally = Tally(data)
        self.jackknife = Tally(data) if len(trials) == 1 else None
        self.network_weights: dict[str, list[list[float]]] = defaultdict(list)

    def measure(self, name: str, fit: Method | Sparse, folder: Path | None) -> None:
        """Measure a method, or another tool's n × K scores. Held-out scores go to `folder`."""
        with progress.step(f"Evaluating {name}", len(self.trials)) as advance:
            for trial in self.trials:
                self._measure_trial(name, fit, trial, folder)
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
            **tally.tables(),
        )

    def _measure_trial(self, name: str, fit: Method | Sparse, trial: Trial, folder: Path | None) -> None:
        for case, (scores, probabilities, calls) in zip(
            trial.cases, self._predict(name, fit, trial), strict=True
        ):
            answers = answers_to(
                case, scores, probabilities, calls, self.data.graph.degrees, self.information
            )
            self.tally.add_degrees(self.tally.add(name, trial.repeat, trial.fold, case, answers), answers)
            if self.jackknife:
                for group, kept in enumerate(intervals.jackknife_samples(case.rows, self.seed)):
                    if answers.truth[kept].nnz:
                        self.jackknife.add(name, 1, group, case, answers.among(kept))
            if folder:
                write_scores(self.data, trial, case, answers, folder, name)

    def _predict(self, name: str, fit: Method | Sparse, trial: Trial) -> list[tuple[Any, ...]]:
        """Each case's scores, probabilities and calls. Only here does a method meet the data."""
        if not callable(fit):
            given = [case.cut(fit).astype(np.float32) for case in trial.cases]
            return [(scores, scores, scores >= CALLED_FROM) for scores in given]
        training, boundary = self.data.hide(trial.hidden), self.boundaries[name]
        new_functions = any(case.cohort == SOME_EARLIER_LABEL for case in trial.cases)
        # Proteins that are hidden at random are typical; those that a later release adds were unstudied.
        population = "typical" if trial.hidden.any() else "unstudied"
        scores = np.zeros(training.labels.shape, np.float32)
        prediction = predict_with_scores(
            training, fit, population, boundary, self.seed, new_functions, scores
        )
        self.network_weights[name].append(list(prediction.network_weights.values()))
        arrays = scores, prediction.probabilities, prediction.calls
        return [tuple(map(case.cut, arrays)) for case in trial.cases]
