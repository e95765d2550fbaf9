"""Other functions of a protein that, among the annotated proteins, tend to come with a term."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Sparse, cells_of
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.linalg.picking import NONE, entries, first_marked, strongest
from lnpc.linalg.rows import row_numbers

CONFIDENT = 0.5  # the probability from which a predicted function counts as the protein's
LEAST_SHARED = 3
LEAST_RATE = 0.1
LEAST_ODDS_RATIO = 3
DOUBT = 3  # proteins added to each denominator, so that 3 of 3 ranks below 30 of 40
CANDIDATES = 8


class Correlated(NamedTuple):
    """A row for each pair of protein and term, best first."""

    terms: Ints
    both: Ints
    """The proteins that have the other term and this one."""
    among: Ints
    """The proteins that have the other term, and are annotated in this one's aspect."""


def held_functions(probabilities: Floats, rows: Ints) -> Sparse:
    """The probabilities of some proteins' known and confidently predicted terms, a row for each."""
    pieces = []
    for some in np.array_split(rows, len(rows) // 1024 + 1):
        block = probabilities[some]
        cells = cells_of(block >= CONFIDENT)
        pieces.append(sparse.csr_array((block[cells], cells), shape=block.shape))
    return sparse.vstack(pieces, format="csr")


def correlated(data: Dataset, held: Sparse, rows: Ints, terms: Ints, count: int) -> Correlated:
    """For each row of `held` and the term beside it, the held terms that most raise that term's rate."""
    aspects, aspect_of = np.unique(data.aspects, return_inverse=True)
    sizes = np.stack([data.members @ data.annotated_in[aspect] for aspect in aspects]).astype(np.int32)
    rates, related = data.base_rates, _related(data)
    least_rates = np.maximum(LEAST_ODDS_RATIO * rates / (1 + (LEAST_ODDS_RATIO - 1) * rates), LEAST_RATE)
    targets, place = np.unique(terms, return_inverse=True)
    result = Correlated(*np.zeros((3, len(terms), count), np.int32))

    def study(some: slice) -> None:
        own = targets[some]
        together = (data.members[own] @ data.labels).toarray()
        among = sizes[aspect_of[own]]
        telling = (together >= LEAST_SHARED) & (together >= least_rates[own, None] * among)
        telling[related[own].nonzero()] = False
        # A term with the very same proteins adds nothing. Without a hierarchy, nesting betrays a relative.
        bound = np.minimum if data.hierarchy is None else np.maximum
        telling &= together < bound(among, data.term_sizes[own, None])
        pairs = np.flatnonzero((place >= some.start) & (place < some.stop))
        within, options = place[pairs] - some.start, held[rows[pairs]]
        cells = within[row_numbers(options)], options.indices
        options.data = options.data * telling[cells] * together[cells] / (among[cells] + DOUBT)
        best = _unrelated(strongest(options, CANDIDATES)[0], related, count)
        result.terms[pairs] = best
        result.both[pairs] = together[within[:, None], best] * (best != NONE)
        result.among[pairs] = among[within[:, None], best] * (best != NONE)

    in_parallel(study, blocks(len(targets)), "Relating functions")
    return result


def _related(data: Dataset) -> Sparse:
    """K × K: each term with itself, its ancestors and its descendants."""
    itself = sparse.eye_array(len(data.terms), dtype=bool, format="csr")
    return (
        itself if data.hierarchy is None else itself + data.hierarchy.ancestors + data.hierarchy.ancestors.T
    )


def _unrelated(candidates: Ints, related: Sparse, count: int) -> Ints:
    """The first `count` of each row that are not above or below an earlier choice."""
    chosen = []
    for _ in range(count):
        chosen.append(first_marked(candidates != NONE, 1, candidates)[0])
        candidates = np.where(entries(related, chosen[-1], candidates), NONE, candidates)
    return np.hstack(chosen)
