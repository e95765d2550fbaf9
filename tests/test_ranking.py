import json

import numpy as np
import polars as pl
import pytest
from scipy import sparse

import lnpc
from lnpc.base.errors import InputError
from lnpc.base.files import checksum
from lnpc.cli.main import main
from lnpc.methods import lnp
from lnpc.workflows import ranking

DATA = lnpc.example(proteins=600, terms=1, annotated=1)
MEMBERS = [DATA.proteins[row] for row in DATA.members.indices]


@pytest.mark.parametrize("method", ["ensemble", "lnpc"])
def test_the_rest_of_a_function_ranks_high(method):
    hidden = MEMBERS[::4]
    given = [name for name in MEMBERS if name not in hidden]
    result = lnpc.rank(DATA, [*given, given[0], "NOSUCH"], method=method)
    table = result.table
    assert sorted([*table["protein"], *given]) == sorted(DATA.proteins)
    assert table["probability"].is_sorted(descending=True)
    assert table["protein"].head(40).is_in(hidden).sum() >= len(hidden) / 2
    assert [name for name, _ in result.missing] == ["NOSUCH"]
    assert result.holds_together
    assert result.metrics["method"].to_list() == [method, "degree"]
    assert sorted(result.genes["protein"]) == given
    best = table.row(0, named=True)
    (case,) = lnpc.explain(result.prediction, best["protein"]).terms
    assert case.partners_with_term == best["listed_partners"] > 0
    assert set(best["partners"].split(", ")) <= set(given)


def test_random_lists_and_lists_of_hubs_do_not_hold_together():
    random = np.random.default_rng(0)
    lists = [random.choice(DATA.proteins, 20, replace=False) for _ in range(5)]
    lists.append([DATA.proteins[row] for row in np.argsort(-DATA.graph.degrees, kind="stable")[:20]])
    assert [lnpc.rank(DATA, genes, method="lnp").holds_together for genes in lists] == [False] * 6


def test_each_gene_is_hidden_once_and_never_reaches_that_fit(monkeypatch):
    seen = []

    def spy(data, method, seed):
        seen.append({data.proteins[row] for row in data.members.indices})
        return lnpc.predict(data, method, seed=seed)

    monkeypatch.setattr(ranking, "predict", spy)
    lnpc.rank(DATA, MEMBERS, method=lnp.fit, folds=4)
    whole, *folds = seen
    assert whole == set(MEMBERS)
    assert sorted(name for fold in folds for name in whole - fold) == MEMBERS


def test_the_order_of_a_list_does_not_matter():
    one, other = (lnpc.rank(DATA, genes, method="lnp") for genes in (MEMBERS, MEMBERS[::-1]))
    assert one.table.equals(other.table)
    assert one.metrics.equals(other.metrics)


def test_a_single_gene_is_ranked_by_its_partners_but_not_tested():
    places = []
    for gene in np.argsort(DATA.graph.degrees, kind="stable")[298:303]:
        result = lnpc.rank(DATA, [DATA.proteins[gene]])
        assert (result.holds_together, len(result.metrics)) == (None, 0)
        places += result.table.filter(listed_partners=1)["rank"].to_list()
    assert np.median(places) < 120  # chance is 300


@pytest.mark.parametrize(
    ("genes", "folds", "message"),
    [
        ([], 5, "no gene"),
        (["TP53"], 5, "TP53.*--aliases"),
        (DATA.proteins, 5, "none is left"),
        (MEMBERS, 1, "folds"),
    ],
)
def test_what_cannot_be_ranked_is_refused(genes, folds, message):
    with pytest.raises(InputError, match=message):
        lnpc.rank(DATA, genes, folds=folds)


@pytest.fixture
def files(tmp_path, monkeypatch):
    """A network of numbers, a table of their symbols, and a list of symbols as someone would paste it."""
    monkeypatch.chdir(tmp_path)
    links = "".join(
        f"{a + 1}\t{b + 1}\n" for a, b in zip(*sparse.triu(DATA.adjacency).nonzero(), strict=True)
    )
    (tmp_path / "net.tsv").write_text(links + "=1+1\t9000\n")
    (tmp_path / "names.tsv").write_text(
        "".join(f"{row + 1}\t{name}\n" for row, name in enumerate(DATA.proteins))
    )
    (tmp_path / "list.txt").write_text(
        f"\ufeff{', '.join(MEMBERS[1:])}\r\n{MEMBERS[0].lower()}; NOSUCH\r\n", "utf-8"
    )
    return ["rank", "-n", "net.tsv", "--genes", "list.txt", "--method", "lnpc", "-o", "out"]


def test_the_command_takes_a_pasted_list_through_aliases(files, tmp_path, capsys):
    assert main([*files, "--aliases", "names.tsv"]) == 0
    said = capsys.readouterr().err
    assert "Not found (1): NOSUCH" in said
    assert "The list holds together" in said
    table = pl.read_csv((tmp_path / "out/ranking.tsv").read_bytes(), separator="\t", infer_schema=False)
    assert table["symbol"][0] == DATA.proteins[int(table["protein"][0]) - 1]
    assert table.filter(protein="'=1+1")["note"].to_list() == ["no network evidence"]
    record = json.loads((tmp_path / "out/run.json").read_text())
    assert (record["command"], record["holds_together"], record["counts"]["genes"]) == (
        "rank",
        True,
        len(MEMBERS),
    )
    assert "NOSUCH" in (tmp_path / "out/unmatched.tsv").read_text()
    assert record["inputs"][-1]["sha256"] == checksum("list.txt")
    assert not (tmp_path / "out/enrichment.tsv").exists()
    assert main(["explain", "out", table["symbol"][0]]) == 0
    assert "Proteins on the list hold" in capsys.readouterr().out
    assert main([*files, "--genes", "out/genes.tsv"]) == 2
    assert "genes.tsv is an input" in capsys.readouterr().err


@pytest.mark.parametrize(("more", "message"), [([], "--aliases"), (["--genes", "absent.txt"], "absent.txt")])
def test_the_command_refuses_and_writes_nothing(files, tmp_path, capsys, more, message):
    assert main([*files, *more]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_with_annotations_the_command_writes_the_enrichment(files, tmp_path, capsys):
    labels = (f"{name}\t{'ours' if name in MEMBERS else 'other'}\n" for name in DATA.proteins)
    (tmp_path / "labels.tsv").write_text("".join(labels))
    assert main([*files, "--aliases", "names.tsv", "-a", "labels.tsv", "--folds", "0"]) == 0
    (row,) = pl.read_csv(tmp_path / "out/enrichment.tsv", separator="\t").to_dicts()
    assert (row["term"], row["overlap"]) == ("ours", len(MEMBERS))
    assert 0 < row["p_value"] <= row["fdr"] < 1e-20
    assert "Enriched functions" in capsys.readouterr().err
    assert "hypergeometric" in (tmp_path / "out/methods.txt").read_text()
    assert main(["demo", "-o", "out"]) == 2
    assert "holds the results of `lnpc rank`" in capsys.readouterr().err


def test_a_short_list_gains_from_annotations():
    random = np.random.default_rng(0)
    families = random.integers(30, size=600)
    data = lnpc.Dataset(lnpc.example(600, 2).adjacency, np.eye(30)[families])
    members = np.flatnonzero(families == 0)
    table = lnpc.rank(data, [data.proteins[row] for row in members[:6]], folds=0).table
    first = table["protein"].head(len(members) - 6).cast(int).to_numpy()
    assert np.isin(first, members).mean() > 0.8
