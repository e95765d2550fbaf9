"""`lnpc evaluate`, from files to a folder."""

import json

import polars as pl
import pytest

import lnpc
from lnpc.cli.main import main


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("inputs"), lnpc.example(proteins=200, terms=5)
    links = [
        f"{data.proteins[i]}\t{data.proteins[j]}\n" for i, j in zip(*data.adjacency.nonzero(), strict=True)
    ]
    labels = [f"{data.proteins[i]}\t{data.terms[t]}\n" for i, t in zip(*data.labels.nonzero(), strict=True)]
    for name, lines in {"network": links, "labels": labels, "earlier": labels[::2]}.items():
        (folder / name).write_text("".join(lines))
    return folder


def evaluate(files, output, *words, labels="labels"):
    inputs = "-n", files / "network", "-a", files / labels
    return main([*map(str, ("evaluate", *inputs, "-o", output, *words))])


def table(folder, name="metrics"):
    return pl.read_csv(folder / f"{name}.tsv", separator="\t")


def test_the_default_run_writes_everything(files, tmp_path, capsys):
    assert evaluate(files, tmp_path, "--folds", 2) == 0
    assert table(tmp_path)["method"].to_list() == ["ensemble", "lnpc", "naive", "degree"]
    assert {"precision", "f1", "map", "fmax", "accuracy"} < set(table(tmp_path).columns)
    record = json.loads((tmp_path / "run.json").read_text())
    assert {"by_term.tsv", "folds.tsv", "report.html", "scores/ensemble.tsv.gz"} < set(record["outputs"])
    assert record["command"] == "evaluate"
    assert "against naive" in capsys.readouterr().err


def test_a_run_is_repeated_from_its_folds_and_scored_from_its_files(files, tmp_path):
    first, second, third = (tmp_path / name for name in "abc")
    method = "--method", "majority,lnp", "--boundary", "majority=top3"
    assert evaluate(files, first, *method, "--folds", 3) == 0
    scores = "--predictions", first / "scores" / "lnp.tsv.gz"
    assert evaluate(files, second, *method, *scores, "--folds", first / "folds.tsv") == 0
    assert table(second).filter(pl.col("method") != "lnp (file)").equals(table(first))
    assert table(second)["fmax"][2] == pytest.approx(table(first)["fmax"][1], abs=1e-3)
    roles = [file["role"] for file in json.loads((second / "run.json").read_text())["inputs"]]
    assert roles[-2:] == ["folds", "predictions"]
    assert main([*map(str, ("evaluate", *scores, "--truth", files / "labels", "-o", third))]) == 0
    assert table(third)["fmax"].item() == pytest.approx(table(first)["fmax"][1], abs=0.03)


def test_later_annotations(files, tmp_path):
    assert evaluate(files, tmp_path, "--method", "lnp", "--later", files / "labels", labels="earlier") == 0
    assert table(tmp_path).filter(method="lnp")["cohort"].to_list() == [
        "no earlier label",
        "some earlier label",
    ]
    assert json.loads((tmp_path / "run.json").read_text())["later"]["inputs"][-1]["name"] == "labels"
    assert "Annotations labels (table)" in (tmp_path / "report.html").read_text()


def test_names_that_match_no_protein_are_reported(files, tmp_path, capsys):
    (tmp_path / "groups.tsv").write_text("gene\tfamily\nSYN001\tkin\nSYN002\tkin\nSTRAY\tkin\n")
    (tmp_path / "tool.tsv").write_text("SYN001\tFN:2\t0.9\nSYN002\tFN:2\t0.8\nOTHER\tFN:2\t0.7\n")
    given = "--groups", tmp_path / "groups.tsv", "--predictions", tmp_path / "tool.tsv"
    assert evaluate(files, tmp_path / "out", "--method", "majority", *given) == 0
    unmatched = table(tmp_path / "out", "unmatched").filter(pl.col("file") != "labels")
    assert unmatched.select("identifier", "file").rows() == [("STRAY", "groups.tsv"), ("OTHER", "tool.tsv")]
    for text in (capsys.readouterr().err, (tmp_path / "out" / "report.html").read_text()):
        assert "groups.tsv: 1 name matched no protein (STRAY)" in text


def test_a_run_does_not_replace_its_own_input(files, tmp_path, capsys):
    assert evaluate(files, tmp_path, "--method", "majority") == 0
    scores, before = tmp_path / "scores" / "majority.tsv.gz", (tmp_path / "run.json").read_text()
    assert evaluate(files, tmp_path, "--method", "lnp", "--predictions", scores) == 2
    alone = "evaluate", "--predictions", scores, "--truth", files / "labels", "-o", tmp_path
    assert main([*map(str, alone)]) == 2
    assert capsys.readouterr().err.count("majority.tsv.gz is an input") == 2
    assert scores.exists()
    assert (tmp_path / "run.json").read_text() == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--method", "lnp,best"], "no method 'best'"),
        (["--boundary", "lnp=zero"], "not among the methods"),
        (["--method", ","], "names no method"),
        (["--folds", "1000"], "try --folds 1"),
        (["--predictions", "absent.tsv"], "absent.tsv: there is no such file"),
        (["--folds", "1"], "at least 2"),
        (["--folds", "five"], "--folds five"),
        (["--later", "x", "--folds", "3"], "one split"),
        (["--truth", "x"], "give both"),
        (["--truth", "x", "--predictions", "y"], "do not apply"),
    ],
)
def test_bad_options_leave_no_folder(files, tmp_path, capsys, words, message):
    assert evaluate(files, tmp_path / "out", *words) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
