"""No held-out label reaches any method, its calibration, its boundaries or its network weights."""

import gzip
from functools import partial

import numpy as np
import polars as pl
import pytest

import lnpc
from lnpc.calibration import BOUNDARIES
from lnpc.methods import METHODS, naive

SIZE = 240
HELD_OUT = np.arange(SIZE) % 3 == 0


@pytest.fixture(scope="module")
def data():
    """Two networks and sequences, so that there are weights to learn, and a hierarchy."""
    first, second = (lnpc.example(SIZE, 6, annotated=0.9, sequences=True, seed=seed) for seed in (0, 1))
    evidence = {name: first.evidence[name] for name in ("embedding", "homology")}
    networks = [first.adjacency, second.adjacency]
    return lnpc.Dataset(networks, first.labels, evidence=evidence, hierarchy=first.hierarchy)


def relabelled(data, labels, **pairs):
    return lnpc.Dataset(
        None, labels, evidence=data.evidence, annotated=data.annotated, hierarchy=data.hierarchy, **pairs
    )


def with_other_held_out_labels(data):
    """The held-out proteins get random labels, NOT annotations and stated pairs."""
    shape, rng = data.labels.shape, np.random.default_rng(0)
    changed = (HELD_OUT & data.annotated)[:, None]
    labels = np.where(changed, rng.random(shape) < 0.4, data.labels.toarray())
    excluded, stated = changed & (rng.random((2, *shape)) < 0.3)
    return relabelled(data, labels, excluded=excluded, stated=stated)


def held_out_scores(data, method, folder, boundary="f1"):
    """What `evaluate` writes for the held-out proteins: probabilities, raw scores and calls."""
    folds = {protein: 1 for protein, held in zip(data.proteins, HELD_OUT, strict=True) if held}
    lnpc.evaluate(data, {"tried": method}, folds, boundary=boundary, scores_to=folder)
    text = gzip.decompress((folder / "tried.tsv.gz").read_bytes())
    assert text.count(b"\n") > HELD_OUT.sum()
    return text


@pytest.mark.parametrize(
    ("method", "boundary"),
    [*((name, "f1") for name in METHODS), *(("lnpc", name) for name in BOUNDARIES if name != "f1")],
)
def test_changing_held_out_labels_changes_no_score(data, method, boundary, tmp_path):
    before = held_out_scores(data, method, tmp_path / "before", boundary)
    assert before == held_out_scores(with_other_held_out_labels(data), method, tmp_path / "after", boundary)


def test_that_check_would_notice_a_leak(data, tmp_path):
    def peeking(whole, training, seed):
        return naive.fit(whole)

    changed = with_other_held_out_labels(data)
    before = held_out_scores(data, partial(peeking, data), tmp_path / "before")
    assert before != held_out_scores(changed, partial(peeking, changed), tmp_path / "after")


def test_later_labels_change_no_score(data, tmp_path):
    training, written = data.hide(HELD_OUT), []
    for name, later in [("first", data), ("second", with_other_held_out_labels(data))]:
        lnpc.evaluate(training, ["lnpc"], later=later, scores_to=tmp_path / name)
        written.append(pl.read_csv(tmp_path / name / "lnpc.tsv.gz", separator="\t"))
    shared = written[0].join(written[1], on=["protein", "term"])
    assert len(shared) > HELD_OUT.sum()
    assert shared["probability"].equals(shared["probability_right"])


@pytest.fixture(scope="module")
def real_and_shuffled():
    real = lnpc.example(proteins=600, terms=4, annotated=1, sequences=True)
    labels = real.labels[np.random.default_rng(0).permutation(600)]
    return real, lnpc.Dataset(None, labels, evidence=real.evidence, hierarchy=real.hierarchy)


@pytest.mark.parametrize("method", METHODS)
def test_shuffled_labels_score_at_chance(real_and_shuffled, method):
    real, shuffled = (lnpc.evaluate(data, [method], folds=2).metrics for data in real_and_shuffled)
    own, null = (
        shuffled.row(by_predicate=pl.col("method") == name, named=True) for name in (method, "naive")
    )
    assert own["auroc"] == pytest.approx(0.5, abs=0.05)
    assert own["fmax"] < null["fmax"] + 0.03
    if method not in ("naive", "degree"):  # the same check does see skill where there is some
        assert real["auroc"][0] > 0.55
