"""`evaluate`: check the request, lay out the trials, and run every method through them."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lnpc.base.arrays import Ints
from lnpc.base.errors import InputError
from lnpc.base.threads import require_polars
from lnpc.calibration import DEFAULT_BOUNDARY
from lnpc.calibration.population import echoes_sequence, rests_on_inference
from lnpc.core.dataset import Dataset
from lnpc.evaluation.external import by_name, scores_on
from lnpc.evaluation.folds import folds_frame, make_folds
from lnpc.evaluation.held_out import start_folder
from lnpc.evaluation.measuring import CALLED_FROM, Comparison
from lnpc.evaluation.result import Evaluation
from lnpc.evaluation.trials import Trial, fold_trials, later_trial
from lnpc.evidence import Homology
from lnpc.io.log import Log, provenance_of
from lnpc.io.summary import describe
from lnpc.methods import DEFAULT_METHOD, NULLS, Method, method_for, method_named
from lnpc.prediction.pipeline import check_boundary, check_seed

_INFERRED_LEFT_OUT = "Labels that were inferred from sequence helped in training, but were not scored."
_INFERRED_SCORED = "Nearly all labels were inferred from sequence, so the figures only show that repeated."

Methods = str | Iterable[str] | Mapping[str, str | Method]


def evaluate(
    data: Dataset,
    methods: Methods | None = None,
    folds: Any = 5,
    seed: int = 0,
    repeats: int = 1,
    *,
    boundary: str | Mapping[str, str] = DEFAULT_BOUNDARY,
    groups: Any = None,
    later: Any = None,
    predictions: Any = None,
    ablation: bool = True,
    scores_to: str | os.PathLike[str] | None = None,
) -> Evaluation:
    """Compare methods, and the two nulls, on labels that they were not trained on.

    Args:
        data: the proteins, their evidence and their labels.
        methods: names, or a mapping from a name of your own to a method's name or `fit` function. By default
            the ensemble, with `lnpc` if there is a network and `homology` if there are sequences or hits.
        folds: their number; or a file, frame or mapping that gives each protein's fold. With references,
            1 hides every label, and scores the transfer on the references' terms.
        seed: for the folds, and for the methods that draw at random.
        repeats: how many times the proteins are split afresh.
        boundary: a name from `lnpc.calibration.BOUNDARIES`, or a mapping from some methods to theirs.
        groups: a file, frame or mapping of proteins and their groups. A group stays in one fold.
        later: a `Dataset` or an n × K matrix of later labels. Nothing is then held out: the methods train
            on all of `data`, and are scored on what `later` adds.
        predictions: other tools' held-out scores for these same folds, to be measured like a method's. A file
            or frame of protein, term and score; or several, in a list or by name.
        ablation: whether to fit the ensemble again on the first fold, without each kind of evidence in turn.
        scores_to: a folder in which to write the truth, and the held-out scores of each method named.

    Returns:
        The tables of an `Evaluation`.

    >>> import lnpc
    >>> result = evaluate(lnpc.example(proteins=300, terms=12), ["majority"], folds=3)
    >>> result.metrics["method"].to_list()
    ['majority', 'naive', 'degree']
    """
    require_polars()
    alone = isinstance(folds, int) and folds == 1 and any(kind.terms for kind in data.evidence.values())
    learned_from = data.hide(data.annotated) if alone else data
    named = named_methods(methods, learned_from)
    nulls = {name: method_named(name) for name in NULLS if name not in named}
    fits = named | {name: fit for name, fit in nulls.items() if hasattr(fit, "transfers") or not alone}
    if alone:
        data, ablation = data.select_terms(np.flatnonzero(learned_from.transferred)), False
    boundaries = boundaries_of(boundary, fits)
    logs: list[Log] = []
    assigned, trials = _trials(data, folds, repeats, groups, later, seed, logs)
    files = by_name(predictions).items()
    others = {
        f"{name} (file)" if name in fits else name: scores_on(data, given, logs) for name, given in files
    }
    if others and trials[-1].repeat > 1:
        raise InputError("another tool's predictions answer one set of folds, so there can be no repeats")
    folder = None if scores_to is None else Path(scores_to).expanduser()
    if folder:
        start_folder(folder, data, trials, named)
    boundaries = {name: boundaries.get(name, f"score >= {CALLED_FROM}") for name in named | others | fits}
    comparison = Comparison(data, trials, seed, boundaries)
    for name, source in (named | others | fits).items():
        comparison.measure(name, source, folder if name in named else None)
    if ablation and DEFAULT_METHOD in named:
        comparison.ablate(DEFAULT_METHOD, named[DEFAULT_METHOD])
    provenance = provenance_of(logs)
    if later is None and echoes_sequence(data):
        provenance["notes"].append(_INFERRED_SCORED if rests_on_inference(data) else _INFERRED_LEFT_OUT)
    if isinstance(later, Dataset):
        read = describe(data)
        provenance["notes"] += [
            "With the later annotations:",
            *(f"  {line}" for line in describe(later) if line not in read),
        ]
    return comparison.result(folds_frame(data, assigned), provenance)


def named_methods(methods: Methods | None, data: Dataset | None = None) -> dict[str, Method]:
    """The `fit` function behind each name. With `data`, the methods must be able to work on it."""
    if methods is None:
        aligned = data is None or any(isinstance(kind, Homology) for kind in data.evidence.values())
        methods = [
            DEFAULT_METHOD,
            *["lnpc"] * bool(data is None or (data.networks and data.labels.nnz)),
            *["homology"] * aligned,
        ]
    if isinstance(methods, str):
        methods = methods.replace(",", " ").split()
    if not (isinstance(methods, Mapping) or callable(methods)):
        methods = {name: name for name in methods}
    if not isinstance(methods, Mapping) or not all(isinstance(name, str) for name in methods):
        raise InputError("give each function a name, as in methods={'mine': fit}")
    if data is not None:
        return {name: method_for(data, fit) for name, fit in methods.items()}
    return {name: method_named(fit) if isinstance(fit, str) else fit for name, fit in methods.items()}


def boundaries_of(boundary: str | Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    given = dict.fromkeys(names, boundary) if isinstance(boundary, str) else boundary
    for name, rule in given.items():
        if name not in names:
            raise InputError(f"a boundary is given for {name!r}, which is not among the methods")
        check_boundary(rule)
    return {name: given.get(name, DEFAULT_BOUNDARY) for name in names}


def _trials(
    data: Dataset, folds: Any, repeats: int, groups: Any, later: Any, seed: int, logs: list[Log]
) -> tuple[Ints, list[Trial]]:
    """Each protein's folds, and the trials."""
    if not data.labels.nnz:
        raise InputError("no protein has a label, so there is nothing to evaluate")
    check_seed(seed)
    if later is None:
        assigned = make_folds(data, folds, repeats, groups, seed, logs)
        return assigned, fold_trials(data, assigned)
    if repeats != 1 or groups is not None or not isinstance(folds, int):
        raise InputError("later annotations are scored in one split, which has no folds, repeats or groups")
    return np.zeros((0, len(data.proteins)), int), [later_trial(data, later)]
