import pytest

import lnpc

REPAIR, EXCISION, TRANSPORT = "GO:0000010", "GO:0000011", "GO:0000020"
EXPECTED = {"AAA1": {REPAIR, EXCISION, TRANSPORT}, "BBB2": {REPAIR}}
PAIRS = [("AAA1", EXCISION), ("AAA1", TRANSPORT), ("BBB2", REPAIR)]
MD5 = "0123456789abcdef" * 2
EGGNOG = (
    "{}|1.seed|1e-9|99.0|COG1@1!root|1!root|{}|a protein|-|{}|1.1.1.1,2.7.7.7|ko:K00001|ko00010,map00010"
    + "|-" * 8
)
EGGNOG_ROWS = [
    EGGNOG.format(*row).replace("|", "\t").replace("!", "|") + "\n"
    for row in [
        ("AAA1", "KL", f"GO:0008150,{EXCISION},{TRANSPORT}"),
        ("BBB2", "S", REPAIR),
        ("CCC3", "-", "-"),
    ]
]


def rows(pattern, top=""):
    return (top + "".join(pattern.format(*pair) + "\n" for pair in PAIRS)).replace("→", "\t")


FILES = {
    "gpad": [
        rows("DB→{}→involved_in→{}→PMID:1→ECO:0000314→→→20200101→DB→→", "!gpa-version: 1.1\n")
        + f"DB\tCCC3\tNOT|involved_in\t{REPAIR}\tPMID:1\tECO:0000314\n"
        + f"DB\tDDD4\tenables\t{REPAIR}\tPMID:1\tECO:0000353\n",
        rows("DB:{}→→RO:0002331→{}→PMID:1→ECO:0000314→→→2020-01-01→DB→→", "!gpad-version: 2.0\n")
        + f"DB:CCC3\tNOT\tRO:0002331\t{REPAIR}\tPMID:1\tECO:0000314\n",
    ],
    "gmt": [
        f"{EXCISION}\tna\tAAA1\n{TRANSPORT}\tCCC3 is not a member\tAAA1\n{REPAIR}\t\tAAA1\tBBB2\n",
        f"cut ({EXCISION})\t\tAAA1,1.0\nmove ({TRANSPORT})\t\tAAA1\nrepair ({REPAIR})\t\tAAA1\tBBB2\t\n",
    ],
    "uniprot": [
        "Entry\tGene Names\tGene Ontology (biological process)\tGene Ontology IDs\n"
        f"P00001\tAAA1 OLD1\texcision [{EXCISION}]\t{TRANSPORT}; {EXCISION}\n"
        f"P00002\tXYZ9 BBB2\trepair [{REPAIR}]\t\nP00003\tCCC3\t\t\n"
    ],
    "eggnog": [
        "".join(EGGNOG_ROWS),
        f"## emapper-2.0.1\n#query_name\tseed_eggNOG_ortholog\tGOs\nAAA1\t1.x\t{EXCISION},{TRANSPORT}\n"
        f"BBB2\t1.y\t{REPAIR}\n## 2 queries scanned\n",
    ],
    "interproscan": [
        f"CCC3\t{MD5}\t90\tCDD\tcd1\t-\t1\t9\t-\tT\t01-01-2020\n"
        + rows("{}→" + MD5 + "→90→Pfam→PF1→a domain→1→9→1E-9→T→01-01-2020→IPR1→text→{}(InterPro,PANTHER)")
    ],
    "sgd-slim": [rows("{}→→S000000001→P→a name→{}→ORF|Verified") + "CCC3\t\tS000000003\tP\tother\t\tORF\n"],
    "string": [
        rows("{0}→9606.{0}x→GO Process→{1}→text", "#node→identifier→category→term ID→term description\n")
        + "CCC3\t9606.C\tKEGG\thsa00010\tGlycolysis\n"
    ],
    "cafa": [rows("{}→{}→BPO", "EntryID→term→aspect\n")],
    "table": [
        rows("{}→{}"),
        rows("{1},{0}"),
        rows("{1};{0}", "GO;Gene\n"),
        rows("{}→a name, with a comma→{}→0.5"),
        rows("7,{},{},P", "Supplementary table 3\n\nlength,gene,go_id,aspect\n"),
        rows("{}→{}→IDA") + f"CCC3\t{REPAIR}\tIPI\nDDD4\t{REPAIR}\tND\n",
        rows("{},{},", "gene,term,qualifier\n") + f"CCC3,{REPAIR},NOT\n",
        f"AAA1 {EXCISION} {TRANSPORT}\nBBB2 {REPAIR}\nCCC3 #\n",
        f"AAA1 {EXCISION},{TRANSPORT}\nBBB2 {REPAIR}\n",
        f"AAA1,{EXCISION},{TRANSPORT}\nBBB2,{REPAIR}\n",
        f"AAA1,{EXCISION};{TRANSPORT}\nBBB2,{REPAIR}\n",
        f'gene,terms\nAAA1,"{EXCISION}, {TRANSPORT}"\nBBB2,go:0000010\nCCC3,\n',
        f"id\tGO (old)\tGO 1\tGO 2\nAAA1\t{REPAIR}\t{EXCISION}\t{TRANSPORT}\nBBB2\t{TRANSPORT}\t\t{REPAIR}\n",
        f"{EXCISION}\tAAA1\n{TRANSPORT}\tAAA1\n{REPAIR}\tAAA1, BBB2\n",
        f"{EXCISION}\tAAA1\n{TRANSPORT}\tAAA1\n{REPAIR}\tBBB2\tAAA1\n",
    ],
}


