import json

import numpy as np
import pytest
from scipy import sparse

import lnpc
from lnpc.base.errors import InputError
from lnpc.cli.main import main
from lnpc.explanation.connections import connections
from lnpc.explanation.correlated import correlated
from lnpc.explanation.lookup import find, find_protein
from lnpc.runs import save_prediction

NAMES = ["query", "near", "bridge", "far", "other", "alone", "hub", "extra"]


def network(*links):
    ends = np.array([[NAMES.index(name) for name in link.split()] for link in links]).T
    return sparse.csr_array((np.ones(len(links)), tuple(ends)), shape=(len(NAMES),) * 2)


@pytest.fixture(scope="module")
def small():
    """`near` and `far` have the first term; `far` is reached through `bridge` and `hub`."""
    networks = {
        "physical": network("query near", "query bridge", "query hub", "hub far", "hub other", "hub extra"),
        "genetic": network("bridge far", "query near", "other extra"),
    }
    labels = [[name in ("near", "far"), name in ("other", "extra")] for name in NAMES]
    symbols = ["[bold]Q\x1b[31m", *[""] * 7]
    return lnpc.Dataset(networks, labels, NAMES, ["T1", "T2"], symbols=symbols, term_names=["DNA repair", ""])


@pytest.fixture(scope="module")
def folder(small, tmp_path_factory):
    return str(
        save_prediction(lnpc.predict(small, "lnpc"), tmp_path_factory.mktemp("explain") / "run").folder
    )


def test_it_says_how_each_contributor_connects_and_in_which_network(folder):
    answer = lnpc.explain(folder, "query", "T1")
    (case,) = answer.terms
    near, far = case.contributors
    assert (near.protein, near.networks, near.shared_partners) == ("near", ("physical", "genetic"), 0)
    assert (far.protein, far.networks, far.shared_partners) == ("far", (), 2)
    through = [(partner.protein, partner.networks) for partner in far.through]
    assert through == [("bridge", ("physical", "genetic")), ("hub", ("physical",))]
    assert (case.partners_with_term, case.annotated_partners, case.basis) == (1, 1, "model")
    assert case.support == pytest.approx(near.share + far.share)
    assert "through bridge [physical, genetic], hub [physical]" in str(answer)


def test_other_methods_give_neighbours_labelled_as_context(small):
    answer = lnpc.explain(lnpc.predict(small, "majority"), "query", "T1")
    assert [(case.basis, [one.protein for one in case.contributors]) for case in answer.terms] == [
        ("context", ["near"])
    ]
    assert "Context" in str(answer)


def test_a_protein_out_of_reach_has_no_evidence(folder):
    (case,) = lnpc.explain(folder, "alone", "T1").terms
    assert (case.status, case.contributors) == ("no network evidence", ())


def test_a_known_function_is_not_its_own_evidence(folder):
    (case,) = lnpc.explain(folder, "near", "T1").terms
    assert (case.status, case.probability) == ("known", 1)
    assert "near" not in [one.protein for one in case.contributors]


@pytest.mark.parametrize("method", ["lnpc", "ensemble", "majority"])
def test_the_folder_answers_as_the_prediction_does_in_every_aspect(method, tmp_path, monkeypatch):
    plain = lnpc.example(proteins=200, terms=12)
    data = lnpc.Dataset(plain.adjacency, plain.labels, plain.proteins, plain.terms, aspects="PF" * 6)
    prediction = lnpc.predict(data, method)
    protein = data.proteins[np.argmax(data.graph.degrees * ~data.annotated)]
    save_prediction(prediction, tmp_path, top=12)
    monkeypatch.setattr(f"lnpc.methods.{method}.fit", None)
    direct, stored = (lnpc.explain(source, protein, top=12).terms for source in (prediction, tmp_path))
    assert [case.term for case in stored] == prediction.to_frame(12, [protein])["term"].to_list()
    for one, other in zip(direct, stored, strict=True):
        assert one.probability == pytest.approx(other.probability, abs=6e-5)
        assert [own.protein for own in one.contributors] == [own.protein for own in other.contributors]
        members = {data.proteins[row] for row in data.members[[data.terms.index(one.term)]].indices}
        assert {own.protein for own in one.contributors} <= members
    assert sum(bool(case.contributors) for case in stored) >= 4


def test_a_protein_that_the_table_leaves_out_is_still_explained(small, tmp_path):
    save_prediction(lnpc.predict(small, "lnpc"), tmp_path, proteins=["hub"])
    assert {case.term for case in lnpc.explain(tmp_path, "query").terms} == {"T1", "T2"}


