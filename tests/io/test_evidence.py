"""Sequences, hits, domains and features."""

import h5py
import numpy as np
import pandas as pd
import pytest

import lnpc
from lnpc.cli.main import main
from lnpc.io.genes import match_genes
from lnpc.io.sequences import read_fasta

NAMES = ["AAA1", "BBB2", "CCC3", "DDD4"]
FASTA = ">AAA1 one\nMKVL\nAAGE\n>BBB2\nMSTWY*\n>NEW5\nMPQRE\n"
MD5 = "0123456789abcdef" * 2


def sequences(data):
    return {
        name: own
        for name, own in zip(data.proteins, data.evidence["embedding"].sequences, strict=True)
        if own
    }


def domains(data, name="file1"):
    kind = data.evidence[name]
    return {
        (data.proteins[row], str(kind.names[column]))
        for row, column in zip(*kind.membership.nonzero(), strict=True)
    }


@pytest.mark.parametrize(
    "text",
    [
        FASTA,
        FASTA.replace("\n", "\r\n"),
        "\ufeff; a comment\n\n" + FASTA.replace(">", "\n> ").replace("MKVL", "  1 mkv-l ").replace("*", "."),
    ],
)
def test_the_proteins_are_those_of_the_network_and_the_fasta(write, network, text):
    data = lnpc.load(network, sequences=write(text))
    assert data.proteins == (*NAMES, "NEW5")
    assert sequences(data) == {"AAA1": "MKVLAAGE", "BBB2": "MSTWY", "NEW5": "MPQRE"}


@pytest.mark.parametrize(
    ("header", "protein", "symbol", "name", "taxon"),
    [
        (
            "sp|P04637|P53_HUMAN Antigen OS=Homo sapiens OX=9606 GN=TP53 PE=1",
            "P04637",
            "TP53",
            "P53_HUMAN",
            "9606",
        ),
        ("YAL068C PAU8 SGDID:S000002142, Chr I, Verified ORF", "YAL068C", "PAU8", "S000002142", "559292"),
        (
            "ENSP01.4 pep gene:ENSG01.2 transcript:ENST01.1 gene_symbol:TP53 x",
            "ENSP01.4",
            "TP53",
            "ENSG01",
            None,
        ),
        (
            "lcl|NC_1_prot_1 [gene=thrA] [locus_tag=b0002] [protein_id=NP_1.1]",
            "NC_1_prot_1",
            "thrA",
            "b0002",
            None,
        ),
        ("4932.YAL001C", "4932.YAL001C", "", "YAL001C", "4932"),
        ("SPAC1002.01.1:pep mrx11", "SPAC1002.01.1:pep", "", "SPAC1002.01", None),
    ],
)
def test_headers_give_names_symbols_and_the_taxon(write, header, protein, symbol, name, taxon):
    data = lnpc.load(sequences=write(f">{header}\nMKVL\n"))
    assert (data.proteins, data.symbols, data.provenance["taxon"]) == ((protein,), (symbol,), taxon)
    assert match_genes(data, [name])[0].tolist() == [0]


def test_a_gene_enters_once_by_its_main_form(labels):
    forms = {"g1.t1": "MK", "g1.t2": "MKVL", "P04637-2": "MEEPQSD", "P04637": "MEEP"}
    data = lnpc.load(None, {"g1.t1": ["x"], "P04637-2": ["y"]}, sequences=forms)
    assert sequences(data) == {"g1.t2": "MKVL", "P04637": "MEEP"}
    assert labels(data) == {"g1.t2": {"x"}, "P04637": {"y"}}
    assert sequences(lnpc.load([("g1.t1", "g1.t2")], sequences=dict(list(forms.items())[:2]))) == {
        "g1.t1": "MK",
        "g1.t2": "MKVL",
    }