@pytest.mark.parametrize(
    ("name", "text"),
    [pytest.param(name, text, id=f"{name}-{i}") for name in FILES for i, text in enumerate(FILES[name])],
)
def test_every_format_gives_the_same_labels(write, network, ontology, labels, name, text):
    for options in ({}, {"annotation_format": name}):
        data = lnpc.load(network, write(text), ontology, **options)
        assert labels(data) == EXPECTED
        assert data.provenance["files"][1]["format"] == name


@pytest.mark.parametrize("top", ["!gaf-version: 2.0\n", "!gaf_version: 2.1\n", "!gaf-version: 2.2\n!\n", ""])
@pytest.mark.parametrize("columns", [15, 16, 17])
def test_gaf_versions_read_alike(write, network, ontology, gaf, labels, top, columns):
    text = top + "".join(gaf(*pair, columns=columns) for pair in PAIRS)
    assert labels(lnpc.load(network, write(text), ontology)) == EXPECTED


def test_gaf_rows_without_an_identifier_are_reported_by_line(write, ontology, gaf, inspect):
    network = write("".join(f"G{i}\tG{i + 1}\n" for i in range(1000)))
    text = "".join(gaf(f"G{i}", REPAIR, id_="" if i in (4, 499, 999) else None) for i in range(1000))
    _, output, _ = inspect("-n", network, "-a", write(text), "--ontology", ontology)
    assert "997 annotated" in output
    assert "3 rows without an identifier (lines 5, 500, 1000)" in output


@pytest.mark.parametrize("options", [{}, {"taxon": 9606}])
def test_gene2go_keeps_one_species_and_knows_its_own_not(write, ontology, labels, options):
    row = "{}\t{}\t{}\tIDA\t{}\tname\t1\tProcess\n"
    text = "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory\n"
    text += "".join(row.format(10090, 500 + i, REPAIR, "-") for i in range(5))
    text += row.format(9606, 1, REPAIR, "involved_in") + row.format(9606, 2, REPAIR, "NOT enables")
    data = lnpc.load([(1, 2)], write(text), ontology, **options)
    assert (labels(data), labels(data, "excluded")) == ({"1": {REPAIR}}, {"2": {REPAIR}})
    assert data.provenance["unmatched"] == []


@pytest.mark.parametrize(
    ("column", "terms"),
    [("cog", "K L"), ("kegg", "map00010"), ("KEGG_ko", "K00001"), ("ec", "1.1.1.1 2.7.7.7")],
)
def test_eggnogs_other_columns(write, network, column, terms):
    assert lnpc.load(network, write("".join(EGGNOG_ROWS)), term_column=column).terms == tuple(terms.split())


def test_strings_other_categories(write, network, labels):
    data = lnpc.load(network, write(FILES["string"][0]), term_column="kegg")
    assert (labels(data), data.term_names) == ({"CCC3": {"hsa00010"}}, ("Glycolysis",))


def test_gmt_never_takes_its_description_for_a_gene(write, network, labels):
    text = "TARGETS\tDDD4\tAAA1\tBBB2\nOTHERS\thttp://example.org\tCCC3\nMORE\tna\tCCC3\n"
    assert "DDD4" not in labels(lnpc.load(network, write(text)))


def test_funcat_data(write, network, labels):
    data = lnpc.load(network, write("aaa1|01.10|902|123,456\nbbb2|01||\nccc3|99||\nddd4|98||\n"))
    assert labels(data) == {"AAA1": {"01", "01.10"}, "BBB2": {"01"}}
    assert data.annotated.tolist() == [True, True, False, False]


NAMED = {"AAA1": {"DNA repair", "transport"}, "BBB2": {"DNA repair"}}


