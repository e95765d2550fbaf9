import numpy as np
import polars as pl
import pytest
from scipy import sparse

import lnpc
from lnpc.base import threads
from lnpc.calibration import BOUNDARIES
from lnpc.core.thinning import thin

METHODS = pytest.mark.parametrize("method", ["ensemble", "lnpc", "majority"])


def two_cliques(**options):
    """Proteins 0-5 and 6-11 are cliques with terms 1 and 2, both under 0; 12 is alone; 13-14 are a pair.

    Proteins 4, 5, 10 and 11 are unannotated, and term 3 has no protein.
    """
    links = sparse.block_diag([np.ones((6, 6)), np.ones((6, 6)), [[0]], np.ones((2, 2))]).tolil()
    links[0, 6] = 1
    labels = np.zeros((15, 5))
    labels[:4, 1] = labels[6:10, 4] = labels[6:9, 2] = 1
    hierarchy = lnpc.Hierarchy(sparse.csr_array(([1, 1], ([1, 2], [0, 0])), shape=(5, 5)))
    return lnpc.Dataset(links, labels, hierarchy=hierarchy, **options)


def pair(row, column):
    return sparse.csr_array(([1], ([row], [column])), shape=(15, 5))


@METHODS
def test_a_handful_of_proteins_get_the_obvious_answers(method):
    result = lnpc.predict(two_cliques(), method)
    assert result.calls[[4, 5], 1].all()
    assert result.calls[[10, 11], 4].all()
    assert not result.calls[[4, 5], 4].any()
    assert not result.calls[[10, 11], 1].any()
    assert not result.calls[:, 3].any()


@METHODS
@pytest.mark.parametrize("boundary", BOUNDARIES)
def test_a_protein_that_no_label_reaches_is_marked_and_not_called(method, boundary):
    result = lnpc.predict(two_cliques(), method, boundary=boundary)
    assert not result.calls[12:].any()
    marked = result.to_frame().filter(pl.col("note") == "no network evidence")
    assert set(marked["protein"]) == {"12", "13", "14"}


@METHODS
def test_not_rules_out_descendants_and_stated_pairs_are_no_discovery(method):
    result = lnpc.predict(two_cliques(excluded=pair(4, 0), stated=pair(5, 1)), method)
    assert result.probabilities[4, :3].tolist() == [0, 0, 0]
    assert not result.calls[[4, 5]][:, :3].any()
    assert result.to_frame().filter(protein="5", term="1")["note"].to_list() == ["already stated"]


@METHODS
@pytest.mark.parametrize("boundary", ["f1", "top3"])
def test_answers_respect_the_hierarchy_and_what_is_known(method, boundary):
    data = lnpc.example(300, 30)
    result, known = lnpc.predict(data, method, boundary=boundary), data.labels.toarray() > 0
    below, above = data.hierarchy.ancestors.nonzero()
    assert (result.probabilities[:, below] <= result.probabilities[:, above]).all()
    says_nothing = (result.probabilities <= data.base_rates) & (boundary == "f1")
    assert (result.calls[:, below] <= (result.calls | known | says_nothing)[:, above]).all()
    assert not result.calls[says_nothing].any()
    assert (result.probabilities[known] == 1).all()
    assert result.calls.any()
    assert not result.calls[known].any()


@METHODS
def test_probabilities_and_expected_precision_come_true(method):
    data = lnpc.example(2400, 30, annotated=1)
    hidden = np.random.default_rng(0).random(2400) < np.where(data.graph.degrees < 8, 0.7, 0.15)
    result = lnpc.predict(data.hide(hidden), method, population="typical", new_functions=False)
    truth, stated = data.labels.toarray()[hidden], result.probabilities[hidden]
    assert truth[result.calls[hidden]].mean() == pytest.approx(result.expected_precision, abs=0.07)
    if method == "majority":
        return  # a rising curve of a summed vote cannot be right at every degree
    for band in (stated < 0.1, (stated >= 0.1) & (stated < 0.5), stated >= 0.5):
        assert truth[band].mean() == pytest.approx(stated[band].mean(), abs=0.06)


