"""Homologues, found by aligning each protein to only its likeliest partners."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lnpc.base.arrays import Floats, Ints
from lnpc.base.errors import InputError
from lnpc.base.threads import in_parallel
from lnpc.linalg.nearest import nearest
from lnpc.sequence import kmers, store

RECIPE = 1  # raise it with any change to the candidates or to the numbers that `align` gives
NEAREST = 50  # candidates by embedding; twice as many find 2% more of DIAMOND's best hits
SHARING = 10  # candidates by shared words
COPIES = 50  # of one sequence that a protein is linked to, or thousands of copies would make millions of hits
LONGEST = 100_000  # residues; the time of an alignment grows with the product of the lengths

_MEASURES = "measures", "<f4", 4
_ALIGNED = np.dtype([("target", "<u8"), _MEASURES])  # a query's past alignments, by the target's key
_FOUND = np.dtype([("query", "<i4"), ("target", "<i4"), _MEASURES, ("similarity", "<f4")])


class Hits(NamedTuple):
    """Significant alignments, ordered by query and then best first."""

    queries: Ints
    targets: Ints
    bits: Floats
    similarity: Floats  # the bits over the geometric mean of the two self-scores
    identity: Floats  # the share of the alignment's columns
    coverage: Floats  # the share of the query


def homologues(
    sequences: Sequence[str],
    vectors: Floats,
    targets: Sequence[str] | None = None,
    target_vectors: Floats | None = None,
) -> Hits:
    """Align each protein to those nearest by embedding, and to those that share most words with it.

    Args:
        sequences: Amino acids, in capitals.
        vectors: A row of unit length for each sequence.
        targets: The sequences to search. By default `sequences` themselves; then each hit is given in
            both directions, and no protein hits itself.
        target_vectors: The targets' rows, in the same space as `vectors`.

    Returns:
        The hits, by row number. Identical sequences always find each other.

    Example:
        >>> homologues(["MKTAYIAK", "MSDNE", "MKTAYIAK"], np.eye(3)).targets.tolist()  # doctest: +SKIP
        [2, 0]
    """
    if (targets is None) != (target_vectors is None):
        raise ValueError("targets and target_vectors go together")
    asking = _Distinct(sequences, vectors)
    asked = asking if targets is None or target_vectors is None else _Distinct(targets, target_vectors)
    key = asking.fingerprint + (b"" if asked is asking else asked.fingerprint)
    with store.opened(f"searches-{RECIPE}") as searches:
        if (found := searches.get([key]).get(key)) is None:
            found = _search(asking, asked).tobytes() if asking.keys and asked.keys else b""
            searches.put(key, found)
    return _hits(np.frombuffer(found, _FOUND), asking, asked)


class _Distinct:
    """The distinct sequences of a set, longest first, in an order that does not depend on the set's."""

    def __init__(self, sequences: Sequence[str], vectors: Floats) -> None:
        if len(sequences) != len(vectors):
            raise ValueError(f"there are {len(sequences)} sequences but {len(vectors)} vectors")
        copies: dict[str, list[int]] = {}
        for row, sequence in enumerate(sequences):
            if not 0 < len(sequence) <= LONGEST:
                raise InputError(
                    f"sequence {row + 1} has {len(sequence):,} residues; a protein may have 1 to {LONGEST:,}"
                )
            copies.setdefault(sequence, []).append(row)
        self.sequences = sorted(copies, key=lambda sequence: (-len(sequence), sequence))
        self.keys = list(map(store.digest, self.sequences))
        self.counts = np.array([len(copies[sequence]) for sequence in self.sequences], np.intp)
        self.rows = np.array([row for sequence in self.sequences for row in copies[sequence]], np.intp)
        self.starts = np.cumsum(self.counts) - self.counts  # of each sequence's copies in `rows`
        self.vectors = np.ascontiguousarray(vectors[self.rows[self.starts]], np.float32)
        content = hashlib.sha256(b"".join(self.keys))
        content.update(self.vectors.data)
        self.fingerprint = content.digest()


