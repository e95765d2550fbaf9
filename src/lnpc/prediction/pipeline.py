"""`predict`: the one way from any method's scores to a `Prediction`."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit

from lnpc.base.arrays import Floats, Mask
from lnpc.base.errors import InputError
from lnpc.base.threads import blocks, in_parallel, serial_blas
from lnpc.calibration import BOUNDARIES, DEFAULT_BOUNDARY, DEFAULT_POPULATION, POPULATIONS, boundaries
from lnpc.calibration.calling import call, drop_uninformative, expected_boundaries, study_held_out
from lnpc.calibration.consistency import make_consistent, reached_by_labels
from lnpc.calibration.curves import calibrate
from lnpc.calibration.further import revise_annotated
from lnpc.calibration.heldout import SelfCalibrated, hold_out
from lnpc.calibration.population import rests_on_inference, shift_to_unstudied, without_inference
from lnpc.calibration.quality import HeldOutQuality, assess, beats_chance, precision_of
from lnpc.core import capacity
from lnpc.core.dataset import FEWEST_ANNOTATED, Dataset, Part, in_fitting_order
from lnpc.methods import DEFAULT_METHOD, Method, Model, method_for
from lnpc.methods.scoring import as_slice, write_scores
from lnpc.prediction.result import Prediction


def predict(
    data: Dataset,
    method: str | Method = DEFAULT_METHOD,
    *,
    population: str = DEFAULT_POPULATION,
    boundary: str = DEFAULT_BOUNDARY,
    seed: int = 0,
    new_functions: bool = True,
) -> Prediction:
    """A probability and a call for every protein and term.

    Args:
        data: the proteins, their evidence and their labels.
        method: a name from `lnpc.methods.METHODS`, or a `fit` function.
        population: whom the probabilities are for. "unstudied" gives the chance that a protein gets the
            annotation when it is studied, and "typical" the chance for one like the annotated proteins.
        boundary: a name from `lnpc.calibration.BOUNDARIES`.
        seed: for the methods that draw at random. The ensemble does not.
        new_functions: if false, an annotated protein is predicted as if none of its labels were known,
            which is quicker and all that cross-validation needs.

    Returns:
        The probabilities and calls, and how far to trust them.

    Example:
        >>> import lnpc
        >>> predict(lnpc.example(proteins=300, terms=12), "lnpc").probabilities.shape
        (300, 12)
    """
    return predict_with_scores(data, method, population, boundary, seed, new_functions, None)


def predict_with_scores(
    data: Dataset,
    method: str | Method,
    population: str,
    boundary: str,
    seed: int,
    new_functions: bool,
    scores: Floats | None,
) -> Prediction:
    """`predict`, which also writes what `score` would give into `scores`, for the price of one fit."""
    _check(data, population, boundary, seed)
    fit = method_for(data, method)
    with serial_blas():
        work = _Work(data, fit, boundary, seed, scores)
        # So far each annotated protein is predicted as if it were not, which shows how well that goes.
        quality, ratios = work.assess()
        shifts = (
            [(part, without_inference(work.probabilities, part)) for part, _ in work.with_negatives]
            if population == "unstudied"
            else []
        )
        if new_functions:
            work.add_further_functions()
        for part, shift in shifts:
            shift_to_unstudied(work.probabilities, part, shift, part.data.annotated & new_functions)
        work.finish()

    first = [(part, ~data.annotated_in[part.aspect]) for part in work.parts]
    further = [(part, part.data.annotated) for part, _ in work.with_negatives if new_functions]
    precisions: list[float | None] = [None, None]
    if ratios is not None and not data.provenance.get("circular") and not rests_on_inference(data):
        answers = work.probabilities, work.calls
        precisions = [
            precision_of(*answers, first, ratios),
            precision_of(*answers, further, np.ones_like(ratios)),
        ]
    has_evidence = {aspect: np.zeros(len(data.proteins), bool) for aspect in data.annotated_in}
    for part, reached in zip(work.parts, work.reached, strict=True):
        has_evidence[part.aspect] |= reached
    first_alone = {name: number == 0 for number, name in enumerate(data.evidence)}
    return Prediction(
        data=data,
        method=method if isinstance(method, str) else getattr(method, "__name__", "custom"),
        population=population,
        boundary=boundary,
        seed=seed,
        probabilities=work.probabilities,
        calls=work.calls,
        has_evidence=has_evidence,
        expected_precision=precisions[0],
        further_precision=precisions[1],
        at_chance=tuple(dict.fromkeys(part.aspect for part in work.at_chance)),
        quality=quality,
        network_weights=_learned("network_weights", dict.fromkeys(data.networks, 1), work.models),
        evidence_weights=_learned("evidence_weights", first_alone, work.models),
        models=work.models,
    )


class _Work:
    """The n × K probabilities and calls, which each step revises in place."""

    def __init__(self, data: Dataset, fit: Method, boundary: str, seed: int, scores: Floats | None) -> None:
        self.data, self.by_f1 = data, boundary == "f1"
        transfers = hasattr(fit, "transfers")
        self.parts = [
            part
            for part in data.parts()
            if part.data.annotated.any() or (transfers and part.data.transferred.all())
        ]
        self.probabilities, self.calls = (
            np.zeros(data.labels.shape, np.float32),
            np.zeros(data.labels.shape, bool),
        )
        fitted = {
            part.columns[0]: _estimate(fit, part, boundary, seed, self.probabilities, self.calls, scores)
            for part in in_fitting_order(self.parts)
        }
        self.models = tuple((part, fitted[part.columns[0]]) for part in self.parts)
        self.unlabelled = [
            number
            for number, part in enumerate(self.parts)
            if transfers and part.data.transferred.all() and part.data.annotated.sum() < FEWEST_ANNOTATED
        ]
        """The parts of a new genome. Nothing can be held out, and its proteins are typical, not left over."""
        self.with_negatives = [
            (part, model)
            for number, (part, model) in enumerate(self.models)
            if not part.background and number not in self.unlabelled
        ]
        self.reached = [reached_by_labels(part) for part in self.parts]
        make_consistent(self.probabilities, data)
        # A null is there to show what guessing achieves, so it keeps its calls.
        self.judged = [part for part, model in self.models if not getattr(model, "is_null", False)]
        self.at_chance = [
            part
            for part in self.judged
            if not (transfers and part.data.transferred.all()) and not beats_chance(self.probabilities, part)
        ]

    def assess(self) -> tuple[HeldOutQuality, Floats | None]:
        average_precision = np.full(len(self.data.terms), np.nan)
        for number, part in enumerate(self.parts):
            if unlabelled := number in self.unlabelled:
                least = expected_boundaries(self.probabilities, part, self.reached[number])
            else:
                least, average_precision[part.columns] = study_held_out(self.probabilities, part)
            if self.by_f1 or unlabelled:
                call(self.calls, self.probabilities, part, least, np.ones(len(self.calls), bool))
        self._settle_calls()
        quality, ratios = assess(self.data, self.parts, self.probabilities, self.calls, average_precision)
        return quality, np.ones(len(self.calls)) if self.unlabelled else ratios

    def add_further_functions(self) -> None:
        for part, model in self.with_negatives:
            revise_annotated(self.probabilities, part, model)
        make_consistent(self.probabilities, self.data)
        self.probabilities[self.data.labels.nonzero()] = 0
        for part, _ in self.with_negatives if self.by_f1 else ():
            least = expected_boundaries(self.probabilities, part, part.data.annotated)
            call(self.calls, self.probabilities, part, least, part.data.annotated)

    def finish(self) -> None:
        make_consistent(self.probabilities, self.data)
        self._settle_calls()
        self.probabilities[self.data.labels.nonzero()] = 1
        self.calls[(self.data.labels + self.data.stated).nonzero()] = False

    def _settle_calls(self) -> None:
        make_consistent(self.calls, self.data)
        for part, reached in zip(self.parts, self.reached, strict=True):
            self.calls[np.ix_(~reached | self.data.dubious, part.columns)] = False
        for part in self.judged if self.by_f1 else ():
            drop_uninformative(self.calls, self.probabilities, part, self.data.base_rates)
        for part in self.at_chance:
            self.calls[:, part.columns] = False


def check_boundary(boundary: str) -> None:
    if boundary not in BOUNDARIES:
        raise InputError(f"there is no boundary {boundary!r}; choose from {', '.join(BOUNDARIES)}")


def check_seed(seed: int) -> None:
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")


def _check(data: Dataset, population: str, boundary: str, seed: int) -> None:
    if not isinstance(data, Dataset):
        raise InputError(f"data must be a Dataset, as lnpc.load gives, not {type(data).__name__}")
    if population not in POPULATIONS:
        raise InputError(f"there is no population {population!r}; choose from {', '.join(POPULATIONS)}")
    check_boundary(boundary)
    check_seed(seed)
    if not data.labels.nnz and not data.transferred.any():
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
    if boundary != "f1" and data.annotated.any():
        least = boundaries.score_boundaries(boundary, scores, data)
        calls[:, columns] = boundaries.calls_by_score(boundary, scores, least)
    if isinstance(model, SelfCalibrated):
        in_parallel(
            lambda rows: expit(scores[rows], out=scores[rows]), blocks(len(scores), 1024), "Calibrating"
        )
    else:
        if not getattr(model, "is_null", False):  # a null never sees a protein's own labels
            hold_out(fit, data, seed, scores).apply(scores, ~data.annotated)
        calibrate(scores, data, reached_by_labels(part))
    if not isinstance(columns, slice):
        probabilities[:, columns] = scores
    return model


def _learned(
    attribute: str, default: Mapping[str, float], models: Sequence[tuple[Part, Model]]
) -> dict[str, float]:
    """Shares that the models learned, averaged over their terms; the default for those that state none."""
    totals = dict.fromkeys(default, 0.0)
    for part, model in models:
        weights = getattr(model, attribute, None) or default
        for name, weight in weights.items():
            totals[name] = totals.get(name, 0) + len(part.columns) * weight / (sum(weights.values()) or 1)
    return {name: total / (sum(totals.values()) or 1) for name, total in totals.items()}
