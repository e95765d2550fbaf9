"""`report.html`: one file that opens offline, for a prediction, a gene list or an evaluation."""

from lnpc.report.of_evaluation import evaluation_page
from lnpc.report.of_prediction import prediction_page
from lnpc.report.of_ranking import ranking_page

__all__ = ["evaluation_page", "prediction_page", "ranking_page"]
