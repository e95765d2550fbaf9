"""Deal proteins into folds, or take the folds that the user gives."""

import heapq
from numbers import Integral
from typing import Any

import numpy as np
import polars as pl

from lnpc.base.arrays import Ints, Mask
from lnpc.base.errors import InputError
from lnpc.core.dataset import Dataset
from lnpc.evaluation.assignments import given_folds, given_groups
from lnpc.evaluation.trials import scorable
from lnpc.io.log import Log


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
    if isinstance(folds, Integral):
        together = np.arange(len(candidates)) if groups is None else given_groups(data, groups, logs)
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
    """Give each group, largest first, to the smallest fold. A gene list's background is dealt after it."""
    sizes, annotated_sizes = (np.bincount(groups, mask).astype(int) for mask in (candidates, annotated))
    available = np.count_nonzero(annotated_sizes)
    if not 2 <= count <= available:
        kind = "proteins" if available == annotated.sum() else "groups"
        advice = f"; try --folds {available}" if count > available >= 2 else ""
        raise InputError(
            f"cannot make {count} folds: at least 2 are needed, and the annotated {kind} "
            f"number {available}{advice}"
        )
    shuffled = rng.permutation(np.flatnonzero(sizes))
    loads = [(0, fold) for fold in range(1, count + 1)]
    fold_of: dict[int, int] = {}
    for group in shuffled[np.argsort(-annotated_sizes[shuffled], kind="stable")].tolist():
        load, fold_of[group] = loads[0]
        heapq.heapreplace(loads, (load + int(annotated_sizes[group] or sizes[group]), fold_of[group]))
    return np.array([fold_of.get(group, 0) for group in groups.tolist()]) * candidates
