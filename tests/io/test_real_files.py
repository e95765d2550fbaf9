"""The publishers' own files. Annotation samples are checked against a plain reading of their text."""

import gzip
import re
import shlex
import shutil

import pytest

import lnpc
from lnpc.cli.main import main
from lnpc.io.genes import match_genes
from lnpc.io.ontology import read_ontology

STRING = "yeast-go/4932.protein.physical.links{}.v12.0.txt.gz"


@pytest.fixture(scope="module")
def go(real_data):
    return read_ontology(real_data / "go/go-basic.obo.gz")


def cells(path):
    text = (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()).decode()
    return [line.split("\t") for line in text.splitlines() if line and line[0] not in "#!"]


@pytest.mark.parametrize(
    ("file", "name", "proteins", "links"),
    [
        ("biogrid/BIOGRID-ORGANISM-Bos_taurus-3.1.74.mitab", "mitab", 19, 13),
        ("biogrid/BIOGRID-ORGANISM-Cavia_porcellus-3.4.128.tab2.txt.gz", "biogrid", 4, 2),
        ("biogrid/emc2.tab2.txt", "biogrid", 3, 2),
        ("biogrid/indra_sample.tab3.txt", "biogrid", 6, 3),
        ("graph/atted.graphml", "graphml", 41, 118),
        ("graph/galFiltered.sif", "sif", 330, 358),
        ("mitab/brca2.mitab25.txt", "mitab", 9, 8),
        ("mitab/dip.test1.mitab", "mitab", 2, 1),
        ("mitab/intact.sample.tsv", "mitab", 114, 58),
        ("mitab/intact_19696444.mitab27.txt", "mitab", 4, 3),
        ("string/protein.links.detailed.txt", "string", 3, 2),
        ("string/string_interactions.2016.tsv", "string", 12, 14),
        ("string/string_interactions.tsv", "string", 24, 43),
        ("string/string_interactions_short.tsv", "string", 24, 43),
    ],
)
def test_network_samples(real_data, file, name, proteins, links):
    data = lnpc.load(real_data / "formats" / file)
    assert (data.provenance["files"][0]["format"], len(data.proteins), data.links) == (name, proteins, links)


@pytest.mark.parametrize(
    ("file", "name", "protein", "term"),
    [
        ("eggnog/v2_test_output.emapper.annotations", "eggnog", 0, 9),
        ("eggnog/v7_test_diamond.emapper.annotations", "eggnog", 0, 9),
        ("go/gene2go.old.gz", "gene2go", 1, 2),
        ("go/gene_association.goa_yeast.1.gaf", "gaf", 2, 4),
        ("go/goa_yeast.gaf", "gaf", 1, 4),
        ("go/goa_yeast.gpa.59.gpa", "gpad", 1, 3),
        ("go/truncated-pombase.gaf", "gaf", 1, 4),
        ("go/truncated-pombase.gpad", "gpad", 1, 3),
        ("interproscan/02413F_interpro.tsv", "interproscan", 0, 13),
        ("uniprot/uniprot_2019.tsv", "uniprot", 1, 16),
    ],
)
def test_annotation_samples(real_data, labels, file, name, protein, term):
    path = real_data / "formats" / file
    # Numbers of the Protein Ontology keep their prefix, so they are not comparable.
    rows = [row for row in cells(path) if len(row) > term and row[0] != "PR"]
    rows = [row for row in rows if not any(cell.startswith("NOT") for cell in row[2:4])]
    pairs = {(row[protein], found) for row in rows for found in re.findall(r"GO:\d{7}", row[term])}
    pairs = {pair for pair in pairs if pair[1] not in ("GO:0008150", "GO:0003674", "GO:0005575")}
    data = lnpc.load([("hub", gene) for gene, _ in pairs], path, "none", evidence="all", min_proteins=1)
    assert data.provenance["files"][1]["format"] == name
    assert {(gene, found) for gene, own in labels(data).items() for found in own} == pairs


