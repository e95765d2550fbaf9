import gzip
from pathlib import Path

import pytest

from lnpc.cli.main import main
from lnpc.runs import open_run


@pytest.fixture
def predict(tmp_path, tiny_model):
    def predict(*options):
        model = [] if "none" in options else ["--model", tiny_model]
        return main(["predict", *map(str, options), *model, "--method", "lnp", "-o", str(tmp_path / "out")])

    return predict


def test_after_a_fetch_predict_needs_only_the_name_and_no_server(publishers, predict, tmp_path, capsys):
    assert main(["fetch", "yeast"]) == 0
    listed = [line.split("\t") for line in capsys.readouterr().out.splitlines()]
    assert [role for role, _, _ in listed] == [
        "network",
        "aliases",
        "aliases",
        "annotations",
        "ontology",
        "sequences",
    ]
    assert all(Path(path).is_file() for _, _, path in listed)
    publishers.asked.clear()
    assert predict("--organism", "yeast") == 0
    assert publishers.asked == []
    run = open_run(tmp_path / "out")
    assert run.data.annotated.sum() > 100
    assert run.predictions["symbol"].str.starts_with("SYM").all()
    assert {file["release"] for file in run.record["downloads"]} == {"12.5", "2026-08-05"}
    assert {file["sha256"] for file in run.record["downloads"]} == {
        file["sha256"] for file in run.record["inputs"]
    }


@pytest.mark.parametrize("term", ["GO:900000{}", "K0000{}"])
def test_a_taxon_takes_the_users_annotations(publishers, predict, tmp_path, term):
    (tmp_path / "own.tsv").write_text("".join(f"SYN{n:03}\t{term.format(n % 2)}\n" for n in range(1, 100)))
    assert predict("--organism", 224308, "-a", tmp_path / "own.tsv") == 0
    assert open_run(tmp_path / "out").data.terms == (term.format(0), term.format(1))
    assert not [path for path in publishers.asked if "gaf" in path]


def test_sequences_come_by_default_and_a_lab_adds_its_own_annotations(publishers, tmp_path, capsys):
    (tmp_path / "own.tsv").write_text("".join(f"SYM{n}\tour screen\n" for n in range(30)))
    words = ["inspect", "--organism", "yeast", "-a", "GO", "-a", str(tmp_path / "own.tsv")]
    assert main([*words, "--sequences", "none"]) == 0
    assert "7 terms" in capsys.readouterr().out
    assert not [path for path in publishers.asked if "sequences" in path]
    assert main(words) == 0
    assert "150 sequences" in capsys.readouterr().out


def test_annotations_that_match_nothing_get_advice(predict, tmp_path, capsys):
    (tmp_path / "own.tsv").write_text("".join(f"contig1_{n}\tGO:9000001\n" for n in range(30)))
    assert predict("--organism", 224308, "-a", tmp_path / "own.tsv") == 2
    assert "224308.protein.sequences.v12.5.fa.gz" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--organism", 224308], "needs your own annotations"),
        (["-n", "x", "-a", "y", "--refresh"], "needs --organism"),
    ],
)
def test_an_impossible_request_downloads_nothing(publishers, predict, capsys, options, message):
    assert predict(*options) == 2
    assert message in capsys.readouterr().err
    assert publishers.asked == []


def test_a_failed_download_fails_only_its_job_of_a_batch(tmp_path, tiny_model):
    (tmp_path / "jobs.tsv").write_text("name\torganism\nbudding\tyeast\nabsent\tworm\n")
    options = ["--method", "lnp", "--workers", "1", "--model", tiny_model, "-o", str(tmp_path / "out")]
    assert main(["batch", str(tmp_path / "jobs.tsv"), *options]) == 1
    assert len(open_run(tmp_path / "out" / "budding").record["downloads"]) == 6
    assert "absent\tfailed" in (tmp_path / "out" / "summary.tsv").read_text()


def test_yeast_from_the_publishers_real_files(publishers, predict, real_data, tmp_path):
    yeast = real_data / "yeast-go"
    for kind in ("protein.physical.links.detailed", "protein.info", "protein.aliases"):
        publishers.publish_string(4932, kind, (yeast / f"4932.{kind}.v12.0.txt.gz").read_bytes())
    ontology = gzip.decompress((real_data / "go" / "go-basic.obo.gz").read_bytes())
    publishers.publish_go("2026-08-05", (yeast / "sgd.gaf.gz").read_bytes(), ontology)
    publishers.faults = {".gaf.gz": ["cut", "redirect"], ".obo": ["cut without a length", 503]}
    assert predict("--organism", "yeast", "--sequences", "none", "--aspect", "C", "--min-proteins", 200) == 0
    run = open_run(tmp_path / "out")
    assert run.data.annotated.sum() > 5000
    assert "TFC3" in run.data.symbols


@pytest.mark.parametrize(("organism", "enriched"), [("yeast", True), ("224308", False)])
def test_rank_takes_the_organisms_annotations_if_it_has_any(tmp_path, organism, enriched):
    (tmp_path / "genes.txt").write_text("SYN001 SYN002 SYN003")
    words = ["rank", "--organism", organism, "--sequences", "none", "--genes", str(tmp_path / "genes.txt")]
    assert main([*words, "--method", "lnp", "-o", str(tmp_path / "out")]) == 0
    assert (tmp_path / "out" / "enrichment.tsv").exists() == enriched
