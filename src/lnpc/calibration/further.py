"""Probabilities of further functions for the proteins that already have some."""

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from lnpc.base.arrays import Floats, Ints
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Part
from lnpc.core.thinning import MISSING_SHARE, Block, Thinned, loss_rates, thin
from lnpc.methods import Model
from lnpc.methods.scoring import as_slice


@runtime_checkable
class ReadsOwnLabels(Protocol):
    """A model that can also weigh the functions that a protein is known to have."""

    def with_own_labels(self, turns: Sequence[Thinned], loss_rates: Floats) -> Block:
        """The probabilities given all their labels, learned by finding those that each turn hides."""


def revise_annotated(probabilities: Floats, part: Part, model: Model) -> None:
    """Turn the annotated rows of a part from "if nothing were known" to "given what is known"."""
    data, rows = part.data, np.flatnonzero(part.data.annotated)
    turns = thin(data)
    losses = loss_rates(data, turns)

    def cells(terms: Ints | slice) -> Any:
        columns = as_slice(part.columns[terms])
        return (rows, columns) if isinstance(columns, slice) else np.ix_(rows, columns)

    def by_bayes(terms: Ints | slice) -> Floats:
        # The pair is unlisted, and a true pair is unlisted at the term's loss rate.
        chance = np.minimum(probabilities[cells(terms)], 1 - 1e-6)
        missed = chance * losses[terms]
        return missed / (missed + 1 - chance)

    unlisted = model.with_own_labels(turns, losses) if isinstance(model, ReadsOwnLabels) else by_bayes

    def revise(terms: slice) -> None:
        probabilities[cells(terms)] = _with_the_missing(unlisted(terms))

    in_parallel(revise, blocks(len(part.columns)), "Finding further functions")


def _with_the_missing(chance: Floats) -> Floats:
    """Allow for the true pairs that were never listed, which training had to count as false.

    A small chance grows by 1 / (1 − MISSING_SHARE), and none passes 1.
    """
    with np.errstate(divide="ignore"):
        return -np.expm1(np.log1p(-chance) / (1 - MISSING_SHARE))
