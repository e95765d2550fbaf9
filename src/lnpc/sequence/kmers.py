"""Pairs of proteins that share short words. These catch a shared domain that whole embeddings hide."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Ints, Sparse
from lnpc.base.threads import blocks, in_parallel

GROUPS = ("A", "KR", "DE", "NQ", "C", "G", "H", "ILVM", "FY", "W", "P", "ST")  # residues that count as alike
SEED = (0, 1, 3, 4, 7, 8, 9)  # the places that a word reads; gaps make neighbouring words less redundant
COMMON = 50  # a word in more proteins than this is a repeat, or of a family that the embeddings find
FEWEST = 2  # shared words; one is usually chance
PROTEINS = 512  # handled at once

_LETTERS = np.full(256, -1)
for _number, _group in enumerate(GROUPS):
    _LETTERS[list(_group.encode())] = _number


def sharing(queries: Sequence[str], targets: Sequence[str], count: int) -> Ints:
    """Pairs, as two rows, of each query and up to `count` targets that share most words for their length."""
    holders = _holders(queries if targets is queries else [*queries, *targets])
    of_queries, of_targets = holders[:, : len(queries)].T.tocsr(), holders[:, -len(targets) :]
    weights = np.array([len(target) for target in targets]) ** -0.5

    def best(rows: slice) -> Ints:
        shared = (of_queries[rows] @ of_targets).tocoo()
        enough = shared.data >= FEWEST
        query, target, words = shared.row[enough], shared.col[enough], shared.data[enough]
        order = np.lexsort((target, -words * weights[target], query))
        query, target = query[order], target[order]
        rank = np.arange(len(query)) - np.searchsorted(query, query)
        return np.stack([query + rows.start, target])[:, rank < count]

    return np.hstack(in_parallel(best, blocks(len(queries), PROTEINS), "Finding shared words"))


def _holders(sequences: Sequence[str]) -> Sparse:
    """Words × proteins, for the words that several proteins hold, but not too many."""
    entries = np.concatenate([_entries(sequences, rows) for rows in blocks(len(sequences), PROTEINS)])
    entries.sort()
    proteins = entries.astype(np.int32)  # the low half
    entries >>= 32
    sizes = np.diff(np.flatnonzero(np.r_[True, entries[1:] != entries[:-1], True]))[: len(entries)]
    useful = (sizes > 1) & (sizes <= COMMON)
    proteins, starts = proteins[np.repeat(useful, sizes)], np.r_[0, np.cumsum(sizes[useful])]
    return sparse.csr_array((np.ones_like(proteins), proteins, starts), (len(starts) - 1, len(sequences)))


def _entries(sequences: Sequence[str], rows: slice) -> Ints:
    """Each distinct word of these proteins, in the high half of a number whose low half is the protein."""
    padded = [sequence + "X" * SEED[-1] for sequence in sequences[rows]]
    letters = _LETTERS[np.frombuffer("".join(padded).encode("ascii", "replace"), np.uint8)]
    proteins = np.repeat(np.arange(rows.start, rows.stop), list(map(len, padded)))[: -SEED[-1]]
    words, known = np.zeros(len(proteins), np.int64), np.ones(len(proteins), bool)
    for place in SEED:
        letter = letters[place : place + len(words)]
        words = words * len(GROUPS) + letter
        known &= letter >= 0
    entries = np.sort((words << 32 | proteins)[known])
    return entries[np.diff(entries, prepend=-1) > 0]
