"""The tables of common tools as they write them, and the rules that hold for every format."""

# ruff: noqa: E501  (a row of a table stays on one line)
import io
import sys

import networkx as nx
import pytest

import lnpc
from lnpc.cli.main import main
from lnpc.io.genes import match_genes

REPAIR, EXCISION, TRANSPORT = "GO:0000010", "GO:0000011", "GO:0000020"
SAINT = """Bait→Prey→PreyGene→Spec→SpecSum→AvgSpec→NumReplicates→ctrlCounts→AvgP→MaxP→SaintScore→logOddsScore→BFDR
AAA1→NP_000009.1→BBB2→3|6→9→4.50→2→0|0→1.00→1.00→0.90→5.35→0.00
AAA1→NP_000010.1→CCC3→3|2→5→2.50→2→0|1→0.70→1.00→0.80→1.35→0.05
AAA1→NP_000011.1→DDD4→1|0→1→0.50→2→2|1→0.10→0.20→0.10→-2.1→0.60
"""
STRING = "protein1 protein2 experimental textmining combined_score\n9.AAA1 9.BBB2 800 0 800\n9.BBB2 9.DDD4 300 0 300\n"


@pytest.fixture
def table(write):
    return lambda text, name=None: write(text.replace("→", "\t"), name)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SAINT, {("AAA1", "BBB2"): 0.9, ("AAA1", "CCC3"): 0.8, ("AAA1", "DDD4"): 0.1}),
        (
            "GeneA→GeneB→SymbolA→SymbolB→pW→pNI→pInt\n11→12→A→B→1e-9→0.1→0.9\n11→13→A→C→0.1→0.2→0.7\n",
            {("11", "12"): 0.9, ("11", "13"): 0.7},
        ),
        (
            '"SUID","interaction","name","selected"\n"7","pp","A (pp) B","false"\n"8","pp","B (pp) C","false"\n',
            {("A", "B"): 1, ("B", "C"): 1},
        ),
        (
            "stringId_A→stringId_B→score→escore→dscore→tscore\n9.A→9.B→0.9→0→0→0.9\n9.A→9.C→0.95→0.5→0.9→0\n",
            {("9.A", "9.C"): 0.5},
        ),
        (
            "name,stringdb::score,stringdb::experiments,stringdb::textmining\nA (pp) B,0.9,,0.9\nA (pp) C,0.9,0.5,0.8\n",
            {("A", "C"): 0.5},
        ),
        ("from,to,pvalue,FDR,distance\nA,B,0.01,0.02,0.5\n", {("A", "B"): 1}),
        (
            "P11111-2→P22222\nP11111→CHEBI:15422\nP22222-PRO_01→YAL034W-A\n",
            {("P11111", "P22222"): 1, ("P22222", "YAL034W-A"): 1},
        ),
    ],
    ids=["saint", "bioplex", "cytoscape", "string-api", "stringapp", "p-values", "isoforms"],
)
def test_networks(table, links, text, expected):
    assert links(lnpc.load(table(text))) == expected


def test_a_graph_is_read_as_its_table_would_be(tmp_path, links):
    graph = nx.Graph([("A", "B", {"stringdb::score": 0.9, "stringdb::textmining": 0.9})])
    graph.add_edge("A", "C", **{"stringdb::score": 0.9, "stringdb::experiments": 0.5})
    nx.write_graphml(graph, tmp_path / "app.graphml")
    for given in (graph, tmp_path / "app.graphml"):
        data = lnpc.load(given)
        assert (links(data), data.provenance["circular"]) == ({("A", "C"): 0.5}, [])
    data = lnpc.load(nx.Graph([("A", "B", {"combined_score": 700})]))
    assert (links(data), data.provenance["circular"]) == ({("A", "B"): 0.7}, ["network"])


