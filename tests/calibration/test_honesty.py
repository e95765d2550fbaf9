"""What is stated must come true for the proteins that are predicted, whatever the annotated ones are like."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import average_precision_score

import lnpc
from lnpc.base.threads import blocks
from lnpc.core.folds import held_together, look_alikes
from lnpc.evidence import Domains, Features
from lnpc.methods.ensemble import ridge
from lnpc.methods.ensemble.mixture import Mixture
from lnpc.methods.ensemble.weights import PENALTY
from lnpc.runs import save_prediction
from lnpc.runs.summary import summarize

WHOLE = lnpc.example(1200, 20, annotated=1)
HIDDEN = np.random.default_rng(0).random(1200) < 0.3


def with_twins(data, rows):
    rows = np.append(np.arange(len(data.proteins)), rows)
    return lnpc.Dataset(data.adjacency[rows][:, rows], data.labels[rows]), rows


def observed(result, truth, rows):
    return truth.toarray()[rows][result.calls[rows]].mean()


@pytest.mark.parametrize("method", ["ensemble", "lnpc"])
def test_twins_that_the_predicted_proteins_lack_do_not_raise_the_precision(method):
    data, rows = with_twins(WHOLE, np.flatnonzero(~HIDDEN))
    result = lnpc.predict(data.hide(HIDDEN[rows]), method, population="typical", new_functions=False)
    assert result.expected_precision == pytest.approx(observed(result, data.labels, HIDDEN[rows]), abs=0.07)


def test_twins_that_they_do_have_count():
    data, rows = with_twins(WHOLE, np.arange(1200))
    hidden = np.random.default_rng(1).random(len(rows)) < 0.2
    result = lnpc.predict(data.hide(hidden), population="typical", new_functions=False)
    assert result.expected_precision == pytest.approx(observed(result, data.labels, hidden), abs=0.07)
    assert result.expected_precision > 0.8


def test_preys_with_random_labels_are_no_better_than_chance(tmp_path):
    random = np.random.default_rng(0)
    preys = sparse.coo_array((np.ones(600), (np.arange(600), 600 + np.arange(600) % 5)), (605, 605))
    data = lnpc.Dataset(preys, random.random((605, 8)) < 0.5).hide(random.random(605) < 0.2)
    result = lnpc.predict(data)
    assert (result.at_chance, result.calls.any(), result.expected_precision) == (("",), False, None)
    assert "no better than chance" in summarize(data, save_prediction(result, tmp_path))[0]


def test_evaluate_and_rank_hold_twins_out_together():
    shuffled = lnpc.Dataset(WHOLE.graph, WHOLE.labels[np.random.default_rng(0).permutation(1200)])
    data, _ = with_twins(shuffled, np.arange(1200))
    assert lnpc.evaluate(data, ["genemania", "ensemble"], folds=2).metrics["auroc"].max() < 0.56
    data, _ = with_twins(WHOLE, np.arange(30))
    ranking = lnpc.rank(data, [str(row) for row in (*range(30), *range(1200, 1230))], folds=3)
    assert ranking.metrics["average_precision"][0] < 0.2
    assert not ranking.holds_together


def test_look_alikes_may_differ_a_little_or_be_linked_to_each_other():
    links = np.zeros((30, 30))
    links[0, 10:] = links[1, 11:] = links[2, 20:] = links[3, 4:7] = links[4, 5:7] = 1
    numbers = look_alikes(lnpc.Dataset(links, np.ones((30, 1))))
    assert numbers[0] == numbers[1] != numbers[2]
    assert numbers[3] == numbers[4] != numbers[0]


def test_leaving_a_group_out_equals_refitting_without_it():
    data, _ = with_twins(lnpc.example(100, 6, annotated=1), np.arange(20).repeat(2))
    mixture, groups = Mixture(data), held_together(data)
    kernel = np.hstack([mixture.kernel(np.arange(140)[some]) for some in blocks(140)]).astype(float)
    scores, centred = ridge.exact_ridge(data, mixture).centred_scores, data.labels.toarray() - data.priors
    assert np.bincount(groups).max() == 3
    for row in range(0, 140, 7):
        others = np.flatnonzero(groups != groups[row])
        duals = np.linalg.solve(
            kernel[np.ix_(others, others)] + PENALTY * np.eye(len(others)), centred[others]
        )
        assert scores[row] == pytest.approx(kernel[row, others] @ duals, abs=3e-3)


def test_a_new_bait_in_a_network_of_its_own_takes_its_preys_function():
    term = len(WHOLE.terms) - 1
    public, mine = sparse.block_diag([WHOLE.adjacency, [[0]]]), np.zeros((1201, 1201))
    mine[1200, WHOLE.members[[term]].indices[:12]] = 1
    labels = sparse.vstack([WHOLE.labels, np.zeros((1, 20))])
    result = lnpc.predict(lnpc.Dataset([public, mine], labels), population="typical", new_functions=False)
    assert result.probabilities[1200, term] > 0.6


def test_the_unstudied_get_lower_probabilities_in_the_same_order():
    data = WHOLE.hide(HIDDEN)
    typical, unstudied = (lnpc.predict(data, "lnpc", population=name) for name in ("typical", "unstudied"))
    assert (unstudied.probabilities[HIDDEN] <= typical.probabilities[HIDDEN] + 1e-6).all()
    column = np.argsort(typical.probabilities[HIDDEN, -1])
    assert (np.diff(unstudied.probabilities[HIDDEN, -1][column]) > -1e-6).all()
    assert unstudied.expected_precision < typical.expected_precision - 0.03
    assert 0 < unstudied.further_precision < 1


def test_dubious_orfs_are_not_called():
    data = WHOLE.hide(HIDDEN)
    calls = lnpc.predict(lnpc.Dataset(data.graph, data.labels, dubious=np.arange(1200) < 600), "lnpc").calls
    assert not calls[:600].any()
    assert calls[600:].any()


def test_circular_links_get_no_stated_precision(tmp_path):
    data = lnpc.Dataset(WHOLE.graph, WHOLE.hide(HIDDEN).labels, provenance={"circular": ["network"]})
    result = lnpc.predict(data, "lnpc")
    assert (result.expected_precision, result.further_precision) == (None, None)
    assert "No precision is stated" in " ".join(summarize(data, save_prediction(result, tmp_path)))


def test_labels_inferred_from_domains_do_not_raise_the_stated_precision():
    family = np.arange(1200) % 40
    inferred, evidence = (
        np.eye(20)[family % 20],
        {"domains": Domains(np.eye(40)[family], list(map(str, range(40))))},
    )
    curated = WHOLE.labels.toarray()

    def predicted(labels, **more):
        return lnpc.predict(
            lnpc.Dataset(WHOLE.graph, labels, evidence=evidence, **more).hide(HIDDEN), new_functions=False
        )

    both = np.maximum(curated, inferred)
    honest = predicted(both, inferred=inferred > curated)
    assert honest.expected_precision < predicted(curated).expected_precision + 0.03
    assert predicted(both).expected_precision > honest.expected_precision + 0.08
    assert predicted(inferred, inferred=inferred).expected_precision is None


def test_other_aspects_help_those_that_have_them_and_are_hidden_with_the_protein():
    labels = sparse.hstack([WHOLE.labels, WHOLE.labels])
    data, truth = (
        lnpc.Dataset(WHOLE.graph, labels, aspects="P" * 20 + "F" * 20),
        WHOLE.labels.toarray()[HIDDEN],
    )

    def precision(data):
        return average_precision_score(truth, lnpc.score(data)[HIDDEN, :20])

    assert precision(data.hide(HIDDEN)) == pytest.approx(precision(WHOLE.hide(HIDDEN)), abs=0.03)
    result = lnpc.predict(data.hide(HIDDEN, "P"), new_functions=False)
    assert average_precision_score(truth, result.probabilities[HIDDEN, :20]) > 0.95
    calls = result.to_frame(proteins=HIDDEN).filter("called", aspect="P")
    assert calls["evidence"].str.starts_with("other aspects").mean() > 0.3


def test_useless_features_do_no_harm():
    noise = {"noise": Features(np.random.default_rng(0).normal(size=(1200, 40)))}
    truth, data = WHOLE.labels.toarray()[HIDDEN], WHOLE.hide(HIDDEN)
    result = lnpc.predict(lnpc.Dataset(data.graph, data.labels, evidence=noise), new_functions=False)
    assert result.evidence_weights["noise"] < 0.15
    alone = average_precision_score(truth, lnpc.score(data)[HIDDEN])
    assert average_precision_score(truth, result.probabilities[HIDDEN]) > alone - 0.015
