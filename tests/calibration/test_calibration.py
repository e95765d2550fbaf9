import numpy as np
import pytest
from scipy import sparse

import lnpc
from lnpc.calibration import boundaries
from lnpc.calibration.curves import calibrate
from lnpc.calibration.heldout import hold_out
from lnpc.core.thinning import implied_hierarchy, thin
from lnpc.methods import method_named


def unlinked(labels, annotated):
    return lnpc.Dataset(sparse.csr_array((len(labels), len(labels))), labels, annotated=annotated)


@pytest.mark.parametrize("method", ["lnp", "lnpc", "majority"])
def test_own_labels_do_not_reach_the_held_out_score(method):
    data = lnpc.example(200, 20)
    row = np.flatnonzero(data.annotated)[7]
    flipped = data.labels.toarray()
    flipped[row] = 1 - flipped[row]
    held_out = []
    for version in (data, lnpc.Dataset(data.graph, flipped)):
        held_out.append(lnpc.score(version, method))
        hold_out(method_named(method), version, 0, held_out[-1])
    assert np.array_equal(held_out[0][row], held_out[1][row])
    assert not np.array_equal(*held_out)


def test_a_vote_among_four_fifths_is_a_fifth_smaller():
    data = lnpc.example(800, 40)
    drift = hold_out(method_named("majority"), data, 0, lnpc.score(data, "majority"))
    assert drift.slope == pytest.approx(0.8, abs=0.03)


def test_curves_recover_true_probabilities_whatever_the_unit_of_each_term():
    random = np.random.default_rng(0)
    signal = random.normal(size=(6000, 12))
    truth = 1 / (1 + np.exp(-1.5 * signal + np.linspace(0, 4, 12)))
    annotated = np.arange(6000) < 5000
    data = unlinked((random.random(truth.shape) < truth) & annotated[:, None], annotated)
    scores = ((signal + 5) * np.logspace(-6, 6, 12)).astype(np.float32)
    calibrate(scores, data, np.ones(6000, bool))
    assert np.abs(scores - truth)[~annotated].mean() < 0.015
    assert (np.diff(np.take_along_axis(scores, signal.argsort(axis=0), axis=0), axis=0) >= 0).all()


def test_the_f1_boundary_is_half_the_best_f1():
    """That is where it lies for true probabilities. The rare second term has to borrow to find it."""
    random = np.random.default_rng(0)
    chances = random.random((40_000, 2)).astype(np.float32)
    counted = np.column_stack([np.ones(40_000, bool), np.arange(40_000) < 30])
    labels = (random.random(chances.shape) < chances).astype(np.float32)
    found = boundaries.best_f1_boundaries(boundaries.tally_from_top(chances, labels, counted))
    assert found[0] == pytest.approx((3 - 5**0.5) / 2, abs=0.03)
    assert found[1] == pytest.approx((3 - 5**0.5) / 2, abs=0.12)


def test_the_papers_rules():
    scores = np.array([[9, 7, 6, 5, 2, 1, 8, 4, 3, -1, 0, 2.5]], np.float32).T
    data = unlinked(np.array([[1, 0, 1, 0, 0, 0] + [0] * 6]).T, np.arange(12) < 6)

    def called(rule):
        least = boundaries.score_boundaries(rule, scores, data)
        return scores[6:][boundaries.calls_by_score(rule, scores, least)[6:]].tolist()

    assert called("zero") == [8, 4, 3, 2.5]
    assert boundaries.score_boundaries("balanced", scores, data).tolist() == [5.5]
    assert called("share") == [8, 4]
    top = boundaries.calls_by_score("top3", np.array([[5, 4, 3, 2, 1], [5, 4, 2, 2, 1]]), None)
    assert top.sum(axis=1).tolist() == [3, 2]


def test_thinning_hides_a_fifth_and_propagates_the_rest_afresh():
    data = lnpc.example(3000, 40)
    thinned, specific = thin(data)[0], data.hierarchy.most_specific(data.labels)
    left = thinned.known.multiply(specific)
    assert left.sum() / specific.sum() == pytest.approx(0.8, abs=0.03)
    assert (data.hierarchy.with_ancestors(sparse.csr_array(left)) != thinned.known).nnz == 0


def test_propagated_labels_betray_their_hierarchy():
    data = lnpc.example(3000, 20)
    implied = implied_hierarchy(lnpc.Dataset(data.graph, data.labels)).ancestors
    assert ((implied + implied.T) != (data.hierarchy.ancestors + data.hierarchy.ancestors.T)).nnz == 0
