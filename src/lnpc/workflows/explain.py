"""`explain` and `candidates`: questions to a run's folder or a `Prediction`."""

import os
from typing import Any

import polars as pl

from lnpc.explanation import Explanation, explain_protein, term_candidates
from lnpc.runs import open_run


def explain(
    run: Any, protein: str, term: str | None = None, *, top: int = 3, contributors: int = 6
) -> Explanation:
    """The evidence for a protein's best `top` predictions, or for one term. Nothing is refitted.

    Args:
        run: the folder that `lnpc predict` or `lnpc rank` wrote, an opened `Run`, or a `Prediction`.
        protein: an identifier or a symbol.
        term: an identifier or a name.
        contributors: how many of the annotated proteins behind each term to name.

    Returns:
        An `Explanation`. Print it to read it.

    >>> import lnpc
    >>> result = lnpc.predict(lnpc.example(proteins=300, terms=12), "lnpc")
    >>> [case.basis for case in explain(result, "SYN007", top=2).terms]
    ['model', 'model']
    """
    return explain_protein(_opened(run), protein, term, top, contributors)


def candidates(
    run: Any, term: str, *, top: int = 20, unannotated: bool = False, min_probability: float = 0
) -> pl.DataFrame:
    """The proteins that are likeliest to have a term and are not known to. Nothing is refitted.

    Args:
        run: the folder that `lnpc predict` wrote, an opened `Run`, or a `Prediction`.
        term: an identifier or a name.
        top: how many to list, or 0 for all.
        unannotated: list only proteins with no annotation in the term's aspect.
        min_probability: leave out the less likely.

    Returns:
        The columns of `predictions.tsv`, and `supporters`: the annotated proteins behind each. The best
        come first, and those with thin evidence or none, and dubious ORFs, last.

    Example:
        >>> import lnpc
        >>> result = lnpc.predict(lnpc.example(proteins=300, terms=12), "lnpc")
        >>> candidates(result, "FN:03", top=3, unannotated=True)["rank"].to_list()
        [1, 2, 3]
    """
    return term_candidates(_opened(run), term, top, unannotated, min_probability)[0]


def _opened(run: Any) -> Any:
    return open_run(run) if isinstance(run, str | os.PathLike) else run