@pytest.mark.parametrize("method", ["ensemble", "lnp", "lnpc"])
def test_threads_never_change_the_result_nor_the_seed_the_ensembles(method, monkeypatch):
    results = []
    for count, seed in ((1, 0), (3, 0), (3, 1)):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        results.append(lnpc.predict(lnpc.example(500, 70), method, seed=seed).probabilities)
    assert np.array_equal(results[0], results[1])
    assert np.array_equal(results[1], results[2]) == (method == "ensemble")


def test_aspects_do_not_see_each_other_even_when_interleaved():
    data = lnpc.example(300, 12)
    both = lnpc.predict(lnpc.Dataset(data.graph, data.labels, aspects="PC" * 6), "lnpc")
    alone = lnpc.predict(lnpc.Dataset(data.graph, data.labels[:, 1::2]), "lnpc")
    assert np.array_equal(both.probabilities[:, 1::2], alone.probabilities)
    assert np.array_equal(both.calls[:, 1::2], alone.calls)


def test_the_table_holds_the_best_terms_and_every_call():
    data = lnpc.example(300, 30)
    result = lnpc.predict(data, "lnpc")
    table = result.to_frame(top=2, proteins=data.proteins, order="probability")
    assert table["called"].sum() == result.calls.sum()
    assert table.filter(pl.col("rank") > 2)["called"].all()
    best = np.where(data.labels.toarray(), 0, result.probabilities).max(axis=1)
    assert table.filter(rank=1)["probability"].to_list() == best.tolist()


def test_an_answer_is_listed_before_its_ancestors():
    result = lnpc.predict(two_cliques(), "lnpc")
    assert result.to_frame(proteins=["4"])["term"][0] == "1"
    assert result.to_frame(proteins=["4"], order="probability")["term"][0] == "0"


@METHODS
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("links", "labels"),
    [
        (np.zeros((1, 1)), [[1]]),
        (np.ones((2, 2)), [[1], [0]]),
        (np.zeros((3, 3)), [[1, 0], [0, 1], [0, 0]]),
        (np.ones((3, 3)), np.ones((3, 2))),
        ([np.ones((3, 3)) * 1e-30, np.zeros((3, 3))], [[1, 0, 0], [0, 1, 0], [0, 0, 0]]),
    ],
)
def test_degenerate_inputs_give_probabilities(method, links, labels):
    probabilities = lnpc.predict(lnpc.Dataset(links, labels), method).probabilities
    assert ((probabilities >= 0) & (probabilities <= 1)).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "best"}, "no method"),
        ({"boundary": "x"}, "no boundary"),
        ({"seed": -1}, "seed"),
        ({"population": "x"}, "no population"),
    ],
)
def test_bad_options_name_the_cause(options, cause):
    with pytest.raises(lnpc.InputError, match=cause):
        lnpc.predict(two_cliques(), **options)


@pytest.mark.parametrize("method", ["ensemble", "lnpc"])
def test_further_functions_come_true_as_stated_when_a_fifth_are_missing(method):
    whole = lnpc.example(3000, 30, annotated=1)
    thinned = thin(whole)[0]
    result = lnpc.predict(
        lnpc.Dataset(whole.graph, thinned.known, hierarchy=whole.hierarchy), method, population="typical"
    )
    unlisted = (thinned.known.toarray() == 0) & thinned.rows[:, None]
    found = whole.labels.toarray()[unlisted].sum()
    assert result.probabilities[unlisted].sum() == pytest.approx(found, rel=0.25)


@pytest.mark.parametrize(("method", "used"), [("lnpc", "network"), ("homology", "homology")])
def test_a_method_claims_only_the_evidence_that_it_reads(method, used):
    result = lnpc.predict(lnpc.example(300, 6, sequences=True), method)
    assert {name for name, weight in result.evidence_weights.items() if weight} == {used}
    assert set(result.to_frame().filter("called")["evidence"]) - {""} == {used}
