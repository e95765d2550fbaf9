"""The metrics against scikit-learn and against cases worked by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn import metrics

from lnpc import Hierarchy
from lnpc.evaluation import cafa
from lnpc.evaluation.ancestry import information_accretion, raised_to_ancestors
from lnpc.evaluation.by_protein import count_tenths, first_right
from lnpc.evaluation.by_term import call_quality, pooled_average_precision, ranking_quality


@pytest.fixture(params=[2, 7, 10**6], ids="{} levels".format)
def scored(request):
    rng = np.random.default_rng(request.param)
    truth = rng.random((200, 9)) < 0.2
    scores = np.floor((0.7 * rng.random(truth.shape) + 0.3 * truth) * request.param) / request.param
    return scores.astype(np.float32), truth


def test_ranking_agrees_with_scikit_learn(scored):
    scores, truth = scored
    precision, auroc = ranking_quality(scores, csr_array(truth))
    assert_allclose(precision, metrics.average_precision_score(truth, scores, average=None))
    assert_allclose(auroc, metrics.roc_auc_score(truth, scores, average=None))
    pooled = metrics.average_precision_score(truth, scores, average="micro")
    assert pooled_average_precision(scores, csr_array(truth)) == pytest.approx(pooled)


def test_calls_agree_with_scikit_learn(scored):
    scores, truth = scored
    calls = (scores > 0.4) & (np.arange(9) > 0)
    wanted = metrics.precision_recall_fscore_support(truth, calls, zero_division=0)[:3]
    assert_allclose(call_quality(calls, csr_array(truth)), wanted)


def test_pairs_that_score_nan_are_left_out(scored):
    scores, truth = scored
    padded = np.vstack([np.full((30, 9), np.nan, np.float32), scores])
    padded_truth = csr_array(np.pad(truth, ((30, 0), (0, 0))))
    for measure in (ranking_quality, pooled_average_precision, count_tenths):
        assert_allclose(measure(padded, padded_truth), measure(scores, csr_array(truth)))
    assert first_right(np.array([[np.nan, 0.2, 0.1]]), csr_array([[0, 1, 0]])).tolist() == [1]


def test_ties_favour_no_one():
    for truth in ([1, 0, 0, 0], [0, 0, 0, 1]):
        column, row = csr_array(np.array([truth]).T), csr_array([truth])
        assert_allclose(ranking_quality(np.ones((4, 1), np.float32), column), [[0.25], [0.5]])
        assert first_right(np.ones((1, 4)), row).tolist() == [0.25]


def test_a_term_needs_a_positive_and_a_negative():
    assert np.isnan(ranking_quality(np.eye(2, dtype=np.float32), csr_array([[1, 0], [1, 0]]))).all()


def test_calibration_error_by_hand():
    tenths = count_tenths(np.array([[0.0, 0.25, 0.25, 1.0]], np.float32), csr_array([[0, 1, 0, 0]]))
    assert tenths.pairs.tolist() == [1, 0, 2, 0, 0, 0, 0, 0, 0, 1]
    assert tenths.calibration_error == (0.5 + 1) / 4


def test_cafa_metrics_by_hand():
    # A and B lie under the root R, and C under A. The truth is C, B and A for three proteins.
    hierarchy = Hierarchy([[0, 0, 0, 0], [1, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0]])
    truth = hierarchy.with_ancestors(csr_array([[0, 0, 0, 1], [0, 0, 1, 0], [0, 1, 0, 0]]))
    scores = raised_to_ancestors(csr_array([[0, 0, 0.3, 0.8], [0, 0.5, 0, 0], [0, 0, 0, 0]]), hierarchy)
    assert scores.toarray().tolist() == [[0.8, 0.8, 0.3, 0.8], [0.5, 0.5, 0, 0], [0, 0, 0, 0]]
    best = cafa.best_of(cafa.curve(scores, truth, np.arange(4.0)))
    assert best == pytest.approx({"fmax": 0.6, "weighted_fmax": 0.5, "smin": 1, "coverage": 2 / 3})


def test_information_accretion_is_conditional_on_all_parents():
    hierarchy = Hierarchy([[0, 0, 0], [0, 0, 0], [1, 1, 0]])
    labels = csr_array([[1, 1, 1], [1, 1, 0], [1, 1, 0], [1, 0, 0]])
    assert_allclose(information_accretion(labels, hierarchy, 7), np.log2([8 / 5, 8 / 4, 4 / 2]))
    assert_allclose(information_accretion(labels, None, 7), np.log2([8 / 5, 8 / 4, 8 / 2]))
