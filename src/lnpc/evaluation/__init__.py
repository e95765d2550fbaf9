"""Compare methods on labels that they were not trained on."""

from lnpc.evaluation.comparison import evaluate
from lnpc.evaluation.external import FileScores, score_predictions
from lnpc.evaluation.result import Evaluation

__all__ = ["Evaluation", "FileScores", "evaluate", "score_predictions"]
