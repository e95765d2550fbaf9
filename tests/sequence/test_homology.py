import shutil

import numpy as np
import pyopal
import pytest

from lnpc.base.errors import InputError
from lnpc.sequence import alignment, homologues, homology, kmers


def mutated(sequence, every):
    """With each `every`-th residue changed, but neither end."""
    changed = {place: "P" if sequence[place] != "P" else "G" for place in range(5, len(sequence) - 5, every)}
    return "".join(changed.get(place, residue) for place, residue in enumerate(sequence))


def search(sequences, targets=None):
    """With vectors that say nothing."""
    vectors = np.eye(len(sequences) + len(targets or ()), dtype="f4")
    others = () if targets is None else (targets, vectors[len(sequences) :])
    return homologues(sequences, vectors[: len(sequences)], *others)


def pairs(hits):
    return list(zip(hits.queries.tolist(), hits.targets.tolist(), strict=True))


@pytest.fixture
def aligned(monkeypatch):
    """The pairs of different sequences that are aligned."""
    seen, align = [], alignment.align

    def recording(query, targets):
        seen.extend({query, target} for target in targets if target != query)
        return align(query, targets)

    monkeypatch.setattr(alignment, "align", recording)
    return seen


def test_a_hit_has_blasts_scores_in_both_directions():
    domain = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"  # scores 381
    longer = domain[:40] + "WW" + domain[40:] + "C" * 22
    hits = search([domain, "MSDNEHHWY", longer])
    bits = (0.267 * np.array([381 - 13, 381, 381 + 22 + 198]) - np.log(0.041)) / np.log(2)
    assert pairs(hits) == [(0, 2), (2, 0)]
    assert np.allclose(hits.bits, bits[0])
    assert np.allclose(hits.similarity, bits[0] / np.sqrt(bits[1] * bits[2]))
    assert np.allclose(hits.identity, 76 / 78)
    assert np.allclose(hits.coverage, [1, 0.78])


@pytest.mark.parametrize("gap", [0, 3, 60, 200])
def test_identity_and_coverage_match_opals_traceback(protein, gap):
    core = protein(300)
    query = protein(40) + core + protein(10)
    target = mutated(core[:120] + protein(gap) + core[120:250] + core[254:], 3) + protein(30)
    [full] = pyopal.align(query, [target], "BLOSUM62", gap_open=12, gap_extend=1, mode="full", threads=1)
    spans = full.query_end + 1 - full.query_start, full.target_end + 1 - full.target_start
    expected = full.alignment.count("M") / len(full.alignment), spans[0] / len(query), spans[1] / len(target)
    assert np.allclose(alignment.align(query, [target])[0, 1:], expected, atol=0.01)


def test_unrelated_proteins_have_no_hits(protein):
    assert pairs(search([protein(300) for _ in range(30)])) == []


def test_low_complexity_alone_is_no_hit_but_a_copy_of_it_is(protein):
    first, second = ("".join(np.random.default_rng(seed).choice(list("SSTTA"), 300)) for seed in (0, 1))
    sequences = [protein(100) + first, second + protein(100), mutated(first, 20)]
    assert pairs(search(sequences)) == [(0, 2), (2, 0)]


@pytest.mark.parametrize("sequence", ["M", "XXXX", "Q" * 50, "MUOBZJ*é"])
def test_identical_sequences_always_find_each_other(sequence, protein, monkeypatch):
    monkeypatch.setattr(homology, "NEAREST", 0)
    hits = search([sequence, protein(30), sequence])
    assert pairs(hits) == [(0, 2), (2, 0)]
    assert np.allclose([hits.similarity, hits.identity, hits.coverage], 1)
    assert pairs(search([sequence], [sequence, protein(30), sequence])) == [(0, 0), (0, 2)]


def test_many_copies_are_linked_to_the_first_few(protein, monkeypatch):
    monkeypatch.setattr(homology, "COPIES", 2)
    sequence = protein(100)
    found = pairs(search([sequence] * 5 + [mutated(sequence, 5)] * 4))
    first = {0, 1, 5, 6}
    assert sorted(found) == [(a, b) for a in range(9) for b in range(9) if a != b and {a, b} & first]


def test_candidates_come_from_vectors_or_from_shared_words(protein, monkeypatch):
    monkeypatch.setattr(homology, "NEAREST", 1)
    query = protein(200)
    targets = [mutated(query, 2), mutated(query[1:], 2), protein(300) + query[:60]]
    assert kmers.sharing([query], targets, 5).tolist() == [[0], [2]]
    assert sorted(pairs(homologues([query], np.eye(3)[1:2], targets, np.eye(3)))) == [(0, 1), (0, 2)]


def test_only_new_pairs_are_aligned_and_the_cache_changes_nothing(protein, aligned, cold_cache):
    root = protein(150)
    *old, new = (mutated(root, every) for every in (3, 4, 5, 7))
    search(old)
    search(old[::-1])
    assert len(aligned) == 3
    warm = search([new, *old])
    assert len(aligned) == 6
    assert np.array_equal(search([new, *old]), warm)
    shutil.rmtree(cold_cache)
    assert np.array_equal(search([new, *old]), warm)
    assert len(warm.bits) == 12


def test_titin_is_fine(protein):
    titin = protein(35_000)
    hits = search([titin, mutated(titin[-8000:], 10), titin])
    assert pairs(hits) == [(0, 2), (0, 1), (1, 0), (1, 2), (2, 0), (2, 1)]
    assert np.allclose(hits.identity[1:3], 0.9, atol=0.001)
    assert np.allclose(hits.coverage[1:3], [8 / 35, 1])


@pytest.mark.parametrize(("sequences", "targets"), [([], None), (["MK"], None), (["MK"], []), ([], ["MK"])])
def test_too_few_proteins_give_no_hits(sequences, targets):
    assert pairs(search(sequences, targets)) == []


@pytest.mark.parametrize("length", [0, 100_001])
def test_an_impossible_length_is_refused(length):
    with pytest.raises(InputError, match=f"sequence 2 has {length:,} residues"):
        search(["MK", "A" * length])
