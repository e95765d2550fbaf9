import re

import numpy as np
import polars as pl
import pytest

import lnpc
from lnpc.base.errors import InputError
from lnpc.cli.main import main
from lnpc.evidence.references.rehearsal import Rehearsal
from lnpc.io.sequences import read_fasta
from lnpc.runs import open_run

NUCLEAR = {"GO:9000004", "GO:9000005"}


def true_columns(data):
    families = (int(re.search(r"\d+", protein)[0]) for protein in data.proteins)
    return np.array([data.terms.index(f"GO:900000{family % 6}") for family in families])


def sequences_of(fasta):
    return dict(read_fasta(fasta).records.select("protein", "sequence").rows())


def test_a_genome_without_labels_gets_its_families_functions(world):
    result = lnpc.predict(data := world.load())
    truth = np.arange(60), true_columns(data)
    assert result.calls[truth].mean() > 0.9
    assert result.probabilities[truth].mean() > 0.6
    assert result.calls.sum() < 100  # of 360; 70 are true
    assert result.expected_precision > 0.6


def test_hidden_labels_and_the_order_of_references_change_nothing(world):
    labelled = world.load(annotations=world.annotations, references=world.references[::-1])
    hidden = lnpc.predict(labelled.hide(labelled.annotated)).probabilities
    assert np.array_equal(hidden, lnpc.predict(world.load()).probabilities)


def test_references_are_prepared_once(world, monkeypatch):
    first = lnpc.predict(world.load()).probabilities
    monkeypatch.delattr(Rehearsal, "_train")
    assert np.array_equal(lnpc.predict(world.load()).probabilities, first)


@pytest.mark.parametrize("known", [5, 45])
def test_references_combine_with_some_labels(world, known):
    data = world.load(annotations=world.annotations)
    result = lnpc.predict(data.hide(np.arange(known, 60)), population="typical")
    assert result.calls[np.arange(60), true_columns(data)][known:].mean() > 0.8


def test_a_single_reference_serves(world):
    data = world.load(references=world.references[:1])
    assert lnpc.predict(data).calls[np.arange(60), true_columns(data)].mean() > 0.8


def test_functions_spread_to_a_protein_without_a_sequence(world):
    links = [(f"new{a}x0", f"new{b}x0") for a in range(60) for b in range(a + 6, 60, 6)]
    data = world.load(networks=[*links, *(("orphan", f"new{a}x0") for a in range(2, 60, 6))])
    result, row = lnpc.predict(data), data.proteins.index("orphan")
    assert [data.terms[column] for column in np.flatnonzero(result.calls[row])] == ["GO:9000002"]
    assert lnpc.explain(result, "orphan", "GO:9000002").terms[0].evidence == (("network", 1.0),)


def test_a_protein_that_resembles_nothing_is_marked_and_not_called(world, monkeypatch):
    monkeypatch.setattr("lnpc.evidence.references.BEYOND_DECOYS", 0.5)  # the tiny model tells little apart
    result = lnpc.predict(world.load(sequences=sequences_of(world.sequences) | {"odd": "MWCHQ" * 12}))
    table = result.to_frame(3, ["odd"])
    assert set(table["note"]) == {"no evidence"}
    assert not table["called"].any()


@pytest.mark.parametrize(
    ("taxon", "impossible"), [(562, NUCLEAR), (9606, {"GO:9000000", "GO:9000001"}), (2759, set())]
)
def test_impossible_terms_are_left_out(world, taxon, impossible):
    assert {f"GO:900000{n}" for n in range(6)} - set(world.load(taxon=taxon).terms) == impossible


def test_the_taxon_comes_from_the_headers_or_is_asked_for(world):
    headed = {f"{name} OX=1423": sequence for name, sequence in sequences_of(world.sequences).items()}
    assert not NUCLEAR & set(world.load(sequences=headed, taxon=None).terms)
    with pytest.raises(InputError, match=r"which organism.*--taxon"):
        world.load(taxon=None)
    assert len(world.load(taxon=None, taxon_constraints="none").terms) == 6


def test_inferred_references_state_no_precision(world, tmp_path):
    fasta, gaf = world.references[0]
    (tmp_path / "iea.gaf").write_text(gaf.read_text().replace("IDA", "IEA"))
    result = lnpc.predict(world.load(references=[(fasta, tmp_path / "iea.gaf")]))
    assert result.calls.any()
    assert result.expected_precision is None


def test_bad_requests_are_refused(world):
    fasta, gaf = world.references[0]
    for changes, message in [
        ({"references": (fasta, gaf)}, "list of pairs"),
        ({"references": [(gaf, fasta)]}, "one.gaf"),
        ({"references": [(fasta, world.annotations)]}, "new.gaf"),
        ({"references": [(dict(list(sequences_of(fasta).items())[:20]), gaf)]}, "20 annotated proteins"),
        ({"sequences": None, "model": None, "networks": [("a", "b")]}, "need --sequences"),
        ({"taxon_constraints": world.model}, "must hold only_in_taxon"),
    ]:
        with pytest.raises(InputError, match=message):
            world.load(**changes)
    with pytest.raises(InputError, match="needs this organism's labels"):
        lnpc.predict(world.load(), "majority")


def test_the_command_says_how_far_the_references_are_and_explains(world, tmp_path, capsys):
    assert main(["predict", *world.words, *world.reference_words, "--taxon=4751", "-o", str(tmp_path)]) == 0
    said = "".join(capsys.readouterr())
    assert re.search(r"Reference Taxon 4932: 100% .* typically \d\d% identical", said)
    assert "Expect " in said
    assert "Evidence weights" not in said
    case = lnpc.explain(open_run(tmp_path), "new7x0").terms[0]
    assert (case.term, case.evidence) == ("GO:9000001", (("references", 1.0),))
    assert re.fullmatch(r"(one|two)7x\d, Taxon \d+, IDA: \d+% identical.*", case.references[0].in_words())


def test_one_fold_scores_the_transfer(world, tmp_path):
    words = "-a", str(world.annotations), "--folds=1", "-o", str(tmp_path)
    assert main(["evaluate", *world.words, *world.reference_words, *words]) == 0
    found = dict(pl.read_csv(tmp_path / "metrics.tsv", separator="\t").select("method", "map").rows())
    assert list(found) == ["ensemble", "homology", "naive"]
    assert min(found["ensemble"], found["homology"]) > 0.9 > 0.3 > found["naive"]


def test_a_batch_annotates_each_genome_for_its_taxon(world, tmp_path):
    pair = "|".join(map(str, world.references[0]))
    (tmp_path / "jobs.tsv").write_text(
        f"name\ttaxon\treference\nfungus\t4751\t{pair}\nbacillus\t1423\t{pair}\n"
    )
    assert (
        main(["batch", str(tmp_path / "jobs.tsv"), *world.words, "--workers=1", "-o", str(tmp_path / "out")])
        == 0
    )
    assert [len(open_run(tmp_path / "out" / name).data.terms) for name in ("fungus", "bacillus")] == [
        6,
        4,
    ]
