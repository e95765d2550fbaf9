"""`predict`: the one way from any method's scores to a `Prediction`."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import expit

from lnpc.base.arrays import Floats, Mask
from lnpc.base.errors import InputError
from lnpc.base.threads import blocks, in_parallel, serial_blas
from lnpc.calibration import BOUNDARIES, DEFAULT_BOUNDARY, boundaries
from lnpc.calibration.consistency import make_consistent, reached_by_labels
from lnpc.calibration.curves import calibrate
from lnpc.calibration.further import revise_annotated
from lnpc.calibration.heldout import SelfCalibrated, hold_out
from lnpc.calibration.quality import assess, average_precisions
from lnpc.core import capacity
from lnpc.core.dataset import Dataset, Part
from lnpc.methods import DEFAULT_METHOD, Method, Model, method_named
from lnpc.methods.scoring import as_slice, write_scores
from lnpc.prediction.result import Prediction


def predict(
    data: Dataset,
    method: str | Method = DEFAULT_METHOD,
    *,
    boundary: str = DEFAULT_BOUNDARY,
    seed: int = 0,
    new_functions: bool = True,
) -> Prediction:
    """A probability and a call for every protein and term.

    Args:
        method: a name from `lnpc.methods.METHODS`, or a `fit` function.
        boundary: a name from `lnpc.calibration.BOUNDARIES`.
        new_functions: if false, an annotated protein is predicted as if none of its labels were known,
            which is quicker and all that cross-validation needs.

    >>> import lnpc
    >>> result = predict(lnpc.example(proteins=300, terms=12), "lnpc")
    >>> result.probabilities.shape
    (300, 12)
    """
    with serial_blas():
        return _predict(data, method, boundary, seed, new_functions, None)


def predict_with_scores(
    data: Dataset,
    method: str | Method = DEFAULT_METHOD,
    *,
    boundary: str = DEFAULT_BOUNDARY,
    seed: int = 0,
    new_functions: bool = True,
) -> tuple[Prediction, Floats]:
    """`predict` and `score` for the price of one fit."""
    scores = np.zeros(data.labels.shape, np.float32)
    with serial_blas():
        return _predict(data, method, boundary, seed, new_functions, scores), scores


def _predict(
    data: Dataset, method: str | Method, boundary: str, seed: int, new_functions: bool, raw: Floats | None
) -> Prediction:
    fit = method_named(method) if isinstance(method, str) else method
    _check(data, boundary, seed)
    parts = [part for part in data.parts() if part.data.annotated.any()]
    probabilities, calls = np.zeros(data.labels.shape, np.float32), np.zeros(data.labels.shape, bool)
    models = [_estimate(fit, part, boundary, seed, probabilities, calls, raw) for part in parts]

    # So far each annotated protein is predicted as if it were not, which shows how well that goes.
    make_consistent(probabilities, data)
    average_precision = np.full(len(data.terms), np.nan)
    for part in parts:
        least, average_precision[part.columns] = _study_held_out(probabilities, part)
        if boundary == "f1":
            _call(calls, probabilities, part, least, np.ones(len(calls), bool))
    _settle_calls(calls, data, parts)
    quality, expected_precision = assess(data, parts, probabilities, calls, average_precision)

    if new_functions:
        revised = [(part, model) for part, model in zip(parts, models, strict=True) if not part.background]
        limits = [revise_annotated(probabilities, part, model, seed) for part, model in revised]
        make_consistent(probabilities, data)
        if boundary == "f1":
            for (part, _), least in zip(revised, limits, strict=True):
                _call(calls, probabilities, part, least, part.data.annotated)
            calls[data.labels.nonzero()] = False
            _settle_calls(calls, data, parts)
    probabilities[data.labels.nonzero()] = 1
    calls[(data.labels + data.stated).nonzero()] = False

    fitted = tuple(zip(parts, models, strict=True))
    has_evidence = {aspect: np.zeros(len(calls), bool) for aspect in data.annotated_in}
    return Prediction(
        data=data,
        method=method if isinstance(method, str) else getattr(method, "__name__", "custom"),
        boundary=boundary,
        seed=seed,
        probabilities=probabilities,
        calls=calls,
        has_evidence=has_evidence | {part.aspect: reached_by_labels(part) for part in parts},
        expected_precision=expected_precision,
        quality=quality,
        network_weights=_learned("network_weights", data.networks, fitted),
        evidence_weights=_learned("evidence_weights", data.evidence, fitted),
        models=fitted,
    )


def check_boundary(boundary: str) -> None:
    if boundary not in BOUNDARIES:
        raise InputError(f"there is no boundary {boundary!r}; choose from {', '.join(BOUNDARIES)}")


def check_seed(seed: int) -> None:
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")


def _check(data: Dataset, boundary: str, seed: int) -> None:
    check_boundary(boundary)
    check_seed(seed)
    if not data.labels.nnz:
        raise InputError("no protein has a label, so there is nothing to learn from")
    capacity.require_room(data)


def _estimate(
    fit: Method, part: Part, boundary: str, seed: int, probabilities: Floats, calls: Mask, raw: Floats | None
) -> Model:
    """Fit a part, and write its held-out probabilities and any calls that are made from scores."""
    data, columns = part.data, as_slice(part.columns)
    model = fit(data, seed)
    scores = probabilities[:, columns]  # a view where the columns are consecutive, as `load` makes them
    write_scores(model, np.arange(len(part.columns)), scores)
    if raw is not None:
        raw[:, columns] = scores
    least = boundaries.score_boundaries(boundary, scores, data)
    if boundary != "f1":
        calls[:, columns] = boundaries.calls_by_score(boundary, scores, least)
    if isinstance(model, SelfCalibrated):
        in_parallel(
            lambda rows: expit(scores[rows], out=scores[rows]), blocks(len(scores), 1024), "Calibrating"
        )
    else:
        if not getattr(model, "is_held_out", False):  # a null never sees a protein's own labels
            hold_out(fit, data, seed, scores).apply(scores, ~data.annotated)
        calibrate(scores, data, reached_by_labels(part))
    if not isinstance(columns, slice):
        probabilities[:, columns] = scores
    return model


def _study_held_out(probabilities: Floats, part: Part) -> Floats:
    """Each term's F1 boundary and its average precision."""

    def study(terms: slice) -> Floats:
        block = np.ascontiguousarray(probabilities[:, as_slice(part.columns[terms])])
        tally = boundaries.tally_from_top(block, part.data.label_block(terms), part.data.annotated[:, None])
        return np.stack([boundaries.best_f1_boundaries(tally), average_precisions(tally)])

    return np.hstack(in_parallel(study, blocks(len(part.columns)), "Choosing boundaries"))


def _call(calls: Mask, probabilities: Floats, part: Part, least: Floats, chosen: Mask) -> None:
    columns, least = as_slice(part.columns), least.astype(np.float32)
    for rows in blocks(len(calls), 1024):
        passed = probabilities[rows, columns] >= least
        calls[rows, columns] = np.where(chosen[rows, None], passed, calls[rows, columns])


def _settle_calls(calls: Mask, data: Dataset, parts: Sequence[Part]) -> None:
    make_consistent(calls, data)
    for part in parts:
        calls[np.ix_(~reached_by_labels(part), part.columns)] = False


def _learned(attribute: str, names: Iterable[str], models: Sequence[tuple[Part, Model]]) -> dict[str, float]:
    """Shares that the models learned, averaged over their terms; equal for methods that learn none."""
    totals = dict.fromkeys(names, 0.0)
    for part, model in models:
        weights = getattr(model, attribute, None) or dict.fromkeys(totals, 1)
        for name, weight in weights.items():
            totals[name] = totals.get(name, 0) + len(part.columns) * weight / sum(weights.values())
    return {name: total / sum(totals.values()) for name, total in totals.items()}
