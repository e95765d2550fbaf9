"""Probabilities of further functions for the proteins that already have some."""

from typing import Any, Protocol, runtime_checkable

import numpy as np

from lnpc.base.arrays import Floats, Ints
from lnpc.base.threads import blocks, in_parallel
from lnpc.calibration.boundaries import best_f1_boundaries, tally_from_top
from lnpc.core.dataset import Part
from lnpc.core.hiding import MISSING_SHARE, Block, Thinned, thin
from lnpc.methods import Model
from lnpc.methods.scoring import as_slice


@runtime_checkable
class ReadsOwnLabels(Protocol):
    """A model that can also weigh the functions that a protein is known to have."""

    def with_own_labels(self, thinned: Thinned, from_evidence: Block) -> tuple[Block, Block]:
        """The probabilities given the thinned labels, and given all of them."""


def revise_annotated(probabilities: Floats, part: Part, model: Model, seed: int) -> Floats:
    """Turn the annotated rows of a part from "if nothing were known" to "given what is known".

    Returns the least probability to call for each term, chosen on annotations that were hidden.
    """
    data, rows = part.data, np.flatnonzero(part.data.annotated)
    thinned = thin(data, seed)

    def cells(terms: Ints | slice) -> Any:
        columns = as_slice(part.columns[terms])
        return (rows, columns) if isinstance(columns, slice) else np.ix_(rows, columns)

    def from_evidence(terms: Ints | slice) -> Floats:
        # Bayes' rule: the pair is unlisted, and a true pair is unlisted at the term's loss rate.
        chance = np.minimum(probabilities[cells(terms)], 1 - 1e-6)
        missed = chance * thinned.loss_rates[terms]
        return missed / (missed + 1 - chance)

    rehearsed: Block = from_evidence
    actual: Block = from_evidence
    if isinstance(model, ReadsOwnLabels):
        rehearsed, actual = model.with_own_labels(thinned, from_evidence)
    known_members = thinned.known[rows].T.tocsr()

    def revise(terms: slice) -> Floats:
        unlisted = (known_members[terms].T.toarray(order="C") == 0) & thinned.rows[rows, None]
        tally = tally_from_top(rehearsed(terms), data.label_block(terms)[rows], unlisted)
        probabilities[cells(terms)] = _with_the_missing(actual(terms))
        return _with_the_missing(best_f1_boundaries(tally))

    return np.concatenate(in_parallel(revise, blocks(len(part.columns)), "Finding further functions"))


def _with_the_missing(chance: Floats) -> Floats:
    """Allow for the true pairs that were never listed, which the rehearsal had to count as false.

    A small chance grows by 1 / (1 − MISSING_SHARE), and none passes 1.
    """
    with np.errstate(divide="ignore"):
        return -np.expm1(np.log1p(-chance) / (1 - MISSING_SHARE))
