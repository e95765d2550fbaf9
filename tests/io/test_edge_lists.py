import pytest

import lnpc

PLAIN = {("ATM", "TP53"): 1, ("MDM2", "TP53"): 1, ("CDK2", "MDM2"): 1}
WEIGHTED = {("ATM", "TP53"): 0.5, ("MDM2", "TP53"): 2, ("CDK2", "MDM2"): 0.25}
ROWS = "ATM,TP53\nTP53,MDM2\nMDM2,CDK2\n"
SCORED = "ATM,TP53,0.5\nTP53,MDM2,2\nMDM2,CDK2,0.25\n"


def each(rows, pattern):
    return "".join(pattern.format(*row.split(","), i=i) + "\n" for i, row in enumerate(rows.splitlines()))


@pytest.mark.parametrize("separator", ["\t", ",", ";", " ", "   ", " , ", "|"])
@pytest.mark.parametrize(
    "top",
    [
        "",
        "source,target\n",
        "Gene A,Gene B\n",
        "protein1,protein2\n",
        "V1,V2\n",
        "0,1\n",
        "#from,to\n",
        "Table 2: links\n\nbait,prey\n",
    ],
)
def test_separators_and_headers(write, links, separator, top):
    top = top.replace("Gene ", "Gene") if separator.isspace() else top
    assert links(lnpc.load(write((top + ROWS).replace(",", separator)))) == PLAIN


@pytest.mark.parametrize(
    "text",
    [
        "My network\n" + ROWS,
        "Exported on 3 May, by the lab\n" + ROWS,
        "Yeast protein interaction network\n" + ROWS.replace(",", " "),
        "sep=,\n" + ROWS,
        "```csv\n" + ROWS + "```\n",
        "% sym unweighted\n" + ROWS.replace(",", " "),
        "A,B\n" + ROWS * 2,
        each(ROWS, "{} {} {{}}"),
        "SUID,name,interaction\n" + each(ROWS, "8{i},{} (pp) {},pp"),
        "# a comment\n\n" + ROWS.replace("\n", "\n,\n# more\n"),
        "source,target\n" + ROWS + "source,target\n" + ROWS,
        "source,target\n" + ROWS + "Total,3\n",
        each(ROWS, '"{}","{}"'),
        each(ROWS, ",{},{},,"),
        each(ROWS, " {} \t {} "),
        each(ROWS, "{} {} # seen twice"),
        each(ROWS, "{},{},two-hybrid"),
        each(ROWS, '{},{},"one, or\ntwo ""things"""'),
        each(ROWS, '{}\t{}\t5" end'),
        each(ROWS, '{}\t{}\t"open'),
        ",a,b\n" + each(ROWS, "{i},{},{}"),
        '"from" "to"\n' + each(ROWS, '"{i}" "{}" "{}"'),
        "id,gene,partner\n" + each(ROWS, "link{i},{},{}"),
        "source,interaction,target\n" + each(ROWS, "{},pp,{}"),
        "source,gene_a,taxon_a,gene_b,taxon_b\n" + each(ROWS, "IntAct,{},9606,{},9606"),
        "source,target,pubmed_id,p_value\n" + each(ROWS, "{},{},1234567{i},0.0{i}"),
    ],
)
def test_tables_as_people_save_them(write, links, text):
    assert links(lnpc.load(write(text))) == PLAIN


@pytest.mark.parametrize(
    "text",
    [
        SCORED,
        SCORED.replace(",", " "),
        SCORED.replace(",", ";").replace(".", ","),
        SCORED.replace(",", "\t").replace(".", ","),
        SCORED.replace(",", " ").replace(".", ","),
        'ATM,TP53,"0,5"\nTP53,MDM2,2\nMDM2,CDK2,"0,25"\n',
        "ATM,TP53,5e-1\nTP53,MDM2,+2.\nMDM2,CDK2,.25\n",
        "a,b,weight\n" + SCORED,
        "P1,P2,W\n" + SCORED * 2,
        each(SCORED, "{} {} {{'kind': 'Y2H', 'weight': {}}}"),
        "SUID,name,score\n" + each(SCORED, "8{i},{} (interacts with) {},{}"),
        "Title\n,,\nBait,Prey,Confidence\n" + SCORED,
        "score,b,a\n" + each(SCORED, "{2},{1},{0}"),
        each(SCORED, "{2},{1},{0}"),
        "from,to,year,score,weight\n" + each(SCORED, "{},{},2019,7,{}"),
        "# from to year weight\n" + each(SCORED, "{} {} 2019 {}"),
        each(SCORED, "{},{},{},a note"),
    ],
)
def test_weights(write, links, text):
    assert links(lnpc.load(write(text))) == WEIGHTED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("GENE1\tGENE2\nGENE3\tGENE4\n", [("GENE1", "GENE2"), ("GENE3", "GENE4")]),
        ("protein1\tprotein2\nprotein2\tprotein3\n", [("protein1", "protein2"), ("protein2", "protein3")]),
        ("geneA\tgeneB\ngeneC\tgeneD\n", [("geneA", "geneB"), ("geneC", "geneD")]),
        ("to\tsrc\nto\twg\n", [("src", "to"), ("to", "wg")]),
        ("nan\tNA\nnull\tdl\nDl\tN\n", [("Dl", "N"), ("NA", "nan"), ("dl", "null")]),
        ("0,1\n1,2\n", [("0", "1"), ("1", "2")]),
        ("1,2,0.5\n2,3,0.5\n", [("1", "2"), ("2", "3")]),
        ("007,7\n7,07\n", [("007", "7"), ("07", "7")]),
        ("7157.0,4193\n4193.0,1017\n", [("1017", "4193"), ("4193", "7157")]),
        ("gene1,gene2,score\n-,-,-\n9,10,301\n10,11,5\n", [("10", "11"), ("10", "9")]),
        ("left,right\n7157,4193\n", [("4193", "7157")]),
        (
            "Protein A,Protein B\nProtein B,Protein C\n",
            [("Protein A", "Protein B"), ("Protein B", "Protein C")],
        ),
        ("bait,prey,score\nB1,HUB,5\nB2,HUB,6\nB3,HUB,7\n", [("B1", "HUB"), ("B2", "HUB"), ("B3", "HUB")]),
        ("YAL034W-A\tQ1\nYAL034w-a\tQ2\n", [("Q1", "YAL034W-A"), ("Q2", "YAL034W-A")]),
    ],
)
def test_data_are_not_taken_for_anything_else(write, links, text, expected):
    assert sorted(links(lnpc.load(write(text)))) == expected


