"""Why a protein was given a function."""

from lnpc.explanation.answer import Explanation
from lnpc.explanation.question import explain_protein, term_candidates

__all__ = ["Explanation", "explain_protein", "term_candidates"]
