"""The evidence must be the model's own: what it names moves the score, and more than what it passes over."""

from functools import partial

import numpy as np
import pytest
from scipy.stats import spearmanr, ttest_rel

import lnpc
from lnpc.methods import ensemble
from lnpc.prediction.influence import Influence, stored_evidence

HIDDEN = 3
LINEAR = partial(ensemble.fit, without=("votes", "correlation", "combiner"))
SCORES = {"lnp": "lnp", "lnpc": "lnpc", "kernel": LINEAR, "sparse kernel": partial(LINEAR, exact=False)}


def influence_of(prediction):
    ((part, model),) = prediction.models
    return Influence.stored_for(part, stored_evidence(prediction)), model


@pytest.mark.parametrize("method", ["lnp", "lnpc"])
@pytest.mark.parametrize("mean_degree", [24, 3], ids=["connected", "in pieces"])
def test_the_contributions_add_up_to_the_score(method, mean_degree):
    data = lnpc.example(proteins=200, terms=12, mean_degree=mean_degree)
    prediction = lnpc.predict(data, method)
    influence, model = influence_of(prediction)
    reached = np.flatnonzero(prediction.has_evidence[""])
    scores = lnpc.score(data, method)[reached]
    rebuilt = influence.solved(reached) @ model.contrasts(slice(0, 12))
    np.testing.assert_allclose(rebuilt, scores, atol=1e-3 * np.abs(scores).max())


def test_the_support_follows_the_ensembles_linear_estimate():
    data = lnpc.example(proteins=300, terms=12)
    influence, model = influence_of(lnpc.predict(data, LINEAR))
    sources, shares = influence.strongest_on(np.arange(300))
    support = (data.labels.toarray()[sources] * shares[:, :, None]).sum(axis=1)
    assert spearmanr(support.ravel(), model.score(slice(0, 12)).ravel()).statistic > 0.8
    assert not (sources == np.arange(300)[:, None]).any()
    assert data.annotated[sources[shares > 0]].all()


def drops(data, method, count, *, same_term):
    """How far scores fall without their top contributors, and without as many other annotated neighbours."""
    prediction, scores = lnpc.predict(data, method), lnpc.score(data, method)
    random, found = np.random.default_rng(0), []
    firsts = prediction.to_frame(1, ~data.annotated).filter(rank=1).sort("probability", descending=True)
    for protein, term in firsts.select("protein", "term").rows():
        (case,) = lnpc.explain(prediction, protein, term, contributors=HIDDEN).terms
        row, column = data.proteins.index(protein), data.terms.index(term)
        top = [data.proteins.index(one.protein) for one in case.contributors]
        eligible = data.members[[column]].indices if same_term else np.flatnonzero(data.annotated)
        others = np.setdiff1d(np.intersect1d(data.adjacency[[row]].indices, eligible), top)
        if len(others) >= HIDDEN:
            choices = top, random.permutation(others)[:HIDDEN]
            after = [lnpc.score(data.hide(hidden), method)[row, column] for hidden in choices]
            found.append(scores[row, column] - after)
        if len(found) == count:
            return np.transpose(found)
    raise AssertionError("too few predictions have enough neighbours")


def assert_faithful(of_top, of_others):
    assert of_top.mean() > 1.25 * abs(of_others.mean())
    assert (of_top > of_others).mean() >= 0.75


def assert_faithful_on_average(of_top, of_others):
    assert of_top.mean() > 0
    assert ttest_rel(of_top, of_others, alternative="greater").pvalue < 0.05


@pytest.mark.parametrize("score", SCORES)
def test_top_contributors_move_a_linear_score_more_than_other_neighbours_with_the_term(score):
    data = lnpc.example(proteins=400, terms=24, mean_degree=24)
    assert_faithful(*drops(data, SCORES[score], 10, same_term=True))


def test_top_contributors_move_the_whole_ensemble_more_than_other_neighbours():
    """Its combiner also counts votes, and each refit trains it anew, so the control here is any neighbour."""
    assert_faithful_on_average(*drops(lnpc.example(proteins=400, terms=24), "ensemble", 12, same_term=False))


def test_the_same_holds_on_a_real_network(real_data):
    files = (real_data / f"prepared/yeast-physical.{kind}.tsv.gz" for kind in ("network", "labels"))
    whole = lnpc.load(*files)
    kept = np.sort(np.argsort(-whole.graph.degrees, kind="stable")[:800])  # quick to refit
    data = lnpc.Dataset(whole.adjacency[kept][:, kept], whole.labels[kept]).hide(np.arange(0, 800, 10))
    assert_faithful(*drops(data, "lnpc", 10, same_term=True))
    # In a tight complex, other members take over the weight of those hidden, so this holds only on average.
    assert_faithful_on_average(*drops(data, "ensemble", 30, same_term=True))