def test_the_annotations_names_join_a_fasta_to_a_network(write, gaf):
    fasta = write(">sp|P00001|A GN=ONE1\nMKV\n>sp|P00002|B GN=TWO2\nMST\n")
    rows = gaf("ONE1", "GO:0000010", synonyms="YAA001C") + gaf("TWO2", "GO:0000010", synonyms="YAA002C")
    data = lnpc.load([("YAA001C", "YAA002C")], write(rows), "none", sequences=fasta)
    assert sequences(data) == {"YAA001C": "MKV", "YAA002C": "MST"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (">AAA1\nATGGCC\n>BBB2\nATGAAA\n", "line 1: 'AAA1' is DNA"),
        (FASTA + ">CCC3\n" + "ATGC" * 20, "line 8: 'CCC3' is DNA"),
        (">AAA1\n>BBB2\nMKV\n", "line 1: the record 'AAA1' has no sequence"),
        (FASTA + ">AAA1 again\nMKV\n", "line 8: the identifier 'AAA1' is repeated"),
        (">\nMKV\n", "no identifier"),
        (">AAA1\nMKV>BBB2\nMKV\n", "no amino acids"),
        (">X1\nMKV\n>X2\nMKV\n", "none of its 2 identifiers match"),
        ("AAA1\tMKV\n", "not FASTA"),
    ],
)
def test_bad_sequences(write, network, refusal, text, cause):
    assert cause in refusal(network, sequences=write(text))


def test_a_fasta_given_as_a_network(write, refusal):
    assert "goes with --sequences" in refusal(write(FASTA))


def test_titin_is_read_whole():
    assert len(read_fasta({"TTN": "MEVKP" * 7000}).records["sequence"][0]) == 35_000


def test_inspect_describes_sequences_and_needs_no_model(write, inspect):
    status, output, _ = inspect("--sequences", write(FASTA), "--model", "no/such-model")
    assert (status, output.splitlines()) == (0, ["3 proteins", "Sequences file0.txt (fasta): 3 sequences"])


def test_the_command_predicts_from_sequences_alone(write, tiny_model, tmp_path):
    chance = np.random.default_rng(0)
    letters = [list("AGSTV"), list("DEKRW")]
    fasta = write("".join(f">p{i}\nM{''.join(chance.choice(letters[i % 2], 60))}\n" for i in range(60)))
    known = write("".join(f"p{i}\t{'plain' if i % 2 == 0 else 'charged'}\n" for i in range(2, 60)))
    words = ["predict", "--sequences", fasta, "--model", tiny_model, "-a", known, "-o", tmp_path / "out"]
    assert main(list(map(str, words))) == 0
    run = lnpc.runs.open_run(tmp_path / "out")
    assert [run.data.terms[run.probabilities_of(name).argmax()] for name in ("p0", "p1")] == [
        "plain",
        "charged",
    ]


HITS = "AAA1 AAA1 100 200 0 0 1 200 1 200 0.0 400\nAAA1 BBB2 45.0 100 9 0 51 150 1 100 1e-30 120\n"
HEADER = "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore\n"


@pytest.mark.parametrize(
    "text",
    [
        HITS.replace(" ", "\t"),
        (HEADER + HITS).replace(" ", ","),
        "My search\n" + HITS.replace(" ", ";").replace(".", ","),
        HITS.replace(" 100 200", " 1.000 200").replace("45.0", "0.450")
        + "AAA1 BBB2 0.9 9 0 0 1 9 1 9 2.0E-01 20\n",
        "# BLASTP\n# Fields: subject id, query id, bit score, % identity, q. start, q. end, query length\n"
        "BBB2\tAAA1\t120\t45\t51\t150\t200\n",
    ],
)
def test_hits(write, network, text):
    homology = lnpc.load(network, hits=write(text)).evidence["homology"]
    found = [homology.measure(name)[0, 1] for name in ("bits", "identity", "coverage")]
    assert found == pytest.approx([120, 0.45, 0.5])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AAA1 BBB2 1e-30 120\n", "twelve standard columns"),
        (HITS.replace("1e-30 120", "120 1e-30").replace("0.0 400", "400 0.0"), "twelve standard columns"),
        ("AAA1 P99999 45.0 100 9 0 51 150 1 100 1e-30 120\n", "against themselves"),
        (HITS * 2 + "AAA1 CCC3 45.0 100 9\n", "line 5"),
    ],
)
def test_bad_hits(write, network, refusal, text, cause):
    assert cause in refusal(network, hits=write(text))


