"""`evaluate`: fit each method on the same trials, and measure its answers."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lnpc import progress
from lnpc.arrays import Floats
from lnpc.calibration import BOUNDARIES, DEFAULT_BOUNDARY
from lnpc.dataset import Dataset
from lnpc.errors import InputError
from lnpc.evaluation import intervals
from lnpc.evaluation.cafa import information_accretion
from lnpc.evaluation.folds import folds_frame, make_folds
from lnpc.evaluation.held_out import write_scores, write_truth
from lnpc.evaluation.measures import Answers, answers_to
from lnpc.evaluation.result import Evaluation
from lnpc.evaluation.tally import Tally
from lnpc.evaluation.trials import SOME_EARLIER_LABEL, Case, Trial, fold_trials, later_trial
from lnpc.methods import DEFAULT_METHOD, Method, method_named
from lnpc.pipeline import predict_with_scores

DEFAULT_METHODS = (DEFAULT_METHOD, "lnpc")
NULLS = ("naive", "degree")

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
    fits = named | {null: method_named(null) for null in NULLS if null not in named}
    boundaries = _boundaries(boundary, fits)
    _check(
        data, seed, later is not None and (repeats != 1 or groups is not None or not isinstance(folds, int))
    )
    if later is None:
        assigned = make_folds(data, folds, repeats, groups, seed)
        trials = fold_trials(data, assigned)
    else:
        assigned, trials = np.zeros((0, len(data.proteins)), int), [later_trial(data, later)]
    annotated = [data.annotated_in[aspect].sum() for aspect in data.aspects]
    information = information_accretion(data.labels, data.hierarchy, annotated)
    if scores_to is not None:
        write_truth(data, trials, Path(scores_to))

    tally, jackknife = Tally(data), Tally(data)
    for name, fit in fits.items():
        with progress.step(f"Evaluating {name}", len(trials)) as advance:
            for trial in trials:
                for case, answers in _answers(data, trial, fit, boundaries[name], seed, information):
                    tally.add_degrees(tally.add(name, trial.repeat, trial.fold, case, answers), answers)
                    if later is not None:
                        _leave_out_groups(jackknife, name, case, answers, seed)
                    if scores_to is not None and name in named:
                        write_scores(data, trial, case, answers, Path(scores_to), name)
                advance()
    return _result(data, seed, boundaries, tally, None if later is None else jackknife, trials, assigned)


def named_methods(methods: Methods) -> dict[str, Method]:
    """The `fit` function behind each name."""
    if not isinstance(methods, Mapping):
        methods = {name: name for name in ([methods] if isinstance(methods, str) else methods)}
    if not all(isinstance(name, str) for name in methods):
        raise InputError("give each function a name, as in methods={'mine': fit}")
    return {name: method_named(fit) if isinstance(fit, str) else fit for name, fit in methods.items()}


def _boundaries(boundary: str | Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    given = dict.fromkeys(names, boundary) if isinstance(boundary, str) else boundary
    for name, rule in given.items():
        if name not in names:
            raise InputError(f"a boundary is given for {name!r}, which is not among the methods")
        if rule not in BOUNDARIES:
            raise InputError(f"there is no boundary {rule!r}; choose from {', '.join(BOUNDARIES)}")
    return {name: given.get(name, DEFAULT_BOUNDARY) for name in names}


def _check(data: Dataset, seed: int, folds_with_later: bool) -> None:
    if not data.labels.nnz:
        raise InputError("no protein has a label, so there is nothing to evaluate")
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    if folds_with_later:
        raise InputError("later annotations are scored in one split, which has no folds, repeats or groups")


def _answers(
    data: Dataset, trial: Trial, fit: Method, boundary: str, seed: int, information: Floats
) -> list[tuple[Case, Answers]]:
    """The only place where a method meets the data, and it sees nothing of the hidden proteins' labels."""
    new_functions = any(case.cohort == SOME_EARLIER_LABEL for case in trial.cases)
    prediction, scores = predict_with_scores(
        data.hide(trial.hidden), fit, boundary=boundary, seed=seed, new_functions=new_functions
    )
    arrays = scores, prediction.probabilities, prediction.calls
    return [(case, answers_to(case, *arrays, data.graph.degrees, information)) for case in trial.cases]


def _leave_out_groups(jackknife: Tally, name: str, case: Case, answers: Answers, seed: int) -> None:
    """Measure the case without each random group of proteins, the same groups in every aspect."""
    count = intervals.JACKKNIFE_GROUPS
    groups = np.random.default_rng(seed).integers(count, size=case.rows.max() + 1)[case.rows]
    for group in range(count):
        if (groups != group).any():
            jackknife.add(name, 1, group, case, answers.among(groups != group))


def _result(
    data: Dataset,
    seed: int,
    boundaries: dict[str, str],
    tally: Tally,
    jackknife: Tally | None,
    trials: list[Trial],
    assigned: Any,
) -> Evaluation:
    metrics, by_fold = tally.metrics(), tally.by_fold()
    if jackknife:
        differences = intervals.by_jackknife(metrics, jackknife.by_fold())
    else:
        test_share = float(np.mean([trial.hidden[data.annotated].mean() for trial in trials]))
        differences = intervals.over_folds(metrics, by_fold, test_share)
    return Evaluation(
        data=data,
        seed=seed,
        boundaries=boundaries,
        metrics=metrics,
        differences=differences,
        by_fold=by_fold,
        by_aspect=tally.by_aspect(),
        by_term=tally.by_term(),
        by_term_size=tally.by_term_size(),
        by_degree=tally.by_degree(),
        reliability=tally.reliability(),
        curves=tally.curves(),
        folds=folds_frame(data, assigned),
    )
