"""Folders written in formats 1 and 2 must always open. Never regenerate them: add a folder for a new format.

They hold synthetic data. Their reports are left out for size.
"""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

import lnpc
from lnpc.runs import open_run
from lnpc.runs.folder import intact_files

FOLDERS = sorted((Path(__file__).parent / "format-1").iterdir())


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def kept(request):
    return open_run(request.param)


def test_the_data_set_opens_whole(kept):
    data, counts = kept.data, kept.record["counts"]
    assert {name for name in kept.record["outputs"] if "/" in name} < {
        *intact_files(kept.folder, kept.record)
    }
    assert (data.labels.shape, list(data.networks)) == ((120, 6), ["first", "second"])
    assert (data.links, data.annotated.sum()) == (counts["links"], counts["annotated"])
    assert (data.excluded.nnz, data.stated.nnz, data.hierarchy.ancestors.nnz) == (1, 1, 3)
    assert (data.symbols[9], data.dubious[9], data.provenance["synthetic"]) == ("S10", True, True)
    terms = pl.read_csv((kept.folder / "terms.tsv").read_bytes(), separator="\t")
    assert terms["known"].to_list() == data.term_sizes.tolist()
    np.testing.assert_allclose(kept.quality.average_precision, terms["average_precision"], rtol=1e-5)


def test_the_stored_probabilities_are_those_of_the_table(kept):
    table = pl.read_csv((kept.folder / "predictions.tsv").read_bytes(), separator="\t")
    assert len(table) == len(kept.predictions) > 100
    for protein, term, probability, called in table.select("protein", "term", "probability", "called").rows():
        row, column = kept.data.proteins.index(protein), kept.data.terms.index(term)
        assert kept.probabilities_of(protein)[column] == pytest.approx(probability, abs=6e-5)
        assert kept.calls[row, column] == called


def test_a_prediction_is_explained_from_the_stored_evidence(kept):
    call = kept.predictions.filter("called").row(0, named=True)
    (case,) = lnpc.explain(kept.folder, call["symbol"], call["term"]).terms
    assert case.basis == "model"
    assert case.probability == pytest.approx(call["probability"], abs=6e-5)


def test_format_2_opens_with_every_kind_of_evidence():
    run = open_run(Path(__file__).parent / "format-2/ensemble")
    assert list(run.data.evidence) == ["network", "embedding", "homology", "domains", "other aspects"]
    assert (run.data.labels.shape, run.data.links) == ((120, 6), run.record["counts"]["links"])
    call = run.predictions.filter("called").row(0, named=True)
    (case,) = lnpc.explain(run, call["protein"], call["term"]).terms
    assert case.probability == pytest.approx(call["probability"], abs=6e-5)
    assert case.evidence[0][0] == call["evidence"].split(", ")[0]
