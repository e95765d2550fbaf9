from functools import partial

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

import lnpc
from lnpc.base.threads import blocks
from lnpc.methods import ensemble
from lnpc.methods.ensemble import influence, ridge
from lnpc.methods.ensemble.mixture import Mixture
from lnpc.methods.ensemble.weights import PENALTY, Inverse, Weights


def precision_on_hidden(data, method, share=0.3):
    hidden = np.random.default_rng(0).random(len(data.proteins)) < share
    training = data.hide(hidden)
    truth = data.labels.toarray()[hidden]
    return average_precision_score(truth, lnpc.score(training, method)[hidden])


def test_the_kernel_is_as_defined():
    data = lnpc.example(60, 5, mean_degree=20)
    closed = data.adjacency.toarray() / data.adjacency.data.mean() + np.eye(60)
    profiles = closed / closed.sum(axis=0) ** 0.25
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True)
    first = profiles @ profiles.T
    rows = first / np.linalg.norm(first, axis=1, keepdims=True)
    networks = Mixture(data, 0).kinds["network"]
    expected = (first + first**2 + 0.5 * (rows @ rows.T) ** 2) * np.outer(
        networks.reliability, networks.reliability
    )
    assert networks.kernel(np.arange(60)) == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("mean_degree", [1.5, 16])  # the sparse one has unannotated twins
def test_the_shortcut_equals_refitting_without_each_protein(mean_degree):
    data = lnpc.example(150, 8, mean_degree=mean_degree, annotated=0.6)
    data = lnpc.Dataset(data.adjacency > 0, data.labels)
    networks, centred = Mixture(data, 0), data.labels.toarray() - data.priors
    kernel = np.hstack([networks.kernel(np.arange(150)[block]) for block in blocks(150)]).astype(float)
    scores = ridge.exact_ridge(data, networks).centred_scores
    for row in range(150):
        others = np.setdiff1d(np.flatnonzero(data.annotated), row)
        system = kernel[np.ix_(others, others)] + PENALTY * np.eye(len(others))
        assert scores[row] == pytest.approx(
            kernel[row, others] @ np.linalg.solve(system, centred[others]), abs=1e-4
        )


def test_no_protein_votes_for_itself():
    data = lnpc.example(150, 8)
    networks, row = Mixture(data, 0), np.flatnonzero(data.annotated)[3]
    votes = networks.kinds["network"].features
    labels, rates = data.label_block(slice(None)), data.priors
    before = np.array([*votes(labels, rates).of_pairs.values()])
    labels[row] = 1 - labels[row]
    after = np.array([*votes(labels, rates).of_pairs.values()])
    assert after[:, row] == pytest.approx(before[:, row], abs=1e-4)
    assert (after != before).any(axis=(1, 2)).all()


@pytest.mark.parametrize("exact", [True, False])
def test_shuffled_labels_are_held_out_at_chance(exact):
    data = lnpc.example(900, 20, annotated=1)
    labels = data.labels.toarray()[np.random.default_rng(0).permutation(900)]
    scores = lnpc.score(lnpc.Dataset(data.graph, labels), partial(ensemble.fit, exact=exact))
    assert average_precision_score(labels, scores) < 1.2 * labels.mean()


@pytest.mark.parametrize("exact", [True, False])
def test_influences_add_up_to_the_estimate(exact):
    data = lnpc.example(110, 8)  # few enough that the strongest are all there are
    networks, rows = Mixture(data, 0), np.flatnonzero(~data.annotated)
    fitted = ridge.exact_ridge(data, networks) if exact else ridge.sparse_ridge(data, networks)
    weights = influence.influence_on(influence.stored(ensemble.fit(data, exact=exact)), data, rows)
    assert weights @ (data.labels.toarray() - data.priors) == pytest.approx(
        fitted.centred_scores[rows], abs=0.01
    )


def test_beats_its_peers_and_keeps_its_accuracy_on_the_sparse_path():
    data = lnpc.example(1500, 30, annotated=1)
    whole = precision_on_hidden(data, "ensemble")
    assert whole > 1.05 * max(precision_on_hidden(data, peer) for peer in ("lnpc", "genemania"))
    assert precision_on_hidden(data, partial(ensemble.fit, exact=False)) > 0.95 * whole


def test_a_useless_network_gets_no_weight_and_does_no_harm():
    data = lnpc.example(1000, 20, annotated=1)
    order = np.random.default_rng(0).permutation(1000)
    both = lnpc.Dataset({"real": data.adjacency, "noise": data.adjacency[order][:, order]}, data.labels)
    assert lnpc.predict(both, new_functions=False).network_weights["noise"] < 0.1
    assert precision_on_hidden(both, "ensemble") > precision_on_hidden(data, "ensemble") - 0.015


def test_known_functions_reveal_their_companions_where_the_network_cannot():
    random = np.random.default_rng(0)
    truth = np.eye(10)[random.integers(10, size=1500)].repeat(3, axis=1)  # terms come in threes
    known = truth * (random.random(truth.shape) > 0.2)
    data = lnpc.Dataset(lnpc.example(1500, 5).graph, known)
    unlisted = (known == 0) & data.annotated[:, None]
    by_method = {name: lnpc.predict(data, name).probabilities[unlisted] for name in ("ensemble", "lnpc")}
    assert average_precision_score(truth[unlisted], by_method["ensemble"]) > 0.9
    assert average_precision_score(truth[unlisted], by_method["lnpc"]) < 0.1


def test_changes_algorithm_by_itself(monkeypatch):
    data = lnpc.example(200, 8)
    assert ensemble.fit(data).notes == ()
    monkeypatch.setattr(ridge, "MOST_KERNEL_BYTES", 1000)
    assert "sparse kernel" in ensemble.fit(data).notes[0]


def test_accuracy_on_real_yeast(real_data):
    files = (real_data / "prepared" / f"yeast-physical.{kind}.tsv.gz" for kind in ("network", "labels"))
    metrics = lnpc.evaluate(lnpc.load(*files), ["ensemble", "lnpc", "lnp"]).metrics
    best, paper, plain = metrics.head(3).iter_rows(named=True)
    assert min(best["f1"], best["precision"]) > 0.49
    assert best["map"] > 0.53 > paper["map"] > max(0.445, plain["map"])
    assert paper["f1"] > 0.42


@pytest.mark.parametrize("share", [0, 0.3])
def test_an_aspects_weights_follow_from_those_of_another(share):
    data = lnpc.example(900, 8, mean_degree=4)
    masks = list(data.annotated & (np.random.default_rng(0).random((3, 900)) >= share))
    kernel = Mixture(data).kernel
    inverse = Inverse(kernel, masks)

    def dense(weights):
        matrix = np.zeros((900, 900))
        matrix[:, weights.sources] = weights.of(slice(None))
        return matrix

    for mask in masks:
        alone = Weights(Inverse(kernel, [mask]), mask)
        np.testing.assert_allclose(dense(Weights(inverse, mask)), dense(alone), atol=1e-4)