def _candidates(asking: _Distinct, asked: _Distinct) -> Ints:
    """Sorted pairs, as two rows. Within one set each pair comes once, with the longer protein first."""
    within = asked is asking
    near = nearest(asking.vectors, asked.vectors, NEAREST + within)[0]
    places = {key: place for place, key in enumerate(asked.keys)}
    same = [(query, places[key]) for query, key in enumerate(asking.keys) if key in places]
    pairs = np.hstack(
        [
            [np.repeat(np.arange(len(near)), near.shape[1]), near.ravel()],
            kmers.sharing(asking.sequences, asked.sequences, SHARING + within),
            np.array(same, np.intp).reshape(-1, 2).T,
        ]
    )
    queries, targets = np.sort(pairs, axis=0) if within else pairs
    return np.stack(np.divmod(np.unique(queries * len(asked.keys) + targets), len(asked.keys)))


def _search(asking: _Distinct, asked: _Distinct) -> NDArray[Any]:
    """The significant pairs of distinct sequences. Only those never aligned before are aligned."""
    from lnpc.sequence.alignment import align, self_bits

    queries, targets = _candidates(asking, asked)
    wanted = np.split(targets, np.searchsorted(queries, np.arange(1, len(asking.keys))))
    target_keys = np.frombuffer(b"".join(key[:8] for key in asked.keys), "<u8")

    def measure(query: int) -> Floats:
        key, sequence, keys = asking.keys[query], asking.sequences[query], target_keys[wanted[query]]
        known = np.frombuffer(alignments.get([key]).get(key, b""), _ALIGNED)
        if len(missing := wanted[query][~np.isin(keys, known["target"])]):
            new = np.empty(len(missing), _ALIGNED)
            new["target"] = target_keys[missing]
            new["measures"] = align(sequence, [asked.sequences[target] for target in missing])
            known = np.concatenate([known, new])
            known = known[np.argsort(known["target"])]
            alignments.put(key, known.tobytes())
        return known["measures"][np.searchsorted(known["target"], keys)]

    # The keys' order mixes long and short proteins, so the time left follows from the count.
    order = sorted(range(len(wanted)), key=asking.keys.__getitem__)
    with store.opened(f"alignments-{RECIPE}") as alignments:
        measured = in_parallel(measure, order, f"Aligning {len(order):,} sequences")
    found = np.zeros(len(queries), _FOUND)
    found["query"], found["target"] = queries, targets
    found["measures"] = np.vstack([measured[place] for place in np.argsort(order)])
    mine, theirs = (np.array(list(map(self_bits, side.sequences))) for side in (asking, asked))
    found["similarity"] = np.minimum(found["measures"][:, 0] / np.sqrt(mine[queries] * theirs[targets]), 1)
    return found[found["similarity"] > 0]


def _hits(found: NDArray[Any], asking: _Distinct, asked: _Distinct) -> Hits:
    """From pairs of distinct sequences to pairs of rows."""
    if asked is asking:
        mirrored = found[found["query"] != found["target"]]
        mirrored["query"], mirrored["target"] = mirrored["target"].copy(), mirrored["query"].copy()
        mirrored["measures"] = mirrored["measures"][:, [0, 1, 3, 2]]
        found = np.concatenate([found, mirrored])
    pair, mine = _numbered(asking.counts[found["query"]])
    counts = asked.counts[found["target"][pair]]
    # Within one set, the first copies answer every copy that is linked to them.
    link, theirs = _numbered(np.where((mine < COPIES) & (asked is asking), counts, counts.clip(max=COPIES)))
    found, mine = found[pair[link]], mine[link]
    queries = asking.rows[asking.starts[found["query"]] + mine]
    targets = asked.rows[asked.starts[found["target"]] + theirs]
    bits, identity, coverage, _ = found["measures"].T
    order = np.lexsort((targets, -bits, queries))
    order = order[(queries != targets)[order] | (asked is not asking)]
    return Hits(
        *(column[order] for column in (queries, targets, bits, found["similarity"], identity, coverage))
    )


def _numbered(counts: Ints) -> tuple[Ints, Ints]:
    """Each place repeated by its count, and the number of each repeat."""
    places = np.repeat(np.arange(len(counts)), counts)
    return places, np.arange(len(places)) - (np.cumsum(counts) - counts)[places]
