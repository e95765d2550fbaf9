"""`evaluate`: fit each method on the same trials, and measure its answers."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lnpc import progress
from lnpc.calibration import BOUNDARIES, DEFAULT_BOUNDARY
from lnpc.dataset import Dataset
from lnpc.errors import InputError
from lnpc.evaluation import intervals
from lnpc.evaluation.cafa import information_accretion
from lnpc.evaluation.folds import folds_frame, make_folds
from lnpc.evaluation.held_out import start_folder, write_scores
from lnpc.evaluation.measures import answers_to
from lnpc.evaluation.nulls import NULLS, null_answers
from lnpc.evaluation.result import Evaluation
from lnpc.evaluation.tally import Tally
from lnpc.evaluation.trials import SOME_EARLIER_LABEL, Trial, fold_trials, later_trial
from lnpc.methods import DEFAULT_METHOD, Method, method_named
from lnpc.pipeline import predict_with_scores

DEFAULT_METHODS = (DEFAULT_METHOD, "lnpc")

Methods = str | Iterable[str] | Mapping[str, str | Method]


def evaluate(
    data: Dataset,
    methods: Methods = DEFAULT_METHODS,
    folds: Any = 5,
    seed: int = 0,
    repeats: int = 1,
    *,
    boundary: str | Mapping[str, str] = DEFAULT_BOUNDARY,
    groups: Any = None,
    later: Any = None,
    scores_to: str | os.PathLike[str] | None = None,
) -> Evaluation:
    """Compare methods, and the two nulls, on labels that they were not trained on.

    Args:
        methods: names, or a mapping from a name of your own to a method's name or `fit` function.
        folds: their number; or a file, frame or mapping that gives each protein's fold.
        repeats: how many times the proteins are dealt afresh.
        boundary: a name from `lnpc.calibration.BOUNDARIES`, or a mapping from some methods to theirs.
        groups: a file, frame or mapping of proteins and their groups. A group stays in one fold.
        later: a `Dataset` or an n × K matrix of later labels. Nothing is then held out: the methods train
            on all of `data`, and are scored on what `later` adds.
        scores_to: a folder in which to write the truth, and the held-out scores of each method named.

    >>> import lnpc
    >>> result = evaluate(lnpc.example(proteins=300, terms=12), ["majority"], folds=3)
    >>> result.metrics["method"].to_list()
    ['majority', 'naive', 'degree']
    """
    named = named_methods(methods)
    fits = named | {name: fit for name, fit in NULLS.items() if name not in named}
    boundaries = boundaries_of(boundary, fits)
    if not data.labels.nnz:
        raise InputError("no protein has a label, so there is nothing to evaluate")
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    if later is None:
        assigned = make_folds(data, folds, repeats, groups, seed)
        trials = fold_trials(data, assigned)
    elif repeats == 1 and groups is None and isinstance(folds, int):
        assigned, trials = np.zeros((0, len(data.proteins)), int), [later_trial(data, later)]
    else:
        raise InputError("later annotations are scored in one split, which has no folds, repeats or groups")
    folder = None if scores_to is None else Path(scores_to)
    if folder:
        start_folder(folder, data, trials, named)
    comparison = _Comparison(data, trials, seed, boundaries)
    for name, fit in fits.items():
        comparison.measure(name, fit, folder if name in named else None)
    return comparison.result(folds_frame(data, assigned))


def named_methods(methods: Methods) -> dict[str, Method]:
    """The `fit` function behind each name."""
    if not isinstance(methods, Mapping):
        methods = {name: name for name in ([methods] if isinstance(methods, str) else methods)}
    if not all(isinstance(name, str) for name in methods):
        raise InputError("give each function a name, as in methods={'mine': fit}")
    return {name: method_named(fit) if isinstance(fit, str) else fit for name, fit in methods.items()}


def boundaries_of(boundary: str | Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    given = dict.fromkeys(names, boundary) if isinstance(boundary, str) else boundary
    for name, rule in given.items():
        if name not in names:
            raise InputError(f"a boundary is given for {name!r}, which is not among the methods")
        if rule not in BOUNDARIES:
            raise InputError(f"there is no boundary {rule!r}; choose from {', '.join(BOUNDARIES)}")
    return {name: given.get(name, DEFAULT_BOUNDARY) for name in names}


class _Comparison:
    """The trials that every method faces, and what has been measured so far."""

    def __init__(self, data: Dataset, trials: list[Trial], seed: int, boundaries: dict[str, str]) -> None:
        self.data, self.trials, self.seed, self.boundaries = data, trials, seed, boundaries
        annotated = {aspect: mask.sum() for aspect, mask in data.annotated_in.items()}
        self.information = information_accretion(
            data.labels, data.hierarchy, [annotated[aspect] for aspect in data.aspects]
        )
        self.tally = Tally(data)
        self.jackknife = Tally(data) if len(trials) == 1 else None
        self.network_weights: dict[str, list[list[float]]] = defaultdict(list)

    def measure(self, name: str, fit: Method, folder: Path | None) -> None:
        with progress.step(f"Evaluating {name}", len(self.trials)) as advance:
            for trial in self.trials:
                self._measure_trial(name, fit, trial, folder)
                advance()

    def result(self, folds: pl.DataFrame) -> Evaluation:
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
            data, self.seed, self.boundaries, weights, differences=differences, folds=folds, **tally.tables()
        )

    def _measure_trial(self, name: str, fit: Method, trial: Trial, folder: Path | None) -> None:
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

    def _predict(self, name: str, fit: Method, trial: Trial) -> list[tuple[Any, ...]]:
        """Each case's scores, probabilities and calls. Only here does a method meet the data."""
        training, boundary = self.data.hide(trial.hidden), self.boundaries[name]
        if fit in NULLS.values() and boundary == "f1":
            return [null_answers(fit, training, case) for case in trial.cases]
        new_functions = any(case.cohort == SOME_EARLIER_LABEL for case in trial.cases)
        prediction, scores = predict_with_scores(
            training, fit, boundary=boundary, seed=self.seed, new_functions=new_functions
        )
        self.network_weights[name].append(list(prediction.network_weights.values()))
        arrays = scores, prediction.probabilities, prediction.calls
        return [tuple(map(case.cut, arrays)) for case in trial.cases]