def test_gpad_matches_symbols_through_gpi(real_data, go):
    folder = real_data / "formats/go"
    annotated = {row[1] for row in cells(folder / "truncated-pombase.gpad")}
    symbols = {row[2] for row in cells(folder / "truncated-pombase.gpi") if row[1] in annotated and row[2]}
    network = [("hub", symbol) for symbol in symbols]
    data = lnpc.load(network, folder / "truncated-pombase.gpad", go, folder / "truncated-pombase.gpi")
    assert data.provenance["files"][1]["matched"] == len(symbols) > 10


def test_gene_sets_and_symbols_against_an_entrez_network(real_data, go):
    network, aliases = real_data / "human/PP-Pathways_ppi.csv.gz", real_data / "human/entrez-symbol.tsv.gz"
    hallmark = real_data / "formats/gmt/h.all.v7.0.symbols.gmt"
    data = lnpc.load(network, hallmark, aliases=aliases)
    assert (data.links, len(data.terms)) == (338_636, 50)
    assert data.symbols[data.proteins.index("7157")] == "TP53"
    name, _, *genes = cells(hallmark)[0]
    rows, missing = match_genes(lnpc.Dataset(data.graph, data.labels, data.proteins), genes, aliases)
    assert rows.tolist() == data.members[[data.terms.index(name)]].indices.tolist()
    assert len(rows) + len(missing) == 200
    assert len(missing) < 10


def test_enrichr_sets_are_go_terms_where_there_is_an_ontology(real_data, go):
    path = real_data / "formats/gmt/enrichr.GO_Biological_Process_2021.gmt"
    network = [("IDH1", "GOT1"), ("GOT1", "OGDH")]
    assert "2-oxoglutarate metabolic process (GO:0006103)" in lnpc.load(network, path).terms
    assert "GO:0006103" in lnpc.load(network, path, go).terms


def test_published_yeast_files_agree_with_the_prepared_set(real_data, go):
    options = {"aspect": "P", "evidence": "experimental", "min_proteins": 10}
    data = lnpc.load(real_data / STRING.format(".detailed"), real_data / "yeast-go/sgd.gaf.gz", go, **options)
    prepared = lnpc.load(
        real_data / "prepared/yeast-string.network.tsv.gz", real_data / "prepared/yeast-bp.labels.tsv.gz"
    )
    assert (prepared.links, len(prepared.terms), prepared.annotated.sum()) == (161_902, 1685, 4798)
    assert (data.links, len(data.terms), data.annotated.sum()) == pytest.approx(
        (161_902, 1685, 4798), rel=0.01
    )
    assert data.labels.nnz == pytest.approx(prepared.labels.nnz, rel=0.01)


def test_yeast_alias_files_and_slim(real_data, go):
    folder = real_data / "yeast-go"
    aliases = [folder / f"4932.protein.{kind}.v12.0.txt.gz" for kind in ("info", "aliases")]
    data = lnpc.load(
        real_data / STRING.format(".full"),
        folder / "go_slim_mapping.tab.gz",
        go,
        [*aliases, folder / "SGD_features.tab.gz"],
        slim=real_data / "go/goslim_yeast.obo",
    )
    rows, missing = match_genes(data, ["TFC3", "P34111", "851262", "S000000001", "FUN24", "YAL001C", "5AIM"])
    assert [(data.proteins[row], data.symbols[row]) for row in rows] == [("4932.YAL001C", "TFC3")]
    assert [name for name, _ in missing] == ["5AIM"]
    assert 100 < len(data.terms) < 170
    assert 0 < data.dubious.sum() < 800


@pytest.mark.parametrize(("level", "terms", "annotated"), [("First", 17, 4386), ("Third", 154, 4025)])
def test_lists_of_funcat_codes(real_data, level, terms, annotated):
    folder = real_data / "yeast-cascade"
    data = lnpc.load(
        folder / "biogrid35170.scerevisiae.PPI", folder / f"MIPS{level}Level.list", min_proteins=1
    )
    assert (data.links, len(data.terms), data.annotated.sum()) == (101_877, terms, annotated)


