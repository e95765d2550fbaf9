import polars as pl
import pytest

import lnpc
from lnpc.io.genes import match_genes

SIDES = ["Entrez Gene", "BioGRID ID", "Systematic Name", "Official Symbol", "Synonyms"]
GENES = {
    "one": ["101", "1", "YAA001C", "ONE1", "UNO|FIRST"],
    "two": ["102", "2", "YAA002C", "TWO2", "-"],
    "three": ["103", "3", "-", "THR3", "-"],
    "nameless": ["-", "101", "-", "-", "-"],
}


def biogrid(*rows, tab3=True):
    header = ["#BioGRID Interaction ID", *(f"{name} Interactor {side}" for name in SIDES for side in "AB")]
    header += ["Experimental System", "Experimental System Type", "Author"]
    header += ["Publication Source" if tab3 else "Pubmed ID"]
    header += [f"Organism{' ID' if tab3 else ''} Interactor {side}" for side in "AB"]
    lines = [header]
    for a, b, system, paper, taxon in rows:
        kind = "genetic" if "Lethality" in system else "physical"
        genes = [cell for pair in zip(GENES[a], GENES[b], strict=True) for cell in pair]
        lines.append(["9", *genes, system, kind, "Someone (2001)", str(paper), "559292", str(taxon)])
    return "".join("\t".join(line) + "\n" for line in lines)


def mitab(a, b, *, kind="MI:0915", taxon=9606, paper=1, aliases="-", negative=None, score="-"):
    cells = [
        a,
        b,
        "-",
        "-",
        aliases,
        "-",
        'psi-mi:"MI:0018"(two hybrid)',
        '"Someone (2001)"',
        f"pubmed:{paper}",
    ]
    cells += ["taxid:9606(human)", f"taxid:{taxon}", f'psi-mi:"{kind}"(a type)', "-", "-", score]
    return "\t".join(cells + ([] if negative is None else ["-"] * 20 + [negative])) + "\n"


@pytest.mark.parametrize("tab3", [False, True])
def test_biogrid_gives_physical_links_within_the_organism(write, links, left_out, tab3):
    rows = [
        ("one", "two", "Two-hybrid", 1, 559292),
        ("one", "three", "Two-hybrid", 1, 559292),
        ("two", "nameless", "Two-hybrid", 1, 559292),
        ("two", "three", "Synthetic Lethality", 1, 559292),
        ("one", "nameless", "Two-hybrid", 1, 11676),
        ("one", "nameless", "Affinity Capture-RNA", 1, 559292),
    ]
    path = write(biogrid(*rows, tab3=tab3))
    data = lnpc.load(path)
    assert set(links(data)) == {("YAA001C", "YAA002C"), ("103", "YAA001C"), ("YAA002C", "biogrid:101")}
    assert data.symbols == ("THR3", "ONE1", "TWO2", "")
    assert [left_out(data, words) for words in ("genetic", "not within taxon", "RNA")] == [1, 1, 1]
    assert set(links(lnpc.load(path, interactions="genetic"))) == {("103", "YAA002C")}
    assert lnpc.load(path, interactions="all").links == 4
    assert match_genes(data, ["101", "THR3", "UNO"])[0].tolist() == [0, 1]


def test_biogrid_weights_count_independent_evidence(write, links):
    once = [("one", "three", "Two-hybrid", 1), ("three", "one", "Two-hybrid", 1)]
    often = [("one", "two", system, paper) for system in ("Two-hybrid", "PCA") for paper in (1, 2)]
    data = lnpc.load(write(biogrid(*((*row, 559292) for row in once + often))))
    assert links(data) == {("103", "YAA001C"): 1, ("YAA001C", "YAA002C"): 2}


def test_the_oldest_biogrid_format(write, links, left_out):
    preamble = "Brief description of the columns:\n\nA.) INTERACTOR_A   Unique ID, of partner A\n" * 10
    header = "INTERACTOR_A INTERACTOR_B OFFICIAL_SYMBOL_A OFFICIAL_SYMBOL_B ALIASES_FOR_A ALIASES_FOR_B "
    header += "EXPERIMENTAL_SYSTEM SOURCE PUBMED_ID ORGANISM_A_ID ORGANISM_B_ID\n"
    row = "EG1\tEG{}\tONE\tOTHER\tN/A\tN/A\t{}\tSomeone\t1\t9606\t9606\n"
    rows = row.format(2, "Invivo") + row.format(3, "Dosage Rescue") + row.format(4, "Dowsing")
    data = lnpc.load(write(preamble + header.replace(" ", "\t") + rows), {"1": ["x"]})
    assert links(data) == {("EG1", "EG2"): 1}
    assert (left_out(data, "genetic"), left_out(data, "'Dowsing'"), data.labels.nnz) == (1, 1, 1)