@pytest.mark.parametrize(
    "text",
    [
        "AAA1\tPF001\nAAA1\tPF002\nBBB2\tPF001\n",
        "Entry,Pfam,Gene Ontology IDs\nAAA1,PF001;PF002;,GO:0000010\nBBB2,PF001;,\n",
        "family\tmembers\nPF001\tAAA1, BBB2\nPF002\tAAA1\n",
        "".join(
            f"{name}\t{MD5}\t90\t{tool}\t{family}\t-\t1\t9\t-\tT\t01-01-2020\t-\t-\tGO:0000010\n"
            for name, tool, family in [
                ("AAA1", "Pfam", "PF001"),
                ("AAA1", "Pfam", "PF002"),
                ("BBB2", "Pfam", "PF001"),
                ("CCC3", "Coils", "Coil"),
            ]
        ),
    ],
)
def test_domains(write, network, text):
    assert domains(lnpc.load(network, domains=write(text))) == {
        ("AAA1", "PF001"),
        ("AAA1", "PF002"),
        ("BBB2", "PF001"),
    }


def test_without_a_network_or_fasta_the_other_evidence_gives_the_proteins(write, labels, refusal):
    data = lnpc.load(
        None, {"A1": ["x"]}, domains=write("PF1\tA1\nPF1\tB2\n"), features={"B2": [1, 2], "C3": [2, 1]}
    )
    assert (data.proteins, labels(data)) == (("A1", "B2", "C3"), {"A1": {"x"}})
    assert "go with -a" in refusal(domains=write("A1\tGO:0000010\n"))


MATRIX = np.array([[0.5, np.nan, -1], [2, 3, 4], [np.nan] * 3, [np.nan] * 3])


@pytest.mark.parametrize(
    "given",
    [
        "orf\theat\tcold\tsalt\nAAA1\t0.5\t\t-1\nBBB2\t2\t3\t4\nOTHER\t1\t1\t1\n",
        "Figure 2\n\ngene;note;0;10;20\nAAA1;a kinase;0,5;NA;-1\nBBB2;;1;3;#N/A\nBBB2;;3;-Inf;4\n",
        '"heat" "cold" "salt"\n"AAA1" 0.5 NA -1\n"BBB2" 2 3 4\n',
        "AAA1,0.5,nan,-1\nBBB2,2,3,4\n",
        pd.DataFrame(MATRIX[1::-1], index=["BBB2", "AAA1"]),
        pd.DataFrame(MATRIX[:2], index=[7, 3]).assign(gene=["AAA1", "BBB2"]),
    ],
    ids=range(6),
)
def test_features(write, network, given):
    data = lnpc.load(network, features={"expression": write(given) if isinstance(given, str) else given})
    np.testing.assert_array_equal(data.evidence["expression"]._matrix, MATRIX)


@pytest.mark.parametrize("publisher", ["uniprot", "string"])
def test_published_embeddings(tmp_path, network, publisher):
    matrix = np.arange(1024).reshape(2, 512)
    with h5py.File(tmp_path / "vectors.h5", "w") as file:
        parts = {"proteins": ["9.BBB2", "9.AAA1"], "embeddings": matrix}
        for name, values in (
            parts if publisher == "string" else {"BBB2": matrix[0], "AAA1": matrix[1]}
        ).items():
            file[name] = values
    data = lnpc.load(network, features=tmp_path / "vectors.h5")
    np.testing.assert_array_equal(data.evidence["vectors"]._matrix[:2], matrix[::-1])
    assert data.provenance["circular"] == ["vectors"] * (publisher == "string")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gene,a,b\nAAA1,1,2\nBBB2,2,high\nCCC3,3,4\n", "line 3: the value in column b 'high'"),
        ("gene;a;b\nAAA1;0,5;2.264\nBBB2;1,5;950\n", "decimals or thousands"),
        ("gene;a;b\nAAA1;0,5;2 264\nBBB2;1,5;1 950\n", "'2 264'"),
        ("AAA1,kinase\nBBB2,ligase\n", "go with --domains"),
        ("sample,AAA1,BBB2,CCC3,DDD4\nheat,1,2,3,4\n", "proteins are in the header"),
        ("gene,a,b\nX,1,2\nY,2,3\n", "none of its 2 identifiers match"),
        (b"\x89HDF\r\n\x1a\n cut short", "HDF5 file is damaged"),
    ],
)
def test_bad_features(write, network, refusal, text, cause):
    assert cause in refusal(network, features=write(text))
