import pytest

import lnpc
from lnpc.io.genes import match_genes

REPAIR, TRANSPORT = "GO:0000010", "GO:0000020"
GENE_INFO = "#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\n"


def reasons(data):
    return {entry["identifier"]: entry["reason"] for entry in data.provenance["unmatched"]}


def test_case_is_ignored_only_where_that_is_unambiguous(labels):
    network = [("YAL034W-A", "dl"), ("dl", "Dl"), ("Dl", "Wg")]
    data = lnpc.load(network, {"YAL034w-a": ["a"], "Dl": ["b"], "DL": ["c"], "Wg": ["d"], "wg": ["e"]})
    assert labels(data) == {"YAL034W-A": {"a"}, "Dl": {"b"}, "Wg": {"d"}}
    assert [reason.split(":")[0] for reason in reasons(data).values()] == ["ambiguous"] * 2


def test_an_official_name_beats_a_synonym(write, ontology, gaf, labels):
    text = (
        gaf("GENE1", REPAIR)
        + gaf("OTHER", TRANSPORT, synonyms="GENE1")
        + gaf("NEW", REPAIR, synonyms="X|OLD")
    )
    data = lnpc.load([("GENE1", "OLD")], write(text), ontology)
    assert labels(data) == {"GENE1": {REPAIR}, "OLD": {REPAIR}}
    assert (data.symbols, list(reasons(data))) == (("GENE1", "NEW"), ["ID_OTHER"])


def test_a_synonym_of_two_genes_matches_neither(write, ontology, gaf, labels):
    text = gaf("KNOWN", REPAIR) + gaf("ONE", REPAIR, synonyms="BOTH") + gaf("TWO", TRANSPORT, synonyms="BOTH")
    data = lnpc.load([("KNOWN", "BOTH")], write(text), ontology)
    assert list(labels(data)) == ["KNOWN"]
    assert all("ambiguous" in reasons(data)[name] for name in ("ID_ONE", "ID_TWO"))


def test_synonyms_in_an_alias_file(write, labels):
    genes = [
        (1, "GENE1", "-"),
        (2, "GENE2", "GENE1|BOTH|ABSENT|MINE"),
        (3, "GENE3", "BOTH"),
        (4, "ABSENT", "-"),
    ]
    aliases = write(GENE_INFO + "".join("9606\t{}\t{}\t-\t{}\t-\n".format(*gene) for gene in genes))
    annotations = {"GENE1": ["a"], "BOTH": ["b"], "ABSENT": ["c"], "MINE": ["d"]}
    data = lnpc.load([(1, 2), (2, 3)], annotations, aliases=aliases)
    assert labels(data) == {"1": {"a"}, "2": {"d"}}
    assert "(2, 3 in the network)" in reasons(data)["BOTH"]


def test_alias_files_outrank_synonyms_and_other_numbers_are_not_entrez_genes(write, ontology, gaf, labels):
    text = gaf("ONE", REPAIR, id_="P00001", synonyms="WRONG") + gaf("TWO", REPAIR, synonyms="2")
    text += gaf("Rat", REPAIR, id_="3", db="RGD")
    data = lnpc.load([(1, 2), (3, "WRONG")], write(text), ontology, write("1\tP00001\n"))
    assert list(labels(data)) == ["1"]


@pytest.mark.parametrize("pattern", ["{}\t{}\n", "{1},{0}\n"])
def test_one_accession_labels_all_its_genes_but_does_not_join_them(write, labels, pattern):
    aliases = write("".join(pattern.format(gene, "P0DP23") for gene in (801, 805, 808, 809)))
    data = lnpc.load([(801, 805), (805, 808), (808, 1)], {"P0DP23": ["a"], "809": ["b"]}, aliases=aliases)
    assert labels(data) == {"801": {"a"}, "805": {"a"}, "808": {"a"}}


def test_alias_files_chain(write, labels):
    aliases = [write("entrez\tsymbol\n7157\tTP53\n"), write("7157\tP04637\n"), write("9\tNAT1\n", "idle.tsv")]
    data = lnpc.load([("P04637", "Q00987")], {"TP53": ["a"]}, aliases=aliases)
    assert (labels(data), data.symbols) == ({"P04637": {"a"}}, ("TP53", ""))
    assert data.provenance["notes"] == ["idle.tsv: none of its names is in the network, so it was of no use"]