@pytest.mark.parametrize(
    "text",
    [
        f"GENE PRODUCT ID→QUALIFIER→GO TERM→ECO ID→WITH/FROM→ANNOTATION EXTENSION\nAAA1→enables→{REPAIR}→ECO:0001138→CCC3→part_of({EXCISION})\n"
        f"BBB2→enables→{TRANSPORT}→ECO:0000314→→\nCCC3→NOT|enables→{REPAIR}→ECO:0000314→→\nDDD4→enables→{REPAIR}→ECO:0005805→AAA1→\n",
        f"#gene_id→transcript_id→gene_ontology_BLASTX→gene_ontology_Pfam\nAAA1→t1→{REPAIR}^process^x→.\nBBB2→t2→.→{TRANSPORT}^process^y\nCCC3→t3→.→.\n",
        "qpid→ontology→goid→desc→ARGOT_PPV\nAAA1→BP→0000010→repair→0.7\nBBB2→BP→20→transport→0.6\n",
        "qpid→type→score→PPV→id→desc\nAAA1→DE→1→0.5→1.2→a kinase\nAAA1→BP_ARGOT→9→0.7→0000010→x\nBBB2→BP_ARGOT→9→0.7→0000020→y\n",
        f'source,term_name,term_id,term_size,intersections\nGO:BP,repair,{REPAIR},9,"AAA1,ABSENT"\nGO:BP,transport,{TRANSPORT},8,BBB2\nKEGG,Glycolysis,KEGG:00010,7,CCC3\n',
        f"Category→Term→Count→%→PValue→Genes\nGOTERM_BP→{REPAIR}~repair→2→5.5→0.01→AAA1, ABSENT\nGOTERM_BP→{TRANSPORT}~transport→1→2.5→0.02→BBB2\n",
        f"ID→Gene Name→Species→GOTERM_BP_DIRECT\nAAA1→the first one→Homo sapiens→{REPAIR}~repair,\nBBB2→the other one→Homo sapiens→{TRANSPORT}~transport,\n",
        f'"symbol" "note" "go_id"\n"1" "AAA1" "not tested" "{REPAIR}"\n"2" "BBB2" NA "{TRANSPORT}"\n"3" "CCC3" NA ""\n',
        f"AAA1→{REPAIR}→\nBBB2→{TRANSPORT}→\nCCC3→{REPAIR}→not\nDDD4→{REPAIR}→NOT_involved_in\n",
        f"AAA1→{REPAIR}\nBBB2→{TRANSPORT};NOT {REPAIR}\nCPX-12→{REPAIR}\n",
    ],
    ids=[
        "quickgo",
        "trinotate",
        "pannzer",
        "pannzer-all",
        "gprofiler",
        "david",
        "david-table",
        "r",
        "not",
        "not-term",
    ],
)
def test_annotations(table, network, ontology, labels, text):
    assert labels(lnpc.load(network, table(text), ontology)) == {"AAA1": {REPAIR}, "BBB2": {TRANSPORT}}


@pytest.mark.parametrize(
    ("text", "term"),
    [
        (
            "#Complex ac→Recommended name→Taxonomy identifier→Identifiers (and stoichiometry) of molecules in complex→Evidence Code→Go Annotations\n"
            f"CPX-1→ring (a; b)→9606→AAA1(2)|CHEBI:29105(1)|[BBB2,CCC3](0)→ECO:0000353(physical)→{REPAIR}(repair)\n",
            "CPX-1",
        ),
        (
            "ComplexID→ComplexName→Organism→subunits(UniProt IDs)→GO ID→subunits(Gene name)\n"
            f"1→ring (a; b)→Human→P00001;P00002;P00003→{REPAIR}→AAA1;BBB2;CCC3\n2→other→Mouse→Q00001;Q00002→{TRANSPORT}→Ddd4;Zzz\n",
            "CORUM:1",
        ),
    ],
    ids=["portal", "corum"],
)
def test_complexes(table, network, labels, text, term):
    data = lnpc.load(network, table(text))
    assert (labels(data), data.term_names) == (
        {name: {term} for name in ("AAA1", "BBB2", "CCC3")},
        ("ring (a; b)",),
    )
    assert lnpc.load(network, domains={"complexes": table(text)}).evidence["complexes"].covered.sum() == 3


def test_davids_clusters_have_a_title_and_a_header_each(table, network):
    part = "Annotation Cluster {0}→Enrichment Score: {0}.2\nCategory→Term→Count→%→PValue→Genes\nKEGG→path {0}→2→5.1→1E-4→AAA1, BBB2\n\n"
    assert lnpc.load(network, table(part.format(1) + part.format(2))).terms == ("path 1", "path 2")


def test_lists_of_entrez_genes_are_neither_counts_nor_fractions(table, labels):
    text = 'term_id,term_size,intersections\nK:1,2,"7157,4193"\nK:2,3,"7157,672"\n'
    assert labels(lnpc.load([(7157, 4193), (2, 3)], table(text))) == {"7157": {"K:1", "K:2"}, "4193": {"K:1"}}


