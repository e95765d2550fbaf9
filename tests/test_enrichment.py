import numpy as np
import pytest

import lnpc
from lnpc.workflows.enrichment import enrichment


def test_p_values_and_fdr_equal_those_of_goatools(tmp_path):
    from goatools.go_enrichment import GOEnrichmentStudy
    from goatools.obo_parser import GODag

    data = lnpc.example(proteins=500, terms=30)
    ids = [f"GO:{column + 1:07}" for column in range(30)]
    stanzas = (
        f"[Term]\nid: {term}\nname: x\nnamespace: biological_process\n"
        + "".join(f"is_a: {ids[parent]}\n" for parent in data.hierarchy.parents[[column]].indices)
        for column, term in enumerate(ids)
    )
    (tmp_path / "go.obo").write_text("\n".join(stanzas))
    direct = data.hierarchy.most_specific(data.labels)
    known = {row: {ids[term] for term in direct[[row]].indices} for row in np.flatnonzero(data.annotated)}
    rows = np.union1d(data.members[[29]].indices, np.arange(20))
    assert not data.annotated[rows].all()
    options = {"methods": ["fdr_bh"], "alternative": "greater", "log": None}
    study = GOEnrichmentStudy(list(known), known, GODag(str(tmp_path / "go.obo"), prt=None), **options)
    theirs = {data.terms[ids.index(one.GO)]: one for one in study.run_study(set(rows), prt=None)}

    table = enrichment(data, rows)
    assert table["p_value"].is_sorted() and table["fdr"][0] < 1e-6
    for row in table.to_dicts():
        one = theirs[row["term"]]
        assert (row["overlap"], row["listed"]) == one.ratio_in_study
        assert (row["known"], row["background"]) == one.ratio_in_pop
        assert (row["p_value"], row["fdr"]) == pytest.approx((one.p_uncorrected, one.p_fdr_bh), 1e-9, 0)
    named = [*table["term"], *", ".join(filter(None, table["folded_terms"])).split(", ")]
    assert sorted(filter(None, named)) == sorted(term for term, one in theirs.items() if one.study_count)


def test_a_term_is_folded_only_into_one_that_it_repeats():
    members = {
        "complex": range(10),
        "its parent": range(14),
        "a part": range(3),
        "another with the same listed genes": [*range(6), *range(50, 70)],
        "all else": range(10, 100),
    }
    labels = np.array([np.isin(np.arange(100), rows) for rows in members.values()]).T
    table = enrichment(lnpc.Dataset(np.eye(100), labels, terms=members), np.arange(6))
    assert table.select("term", "folded_terms").rows() == [
        ("complex", "its parent"),
        ("a part", ""),
        ("another with the same listed genes", ""),
    ]
    assert table["genes"][1] == "0, 1, 2"


def test_without_annotations_nothing_is_enriched():
    assert enrichment(lnpc.load([("a", "b")]), np.array([0])).is_empty()