def test_a_repeated_pair_is_one_link_with_its_largest_weight(write, links, left_out):
    rows = ["A\tB\t1\n", "B\tA\t3\n", "A\tB\t2\n", "A\tA\t9\n"]
    for order in (rows, rows[::-1]):
        data = lnpc.load(write("".join(order)))
        assert links(data) == {("A", "B"): 3}
        assert left_out(data, "itself") == 1
    assert links(lnpc.load(write("A\tB\nB\tA\nA\tB\nA\tA\n"))) == {("A", "B"): 1}


@pytest.mark.parametrize("weight", ["-1", "inf", "-inf", "nan", "NA", "high", "", "1e999", "50%"])
@pytest.mark.parametrize("line", [1, 3])
def test_a_bad_weight_is_refused_with_its_line(write, refusal, weight, line):
    rows = ["A\tB\t1\n", "B\tC\t2\n", "C\tD\t3\n"]
    rows.insert(line - 1, f"A\tD\t{weight}\n")
    assert f"line {line}: the weight" in refusal(write("".join(rows)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROWS + "RB1\n" + ROWS, "line 4: a link needs two identifiers"),
        ("A\tB\nC D\nB\tD\n", "line 2: a link needs two identifiers, separated by a tab"),
        ("A\nB\nC\n", "only one column"),
        ("source,target\n", "no data"),
        ("A,A\n", "no links"),
        ("A B\nB C\nC D\nExported from here\n", "line 4: this line has more words"),
        ("A\tB\t1,234\nB\tC\t560\n", "decimals or thousands"),
        ("A;B;0,5\nB;C;1.234\n", "decimals or thousands"),
        ("A,B,0,5\nB,C,0,25\n", "decimal comma"),
        ("from,to,weight\nA,B,0,5\nB,C,1\n", "decimal comma"),
        ("A,B,12345678\nB,C,23456789\n", "--weight-column"),
        ("A,B,Y2H,0.5\nB,C,Y2H,0.6\n", "--weight-column"),
        ("from,to,amount\nA,B,17\nB,C,4\n", "--weight-column file0.txt:amount"),
        ("from,to,score_x,score_y\nA,B,1,2\nB,C,3,4\n", "--weight-column file0.txt:score_y"),
        (",A,B,C\nA,0,1,1\nB,1,0,0\nC,1,0,0\n", "adjacency matrix"),
        ("0 1 1 0\n1 0 0 1\n1 0 0 1\n0 1 1 0\n", "adjacency matrix"),
        ("A B C D\nB C D\nC D A\nD A\n", "--network-format file0.txt:adjacency"),
        ("A,0.5\nB,0.25\n", "fractions"),
        ("A\tGO:0000010\nB\tGO:0000020\n", "annotations go with -a"),
        ('A,B\n"B,C\nC",D\n', "stray quotation mark"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused(write, refusal, text, cause):
    assert cause in refusal(write(text))


def test_options_settle_the_weights(write, links, refusal):
    path = write("from,to,amount\nA,B,17\nB,C,4\n")
    assert links(lnpc.load(path, weight_column="Amount")) == {("A", "B"): 17, ("B", "C"): 4}
    assert links(lnpc.load(path, weight_column=3, min_score=17)) == {("A", "B"): 17}
    assert links(lnpc.load(path, weight_column="none")) == {("A", "B"): 1, ("B", "C"): 1}
    assert "no column 'mass'" in refusal(path, weight_column="mass")
    assert "no network has any" in refusal(path, weight_column="none", min_score=1)


def test_placeholders_are_no_proteins_and_dates_are_reported(write):
    data = lnpc.load(write("A\tB\n-\tB\n#N/A\tA\n2-Sep\tA\n"))
    assert data.proteins == ("2-Sep", "A", "B")
    assert data.provenance["left_out"][0]["lines"] == [2, 3]
    assert "1 identifier (2-Sep) probably changed by a spreadsheet" in data.provenance["notes"][0]


def test_a_quoted_line_break_may_fall_between_blocks(write, links):
    rows = each(ROWS, '{},{},"' + "long " * 100 + '\nRB1,E2F1,end"')
    assert links(lnpc.load(write("from,to,note\n" + rows * 3000))) == PLAIN
