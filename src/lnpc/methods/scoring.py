"""A method's own scores, with no calibration."""

import numpy as np

from lnpc.base.arrays import Floats, Ints
from lnpc.base.threads import blocks, in_parallel, serial_blas
from lnpc.core import capacity
from lnpc.core.dataset import Dataset, in_fitting_order
from lnpc.methods import DEFAULT_METHOD, Method, Model, method_for


def score(data: Dataset, method: str | Method = DEFAULT_METHOD, *, seed: int = 0) -> Floats:
    """The n × K scores of a method, given by name or as a `fit` function.

    Higher is likelier within a term. Scores of different terms need not be comparable, and an annotated
    protein's score may contain its own label: `predict` mends both.

    Args:
        data: the proteins, their evidence and their labels.
        method: a name from `lnpc.methods.METHODS`, or a `fit` function.
        seed: for the methods that draw at random.

    Returns:
        A row for each protein and a column for each term.

    Example:
        >>> import lnpc
        >>> score(lnpc.example(proteins=100, terms=5), "majority").shape
        (100, 5)
    """
    fit = method_for(data, method)
    capacity.require_room(data)
    scores = np.empty(data.labels.shape, np.float32)
    with serial_blas():
        for part in in_fitting_order(data.parts()):
            write_scores(fit(part.data, seed), part.columns, scores)
    return scores


def write_scores(model: Model, columns: Ints, scores: Floats) -> None:
    """Put the scores of a model's terms in the given columns."""

    def write(terms: slice) -> None:
        scores[:, as_slice(columns[terms])] = model.score(terms)

    in_parallel(write, blocks(len(columns)), "Scoring terms")


def as_slice(columns: Ints) -> slice | Ints:
    """Ascending columns as a slice where they are consecutive, since slices copy much faster."""
    consecutive = columns[-1] - columns[0] == len(columns) - 1
    return slice(columns[0], columns[-1] + 1) if consecutive else columns
