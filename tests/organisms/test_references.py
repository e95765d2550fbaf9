import json

import pytest

from lnpc.base.errors import InputError
from lnpc.cli.main import main
from lnpc.io.taxa import Taxonomy
from lnpc.organisms.catalogue import ORGANISMS
from lnpc.runs import open_run

GO = "/raw.githubusercontent.com/geneontology/go-ontology/master/src"
GROUP_OF = {4932: 4751, 284812: 4751, 511145: 2, 4751: 2759, 2759: 131567, 2: 131567}


@pytest.fixture
def taxonomy(publishers):
    groups = {organism.taxon: 2759 for organism in ORGANISMS} | GROUP_OF
    taxa = "".join(
        f"[Term]\nid: NCBITaxon:{n}\nname: T{n}\nis_a: NCBITaxon:{up}\n" for n, up in groups.items()
    )
    for path, text in {
        "taxon_constraints/only_in_taxon.tsv": "defined_class\nGO:9000000\tx\tNCBITaxon:2759\tx\n",
        "taxon_constraints/never_in_taxon.tsv": "defined_class\nGO:9000001\tx\tNCBITaxon:4751\tx\n",
        "ontology/imports/ncbitaxon_import.obo": f"format-version: 1.2\n{taxa}",
        "ontology/imports/go-taxon-groupings.obo": "format-version: 1.2\n",
    }.items():
        publishers.files[f"{GO}/{path}"] = text.encode()
    lineage = {"taxonId": 5061, "lineage": [{"taxonId": 5052}, {"taxonId": 4751}]}
    publishers.files["/rest.uniprot.org/taxonomy/5061.json"] = json.dumps(lineage).encode()
    return Taxonomy()


def test_the_nearest_organisms_follow_the_lineage(taxonomy):
    assert taxonomy.nearest_organisms("5061") == ["yeast", "fission-yeast"]
    assert taxonomy.nearest_organisms("2") == ["ecoli", "yeast"]
    with pytest.raises(InputError, match=r"lacks taxon 99.*wider group"):
        taxonomy.nearest_organisms("99")


def test_missing_constraints_are_not_passed_over():
    with pytest.raises(InputError, match="--taxon-constraints none"):
        Taxonomy()


@pytest.mark.parametrize("words", [[], ["--reference-organism", "S. cerevisiae"]])
def test_references_are_fetched_without_networks(
    words, taxonomy, publishers, tiny_model, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr("lnpc.io.taxa.CHOSEN", 1)
    (tmp_path / "new.fasta").write_text(
        ">g1.t1\nMKTAYIAKQRQISFVK\n>g1.t2\nMKTAYIAKQR\n>g2.t1\nMSDNEWLLPHHR\n"
    )
    inputs = "--sequences", str(tmp_path / "new.fasta"), "--model", tiny_model, "--taxon", "5061"
    assert main(["predict", *inputs, *words, "-o", str(tmp_path / "out")]) == 0
    assert ("5061 are yeast" in "".join(capsys.readouterr())) == (not words)
    data = open_run(tmp_path / "out").data
    assert data.proteins == ("g1.t1", "g2.t1")
    assert "GO:9000000" in data.terms
    assert "GO:9000001" not in data.terms
    assert not any("links" in path for path in publishers.asked)