@pytest.mark.parametrize(
    ("text", "name", "dubious"),
    [
        (
            "#string_protein_id\tpreferred_name\tannotation\n"
            "4932.YAA001C\tONE1\tDubious open reading frame\n",
            "ONE1",
            True,
        ),
        (
            "#string_protein_id\talias\tsource\n4932.YAA001C\tONE1\tSGD_NAME\n4932.YAA001C\t85\tUniProt_DR_GeneID\n",
            "85",
            False,
        ),
        ("S000000001\tORF\tDubious\tYAA001C\tONE1\tUNO|EIN\tchromosome 1\n", "EIN", True),
        (GENE_INFO + "559292\t85\tONE1\tYAA001C\t-\tSGD:S000000001\n", "S000000001", False),
        (
            "!gpi-version: 1.2\n"
            "SGD\tS000000001\tONE1\ta name\tYAA001C\tprotein\ttaxon:559292\t\tUniProtKB:P00001\n",
            "P00001",
            False,
        ),
        (
            "!gpi-version: 2.0\nSGD:S000000001\tONE1\ta name\tYAA001C\tPR:1\tNCBITaxon:559292\n",
            "SGD:S000000001",
            False,
        ),
        ("Gene stable ID,Gene type,Gene name\nYAA001C,protein_coding,ONE1\n", "one1", False),
    ],
    ids=["info", "aliases", "features", "gene_info", "gpi-1", "gpi-2", "table"],
)
def test_alias_formats(write, labels, text, name, dubious):
    data = lnpc.load([("4932.YAA001C", "4932.YAA002C")], {name: ["a"]}, aliases=write(text))
    assert labels(data) == {"4932.YAA001C": {"a"}}
    assert (data.symbols, data.dubious.tolist()) == (("ONE1", ""), [dubious, False])


def test_dates_are_reported(labels):
    data = lnpc.load([("TP53", "SEPT2"), ("TP53", "MARCH1")], {"TP53": ["a"], "2-Sep": ["a"], "1-Mar": ["a"]})
    assert all("spreadsheet" in reasons(data)[name] for name in ("2-Sep", "1-Mar"))


def test_identifiers_of_different_kinds(write, inspect):
    status, _, message = inspect("-n", write("7157\t4193\n"), "-a", write("P04637\tx\nQ00987\tx\n"))
    assert status == 2
    assert all(words in message for words in ("P04637", "7157", "--aliases"))


def test_a_few_shared_symbols_do_not_make_one_species(write, ontology, gaf, refusal):
    yeast = write(
        "".join(gaf(f"{stem}{i}", REPAIR, taxon=559292) for i in range(20) for stem in ("CDC", "Y", "Z"))
    )
    assert "only 2 of its 60" in refusal([(f"H{i}", f"CDC{i % 2}") for i in range(50)], yeast, ontology)
    assert (
        lnpc.load([(f"H{i}", f"CDC{i % 2}") for i in range(50)], yeast, ontology, taxon=4932).labels.nnz == 2
    )
    rows = "".join(f"9606.H{i} 9606.CDC{i % 20} 500\n" for i in range(50))
    assert "taxon 9606" in refusal(write("protein1 protein2 combined_score\n" + rows), yeast, ontology)


def test_advice_where_nothing_matches_a_string_network(write, refusal):
    network = write("protein1 protein2 combined_score\n9.A 9.B 150\n")
    assert "annotate STRING's sequences" in refusal(network, {"contig_1": ["x"]})


def test_networks_are_aligned_through_aliases_and_named_after_their_files(write, links):
    networks = [
        write("2\t1\n2\t3\n", "physical.tsv.gz"),
        write("ONE\tTWO\t5\nTWO\tNEW\t1\nUNO\tTWO\t7\n", "co.expr.csv"),
    ]
    data = lnpc.load(networks, aliases=write("1\tONE\n1\tUNO\n2\tTWO\n"))
    assert (data.proteins, list(data.networks)) == (("1", "2", "3", "NEW"), ["physical", "co.expr"])
    assert links(data, "co.expr") == {("1", "2"): 7, ("2", "NEW"): 1}
    assert list(lnpc.load([networks[0]] * 2).networks) == ["physical 1", "physical 2"]


