"""`explain`: the evidence for one protein, from a run's folder or a `Prediction`."""

import os
from typing import Any

from lnpc.explanation import Explanation, explain_protein
from lnpc.runs import open_run


def explain(
    run: Any, protein: str, term: str | None = None, *, top: int = 3, contributors: int = 6
) -> Explanation:
    """The evidence for a protein's best `top` predictions, or for one term. Nothing is refitted.

    Args:
        run: the folder that `lnpc predict` wrote, an opened `Run`, or a `Prediction`.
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
    opened = open_run(run) if isinstance(run, str | os.PathLike) else run
    return explain_protein(opened, protein, term, top, contributors)
