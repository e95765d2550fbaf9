"""What is trained on and what is scored: the folds of a cross-validation, or a later release."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Ints, Mask, Sparse
from lnpc.base.errors import InputError
from lnpc.calibration.population import echoes_sequence, rests_on_inference
from lnpc.core.dataset import Dataset
from lnpc.methods.scoring import as_slice

HELD_OUT, NO_EARLIER_LABEL, SOME_EARLIER_LABEL = "held out", "no earlier label", "some earlier label"


class Case(NamedTuple):
    """The proteins of one cohort that are scored in one aspect."""

    cohort: str
    aspect: str
    rows: Ints
    columns: Ints
    truth: Sparse
    """rows × columns: the pairs to be found."""
    known: Sparse
    """Likewise, the pairs that training was given or that were inferred from sequence. None is scored."""
    in_training: bool
    """The proteins stood as negatives in training, so a method's raw scores of them say little."""

    def cut(self, array: Any) -> Any:
        """A dense copy of these rows and columns of an n × K array."""
        piece = array[self.rows][:, as_slice(self.columns)]
        return np.ascontiguousarray(piece.toarray() if sparse.issparse(piece) else piece)


class Trial(NamedTuple):
    """One fit of each method."""

    repeat: int
    fold: int
    hidden: Mask
    cases: list[Case]


def scorable(data: Dataset) -> dict[str, Mask]:
    """For each aspect, the proteins whose labels can be scored: the annotated, or all for a gene list."""
    with_negatives = {part.aspect for part in data.parts() if not part.background}
    return {
        aspect: annotated if aspect in with_negatives else np.ones_like(annotated)
        for aspect, annotated in data.annotated_in.items()
    }


def fold_trials(data: Dataset, folds: Ints) -> list[Trial]:
    """A trial for each fold of each repeat. `folds` is repeats × n, with 0 for a protein in no fold."""
    candidates, trials = scorable(data), []
    truth, unscored, scored = data.labels, None, dict.fromkeys(candidates, np.True_)
    if echoes_sequence(data) and not rests_on_inference(data):
        truth, unscored = data.labels - data.inferred, data.inferred
        scored = {aspect: truth @ (np.array(data.aspects) == aspect) > 0 for aspect in candidates}
    for repeat, assigned in enumerate(folds, 1):
        for fold in np.unique(assigned[assigned > 0]).tolist():
            hidden = assigned == fold
            cases = [
                _case(
                    data,
                    HELD_OUT,
                    aspect,
                    hidden & mask & scored[aspect],
                    truth,
                    unscored,
                    in_training=background,
                )
                for aspect, mask in candidates.items()
                for background in [bool((mask > data.annotated_in[aspect]).any())]
            ]
            trials.append(Trial(repeat, fold, hidden, [case for case in cases if case.truth.nnz]))
    if not any(trial.cases for trial in trials):
        raise InputError("no protein in any fold has a label, so there is nothing to score")
    return [trial for trial in trials if trial.cases]


def later_trial(data: Dataset, later: Any) -> Trial:
    """Train on all of `data`, and score the proteins to which `later` adds a label."""
    new, candidates, cases = _aligned(data, later) > data.labels.astype(bool), scorable(data), []
    for cohort in (NO_EARLIER_LABEL, SOME_EARLIER_LABEL):
        for aspect, annotated in data.annotated_in.items():
            rows = annotated == (cohort == SOME_EARLIER_LABEL)
            background = (candidates[aspect] > annotated).any()
            if not background:
                rows &= new @ (np.array(data.aspects) == aspect)
            in_training = bool(background) or cohort == SOME_EARLIER_LABEL
            cases.append(_case(data, cohort, aspect, rows, new, data.labels, in_training))
    cases = [case for case in cases if case.truth.nnz]
    if not cases:
        raise InputError(
            "the later annotations add no label to these proteins and terms; is the earlier file given first?"
        )
    return Trial(1, 1, np.zeros(len(data.proteins), bool), cases)


def _case(
    data: Dataset,
    cohort: str,
    aspect: str,
    mask: Mask,
    truth: Sparse,
    known: Sparse | None,
    in_training: bool,
) -> Case:
    rows, columns = np.flatnonzero(mask), np.flatnonzero(np.array(data.aspects) == aspect)
    known = sparse.csr_array(truth.shape) if known is None else known
    truth, known = (pairs[rows][:, columns].astype(bool) for pairs in (truth, known))
    return Case(cohort, aspect, rows, columns, truth, known, in_training)


def _aligned(data: Dataset, later: Any) -> Sparse:
    """The later labels on the proteins and terms of `data`, closed upward."""
    if isinstance(later, Dataset):
        rows, columns = _same_names(data.proteins, later.proteins), _same_names(data.terms, later.terms)
        later = rows @ later.labels @ columns.T
    elif np.ndim(later) != 2:
        raise InputError(
            "later must be a matrix or a Dataset: read a file with lnpc.load(..., min_proteins=1)"
        )
    if np.shape(later) != data.labels.shape:
        raise InputError(f"the later labels must be of shape {data.labels.shape}, not {np.shape(later)}")
    return data.with_labels(later, hierarchy=data.hierarchy).labels.astype(bool)


def _same_names(ours: tuple[str, ...], theirs: tuple[str, ...]) -> Sparse:
    _, rows, columns = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(ours), len(theirs)))