def test_networks_that_share_nothing_are_refused(refusal):
    networks = [[(f"{stem}{i}", f"{stem}{i + 1}") for i in range(30)] for stem in "AB"]
    assert "share 0 proteins" in refusal(networks)


@pytest.mark.parametrize(
    "text",
    [
        "TP53\nmdm2\nABSENT\n",
        "Gene symbol\n\nTP53\n MDM2 \nTP53\nABSENT",
        "TP53, MDM2, ABSENT\n",
        "TP53 MDM2;\nABSENT\n",
        "TP53\tMDM2\tABSENT\n",
        "# my list\n['TP53', 'MDM2', 'ABSENT']\n",
        "gene,logFC,count\nTP53,1.5,1017\nMDM2,-2,9\nABSENT,3,9\n",
        "rank\tgene\n1\tTP53\n2\tMDM2\n3\tABSENT\n",
        "TP53\ttumour protein\nMDM2\tlike CDK2\nABSENT\tnothing\n",
    ],
)
def test_pasted_gene_lists(write, text):
    data = lnpc.load([(7157, 4193), (4193, 1017), (1, 2), (2, 3)])
    aliases = write("entrez\tsymbol\n7157\tTP53\n4193\tMDM2\n1017\tCDK2\n")
    rows, missing = match_genes(data, write(text), aliases)
    assert ([data.proteins[row] for row in rows], missing) == (
        ["4193", "7157"],
        [("ABSENT", "not in the network")],
    )


def test_gene_lists_keep_a_data_sets_own_order(write):
    data = lnpc.Dataset([[0, 1], [1, 0]], [[1], [0]], proteins=["z", "a"])
    assert match_genes(data, ["a"])[0].tolist() == [1]
    with pytest.raises(lnpc.InputError, match="empty"):
        match_genes(data, write(""))
    with pytest.raises(lnpc.InputError, match="It has b; the network has a, z"):
        match_genes(data, ["b"])


def test_the_annotation_files_symbol_wins_and_older_names_still_find_the_gene(tmp_path):
    aliases = tmp_path / "aliases.txt"
    aliases.write_text(
        "#string_protein_id\talias\tsource\n"
        "4932.YBR010W\tHHT1\tSGD_NAME\n4932.YBR010W\tS1\tSGD_ID\n4932.YBR010W\tS2\tUniProt_DR_SGD\n"
        "4932.YNL031C\tHHT1\tEnsembl_EntrezGene\n4932.YNL031C\tS2\tSGD_ID\n"
        "4932.YGL173C\tKEM1\tSGD_NAME\n4932.YGL173C\tS3\tSGD_ID\n"
    )
    genes = [("S1", "HHT1", "YBR010W"), ("S2", "HHT2", "YNL031C"), ("S3", "XRN1", "YGL173C")]
    gaf = tmp_path / "a.gaf"
    gaf.write_text(
        "".join(
            f"SGD\t{gene}\t{symbol}\t\tGO:000000{gene[1]}\tPMID:1\tIDA\t\tP\t\t{orf}\tgene\ttaxon:559292\t20200101\tSGD\n"
            for gene, symbol, orf in genes
        )
    )
    links = [("4932.YBR010W", "4932.YNL031C"), ("4932.YNL031C", "4932.YGL173C")]
    data = lnpc.load(links, gaf, "none", aliases)
    assert data.symbols == ("HHT1", "XRN1", "HHT2")
    assert data.term_sizes.tolist() == [1, 1, 1]
    found = {name: match_genes(data, [name])[0].tolist() for name in ("HHT1", "HHT2", "XRN1", "KEM1", "S3")}
    assert found == {"HHT1": [0], "HHT2": [2], "XRN1": [1], "KEM1": [1], "S3": [1]}
