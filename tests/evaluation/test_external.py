"""Other tools' predictions, with `cafaeval` as the oracle."""

import gzip

import numpy as np
import polars as pl
import pytest
from cafaeval.evaluation import cafa_eval
from numpy.testing import assert_allclose

import lnpc
from lnpc.evaluation import score_predictions
from lnpc.io.ontology import read_ontology

pytestmark = pytest.mark.filterwarnings("ignore:The inplace keyword")  # in cafaeval

SPACES = {"P": "biological_process", "F": "molecular_function", "C": "cellular_component"}
THEIR_NAMES = {
    "precision": "pr",
    "recall": "rc",
    "coverage": "cov",
    "weighted_precision": "pr_w",
    "weighted_recall": "rc_w",
    "misinformation": "mi_w",
    "remaining_uncertainty": "ru_w",
}


def write(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


def random_task(folder, terms, proteins, each):
    """Truth, information accretion, and scores of two decimals, which sit on the thresholds."""
    rng = np.random.default_rng(0)

    def pairs(count, first):
        return [(f"p{p}", t) for p in range(first, first + proteins) for t in rng.choice(terms, count)]

    truth = pairs(3, 0)
    scored = [(*pair, rng.integers(101) / 100) for pair in pairs(each, 5) + truth[::2]]
    return (
        write(folder / "predictions" / "tool.tsv", scored),
        write(folder / "truth.tsv", truth),
        write(folder / "ia.tsv", [(term, rng.integers(4) * rng.random()) for term in terms]),
    )


def assert_agrees(predictions, truth, ontology, information):
    ours = score_predictions(predictions, truth, ontology, information=information)
    theirs = cafa_eval(str(ontology), str(predictions.parent), str(truth), ia=str(information))[
        0
    ].reset_index()
    assert len(ours.metrics) == theirs["ns"].nunique()
    for row in ours.metrics.iter_rows(named=True):
        own = theirs[theirs["ns"] == SPACES[row["aspect"]]]
        curve = ours.curves.filter(aspect=row["aspect"])
        assert_allclose(curve.select(list(THEIR_NAMES)), own[list(THEIR_NAMES.values())], atol=1e-9)
        wanted = own["f"].max(), own["f_w"].max(), own["s_w"].min(), own["cov"][own["f"].idxmax()]
        assert (row["fmax"], row["weighted_fmax"], row["smin"], row["coverage"]) == pytest.approx(wanted)


def test_a_random_ontology_agrees_with_cafaeval(tmp_path):
    rng, stanzas = np.random.default_rng(0), []
    for term in range(200):
        above = [rng.choice(range(term % 2, term, 2)) for _ in range(2)] if term > 1 else []
        links = [
            f"{tag} GO:{parent:07}"
            for tag, parent in zip(("is_a:", "relationship: part_of"), above, strict=False)
        ]
        lines = (
            f"id: GO:{term:07}",
            "name: x",
            f"namespace: {SPACES['PF'[term % 2]]}",
            f"alt_id: GO:{term + 200:07}",
        )
        stanzas.append("\n".join(["[Term]", *lines, *links]))
    (tmp_path / "go.obo").write_text("\n\n".join(stanzas) + "\n")
    predictions, truth, information = random_task(tmp_path, [f"GO:{term:07}" for term in range(400)], 60, 12)
    assert_agrees(predictions, truth, tmp_path / "go.obo", information)


def test_the_gene_ontology_agrees_with_cafaeval(real_data, tmp_path):
    (tmp_path / "go.obo").write_bytes(gzip.decompress((real_data / "go" / "go-basic.obo.gz").read_bytes()))
    predictions, truth, information = random_task(tmp_path, read_ontology(tmp_path / "go.obo").terms, 20, 100)
    assert_agrees(predictions, truth, tmp_path / "go.obo", information)


def test_cafaevals_own_example(real_data):
    folder = real_data / "cafa"
    ontology, truth = folder / "IDPO_disorder_function.obo", folder / "ground_truth.tsv"
    ours = score_predictions(sorted((folder / "predictions").iterdir()), truth, ontology).metrics
    assert ours["fmax"].round(3).to_list() == [0.517, 0.540, 0.669, 0.776, 0.675]
    assert_allclose(
        ours["fmax"], cafa_eval(str(ontology), str(folder / "predictions"), str(truth))[1]["f"]["f"]
    )


TRUTH = [("p1", "01.01"), ("p2", "02")]


@pytest.mark.parametrize(
    "text",
    [
        "p1\t01.01\t0.8\np1\t02\t0.9\np2\t02\t0.5\n",
        "AUTHOR me\nMODEL 1\nKEYWORDS network.\np1\t01.01\t0.80\np1\t02\t0.90\np2\t02\t0.50\nEND\n",
        "p1 01.01 0.8\np1 02 0.9\np1 02 0.1\np2 02 0.5\np3 02 1\n",
        "protein,symbol,term,probability\r\np1,A,01.01,0.8\r\np1,A,02,0.9\r\np2,B,02,0.5\r\n",
    ],
)
def test_layouts_of_a_prediction_file_score_alike(tmp_path, text):
    (tmp_path / "tool.txt").write_text(text)
    # Precision is (2/3 + 1)/2 once 01.01 has brought its parent, and recall is 1.
    assert score_predictions(tmp_path / "tool.txt", TRUTH).metrics["fmax"].item() == pytest.approx(10 / 11)


def test_roots_can_be_left_out(tmp_path):
    stanzas = "[Term]\nid: R\n\n[Term]\nid: A\nis_a: R\n\n[Term]\nid: B\nis_a: R\n"
    (tmp_path / "tiny.obo").write_text(stanzas)
    task = [("p", "A", 1)], [("p", "B")], tmp_path / "tiny.obo"
    assert [score_predictions(*task, roots=roots).metrics["fmax"].item() for roots in (True, False)] == [
        0.5,
        0,
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p1\t02\t0.5\np1\t01\t7\n", "line 2: scores must lie between 0 and 1"),
        ("p1\t02\t0.5\np1\t01\t-1\n", "line 2"),
        ("p1\t02\t0.5\np1\t01\tnan\n", "line 2"),
        ("p1\t02\n", "line 1: each line needs"),
        ("q1\t02\t0.5\n", "none of its proteins"),
        ("protein\tterm\tscore\n", "no data"),
    ],
)
def test_unusable_predictions_are_refused(tmp_path, text, message):
    (tmp_path / "tool.txt").write_text(text)
    with pytest.raises(lnpc.InputError, match=message):
        score_predictions(tmp_path / "tool.txt", TRUTH)


def test_written_scores_measure_as_the_method_did(tmp_path):
    data = lnpc.example(proteins=300, terms=8)
    first = lnpc.evaluate(data, ["genemania"], folds=3, scores_to=tmp_path)
    again = lnpc.evaluate(data, [], folds=first.folds, predictions=tmp_path / "genemania.tsv.gz")
    assert again.metrics["method"].to_list() == ["genemania", "naive", "degree"]
    columns = "fmax", "smin", "accuracy"
    assert_allclose(again.by_fold.select(columns), first.by_fold.select(columns), rtol=1e-6)
    truth = pl.read_csv(tmp_path / "truth.tsv.gz", separator="\t")
    assert len(truth) == data.labels.nnz
    pooled = score_predictions(tmp_path / "genemania.tsv.gz", truth).metrics["fmax"].item()
    assert pooled == pytest.approx(first.metrics["fmax"][0], abs=0.02)
