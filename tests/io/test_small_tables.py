"""Tables of a few rows, where the content gives the least to go on."""

import io

import networkx as nx
import pandas as pd
import pytest
import xlsxwriter

import lnpc

ROWS = [("BRCA1", "BARD1", 2), ("BARD1", "RAD51", 3), ("RAD51", "PALB2", 5)]
WEIGHTED = {tuple(sorted((a, b))): weight for a, b, weight in ROWS}
PLAIN = dict.fromkeys(WEIGHTED, 1)
COLUMNS = ["protein1", "protein2", "weight"]


def typed(pattern):
    return "".join(pattern.format(*row) + "\n" for row in ROWS)


@pytest.mark.parametrize(
    "text",
    [
        *(top + typed("{},{}") for top in ("a,b\n", "X,Y\n", "P1,P2\n", "Ligand,Receptor\n")),
        "Repair network\n" + typed("{} {}"),
        typed("from,to\n{},{}"),
        typed("'{}','{}'"),
        "'from' 'to'\n" + typed("'{}' '{}'"),
        typed("('{}', '{}')"),
        "| bait | prey |\n|---|---|\n" + typed("| {} | {} |"),
    ],
)
def test_links(write, links, text):
    assert links(lnpc.load(write(text))) == PLAIN


@pytest.mark.parametrize("top", ["0,1,2\n", "column_0,column_1,column_2\n", "col0,col1,col2\n"])
def test_default_column_names_say_nothing(write, links, top):
    assert links(lnpc.load(write(top + typed("{},{},{}")))) == WEIGHTED


def test_primes_and_semicolons_within_names_stay(write):
    data = lnpc.load(write("beta'COP\t'Act5C'\nAct5C\tPIP1;2\nPIP1;2\tbeta'\n"))
    assert data.proteins == ("Act5C", "PIP1;2", "beta'", "beta'COP")


def test_a_first_row_that_may_be_a_header_is_pointed_out(write):
    [note] = lnpc.load(write("FOO BAR\n" + typed("{} {}"))).provenance["notes"]
    assert "line 1 ('FOO BAR') was read as a link" in note
    assert not lnpc.load(write(typed("{} {}"))).provenance["notes"]


def test_a_row_that_pandas_took_for_a_header_is_pointed_out():
    [note] = lnpc.load(pd.read_csv(io.StringIO(typed("{},{}")))).provenance["notes"]
    assert "its column names ('BRCA1 BARD1') look like data" in note


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("bait,prey\nBRCA1,BARD1\nRAD51,PALB2;XRCC3\n", "line 3: 'PALB2;XRCC3' seems to list several"),
        ("672\t580\n580\t5888;79728\n", "line 2: '5888;79728' seems to list several"),
        ("from,to,interacts\nBRCA1,BARD1,yes\nBARD1,RAD51,no\n", "--where 'file0.txt:interacts!=no'"),
        ("0 1 1\n1 0 0\n1 0 0\n", "adjacency matrix"),
    ],
)
def test_what_is_no_list_of_links(write, refusal, text, cause):
    assert cause in refusal(write(text))


@pytest.mark.parametrize(
    "network",
    [
        pd.DataFrame(ROWS, columns=COLUMNS).to_dict("list"),
        pd.DataFrame(ROWS, columns=COLUMNS).to_dict("records"),
        [COLUMNS, *ROWS],
        nx.Graph([(a, b, {"weight": weight}) for a, b, weight in ROWS]).edges(data=True),
    ],
    ids=["columns", "records", "header", "attributes"],
)
def test_tables_in_plain_python(links, network):
    assert links(lnpc.load(network)) == WEIGHTED


@pytest.mark.parametrize(
    "annotations",
    [
        {"gene": ["BRCA1", "RAD51"], "function": ["kinase", "receptor"]},
        [{"gene": "BRCA1", "function": "kinase"}, {"gene": "RAD51", "function": "receptor"}],
        {"kinase": ["BRCA1"], "receptor": ["RAD51"]},
    ],
    ids=["columns", "records", "sets"],
)
def test_annotations_in_plain_python(labels, annotations):
    assert labels(lnpc.load(ROWS, annotations)) == {"BRCA1": {"kinase"}, "RAD51": {"receptor"}}


def test_names_like_headings_are_still_proteins():
    assert len(lnpc.load(ROWS, {"proteolysis": ["BRCA1"], "gene expression": ["RAD51"]}).terms) == 2
    assert lnpc.load({"gene1": ["gene3"], "gene2": ["gene4"]}).links == 2
    assert lnpc.load([("protein1", "protein2"), ("protein3", "protein4")]).links == 2


@pytest.mark.parametrize(
    "text",
    [
        "gene,function\nBRCA1,Repair,Ligase\nRAD51,Ligase\n",
        "pathway\tgenes\nLigase\tBRCA1\tRAD51\nRepair\tBRCA1\n",
        "gene,terms\nBRCA1,\"['Repair', 'Ligase']\"\nRAD51,['Ligase']\nBARD1,[]\n",
        "BRCA1,Repair\nBRCA1,Ligase\nRAD51,ligase\nBARD1,Unknown\nPALB2,nan\n",
        "'BRCA1','Repair'\n'BRCA1','Ligase'\n'RAD51','Ligase'\n",
    ],
)
def test_labels(write, labels, text):
    data = lnpc.load(ROWS, write(text))
    assert labels(data) == {"BRCA1": {"Repair", "Ligase"}, "RAD51": {"Ligase"}}
    assert data.annotated.sum() == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gene,function\nBRCA1,repair,check\nRAD51,ligase\n", "column 3 may hold more terms"),
        ("repair,ligase\nBRCA1,RAD51\nBARD1,PALB2\n", "both columns name proteins"),
        (typed("{0},0.{2}"), "fractions where terms belong"),
    ],
)
def test_what_is_no_list_of_labels(write, refusal, text, cause):
    assert cause in refusal(ROWS, write(text))


def test_lines_within_a_workbook_cell_are_a_list(tmp_path, labels):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["gene", "BRCA1\n", "RAD51"])
        sheet.write_column(0, 1, ["function", "DNA repair\ncell cycle", "DNA repair"])
    data = lnpc.load(ROWS, tmp_path / "book.xlsx")
    assert labels(data) == {"BRCA1": {"DNA repair", "cell cycle"}, "RAD51": {"DNA repair"}}


def test_old_workbooks_are_refused_with_advice(tmp_path, refusal):
    path = tmp_path / "old.xls"
    path.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    assert "save it as .xlsx" in refusal(path)
