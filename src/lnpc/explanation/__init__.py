"""Why a protein was given a function."""

from lnpc.explanation.answer import Explanation
from lnpc.explanation.influence import stored_evidence
from lnpc.explanation.question import explain_protein

__all__ = ["Explanation", "explain_protein", "stored_evidence"]
