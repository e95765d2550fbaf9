"""What is listed, in which order, and with which marks."""

import dataclasses

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import sparse

import lnpc
from lnpc.cli.main import main
from lnpc.runs import save_prediction

PLAIN = lnpc.example(proteins=400, terms=24)
HUB, LONER = np.flatnonzero(PLAIN.annotated)[0], np.flatnonzero(~PLAIN.annotated)[0]


@pytest.fixture(scope="module")
def result():
    """The most common leaf term is too broad. One protein's only partner is a hub that binds everything."""
    links = PLAIN.adjacency.toarray()
    links[LONER], links[:, LONER] = 0, 0
    links[HUB, :] = 1
    leaves = PLAIN.hierarchy.ancestors.sum(axis=0) == 0
    broad = np.arange(24) == np.argmax(PLAIN.term_sizes * leaves)
    data = lnpc.Dataset(
        links, PLAIN.labels, PLAIN.proteins, PLAIN.terms, hierarchy=PLAIN.hierarchy, broad=broad
    )
    return lnpc.predict(data)


def cells(table):
    names = zip(("protein", "term"), (PLAIN.proteins, PLAIN.terms), strict=True)
    return tuple(np.array([own.index(name) for name in table[column]]) for column, own in names)


def test_the_columns_say_what_they_should(result):
    data, table = result.data, result.to_frame(3)
    rows, columns = cells(table)
    below = result.calls @ data.hierarchy.ancestors.toarray()
    assert table["specific"].to_list() == (~below[rows, columns]).tolist()
    assert table["annotated"].to_list() == data.annotated[rows].tolist()
    np.testing.assert_allclose(table["chance"], data.term_sizes[columns] / data.annotated.sum())
    assert set(table["evidence"]) == {"network"}
    assert 0 < len(table.filter("called", "specific")) < table["called"].sum() == result.calls.sum()


def test_specific_calls_lead_and_a_broad_term_never_does(result):
    broad = pl.col("term") == PLAIN.terms[result.data.broad.argmax()]
    table = result.to_frame(3).with_columns(leads=pl.col("called") & pl.col("specific") & ~broad)
    assert table.select(
        (pl.col("leads") == (pl.col("rank") <= pl.col("leads").sum().over("protein"))).all()
    ).item()
    assert not table.filter(broad, "called").is_empty()
    assert table.filter(broad, rank=1).is_empty()


def test_each_terms_best_candidates_are_kept(result):
    data, listed = result.data, np.zeros(result.calls.shape, bool)
    listed[cells(result.to_frame(1))] = True
    chances = np.where(data.labels.toarray(), 0, result.probabilities)
    for group in (data.annotated, ~data.annotated):
        best = (chances * group[:, None]).argmax(axis=0)
        assert listed[best, np.arange(24)].all()
    assert len(result.to_frame(0)) == result.calls.sum()


def test_a_terms_best_are_kept_even_if_no_protein_has_it_first(result):
    probabilities = np.where(np.arange(24) == 23, np.linspace(0.2, 0.3, 400)[:, None], 0.9).astype(np.float32)
    other = dataclasses.replace(result, probabilities=probabilities, calls=np.zeros_like(result.calls))
    table = other.to_frame(2, order="probability").filter(term=PLAIN.terms[23], annotated=False, note="")
    assert table["protein"].to_list() == [
        PLAIN.proteins[row] for row in np.flatnonzero(~PLAIN.annotated)[-2:]
    ]


def test_one_link_to_a_hub_is_thin_and_does_not_lead(result):
    name, term = PLAIN.proteins[LONER], PLAIN.terms[PLAIN.labels[[HUB]].indices[-1]]
    thin = result.to_frame().filter(note="thin evidence")
    assert name in thin["protein"] and thin["protein"].n_unique() < 20
    assert "Thin evidence" in str(lnpc.explain(result, name, term))
    probabilities = result.probabilities.copy()
    probabilities[LONER] = 0.9999
    table = lnpc.candidates(dataclasses.replace(result, probabilities=probabilities), term, top=0)
    assert table["protein"].index_of(name) == (table["note"] == "").sum() > 100


def test_other_evidence_is_named_and_makes_up_for_thin_links(result):
    twins = sparse.csr_array(PLAIN.labels @ PLAIN.labels.T > 3).toarray()
    twins[LONER] = twins[:, LONER] = twins[HUB]
    data = lnpc.Dataset(
        result.data.adjacency, PLAIN.labels, PLAIN.proteins, evidence={"twin": lnpc.Evidence(twins)}
    )
    both = lnpc.predict(data)
    table = both.to_frame(1).filter(rank=1)
    assert {"twin", "network"} <= set(table["evidence"].str.split(", ").list.first())
    for row in table.gather_every(60).to_dicts():
        (case,) = lnpc.explain(both, row["protein"], row["term"], contributors=2).terms
        assert row["evidence"] == ", ".join(name for name, share in case.evidence if share >= 0.05)


def test_the_command_lists_a_terms_candidates_and_says_where_it_cuts(result, tmp_path, capsys):
    save_prediction(result, tmp_path, top=0)
    assert main(["candidates", str(tmp_path), PLAIN.terms[20], "--unannotated", "--top", "5"]) == 0
    printed = capsys.readouterr()
    table = pl.read_csv(printed.out.encode(), separator="\t")
    direct = lnpc.candidates(result, PLAIN.terms[20], top=5, unannotated=True)
    same = "protein", "probability", "called", "specific", "supporters"
    assert_frame_equal(table.select(same), direct.select(same), check_dtypes=False, abs_tol=1e-4)
    assert table["probability"][0] == pytest.approx(
        result.probabilities[~PLAIN.annotated, 20].max(), abs=1e-4
    )
    assert "The list is cut" in printed.err
    assert main(["candidates", str(tmp_path), PLAIN.terms[20], "--min-probability", "1"]) == 0
    assert "No protein" in capsys.readouterr().err
    assert main(["candidates", str(tmp_path), "no such function"]) == 2
