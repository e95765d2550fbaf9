"""What CAFA's metrics take from the hierarchy: the weight of each term, and scores carried upward."""

from typing import Any

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Sparse
from lnpc.core.hierarchy import Hierarchy
from lnpc.linalg.jit import kernel


def information_accretion(labels: Sparse, hierarchy: Hierarchy | None, annotated: Any) -> Floats:
    """The bits that each term adds to its parents: −log₂ of its share of the proteins with them all.

    A term without parents is set against `annotated`, the number of proteins in its aspect. Both counts
    are raised by one.
    """
    labels = labels.astype(np.int32)
    with_parents = np.broadcast_to(annotated, labels.shape[1])
    if hierarchy is not None:
        members = labels.T.tocsr()
        parents = hierarchy.parents
        counted = _with_all(*pattern(parents), *pattern(members), labels.shape[0])
        with_parents = np.where(np.diff(parents.indptr) > 0, counted, with_parents)
    return np.log2((with_parents + 1) / (labels.sum(axis=0) + 1))


def raised_to_ancestors(predictions: Sparse, hierarchy: Hierarchy) -> Sparse:
    """Give every term the largest score among its own, which may be several, and its descendants'."""
    given = (*pattern(predictions), np.asarray(predictions.data, np.float64), *pattern(hierarchy.parents))
    room = predictions.nnz * 5 // 4  # enough for a file that lists most ancestors itself
    while True:
        terms, scores = np.empty(room, np.int32), np.empty(room)
        starts = _raise(*given, terms, scores)
        if (size := starts[-1]) <= room:
            starts = starts.astype(sparse.get_index_dtype(maxval=size))
            return sparse.csr_array((scores[:size], terms[:size], starts), shape=predictions.shape)
        room = size


def pattern(matrix: Sparse) -> tuple[Any, Any]:
    """Row starts and columns, always of the same types, so that each kernel is compiled once."""
    return matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32)


@kernel
def _with_all(parent_starts: Any, parents: Any, member_starts: Any, members: Any, proteins: int) -> Any:
    """For each term, the number of proteins that have every one of its parents."""
    counts, held = np.zeros(len(parent_starts) - 1, np.int64), np.zeros(proteins, np.int32)
    for term in range(len(counts)):
        own = parents[parent_starts[term] : parent_starts[term + 1]]
        for parent in own:
            for protein in members[member_starts[parent] : member_starts[parent + 1]]:
                held[protein] += 1
                counts[term] += held[protein] == len(own)
        for parent in own:
            for protein in members[member_starts[parent] : member_starts[parent + 1]]:
                held[protein] = 0
    return counts


@kernel
def _raise(
    starts: Any,
    terms: Any,
    scores: Floats,
    parent_starts: Any,
    parents: Any,
    new_terms: Any,
    new_scores: Floats,
) -> Any:
    """Return the new row starts, and fill the new arrays as far as they reach."""
    width = len(parent_starts) - 1
    best, reached, pending = np.zeros(width), np.empty(width + 1, np.int32), np.empty(width, np.int32)
    new_starts = np.zeros(len(starts), np.int64)
    for protein in range(len(starts) - 1):
        count = 0
        for entry in range(starts[protein], starts[protein + 1]):
            term = reached[count] = terms[entry]
            count += best[term] == 0 < scores[entry]
            best[term] = max(best[term], scores[entry])
        # Most files are consistent already, and then no walk goes past the parents.
        for place in range(count):
            pending[0], waiting, score = reached[place], 1, best[reached[place]]
            while waiting:
                waiting -= 1
                term = pending[waiting]
                for link in range(parent_starts[term], parent_starts[term + 1]):
                    parent = parents[link]
                    if best[parent] < score:
                        reached[count], pending[waiting] = parent, parent
                        count, waiting = count + (best[parent] == 0), waiting + 1
                        best[parent] = score
        first = new_starts[protein]
        for place in range(count):
            if first + count <= len(new_terms):
                new_terms[first + place], new_scores[first + place] = reached[place], best[reached[place]]
            best[reached[place]] = 0
        new_starts[protein + 1] = first + count
    return new_starts