def test_funcat_at_level_one(real_data):
    files = ("biogrid-physical.tsv", "funcat.tsv", "funcat-2.1_scheme")
    assert len(lnpc.load(*(real_data / "yeast-funcat" / file for file in files), level=1).terms) == 17


def test_direct_go_labels_need_the_ontology(real_data, refusal):
    assert "--ontology" in refusal([(1, 2)], real_data / "human/go-experimental-2018-10.tsv.gz")


def test_yeast_annotations_do_not_fit_human_symbols(real_data, go, refusal):
    symbols = [row[1] for row in cells(real_data / "human/entrez-symbol.tsv.gz")[1:20_000]]
    network = [("TP53", symbol) for symbol in symbols]
    assert "one species" in refusal(network, real_data / "yeast-go/sgd.gaf.gz", go)


@pytest.mark.parametrize(
    ("folder", "status", "words"),
    [
        ("annotation-extension-as-terms", 0, "2 terms, 3 annotated"),
        ("cytoscape-table-as-sif", 0, "3 proteins, 2 links"),
        ("eggnog-short-header-cog", 0, "3 terms"),
        ("excel-1e08", 0, "2 probably changed by a spreadsheet"),
        ("gprofiler-intersections", 0, "2 terms, 5 annotated"),
        ("isoforms-unmatched", 0, "4 annotated"),
        ("na-hub", 0, "may be a missing value"),
        ("obo-missing-parent", 0, "names the parent GO:0000777"),
        ("pannzer-bare-go", 0, "2 terms, 3 annotated"),
        ("r-header-shift", 0, "columns entrezgene_id, go_id"),
        ("rank-r-printout", 0, ": 10."),
        ("rank-row-numbers-as-genes", 2, "--aliases"),
        ("semicolon-in-name", 0, "2 terms"),
        ("sif-lone-node-message", 0, "5 proteins, 3 links"),
        ("string-api-textmining", 0, "2 proteins, 1 link"),
        ("trinotate-sparse-go-column", 0, "2 terms, 6 annotated"),
        ("weight-hint-first-column", 0, "columns GeneA, GeneB, pInt"),
        ("wrong-columns-as-ends", 2, "one of\n    --columns net.tsv:causal_gene_id,interactor_gene_id"),
    ],
)
def test_files_that_people_bring(real_data, tmp_path, monkeypatch, capsys, folder, status, words):
    copy = shutil.copytree(real_data / "../inputs" / folder, tmp_path / folder, copy_function=shutil.copyfile)
    copy.chmod(0o700)
    monkeypatch.chdir(copy)
    assert main(shlex.split((copy / "cmd").read_text())[1:]) == status
    assert words in "".join(capsys.readouterr())


def test_e_coli_with_the_full_ontology_and_uniprots_sequences(real_data):
    folder = real_data / "ecoli"
    data = lnpc.load(
        folder / "511145.protein.physical.links.full.v12.0.txt.gz",
        folder / "ecoli.gaf.gz",
        real_data / "go/go-2026-06-15.obo.gz",
        folder / "511145.protein.aliases.v12.0.txt.gz",
        sequences=real_data / "sequences/ecoli.fasta.gz",
    )
    assert 4000 < len(data.proteins) < 4600
    assert data.annotated.sum() > 3500
    assert data.evidence["embedding"].sequences[data.proteins.index("511145.b0344")].startswith("MTMITDSLAV")


def test_yeast_expression_and_sequences(real_data):
    data = lnpc.load(
        sequences=real_data / "sequences/yeast.fasta.gz",
        features=real_data / "yeast-expression/gasch2000.tsv.gz",
    )
    assert (len(data.proteins), data.symbols[data.proteins.index("YAL001C")]) == (6034, "TFC3")
    assert data.provenance["files"][1]["features"] == 173
    assert data.evidence["gasch2000"].covered.sum() > 5500
