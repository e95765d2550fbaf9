import random

import pytest

import lnpc
from lnpc.io.ontology import read_ontology

REPAIR, EXCISION, TRANSPORT, DOCKING, NUCLEUS = (f"GO:00000{n}" for n in (10, 11, 20, 21, 30))
SCHEME = "# Version 2.1\n01 METABOLISM\n01.01 amino acids\n01.01.03 glutamate\n02 ENERGY\n99 UNCLASSIFIED\n"


@pytest.fixture
def load(write, network, ontology):
    return lambda *rows, **options: lnpc.load(network, write("".join(rows)), ontology, **options)


@pytest.mark.parametrize("qualifier", ["NOT", "NOT|enables", "NOT|", "contributes_to|NOT"])
def test_not_is_never_a_positive_and_never_predicted(load, gaf, labels, qualifier):
    data = load(
        gaf("AAA1", EXCISION),
        gaf("CCC3", EXCISION),
        gaf("BBB2", REPAIR, qualifier=qualifier),
        gaf("DDD4", TRANSPORT),
    )
    assert "BBB2" not in labels(data)
    assert labels(data, "excluded") == {"BBB2": {REPAIR, EXCISION}}


def test_not_overrules_a_positive_unless_its_evidence_is_left_out(load, gaf, labels):
    rows = gaf("AAA1", EXCISION), gaf("BBB2", EXCISION), gaf("AAA1", EXCISION, "IBA", "NOT")
    assert labels(load(*rows))["AAA1"] == {REPAIR}
    assert labels(load(*rows, evidence="experimental"))["AAA1"] == {REPAIR, EXCISION}


def test_only_is_a_and_part_of_within_a_namespace_propagate(load, gaf, labels):
    data = load(gaf("AAA1", DOCKING))
    assert labels(data) == {"AAA1": {DOCKING, TRANSPORT}}
    assert data.term_names == ("transport", "docking")
    assert data.hierarchy.parents.toarray().tolist() == [[False, False], [True, False]]


def test_old_terms_move_and_lost_ones_are_counted(load, gaf, labels, left_out):
    data = load(
        gaf("AAA1", "GO:0000092"),
        gaf("BBB2", "GO:0000080"),
        gaf("CCC3", "GO:0000082"),
        gaf("DDD4", "GO:0999999"),
    )
    assert labels(data) == {"AAA1": {REPAIR, EXCISION}, "BBB2": {TRANSPORT}}
    assert left_out(data, "no successor, in the ontology of releases/2020-02-02") == 1
    assert left_out(data, "not in the ontology of releases/2020-02-02") == 1


def test_each_aspect_has_its_own_annotated_proteins(load, gaf):
    rows = gaf("AAA1", NUCLEUS), gaf("BBB2", REPAIR), gaf("CCC3", "GO:0008150"), gaf("DDD4", REPAIR, "ND")
    data = load(*rows)
    assert (data.terms, data.aspects) == ((NUCLEUS, REPAIR), ("C", "P"))
    assert data.annotated_in["P"].tolist() == [False, True, False, False]
    assert data.annotated_in["C"].tolist() == [True, False, False, False]
    assert load(*rows, aspect="biological_process").terms == (REPAIR,)


def test_circular_evidence_is_left_out_but_marked_as_stated(load, gaf, labels):
    rows = gaf("AAA1", EXCISION, "IEA"), gaf("BBB2", EXCISION, "IPI"), gaf("CCC3", REPAIR, "IMP")
    assert set(labels(load(*rows))) == {"AAA1", "CCC3"}
    assert labels(load(*rows), "stated") == {"BBB2": {REPAIR, EXCISION}}
    assert set(labels(load(*rows, evidence="experimental"))) == {"CCC3"}
    assert set(labels(load(*rows, evidence="experimental,ipi"))) == {"BBB2", "CCC3"}
    assert len(labels(load(*rows, evidence="all"))) == 3


def test_genetic_links_make_genetic_evidence_circular(write, ontology, gaf, labels):
    header = "Official Symbol Interactor A\tOfficial Symbol Interactor B\tExperimental System\n"
    network = write(header + "AAA1\tBBB2\tPCA\nBBB2\tCCC3\tNegative Genetic\n")
    annotations = write(gaf("AAA1", REPAIR, "IGI") + gaf("BBB2", REPAIR))
    assert set(labels(lnpc.load(network, annotations, ontology))) == {"AAA1", "BBB2"}
    assert set(labels(lnpc.load(network, annotations, ontology, interactions="all"))) == {"BBB2"}


def test_slims_are_taken_after_propagation(load, gaf, write):
    rows = gaf("AAA1", EXCISION), gaf("BBB2", DOCKING), gaf("CCC3", NUCLEUS)
    assert load(*rows, slim="tiny_slim").terms == (REPAIR, TRANSPORT)
    assert load(*rows, level=1, aspect="P").terms == (REPAIR, TRANSPORT, DOCKING)
    for slim in (write(f"[Term]\nid: {REPAIR}\n"), write(f"{REPAIR}\trepair\n"), [REPAIR]):
        data = load(*rows, slim=slim)
        assert (data.terms, data.annotated.tolist()) == ((REPAIR,), [True, True, False, False])


def test_term_size_does_not_change_who_is_annotated(load, gaf):
    rows = gaf("AAA1", EXCISION), gaf("BBB2", REPAIR), gaf("CCC3", TRANSPORT)
    data = load(*rows, min_proteins=2)
    assert (data.terms, data.annotated.sum()) == ((REPAIR,), 3)
    assert load(*rows, max_proteins=1).terms == (EXCISION, TRANSPORT)