def test_an_adjacency_list_with_a_header(table, refusal):
    path = table("protein→partner1→partner2\nA1→B1→C1\nB1→A1→C1\nC1→A1→B1\nD1→A1→B1\n")
    assert ":adjacency" in refusal(path)
    assert lnpc.load(path, network_format="adjacency").proteins == ("A1", "B1", "C1", "D1")


def test_a_gaf_can_be_filtered_by_relation(write, network, ontology, gaf, labels):
    path = write(gaf("AAA1", REPAIR) + gaf("BBB2", REPAIR, qualifier="contributes_to"), "a.gaf")
    assert list(labels(lnpc.load(network, path, ontology))) == ["AAA1", "BBB2"]
    assert list(labels(lnpc.load(network, path, ontology, where="a.gaf:4!=contributes_to"))) == ["AAA1"]


def test_output_that_is_not_utf_8(write, monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["inspect", "-n", str(write("A\tB\n", "日.tsv"))]) == 0
    sys.stdout.seek(0)
    assert "Network \\u65e5.tsv" in sys.stdout.read()


def test_names_of_terms_are_kept_exactly(table, network):
    text = 'AAA1,B\'\nBBB2,B\'\'\nCCC3,[2Fe-2S] cluster\nDDD4,"the ""odd"" one"\nDDD4,ring (a; b)\n'
    assert set(lnpc.load(network, table(text)).terms) == {
        "B'",
        "B''",
        "[2Fe-2S] cluster",
        'the "odd" one',
        "ring (a; b)",
    }


def test_each_file_can_have_its_own_options(table, inspect, links, refusal):
    files = [table(STRING, "string.txt"), table(SAINT, "saint.tsv")]
    data = lnpc.load(files, min_score={"string.txt": 700}, where="BFDR<=0.05", weight_column="saint:AvgP")
    assert links(data, "string") == {("9.AAA1", "9.BBB2"): 0.8}
    assert links(data, "saint") == {("9.AAA1", "9.BBB2"): 1, ("9.AAA1", "CCC3"): 0.7}
    words = "-n", files[0], "-n", files[1], "--min-score", "string.txt:700", "--where", "saint.tsv:BFDR<=0.05"
    assert "3 proteins, 2 links" in inspect(*words)[1]
    assert "needs the column 'FDR'" in refusal(files, where="FDR<0.05")
    assert "saint.tsv" in refusal(files, min_score="sant.tsv:0.5")
    assert "is not a number" in refusal(files, where="Spec>2")


def test_the_options_that_a_doubt_offers_settle_it(table, refusal, inspect):
    path = table(
        "cause→sign→effect→growth→change\nE01→AA→E03→NULL→NULL\nE01→AA→E04→2→Ala10Val\nE02→BB→E04→NULL→NULL\n"
    )
    first = refusal(path).partition("Give one of")[2].split()[:2]
    assert first == ["--columns", "file0.txt:cause,effect"]
    assert "4 proteins, 3 links" in inspect("-n", path, *first, "--weight-column", "none")[1]


@pytest.mark.parametrize("text", ["A B C D\nB A\nC A\nD A\n", "1 2 3 4\n2\n3\n4\n", "A\tB\tC\tD\n"])
def test_an_adjacency_list_is_read_whole_or_not_at_all(write, refusal, text):
    assert refusal(write(text))
    assert lnpc.load(write(text), network_format="adjacency").links == 3


def test_correlations_and_extreme_weights(write, links, refusal):
    path = write("a,b,correlation\nA1,B1,0.5\nB1,C1,-0.25\n")
    assert "--negative-weights file0.txt:absolute" in refusal(path)
    assert links(lnpc.load(path, negative_weights="drop")) == {("A1", "B1"): 0.5}
    assert links(lnpc.load(path, negative_weights="absolute"))["B1", "C1"] == 0.25
    assert "line 2: the weight 1000000000000.0" in refusal(write("A B 0.5\nB C 1e12\nC D 0.1\n"))


def test_a_lab_adds_its_own_annotations(write, network, ontology, gaf, labels):
    files = [
        write(gaf("AAA1", REPAIR) + gaf("BBB2", REPAIR, "IEA")),
        write(f"CCC3\t{EXCISION}\n"),
        {"DDD4": ["our screen"]},
    ]
    data = lnpc.load(network, files, ontology, evidence="experimental")
    assert labels(data) == {"AAA1": {REPAIR}, "CCC3": {REPAIR, EXCISION}, "DDD4": {"our screen"}}