def test_mitab(write, links, left_out):
    odd_names = 'uniprotkb:"beta(2)|chain"(gene name synonym)|uniprotkb:HBB(gene name)'
    rows = [
        mitab("biogrid:123", "entrez gene/locuslink:123|biogrid:7"),
        mitab("intact:EBI-1|uniprotkb:P68871-2", "uniprotkb:P69905-PRO_0000037317", aliases=odd_names),
        mitab("uniprotkb:P69905", "uniprotkb:P68871"),
        mitab("DIP-617N", "ensemblgenomes:YAL034W-A"),
        mitab("uniprotkb:P69905", "uniprotkb:Q00001", negative="true"),
        mitab("uniprotkb:P69905", "uniprotkb:Q00002", kind="MI:2373"),
        mitab("uniprotkb:P69905", "uniprotkb:Q00003", taxon=10090),
        mitab("uniprotkb:P69905", 'chebi:"CHEBI:15422"'),
        mitab("uniprotkb:P69905", "-"),
    ]
    data = lnpc.load(write("".join(rows)))
    assert links(data) == {("123", "biogrid:123"): 1, ("P68871", "P69905"): 1, ("DIP-617N", "YAL034W-A"): 1}
    reasons = "not to interact", "genetic", "not within", "chemicals", "without an identifier"
    assert [left_out(data, words) for words in reasons] == [1] * 5
    assert data.symbols[2] == "HBB"
    assert match_genes(data, ["beta(2)|chain"])[0].tolist() == [2]


def test_predictions_and_colocalisation_are_not_physical(write, links):
    kinds = {"P2": "MI:2215", "P3": "MI:1110", "P4": "MI:0403"}
    text = "".join(mitab("uniprotkb:P1", f"uniprotkb:{name}", kind=kind) for name, kind in kinds.items())
    path = write(text.replace("(a type)", "(barcode fusion genetics two hybrid)", 1))
    assert (list(links(lnpc.load(path))), lnpc.load(path, interactions="all").links) == ([("P1", "P2")], 3)


def test_biogrid_needs_no_header_and_keeps_its_experiments(write):
    text = biogrid(("one", "two", "PCA", 7, 559292), ("two", "one", "FRET", 8, 559292))
    for given in (text, text.partition("\n")[2]):
        data = lnpc.load({"ppi": write(given)})
        assert data.proteins == ("YAA001C", "YAA002C")
        assert data.link_sources.rows() == [
            ("ppi", 0, 1, "FRET", "PMID:8", None),
            ("ppi", 0, 1, "PCA", "PMID:7", None),
        ]


def test_mitab_scores_can_be_cut(write):
    rows = [mitab("uniprotkb:P1", f"uniprotkb:P{n}", score=f"intact-miscore:0.{n}") for n in (3, 6)]
    assert lnpc.load(write("".join(rows)), min_score=0.6).proteins == ("P1", "P6")


FULL = """protein1 protein2 homology experiments experiments_transferred database textmining combined_score
9.A 9.B 900 308 200 0 0 423
9.B 9.A 900 308 200 0 0 423
9.B 9.C 0 0 0 900 500 948
9.C 9.D 0 700 0 800 0 937
"""


def test_string_combines_channels_through_the_prior_and_leaves_out_circular_ones(write, links, left_out):
    data = lnpc.load(write(FULL), {"A": ["x"]})
    assert links(data) == {("9.A", "9.B"): 0.4227, ("9.C", "9.D"): 0.7}
    sources = data.link_sources.select("first", "second", "experiment", pl.col("score").cast(float).round(3))
    assert sources.rows() == [(0, 1, "experiments", 0.423), (2, 3, "experiments", 0.7)]
    assert (left_out(data, "channels"), data.provenance["notes"], data.labels.nnz) == (1, [], 1)