@pytest.mark.parametrize(("annotated", "smallest"), [(200, 10), (50, 5), (12, 1)])
def test_the_least_term_size_is_lowered_for_small_inputs(annotated, smallest):
    terms = {f"G{i}": [f"size {size:03}" for size in range(i + 1, 13)] + ["all"] for i in range(annotated)}
    assert lnpc.load([(f"G{i}", f"G{i + 1}") for i in range(200)], terms).term_sizes.min() == smallest


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"evidence": "hearsay"}, "not an evidence code"),
        ({"evidence": "IEA"}, "no label remains"),
        ({"aspect": "X"}, "no aspect 'X'"),
        ({"slim": "goslim_martian"}, "only tiny_slim"),
        ({"min_proteins": 3}, "the largest has 1"),
        ({"min_proteins": 0}, "at least 1"),
        ({"taxon": 10090}, "only for 9606"),
        ({"taxon": "mouse"}, "taxon number"),
        ({"interactions": "some"}, "physical, genetic or all"),
    ],
)
def test_options_that_cannot_be_met(write, network, ontology, gaf, refusal, options, cause):
    assert cause in refusal(network, write(gaf("AAA1", REPAIR)), ontology, **options)


@pytest.mark.parametrize("option", [{"evidence": "IDA"}, {"aspect": "P"}, {"level": 1}])
def test_options_that_a_plain_table_cannot_serve_are_not_ignored(network, refusal, option):
    assert f"--{next(iter(option))}" in refusal(network, {"AAA1": ["kinase"]}, **option)


def test_funcat_levels(write, network, labels, refusal):
    annotations = write("AAA1\t01.01.03\nBBB2\t02\nCCC3\t99\n")
    for scheme in (write(SCHEME), None):
        assert labels(lnpc.load(network, annotations, scheme, level=1)) == {"AAA1": {"01"}, "BBB2": {"02"}}
        second = lnpc.load(network, annotations, scheme, level=2)
        assert (second.terms, second.annotated.sum()) == (("01.01",), 1)
    assert lnpc.load(network, annotations, write(SCHEME), level=1).term_names == ("METABOLISM", "ENERGY")
    assert "line 1: the code '1.01' has lost" in refusal(network, write("AAA1\t1.01\n"), write(SCHEME))


def test_go_terms_need_an_ontology(write, network, gaf, inspect):
    for text in (gaf("AAA1", REPAIR), f"AAA1\t{REPAIR}\nBBB2\t{EXCISION}\n"):
        status, _, message = inspect("-n", network, "-a", write(text))
        assert status == 2
        assert "go-basic.obo" in message
        assert "--ontology" in message
        assert inspect("-n", network, "-a", write(text), "--ontology", "none")[0] == 0


def test_a_table_that_already_holds_ancestors_needs_none(refusal):
    chance = random.Random(0)
    network = [(f"G{i}", f"G{i + 1}") for i in range(300)]
    leaves = {f"G{i}": chance.sample(range(32, 64), 2) for i in range(300)}
    direct = {gene: [f"GO:{leaf:07}" for leaf in own] for gene, own in leaves.items()}
    closed = {
        gene: [f"GO:{leaf >> up:07}" for leaf in own for up in range(5)] for gene, own in leaves.items()
    }
    assert len(lnpc.load(network, closed, min_proteins=1).terms) == 62
    assert "--ontology" in refusal(network, direct)


def test_the_wrong_ontology(write, network, ontology, refusal):
    assert "are not in the ontology" in refusal(network, {"AAA1": ["01.01"]}, ontology)
    assert "not an ontology" in refusal(network, {"AAA1": ["01.01"]}, network)


def stanzas(parents):
    return "".join(f"[Term]\nid: X:{term}\nis_a: X:{parent}\n\n" for term, parent in parents.items())


def test_a_cycle_is_refused_by_the_names_of_its_terms(write):
    with pytest.raises(lnpc.InputError, match=r"cycle.*: X:1, X:2, X:3$"):
        read_ontology(write(stanzas({1: 2, 2: 3, 3: 1, 4: 1})))
    with pytest.raises(lnpc.InputError, match="nested more than"):
        read_ontology(write(stanzas({i: i + 1 for i in range(500)})))


def test_several_top_terms_are_categories_and_a_single_one_is_a_root(write, network):
    annotations = {"AAA1": ["X:1"], "BBB2": ["X:2"]}
    assert lnpc.load(network, annotations, write(stanzas({1: 3, 2: 3, 3: 0}))).terms == ("X:1", "X:2")
    assert lnpc.load(network, annotations, write(stanzas({1: 3, 2: 0, 3: 0}))).terms == ("X:1", "X:2", "X:3")


def test_names_lose_comments_and_escapes(write):
    text = '[Term]\nid: X:1 ! one\nname: 5\\\' cap\\! {a} binding {source="x"} ! a comment\n'
    ontology = read_ontology(write(text))
    assert (ontology.terms, ontology.names) == (["X:1"], ["5' cap! {a} binding"])


def test_excluded_and_stated_pairs_are_never_called(write, ontology, gaf):
    cliques = [(f"{side}{i}", f"{side}{j}") for side in "RT" for i in range(12) for j in range(i)]
    rows = [gaf(f"R{i}", EXCISION) + gaf(f"T{i}", TRANSPORT) for i in range(3, 12)]
    rows += [gaf("R0", REPAIR, qualifier="NOT"), gaf("R1", EXCISION, "IPI")]
    data = lnpc.load([*cliques, ("R5", "T5")], write("".join(rows)), ontology)
    result = lnpc.predict(data, "majority")
    denied, stated, unknown = (data.proteins.index(name) for name in ("R0", "R1", "R2"))
    column = data.terms.index(EXCISION)
    assert result.calls[[denied, stated, unknown], column].tolist() == [False, False, True]
    assert result.probabilities[denied, column] == 0
