import subprocess
import sys

import numpy as np
import polars as pl
import pytest

import lnpc
from lnpc.base.files import checksum
from lnpc.cli.main import main
from lnpc.prediction import pipeline
from lnpc.runs import open_run


@pytest.fixture
def predict(tmp_path, monkeypatch):
    """Runs the command on two rings of proteins, each with its own function and one protein unannotated."""
    monkeypatch.chdir(tmp_path)
    links = (f"{ring}{n}\t{ring}{(n + step) % 30}\n" for ring in "AB" for n in range(30) for step in (1, 2))
    (tmp_path / "links.tsv").write_text("".join(links) + "A15\tB15\n")
    labels = (f"{ring}{n}\tdoes-{ring}\n" for ring in "AB" for n in range(1, 30))
    (tmp_path / "labels.tsv").write_text("".join(labels) + "STRAY1\tdoes-A\n")
    inputs = ["-n", "links.tsv", "-a", "labels.tsv", "--method", "lnpc", "-o", "out"]
    return lambda *options: main(["predict", *inputs, *options])


def test_predict_goes_from_files_to_a_folder_and_a_summary(predict, tmp_path, capsys):
    assert predict("--top", "1", "--seed", "3") == 0
    table = pl.read_csv(tmp_path / "out" / "predictions.tsv", separator="\t")
    assert table.filter("called").select("protein", "term").sort("protein").rows() == [
        ("A0", "does-A"),
        ("B0", "does-B"),
    ]
    record = open_run("out").record
    assert {file["sha256"] for file in record["inputs"]} == {checksum("links.tsv"), checksum("labels.tsv")}
    assert (record["method"], record["seed"], record["options"]["top"]) == ("lnpc", 3, 1)
    assert "STRAY1" in (tmp_path / "out" / "unmatched.tsv").read_text()
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "called 2 new functions for 2 proteins" in printed.err
    assert "Results are in out" in printed.err


def test_proteins_restricts_the_output_and_lists_those_lacking(predict, tmp_path, capsys):
    (tmp_path / "wanted.txt").write_text("A0\nNOBODY\n")
    assert predict("--proteins", "wanted.txt") == 0
    assert set(open_run("out").predictions["protein"]) == {"A0"}
    assert "NOBODY\trequested proteins\t" in (tmp_path / "out" / "unmatched.tsv").read_text()
    assert "the run lacks 1" in capsys.readouterr().err
    listed = open_run("out").record["inputs"][-1]
    assert (listed["role"], listed["sha256"]) == ("proteins", checksum("wanted.txt"))


@pytest.mark.parametrize("option", ["--proteins", "--aliases"])
def test_a_run_does_not_replace_its_own_input(predict, tmp_path, capsys, option):
    assert predict() == 0
    before = checksum("out/predictions.tsv")
    assert predict(option, "out/predictions.tsv") == 2
    assert "predictions.tsv is an input" in capsys.readouterr().err
    assert checksum("out/predictions.tsv") == before
    (tmp_path / "copy.tsv").write_bytes((tmp_path / "out" / "predictions.tsv").read_bytes())
    assert predict("--proteins", "copy.tsv") == 0


def test_a_tilde_is_the_home_folder(predict, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert predict("--output=~/run") == 0
    assert open_run("~/run").folder == tmp_path / "home" / "run"
    assert not (tmp_path / "~").exists()


def test_a_handful_of_annotated_proteins_promise_no_precision(predict, tmp_path, capsys):
    (tmp_path / "labels.tsv").write_text("".join(f"{r}{n}\tdoes-{r}\n" for r in "AB" for n in range(1, 7)))
    assert predict() == 0
    for text in (capsys.readouterr().err, (tmp_path / "out" / "report.html").read_text()):
        assert "few proteins are annotated" in text.lower()
        assert "be right" not in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "links.tsv"], "links.tsv is not a folder"),
        (["-o", ""], "the name of the folder is empty"),
        (["-o", "."], "report.html is not lnpc's"),
        (["--proteins", "absent.txt"], "absent.txt: there is no such file"),
        (["--proteins", "strangers.txt"], "strangers.txt"),
        (["--export", "excel"], "no export 'excel'"),
        (["--export", "gaf"], "only GO terms"),
        (["--method", "absent:fit"], "cannot load the method 'absent:fit': No module named 'absent'"),
        (["--method", "math:pi"], "must be a function"),
        (["--top", "-1"], "--top must be 0 or more"),
    ],
)
def test_a_bad_request_fails_before_the_long_work(predict, tmp_path, monkeypatch, capsys, options, message):
    (tmp_path / "report.html").write_text("my own")
    (tmp_path / "strangers.txt").write_text("NOBODY\n")
    monkeypatch.setattr(pipeline, "predict", lambda *_, **__: pytest.fail("the work began"))
    assert predict(*options) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_demo_is_labelled_synthetic_and_equals_the_python_call(tmp_path):
    command = [sys.executable, "-m", "lnpc", "demo", "--method", "lnpc", "-o", tmp_path]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert finished.stderr.startswith("Synthetic example")
    run = open_run(tmp_path)
    assert run.record["synthetic"] is True
    expected = lnpc.predict(lnpc.example(sequences=True), "lnpc").probabilities[7]
    np.testing.assert_allclose(run.probabilities_of(7), expected, atol=1e-4)


OWN_METHOD = """
class Votes:
    def __init__(self, data, seed):
        self.data = data
    def score(self, terms):
        return self.data.adjacency @ self.data.label_block(terms)
"""


def test_a_users_own_method_runs_from_the_working_folder(predict, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    (tmp_path / "my_method.py").write_text(OWN_METHOD)
    assert predict("--method", "my_method:Votes") == 0
    run = open_run("out")
    assert run.record["method"] == "my_method:Votes"
    assert run.predictions.filter("called", protein="A0")["term"].to_list() == ["does-A"]
    assert (
        main(["evaluate", "-n", "links.tsv", "-a", "labels.tsv", "--method", "my_method:Votes", "-o", "e"])
        == 0
    )
    assert "my_method:Votes" in (tmp_path / "e" / "metrics.tsv").read_text()