def test_a_not_annotation_is_named_as_the_reason(small):
    excluded = np.zeros((8, 2))
    excluded[0, 0] = 1
    data = lnpc.Dataset(
        small.adjacency, small.labels, NAMES, hierarchy=lnpc.Hierarchy([[0, 0], [1, 0]]), excluded=excluded
    )
    (case,) = lnpc.explain(lnpc.predict(data, "lnpc"), "query", "1").terms
    assert (case.status, case.probability) == ("excluded", 0)


def test_shared_partners_are_counted_as_by_a_dense_product():
    data = lnpc.example(proteins=150, terms=3)
    first, second = np.random.default_rng(0).integers(150, size=(2, 400))
    linked = (data.adjacency.toarray() > 0).astype(int)
    found = connections(data, first, second)
    assert found.shared.tolist() == (linked @ linked)[first, second].tolist()
    assert found.direct[:, 0].tolist() == linked[first, second].astype(bool).tolist()


def test_correlated_functions_leave_out_relatives_and_the_merely_common():
    members = {
        "target": range(10),
        "parent": range(14),
        "child": range(5),
        "companion": range(4, 12),
        "companion's parent": range(4, 16),
        "common": range(100),
        "not held": range(3, 11),
    }
    labels = np.array([[row in rows for rows in members.values()] for row in range(100)])
    links = sparse.coo_array(([1, 1, 1], ([0, 2, 3], [1, 0, 4])), shape=(7, 7))
    data = lnpc.Dataset(sparse.eye_array(100), labels, hierarchy=lnpc.Hierarchy(links))
    found = correlated(data, sparse.csr_array([[1, 1, 1, 1, 1, 1, 0]]), np.zeros(1, int), np.zeros(1, int), 2)
    assert [table[0].tolist() for table in found] == [[3, -1], [6, 0], [8, 0]]


@pytest.mark.parametrize(
    ("typed", "place"), [("YER095W", 0), (" rad51 ", 0), ("dl", 1), ("Dl", 2), ("X1", 3)]
)
def test_identifiers_come_before_symbols_and_exact_case_before_any(typed, place):
    assert (
        find(typed, "protein", ["YER095W", "F1", "F2", "X1", "F4"], ["RAD51", "dl", "Dl", "", "X1"]) == place
    )


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("RAD15", r"Did you mean RAD51 \(YER095W\)"),
        ("DL", "names 2 proteins"),
        ("zzz", "named like"),
        (" ", "empty"),
    ],
)
def test_a_miss_says_what_to_try(typed, message):
    with pytest.raises(InputError, match=message):
        find(typed, "protein", ["YER095W", "F1", "F2"], ["RAD51", "dl", "Dl"])


def test_a_string_identifier_needs_no_taxon():
    data = lnpc.Dataset([[0, 1], [1, 0]], [[1], [0]], ["4932.YAL001C", "4932.YAL002W"])
    assert find_protein("yal002w", data) == 1


def test_the_command_prints_names_as_text(folder, capsys):
    assert main(["explain", folder, "QUERY", "dna", "repair"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("[bold]Q\\x1b[31m (query): 3 links")
    assert "DNA repair (T1)" in printed


def test_the_command_prints_json_with_exact_names(folder, capsys):
    assert main(["explain", folder, "query", "T1", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["symbol"], answer["terms"][0]["contributors"][0]["protein"]) == ("[bold]Q\x1b[31m", "near")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["quary"], "Did you mean"),
        (["query", "GO:0072546"], "--min-proteins"),
        (["query", "repair"], "DNA repair (T1)"),
        (["query", "--top", "0"], "at least one"),
    ],
)
def test_the_command_refuses_with_one_message(folder, capsys, words, message):
    assert main(["explain", folder, *words]) == 2
    assert message in capsys.readouterr().err


def test_labels_of_other_aspects_are_named_once_and_only_where_they_count(tmp_path):
    """The process follows the place, and the network is noise."""
    place = np.random.default_rng(0).integers(4, size=600)
    terms = [f"{word} {number}" for word in ("process", "place") for number in range(4)]
    labels = np.tile(np.eye(4)[place], 2)
    data = lnpc.Dataset(lnpc.example(600, 3).adjacency, labels, None, terms, aspects="PPPPCCCC")
    run = save_prediction(lnpc.predict(data.hide(range(100), "P")), tmp_path)
    assert run.record["further_evidence"] == ["other aspects"]
    assert "network, other aspects" in (tmp_path / "methods.txt").read_text()
    named = 0
    for row in (*range(5), *range(100, 105)):
        (case,) = lnpc.explain(run, str(row), terms[place[row]]).terms
        reasons = [one.reasons for one in case.contributors if one.reasons]
        counts = dict(case.evidence).get("other aspects", 0) >= 0.05 and bool(case.contributors)
        assert reasons == [(("other aspects", f"shares place {place[row]}"),)] * counts
        named += counts
    assert named >= 3
