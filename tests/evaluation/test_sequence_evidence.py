import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

import lnpc
from lnpc.evidence import Features, Homology
from lnpc.report import evaluation_page


@pytest.fixture(scope="module")
def result():
    data = lnpc.example(700, 12, sequences=True)
    noise = Features(np.random.default_rng(0).normal(size=(700, 30)))
    evidence = {
        "embedding": data.evidence["embedding"],
        "homology": data.evidence["homology"],
        "noise": noise,
    }
    return lnpc.evaluate(lnpc.Dataset(data.adjacency, data.labels, evidence=evidence), folds=3)


def test_the_default_methods_follow_the_evidence(result):
    by_method = dict(result.metrics.select("method", "map").rows())
    assert list(by_method) == ["ensemble", "lnpc", "homology", "naive", "degree"]
    assert by_method["ensemble"] > by_method["lnpc"] + 0.05
    assert by_method["homology"] > by_method["naive"] + 0.05


def test_each_kinds_gain_is_reported(result):
    gains = dict(result.by_evidence.select("evidence", "map_gain").rows())
    assert list(gains) == ["network", "embedding", "homology", "noise"]
    assert gains["network"] > 0.08 > 0.02 > abs(gains["noise"])
    assert "What each kind of evidence adds" in evaluation_page(result, {})


def test_accuracy_is_split_by_the_best_training_hit(result):
    table = result.by_identity.filter(method="homology")
    assert table["identity"].to_list() == ["no hit", "under 30%", "30 to 49%", "50 to 69%"]
    assert table["proteins"].sum() == result.data.annotated.sum()
    no_hit = 0
    for (_,), fold in result.folds.group_by("fold"):
        hidden = result.data.mask_of(fold["protein"])
        no_hit += (~result.data.evidence["homology"].informs(result.data.annotated & ~hidden))[hidden].sum()
    assert table["proteins"][0] == no_hit


def test_the_homology_baseline_weighs_annotated_hits_by_their_bits():
    hits = Homology(
        4, np.zeros(3, int), np.arange(1, 4), np.array([300.0, 100, 900]), np.full(3, 0.5), np.ones(3)
    )
    data = lnpc.Dataset(None, [[0, 0], [1, 0], [0, 1], [0, 0]], evidence={"homology": hits})
    assert lnpc.score(data, "homology")[0] == pytest.approx([0.75, 0.25])
    with pytest.raises(lnpc.InputError, match="needs a network"):
        lnpc.predict(data, "lnpc")
    with pytest.raises(lnpc.InputError, match="needs --sequences or --hits"):
        lnpc.predict(lnpc.example(100, 5), "homology")


def test_labels_inferred_from_sequence_are_not_scored():
    data = lnpc.example(600, 6, annotated=1, sequences=True)
    families = connected_components(data.evidence["homology"].neighbours)[1]
    inferred, curated = np.eye(6)[families % 6], np.random.default_rng(0).random((600, 6)) < 0.2
    labels = np.maximum(inferred, curated)
    plain, marked = (
        lnpc.evaluate(lnpc.Dataset(None, labels, evidence=data.evidence, inferred=pairs), "homology", 3)
        for pairs in (None, inferred > curated)
    )
    assert plain.metrics["auroc"][0] > 0.65
    assert marked.by_term.filter(method="homology")["positives"].sum() == curated.sum()
    assert "not scored" in marked.provenance["notes"][0]
