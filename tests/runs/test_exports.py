import dataclasses

import networkx as nx
import numpy as np
import polars as pl
import pytest

import lnpc
from lnpc import InputError
from lnpc.runs import exports, save_prediction


def test_parquet_holds_every_score_under_its_exact_name(prediction, run):
    data, scores = prediction.data, pl.read_parquet((run.folder / "scores.parquet").read_bytes())
    assert scores.select("protein", "term").rows() == [(p, t) for p in data.proteins for t in data.terms]
    np.testing.assert_equal(scores["probability"].to_numpy(), prediction.probabilities.ravel())
    np.testing.assert_equal(scores["called"].to_numpy(), prediction.calls.ravel())
    np.testing.assert_equal(scores["known"].to_numpy(), data.labels.toarray().ravel() > 0)


def test_cafaeval_reads_the_submission(prediction, run, tmp_path):
    from cafaeval.parser import gt_parser, obo_parser, pred_parser

    data = prediction.data
    stanzas = (f"[Term]\nid: {term}\nname: x\nnamespace: space\n\n" for term in data.terms)
    (tmp_path / "terms.obo").write_text("".join(stanzas))
    targets = {"two_words": 4} | {data.proteins[row]: row for row in range(10, 200)}
    (tmp_path / "truth.tsv").write_text("".join(f"{name}\t{data.terms[0]}\n" for name in targets))
    ontologies = obo_parser(tmp_path / "terms.obo")
    truth = gt_parser(tmp_path / "truth.tsv", ontologies)
    (submission,) = (run.folder / "cafa").iterdir()
    read = pred_parser(submission, ontologies, truth, "max")["space"].matrix
    offered = prediction.probabilities * (prediction.probabilities >= 0.01) * (data.labels.toarray() == 0)
    np.testing.assert_allclose(read, offered[list(targets.values())], rtol=5.1e-3)


def test_cafa_keeps_each_targets_best_terms_to_three_figures(prediction, tmp_path, monkeypatch):
    monkeypatch.setattr(exports, "CAFA_MOST_TERMS", 2)
    row = np.flatnonzero(~prediction.data.annotated)[-1:]
    scores = np.zeros_like(prediction.probabilities)
    scores[row, :4] = 0.012345, 0.98765, 0.0123, 0.009
    exports.write_cafa(dataclasses.replace(prediction, probabilities=scores), row, tmp_path / "cafa" / "x")
    name = prediction.data.proteins[row[0]]
    assert (tmp_path / "cafa" / "x").read_text() == f"{name}\tFN:02\t0.988\n{name}\tFN:01\t0.0123\n"


def test_graphml_holds_the_network_and_the_predictions(prediction, run):
    data, graph = prediction.data, nx.read_graphml(run.folder / "network.graphml")
    assert list(graph) == [name.replace("\t", "\\t").replace("\n", "\\n") for name in data.proteins]
    np.testing.assert_allclose(nx.to_numpy_array(graph), data.adjacency.toarray())
    assert [node["calls"] for node in graph.nodes.values()] == prediction.calls.sum(axis=1).tolist()
    for best in prediction.to_frame(1, range(2, 200)).filter(rank=1).iter_rows(named=True):
        node = graph.nodes[best["protein"]]
        assert (node["best_term"], node["best_term_name"]) == (best["term"], best["term_name"])
        assert node["best_probability"] == pytest.approx(best["probability"], abs=1e-4)


def test_chosen_proteins_restrict_every_table_and_export(prediction, tmp_path):
    data = prediction.data
    name = data.proteins[50]
    run = save_prediction(prediction, tmp_path, proteins=[name], exports=["cafa", "parquet,cytoscape"])
    assert set(run.predictions["protein"]) == {name}
    assert set(pl.read_parquet(tmp_path / "scores.parquet")["protein"]) == {name}
    assert set((tmp_path / "cafa" / "lnpc.tsv").read_text().split()[::3]) == {name}
    graph = nx.read_graphml(tmp_path / "network.graphml")
    assert [node for node, requested in graph.nodes("requested") if requested] == [name]
    assert len(graph) == graph.degree[name] + 1 == data.graph.degrees[50] + 1


def test_an_unknown_export_is_refused():
    with pytest.raises(InputError, match="no export 'excel'; choose from gaf"):
        exports.exports_named("cafa,excel")


def test_a_submission_has_the_challenges_opening_and_closing_lines(prediction, tmp_path):
    row = np.flatnonzero(~prediction.data.annotated)[-1:]
    scores = np.zeros_like(prediction.probabilities)
    scores[row, :4] = 0.1, 0.999, 0.0171, 0.009
    exports.write_cafa_submission(dataclasses.replace(prediction, probabilities=scores), row, tmp_path / "x")
    name = prediction.data.proteins[row[0]]
    rows = f"{name}\tFN:02\t1.00\n{name}\tFN:01\t0.10\n{name}\tFN:03\t0.02\n"
    assert (tmp_path / "x").read_text() == f"AUTHOR lnpc\nMODEL 1\n{rows}END\n"


@pytest.fixture(scope="module")
def of_go_terms():
    plain = lnpc.example(proteins=200, terms=12)
    data = lnpc.Dataset(
        plain.adjacency,
        plain.labels,
        ['a\t"b', *plain.proteins[1:]],
        [f"GO:{column + 1:07}" for column in range(12)],
        aspects=["P"] * 12,
        hierarchy=plain.hierarchy,
        term_names=plain.term_names,
        provenance={"files": [{"role": "annotations", "name": "x", "format": "gaf", "taxon": "559292"}]},
    )
    prediction = lnpc.predict(data, "lnpc", boundary="top3")
    prediction.calls[0] = data.labels[[0]].toarray()[0] == 0
    return prediction


def test_goatools_reads_the_gaf_as_the_specific_calls_marked_iea(of_go_terms, tmp_path):
    from goatools.anno.gaf_reader import GafReader

    data, calls = of_go_terms.data, of_go_terms.calls
    save_prediction(of_go_terms, tmp_path, exports="gaf")
    reader = GafReader(str(tmp_path / "predictions.gaf"))
    assert reader.chk_associations(str(tmp_path / "errors"))
    assert {(one.Evidence_Code, *one.Taxon, *one.Qualifier) for one in reader.associations} == {
        ("IEA", 559292, "involved_in")
    }
    specific = calls & ~(calls @ data.hierarchy.ancestors.toarray())
    assert specific.sum() < calls.sum()
    assert reader.get_id2gos("BP") == {
        name.replace("\t", "\\t"): {data.terms[term] for term in np.flatnonzero(row)}
        for name, row in zip(data.proteins, specific, strict=True)
        if row.any()
    }


def test_the_gmt_has_every_call_and_says_that_they_are_predicted(of_go_terms, tmp_path):
    data = of_go_terms.data
    save_prediction(of_go_terms, tmp_path, exports="gmt")
    lines = [line.split("\t") for line in (tmp_path / "predictions.gmt").read_text().splitlines()]
    assert all(line[1].endswith("(computational prediction by lnpc)") for line in lines)
    assert {(name, line[0]) for line in lines for name in line[2:]} == {
        (data.proteins[row].replace("\t", "\\t"), data.terms[term])
        for row, term in np.argwhere(of_go_terms.calls)
    }


def test_a_gaf_of_other_terms_than_gos_is_refused(prediction, tmp_path):
    with pytest.raises(InputError, match=r"only GO terms.*gmt"):
        save_prediction(prediction, tmp_path, exports="gaf")
