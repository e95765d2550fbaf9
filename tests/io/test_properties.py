import contextlib
import csv
import gzip
import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lnpc

GENES = st.sampled_from(
    ["TP53", "nan", "NA", "null", "dl", "Dl", "YAL034W-A", "007", "7", "to", "Su(H)", "α-Tub"]
)
LINKS = st.lists(st.tuples(GENES, GENES, st.integers(1, 999).map(lambda n: n / 4)), min_size=1, max_size=30)
DIALECTS = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from("\t,; "),
        "lineterminator": st.sampled_from(["\n", "\r\n", "\r"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
)
SHUFFLES = 60
SAMPLES = {
    "networks": [
        "source,target,weight\nA,B,1\nB,C,2\n",
        "A pp B C\nB pp C\n",
        "protein1 protein2 fusion combined_score\n9.A 9.B 200 200\n9.B 9.C 300 300\n",
        "Official Symbol Interactor A\tOfficial Symbol Interactor B\tExperimental System\nA\tB\tPCA\n",
        'uniprotkb:A\tuniprotkb:B\t-\t-\t-\t-\tpsi-mi:"MI:0018"(y)\t-\t-\ttaxid:9\ttaxid:9\tMI:0915\t-\t-\t-\n',
        '<graphml><graph><node id="A"/><node id="B"/><edge source="A" target="B"/></graph></graphml>',
    ],
    "annotations": [
        "gene,term,evidence\nA,x,IDA\nB,y;z,IEA\n",
        "A 01 02\nB #\n",
        "set\tna\tA\tB\nother\tna\tB\n",
        "!gaf-version: 2.2\nDB\tP1\tA\t\tGO:0000001\tPMID:1\tIDA\t\tP\t\tB\tprotein\ttaxon:9\n",
        "Entry\tGene Names\tGene Ontology IDs\nP1\tA\tGO:0000001\n",
    ],
    "sequences": [">sp|A|X GN=B\nMKV\nLE*\n>B\nMST\n"],
    "hits": ["A\tB\t45.0\t100\t9\t0\t51\t150\t1\t100\t1e-30\t120\n"],
    "domains": ["protein,family\nA,PF1\nB,PF1;PF2\n"],
    "features": ["gene,heat,cold\nA,0.5,\nB,-1,2\n"],
    "aliases": ["id\tsymbol\nA\tONE\n", "#string_protein_id\talias\tsource\n9.A\tONE\tSGD_NAME\n"],
    "ontology": ["[Term]\nid: x\nis_a: y\n\n[Term]\nid: y\nalt_id: z\n", "01 ONE\n01.01 two\n"],
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "table"


def saved(rows, dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@given(LINKS, DIALECTS, st.booleans(), st.booleans(), st.booleans())
def test_any_way_of_saving_an_edge_list_gives_its_links(path, links, rows, dialect, header, marked, packed):
    rows = [*rows, ("TP53", "ATM", 0.5), ("ATM", "MDM2", 0.5)]
    expected = {}
    for a, b, weight in rows:
        if a != b:
            expected[min(a, b), max(a, b)] = max(weight, expected.get((min(a, b), max(a, b)), 0))
    if dialect["delimiter"] == ";":
        rows = [(a, b, str(weight).replace(".", ",")) for a, b, weight in rows]
    text = saved([("source", "target", "weight")] * header + rows, dialect)
    stored = text.encode("utf-8-sig" if marked else "utf-8")
    path.write_bytes(gzip.compress(stored) if packed else stored)
    assert links(lnpc.load(path)) == expected


@given(
    st.lists(st.tuples(GENES, st.sampled_from(["01.10", "01.1", "kinase", "K00001"])), min_size=1),
    DIALECTS,
    st.randoms(),
)
def test_the_order_of_rows_and_columns_changes_nothing(path, labels, pairs, dialect, chance):
    network = [(gene, "HUB") for gene, _ in pairs]
    expected = {gene: {term for other, term in pairs if other == gene} for gene, _ in pairs}
    pairs = [*pairs, ("HUB", "other")]
    for flip in (1, -1):
        path.write_text(saved([pair[::flip] for pair in chance.sample(pairs, len(pairs))], dialect), "utf-8")
        data = lnpc.load(chance.sample(network, len(network)), path, min_proteins=1)
        assert labels(data) == expected | {"HUB": {"other"}}
        assert (list(data.proteins), list(data.terms)) == (sorted(data.proteins), sorted(data.terms))


@given(
    st.lists(st.sets(st.integers(0, 11), max_size=2), min_size=12, max_size=12),
    st.sets(st.integers(0, 11), min_size=1),
)
def test_labels_are_exactly_the_ancestors(path, labels, links_up, own):
    parents = [
        {parent for parent in found if parent > term} or {"root"} for term, found in enumerate(links_up)
    ]
    stanzas = [
        f"[Term]\nid: T:{term}\n" + "".join(f"is_a: T:{p}\n" for p in up) for term, up in enumerate(parents)
    ]
    path.write_text("\n".join([*stanzas, "[Term]\nid: T:root\n"]))
    closed = set(own)
    for term in range(12):
        closed |= parents[term] - {"root"} if term in closed else set()
    data = lnpc.load([("A", "B")], {"A": [f"T:{term}" for term in own]}, path)
    assert labels(data) == {"A": {f"T:{term}" for term in closed}}


def disguised(chance, columns):
    """A table with columns added, all shuffled, under headings that say nothing."""
    size = len(columns[0])
    fillers = [
        chance.random,
        lambda: chance.randint(1, 60),
        lambda: chance.randint(1000, 99999),
        lambda: chance.choice(["Y2H", "AP-MS", "BioID"]),
        lambda: chance.choice(["low", "high", "see notes"]),
        lambda: f"exp{chance.randint(1, 500)}",
    ]
    columns = columns + [
        [filler() for _ in range(size)] for filler in chance.choices(fillers, k=chance.randint(0, 3))
    ]
    chance.shuffle(columns)
    words = ["alpha", "left", "thing", "Foo", "field_x", "data", "item", "kind of it", "VALUE", "spalte"]
    header = chance.choice([chance.sample(words, len(columns)), [f"f{i}" for i in range(len(columns))]])
    return saved([header, *zip(*columns, strict=True)], {"delimiter": chance.choice("\t,;")})


def some_genes(chance):
    pattern = chance.choice(["G{}", "YAL{:03}W", "7{:03}", "ENSG{:011}"])
    return [pattern.format(number) for number in range(1, chance.choice([12, 60]))]


def test_a_disguised_edge_list_gives_its_links_or_a_refusal(path, links):
    chance, read = random.Random(0), 0
    for _ in range(SHUFFLES):
        genes = some_genes(chance)
        baits, preys = chance.choice([(genes, genes), (genes[:3], genes[3:])])
        pairs = {(chance.choice(baits), chance.choice(preys)) for _ in range(chance.choice([8, 80]))}
        rows = [(a, b, chance.randint(1, 99) / 100) for a, b in sorted(pairs)]
        columns = list(zip(*rows, strict=True))[: chance.choice([2, 2, 3])]
        path.write_text(disguised(chance, columns))
        with contextlib.suppress(lnpc.InputError):
            assert links(lnpc.load(path)) == links(lnpc.load(list(zip(*columns, strict=True)))), (
                path.read_text()[:300]
            )
            read += 1
    assert read > SHUFFLES / 8


def test_disguised_annotations_give_their_labels_or_a_refusal(path, labels):
    chance, read = random.Random(0), 0
    for _ in range(SHUFFLES):
        genes, terms = (
            some_genes(chance),
            chance.choice([["GO:0000010", "GO:0000020"], ["DNA repair", "kinase", "transport"]]),
        )
        pairs = [(chance.choice(genes), chance.choice(terms)) for _ in range(chance.choice([8, 80]))]
        network = [(gene, "HUB") for gene in genes]
        path.write_text(disguised(chance, list(zip(*pairs, strict=True))))
        with contextlib.suppress(lnpc.InputError):
            found = labels(lnpc.load(network, path, "none", min_proteins=1))
            assert {(gene, term) for gene in found for term in found[gene]} == set(pairs), path.read_text()[
                :300
            ]
            read += 1
    assert read > SHUFFLES / 3


@pytest.mark.parametrize("role", SAMPLES)
@given(st.data())
def test_a_damaged_file_is_read_or_refused_but_never_crashes(path, role, choices):
    text = choices.draw(st.sampled_from(SAMPLES[role]))
    for _ in range(choices.draw(st.integers(1, 3))):
        start = choices.draw(st.integers(0, len(text)))
        cut = choices.draw(st.sampled_from([0, 1, 2, 5, 999]))
        text = text[:start] + choices.draw(st.text('\t\n ,;|"#-:.1A', max_size=3)) + text[start + cut :]
    path.write_text(text)
    inputs = {"networks": [("A", "B")], "annotations": {"A": ["x"]}, "ontology": "none"} | {role: path}
    with contextlib.suppress(lnpc.InputError):
        data = lnpc.load(**inputs)
        assert data.links > 0
        assert all(name and name == name.strip() for name in data.proteins + data.terms)