@pytest.mark.parametrize(
    "text",
    [
        "AAA1\tDNA repair\nAAA1\ttransport\nBBB2\tDNA repair\n",
        "DNA repair,AAA1\ntransport,AAA1\nDNA repair,BBB2\n",
        "function,gene\nDNA repair;transport,AAA1\nDNA repair,BBB2\n",
        "AAA1\tDNA repair\ttransport\nBBB2\tDNA repair\n",
        "AAA1\tDNA repair, transport\nBBB2\tDNA repair\nCCC3\t-\nDDD4\tNA\n",
        "AAA1\tDNA repair|transport\nBBB2\tDNA\u00a0repair\n",
        "gene,function1,function2\nAAA1,transport,DNA repair\nBBB2,DNA repair,\n",
        "gene,note,category\nAAA1,seen,transport\nAAA1,heard,DNA repair\nBBB2,seen,DNA repair\n",
        "AAA1\tDNA repair\tseen\nAAA1\ttransport\theard\nBBB2\tDNA repair\tseen\n",
        "pathway\tgenes\nDNA repair\tAAA1/BBB2\ntransport\tAAA1\n",
        "gene,terms\nAAA1,\"['DNA repair', 'transport']\"\nBBB2,['DNA repair']\n",
    ],
)
def test_terms_that_are_words(write, network, labels, text):
    assert labels(lnpc.load(network, write(text))) == NAMED


@pytest.mark.parametrize("pattern", ["{i},G{i},T{term}\n", "P0{i}X,G{i},T{term}\n"])
def test_row_numbers_and_other_names_are_not_terms(write, pattern):
    text = "".join(pattern.format(i=i, term=i % 2) for i in range(20))
    assert lnpc.load([(f"G{i}", "HUB") for i in range(20)], write(text)).terms == ("T0", "T1")


def test_terms_are_text(write, network):
    assert lnpc.load(network, write("AAA1\t01.10\nBBB2\t01.1\n")).terms == ("01.1", "01.10")
    text = "AAA1\tprotein folding, refolding\nBBB2\t1,3-beta-glucan synthesis\n"
    assert lnpc.load(network, write(text)).terms == (
        "1,3-beta-glucan synthesis",
        "protein folding, refolding",
    )


def test_class_numbers_are_not_taken_for_entrez_genes(write, labels):
    network = [(i, i + 1) for i in range(1, 9)]
    expected = {"5": {"1"}, "6": {"1"}, "7": {"2"}, "8": {"2"}}
    assert labels(lnpc.load(network, write("5,1\n6,1\n7,2\n8,2\n"))) == expected
    assert labels(lnpc.load(network, write("x,5,1\nx,6,2\ny,7,1\n"), protein_column=2)).keys() == {
        "5",
        "6",
        "7",
    }
    assert labels(lnpc.load(network, write("cluster,gene\n1,5\n1,6\n2,7\n2,8\n"))) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AAA1\nBBB2\n", "only one column"),
        ("AAA1\tBBB2\nBBB2\tCCC3\n", "both columns name proteins"),
        ("gene,repair,transport\nAAA1,1,0\nBBB2,0,1\n", "matrix"),
        ("AAA1,repair,1\nBBB2,repair,0\n", "mark some pairs as false"),
        ("AAA1 DNA repair\nAAA1 transport\nBBB2 cell cycle arrest\n", "rest of a term's name"),
        ("AAA1\trepair\tnucleus\nBBB2\ttransport\tcytosol\n", "may hold more terms"),
        ("gene,colour,shape\nAAA1,red,round\n", "--term-column file1.txt:shape"),
        ("gene,term,negated\nAAA1,x,false\nBBB2,x,true\n", "mark some pairs as false"),
        ("gene,term,negated\nAAA1,x,true\n", "--where 'file1.txt:negated!=true'"),
        ("AAA1;10,01\nBBB2;11,02\n", "spreadsheet"),
        ("AAA1\t-\nBBB2\t#\n", "no annotations"),
        ("protein1 protein2 combined_score\n9.A 9.B 150\n", "goes with -n"),
        ("format-version: 1.2\n\n[Term]\nid: X:1\n", "goes with --ontology"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused(write, network, refusal, text, cause):
    assert cause in refusal(network, write(text))


@pytest.mark.parametrize(
    "name", [name for name in FILES if name not in ("table", "gmt")] + ["gaf", "gene2go"]
)
def test_a_wrongly_named_format_is_refused(write, network, ontology, refusal, name):
    assert "labels.txt" in refusal(
        network, write(rows("{}→{}"), "labels.txt"), ontology, annotation_format=name
    )


def test_annotations_given_as_the_network(write, gaf, refusal):
    assert "goes with -a" in refusal(write(gaf("AAA1", REPAIR)))
