"""Compare methods on labels that they were not trained on."""

from lnpc.evaluation.comparison import evaluate
from lnpc.evaluation.result import Evaluation

__all__ = ["Evaluation", "evaluate"]