def test_labels_that_rest_only_on_inference_and_terms_that_are_too_broad(
    write, network, ontology, gaf, labels
):
    marked = write(ontology.read_text().replace("tiny_slim", "gocheck_do_not_annotate", 1))
    rows = gaf("AAA1", EXCISION, "IBA") + gaf("AAA1", REPAIR) + gaf("BBB2", EXCISION, "IEA")
    data = lnpc.load(network, write(rows), marked)
    assert labels(data, "inferred") == {"AAA1": {EXCISION}, "BBB2": {REPAIR, EXCISION}}
    assert data.broad.tolist() == [True, False]


def test_what_one_isoform_does_not_do_its_gene_may(write, ontology, gaf, labels):
    denial = gaf("A", REPAIR, qualifier="NOT", id_="P11111").replace("\t\n", "\tUniProtKB:P11111-2\n")
    row = "UniProtKB:{}\t{}\tRO:0002331\t{}\tPMID:1\t{}\n"
    gpad = "!gpad-version: 2.0\n" + row.format("P11111-3", "", REPAIR, "ECO:0006049")
    gpad += row.format("P11111-2", "NOT", REPAIR, "ECO:0000314") + row.format(
        "P22222", "", REPAIR, "ECO:0005805"
    )
    for text in (gaf("A", REPAIR, id_="P11111") + denial, gpad):
        assert labels(lnpc.load([("P11111", "P22222")], write(text), ontology)) == {"P11111": {REPAIR}}


def test_gpi_leads_an_isoform_to_its_gene(table, ontology, labels):
    gpi = "!gpi-version: 2.0\nMGI:MGI:1→One→→→SO:1→NCBITaxon:9\nPR:000012→mOne/iso:2→→→PR:1→NCBITaxon:9→MGI:MGI:1\n"
    gpad = f"!gpad-version: 2.0\nPR:000012→→RO:0002331→{REPAIR}→PMID:1→ECO:0000314\n"
    assert labels(lnpc.load([("One", "Two")], table(gpad), ontology, table(gpi))) == {"One": {REPAIR}}


def test_an_older_eggnog_leaves_its_cog_column_unnamed(table, network):
    text = (
        "#query_name→seed_eggNOG_ortholog" + "→x" * 14 + "→BiGG_Reaction\nAAA1→1.x" + "→" * 19 + "KL→text\n"
    )
    assert lnpc.load(network, table(text), term_column="cog").terms == ("K", "L")


def test_what_is_doubtful_but_kept_is_pointed_out(write):
    [note] = lnpc.load(write('"from","to"\n"A1",NA\n"B1",NA\n')).provenance["notes"]
    assert "NA is kept as a protein, but may be a missing value" in note
    [note] = lnpc.load([("A", "B")], {"A": ["X:1"]}, write("[Term]\nid: X:1\nis_a: X:7\n")).provenance[
        "notes"
    ]
    assert "X:1 names the parent X:7" in note
    [note] = lnpc.load([(1, 2)], [("1", "x"), ("1E+08", "x"), ("1.01E+08", "x")]).provenance["notes"]
    assert "2 identifiers" in note
    assert lnpc.load(write("Z\nA\tpp\tB\n")).provenance["left_out"] == []


def test_gene_lists_from_r(write):
    data = lnpc.load([(f"GEN{letter}", number) for number, letter in enumerate("ABCDE", 1)])
    rows, missing = match_genes(data, write('[1] "GENA" "GENB" "GENC"\n[4] "GEND" "GENE"\n'))
    assert (rows.tolist(), missing) == ([5, 6, 7, 8, 9], [])
    for text in ('"","x"\n"1","TP53"\n"2","MDM2"\n', "TP53\t3\nMDM2\t1\n", "gene,count\nTP53,3\nMDM2,1\n"):
        with pytest.raises(lnpc.InputError, match="names no protein"):
            match_genes(data, write(text))


@pytest.mark.parametrize(
    "argument",
    ["networks", "annotations", "ontology", "aliases", "sequences", "hits", "domains", "features", "model", "slim",
     "aspect", "level", "min_score", "where", "columns", "taxon", "network_format", "downloads"],
)  # fmt: skip
def test_an_argument_of_the_wrong_type_is_named(refusal, argument):
    given = {"networks": [("A", "B")], "annotations": {"A": ["x"]}, argument: object()}
    assert argument in refusal(**given)
