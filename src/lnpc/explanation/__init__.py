"""Why a protein was given a function."""

from lnpc.explanation.answer import Explanation
from lnpc.explanation.question import explain_protein
from lnpc.prediction.influence import stored_evidence

__all__ = ["Explanation", "explain_protein", "stored_evidence"]
