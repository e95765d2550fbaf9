"""Local alignment with BLAST's default scoring, and which alignments are significant."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import pyopal

from lnpc.base.arrays import Floats, Ints
from lnpc.linalg.jit import kernel

GAP_OPEN, GAP_EXTEND = 11, 1  # a gap of k residues costs 11 + k
LAMBDA, K = 0.267, 0.041  # Karlin and Altschul's parameters for BLOSUM62 with these gaps
UNGAPPED_LAMBDA = 0.3176  # for the usual composition of proteins
# E ≤ .001 among 10,000 proteins. Being fixed, it lets no hit come or go with the size of the set.
EXPECTED = 1e-3 / 10_000
# Aligned parts are biased if λ for their composition is below this share of the usual. Families of
# globular proteins lie near .9, coiled coils near .5, and runs of a few residues at 0.
BIASED = 0.75
FIRST_DROP = 40  # how far below the best score a path is followed at first

MEASURES = ("bits", "identity", "query_coverage", "target_coverage")

_ALIGNER = pyopal.Aligner("BLOSUM62", gap_open=GAP_OPEN + GAP_EXTEND, gap_extend=GAP_EXTEND)
_ALPHABET = _ALIGNER.scoring_matrix.alphabet
_SCORES = np.array(_ALIGNER.scoring_matrix).astype(np.int64)
_ODDS = np.exp(BIASED * UNGAPPED_LAMBDA * _SCORES)
_KNOWN = {letter: letter for letter in _ALPHABET if letter.isalpha()} | {"U": "C", "O": "K"}
_LETTERS = "".join(_KNOWN.get(chr(code), "X") for code in range(256)).encode()
_CODES = bytes(map(_ALPHABET.encode().index, _LETTERS))

# A path is one integer: its score, identical pairs and columns. Comparing two then carries the counts along.
_SCORE, _MATCH, _COLUMN = 1 << 40, 1 << 20, 1
_DEAD = -(1 << 62)
_PAIRED = _SCORES * _SCORE + np.eye(len(_SCORES), dtype=np.int64) * _MATCH + _COLUMN
_OPENED, _EXTENDED = _COLUMN - (GAP_OPEN + GAP_EXTEND) * _SCORE, _COLUMN - GAP_EXTEND * _SCORE


def self_bits(sequence: str) -> float:
    """The bit score of a sequence against itself."""
    return _bits(_SCORES.diagonal().clip(min=0)[_encoded(sequence)].sum())


def align(query: str, targets: Sequence[str]) -> Floats:
    """The MEASURES of the query's best alignment to each target; zeros where that is not significant."""
    measures = np.zeros((len(targets), len(MEASURES)), np.float32)
    measures[[target == query for target in targets]] = self_bits(query), 1, 1, 1
    biased = {}
    for number, found in _best(query, {n: target for n, target in enumerate(targets) if target != query}):
        target = targets[number]
        if _significant(found.score, query, target):
            backwards = _encoded(query[found.query_end :: -1]), _encoded(target[found.target_end :: -1])
            identity, mine, theirs = _traced(*backwards, found.score)
            measures[number] = _bits(found.score), identity, len(mine) / len(query), len(theirs) / len(target)
            if _composition(mine) @ _ODDS @ _composition(theirs) > 1:
                biased[number] = found.score
    # Low complexity aligns as well backwards as forwards, so only the excess counts.
    for number, decoy in _best(query, {number: targets[number][::-1] for number in biased}):
        if not _significant(biased[number] - decoy.score, query, targets[number]):
            measures[number] = 0
    return measures


def _best(query: str, targets: dict[int, str]) -> Iterable[tuple[int, pyopal.EndResult]]:
    """Each target's number, with the score and the ends of its best alignment."""
    # Opal aligns many targets side by side, and with the longest first they finish together.
    order = sorted(targets, key=lambda number: -len(targets[number]))
    database = pyopal.Database([_translated(targets[number], _LETTERS) for number in order], _ALPHABET)
    results = _ALIGNER.align(_translated(query, _LETTERS), database, mode="end", overflow="simple")
    return zip(order, results, strict=True)


def _significant(score: int, query: str, target: str) -> bool:
    return _bits(score) >= math.log2(len(query) * len(target) / EXPECTED)


def _bits(score: float) -> float:
    return (LAMBDA * score - math.log(K)) / math.log(2)


def _translated(sequence: str, table: bytes) -> bytes:
    return sequence.encode("ascii", "replace").translate(table)


def _encoded(sequence: str) -> Ints:
    return np.frombuffer(_translated(sequence, _CODES), np.uint8)


def _composition(residues: Ints) -> Floats:
    return np.bincount(residues, minlength=len(_SCORES)) / len(residues)


def _traced(first: Ints, second: Ints, score: int) -> tuple[float, Ints, Ints]:
    """The identity and the aligned parts of an alignment of known score that starts both sequences.

    Opal's own traceback is ten times slower, and its memory grows with the product of the lengths.
    """
    drop = FIRST_DROP
    while True:
        path, rows, columns = _extended(first, second, _PAIRED, score, drop)
        if path // _SCORE >= score or drop > score:
            return path % _SCORE // _MATCH / (path % _MATCH), first[:rows], second[:columns]
        drop *= 3


@kernel
def _extended(first: Ints, second: Ints, paired: Ints, goal: int, drop: int) -> tuple[int, int, int]:
    """Extend from the start until the score is `goal`, giving up paths that fall `drop` below the best."""
    paths, gapped = np.full(len(second) + 1, _DEAD), np.full(len(second) + 1, _DEAD)
    paths[0] = best = best_row = best_column = 0
    start, stop = 0, 1  # the live columns of the row above
    for row in range(len(first)):
        scores, floor = paired[first[row]], max(best - drop * _SCORE, 0)
        diagonal = across = _DEAD
        live_start, live_stop = len(paths), 0
        for column in range(start, len(paths)):
            above = paths[column]
            gapped[column] = max(gapped[column] + _EXTENDED, above + _OPENED)
            path = max(diagonal + scores[second[column - 1]], gapped[column], across)
            if path < floor:
                path = gapped[column] = _DEAD
                if column >= stop:
                    break
            else:
                live_start, live_stop = min(live_start, column), column + 1
                if path > best:
                    best, best_row, best_column = path, row + 1, column
            paths[column], diagonal, across = path, above, max(across + _EXTENDED, path + _OPENED)
        if best >= goal * _SCORE or not live_stop:
            break
        start, stop = live_start, live_stop
    return best, best_row, best_column