def test_string_options(write, links, refusal):
    path = write(FULL)
    assert links(lnpc.load(path, channels="database")) == {("9.B", "9.C"): 0.9, ("9.C", "9.D"): 0.8}
    everything = lnpc.load(path, channels="all")
    assert links(everything)["9.B", "9.C"] == 0.948
    assert "optimistic" in everything.provenance["notes"][0]
    for cut in (0.7, 700):
        assert list(links(lnpc.load(path, min_score=cut))) == [("9.C", "9.D")]
    assert "no channel 'gossip'" in refusal(path, channels="gossip")
    assert "experiments, database, textmining" in refusal(path, channels="fusion")
    assert "line 6:" in refusal(write(FULL + "9.A 9.D 0 12"))


def test_string_with_only_the_combined_score_is_called_optimistic(write, links):
    data = lnpc.load(write("protein1 protein2 combined_score\n9.A 9.B 150\n"))
    assert links(data) == {("9.A", "9.B"): 0.15}
    assert "optimistic" in data.provenance["notes"][0]


def test_strings_web_export(write, links, labels):
    header = "#node1 node2 node1_string_id node2_string_id coexpression automated_textmining combined_score\n"
    text = (header + "TP53 ATM 9606.ENSP01 9606.ENSP02 0.130 0.9 0.909\n").replace(" ", "\t")
    data = lnpc.load(write(text), {"ENSP02": ["x"]})
    assert (links(data), labels(data)) == ({("ATM", "TP53"): 0.13}, {"ATM": {"x"}})


@pytest.mark.parametrize("separator", [" ", "\t"])
@pytest.mark.parametrize("relation", ["pp", "touches"])
def test_sif_keeps_lone_nodes_and_every_target(write, links, separator, relation):
    data = lnpc.load(write(f"LONE\nA {relation} B C D\nB {relation} C\n".replace(" ", separator)))
    assert data.proteins == ("A", "B", "C", "D", "LONE")
    assert set(links(data)) == {("A", "B"), ("A", "C"), ("A", "D"), ("B", "C")}


def test_sif_with_numbers_or_spaces_in_names(write, links, refusal):
    assert list(links(lnpc.load(write("7157 pp 4193\n")))) == [("4193", "7157")]
    assert list(links(lnpc.load(write("Lamin A\tinteracts with\tLamin B\n")))) == [("Lamin A", "Lamin B")]
    assert lnpc.load(write("My yeast network\nA pp B\nB pd C\n")).proteins == tuple("ABC")
    assert "line 2" in refusal(write("A pp B\nB pp\nB pp C\n"))
    assert "no weights" in refusal(write("A pp B 0.5\n"))
    assert ".txt:sif" in refusal(write("A x B\nC x D\n"))
    assert lnpc.load(write("A x B\nC x D\n"), network_format="sif").proteins == tuple("ABCD")


def graphml(body, prologue=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>{prologue}
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="d0" attr.name="name"/><key id="d1" for="edge" attr.name="weight"><default>0.5</default></key>
<graph edgedefault="directed">{body}</graph></graphml>"""


def test_graphml_from_cytoscape_is_named_from_its_attribute(write, links):
    nodes = "".join(
        f'<node id="{n}"><data key="d0">{name}</data></node>' for n, name in enumerate("ABCD", 61)
    )
    edges = '<edge source="61" target="62"><data key="d1">2</data></edge><edge source="63" target="62"/>'
    data = lnpc.load(write(graphml(edges + nodes)))
    assert (data.proteins, links(data)) == (tuple("ABCD"), {("A", "B"): 2, ("B", "C"): 0.5})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (graphml("<hyperedge/>"), "hyperedges"),
        (graphml('<node id="a"><graph/></node>'), "nested graphs"),
        (graphml("<x>" * 100 + "</x>" * 100), "nested more than"),
        (graphml('<node id="a"/><edge source="a" target="b"/>'), "does not declare"),
        (graphml('<edge source="a" target="b"><data key="d1">-1</data></edge>'), "line 4: the weight"),
        (graphml("&b;", '<!DOCTYPE g [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>'), "entities"),
        (graphml("<node")[:-10], "malformed"),
        (graphml(""), "no links"),
        ('<?xml version="1.0"?><gexf/>', "not GraphML"),
    ],
    ids=range(9),
)
def test_graphml_that_cannot_be_read(write, refusal, text, cause):
    assert cause in refusal(write(text))


def test_a_named_format_must_exist_and_fit(network, refusal):
    assert "choose from" in refusal(network, network_format="excel")
    assert "lacks the header" in refusal(network, network_format="biogrid")
    for name in ("mitab", "graphml", "string"):
        assert "network.tsv" in refusal(network, network_format=name)
