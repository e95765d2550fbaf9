"""Deal proteins into folds, or take the folds that the user gives."""

from numbers import Integral
from typing import Any

import numpy as np
import polars as pl

from lnpc.base.arrays import Ints, Mask
from lnpc.base.errors import InputError
from lnpc.core.dataset import Dataset
from lnpc.core.folds import connected, held_together
from lnpc.evaluation.assignments import given_folds, given_groups
from lnpc.evaluation.trials import scorable
from lnpc.io.log import Log
from lnpc.linalg.groups import deal


def make_folds(
    data: Dataset, folds: Any, repeats: int, groups: Any, seed: int, logs: list[Log] | None = None
) -> Ints:
    """Repeats × n: each protein's fold, from 1, or 0 for none. It depends on no protein's terms.

    The account of any file that is read is added to `logs`.
    """
    logs = [] if logs is None else logs
    if repeats < 1:
        raise InputError(f"the number of repeats must be at least 1, not {repeats}")
    candidates = np.any(list(scorable(data).values()), axis=0)
    if isinstance(folds, Integral) and folds == 1 and any(kind.terms for kind in data.evidence.values()):
        return candidates[None].astype(int)  # the references are all that is left to learn from
    if isinstance(folds, Integral):
        together = held_together(data, max(int(folds), 1))
        if groups is not None:
            together = _joined(together, given_groups(data, groups, logs))
        generators = np.random.default_rng(seed).spawn(repeats)
        return np.array([_deal(together, candidates, data.annotated, int(folds), rng) for rng in generators])
    if repeats > 1 or groups is not None:
        raise InputError("folds that are given cannot be repeated or regrouped")
    assigned = given_folds(data, folds, logs) * candidates
    for repeat in assigned:
        if repeat[data.annotated].min() == repeat[data.annotated].max():
            raise InputError(
                "the given folds must leave some annotated proteins in training, and hold some out"
            )
    return assigned


def folds_frame(data: Dataset, folds: Ints) -> pl.DataFrame:
    """The table that `make_folds` can read back."""
    repeats, rows = np.nonzero(folds)
    proteins = pl.Series(data.proteins, dtype=pl.String)[rows]
    return pl.DataFrame({"protein": proteins, "fold": folds[repeats, rows], "repeat": repeats + 1})


def _deal(groups: Ints, candidates: Mask, annotated: Mask, count: int, rng: np.random.Generator) -> Ints:
    """Each protein's fold, from 1. A gene list's background is dealt after the list."""
    annotated_sizes = np.bincount(groups, annotated)
    available = np.count_nonzero(annotated_sizes)
    if not 2 <= count <= available:
        kind = "proteins" if available == annotated.sum() else "groups"
        advice = f"; try --folds {available}" if count > available >= 2 else ""
        raise InputError(
            f"cannot make {count} folds: at least 2 are needed, and the annotated {kind} "
            f"number {available}{advice}"
        )
    return deal(groups, candidates, count, rng, last=~annotated) + 1


def _joined(*groupings: Ints) -> Ints:
    """The smallest groups that split none of the given ones."""
    leaders = [np.unique(groups, return_index=True, return_inverse=True)[1:] for groups in groupings]
    pairs = [np.stack([firsts[place], np.arange(len(place))]) for firsts, place in leaders]
    return connected(len(groupings[0]), np.hstack(pairs))
