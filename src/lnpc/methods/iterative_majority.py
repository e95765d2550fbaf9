"""Iterative majority vote (Vazquez 2003): one term for each unannotated protein, by simulated annealing.

A link agrees if its two unannotated ends took the same term, or if its annotated end has the term that the
other took. Each run seeks the greatest weight of agreeing links; a term scores its share of the runs.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.base.errors import InputError
from lnpc.core.dataset import Dataset
from lnpc.linalg.jit import kernel

COLDEST = 0.05  # in mean link weights
QUENCHES = 8  # last sweeps, at no temperature
NO_TERM = -1
# Metropolis accepts a loss below the temperature times an exponential variate; these are its quantiles.
_SLACK = -np.log((np.arange(4096) + 0.5) / 4096).astype(np.float32)


@dataclass(frozen=True)
class Shares:
    shares: Sparse
    """K × n."""

    def score(self, terms: slice) -> Floats:
        return self.shares[terms].T.toarray(order="C")


def fit(data: Dataset, seed: int = 0, *, runs: int = 100, sweeps: int = 100) -> Shares:
    """A protein that no label can reach takes no term, and an annotated one scores its own labels."""
    if runs < 1 or sweeps < 1:
        raise InputError("runs and sweeps must be at least 1")
    free = _outward_from_labels(data)
    links = data.adjacency[free] / (data.adjacency.data.mean() if data.links else 1)
    among, votes = links[:, free].astype(np.float32), (links @ data.labels).astype(np.float32)
    hottest = 2 + among.sum() / max(len(free), 1)  # enough to melt a typical protein's agreements
    temperatures = np.append(np.geomspace(hottest, COLDEST, sweeps), np.zeros(QUENCHES)).astype(np.float32)
    states = np.full((len(free), runs), NO_TERM, np.int32)
    streams = np.random.default_rng(seed).integers(2**64, size=runs, dtype=np.uint64)
    arrays = [_arrays(matrix) for matrix in (among, votes, _highest(votes))]
    _anneal(*arrays, len(data.terms), temperatures, streams, states)
    counts = sparse.csr_array((np.ones(states.size), (states.ravel(), free.repeat(runs))), data.members.shape)
    return Shares((counts / runs + data.members).astype(np.float32))


def _outward_from_labels(data: Dataset) -> Ints:
    """The unannotated proteins that a label can reach, nearest first, so that one sweep gives each a term."""
    from scipy.sparse.csgraph import dijkstra

    labelled = np.flatnonzero(np.diff(data.labels.indptr))
    if not len(labelled):
        return labelled
    into_free = data.adjacency @ sparse.diags_array(~data.annotated, dtype=float, format="csr")
    into_free.indices, into_free.indptr = sparse.safely_cast_index_arrays(into_free, np.int32)
    distances = dijkstra(into_free, indices=labelled, unweighted=True, min_only=True)
    free = np.flatnonzero(np.isfinite(distances) & ~data.annotated)
    return free[np.argsort(distances[free], kind="stable")]


def _highest(votes: Sparse) -> Sparse:
    """Each row's largest entries."""
    best = votes.copy()
    if votes.nnz:
        best.data[votes.data < np.repeat(votes.max(axis=1).toarray(), np.diff(votes.indptr))] = 0
        best.eliminate_zeros()
    return best


def _arrays(matrix: Sparse) -> tuple[Ints, Ints, Floats]:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), matrix.data


@kernel
def _anneal(
    among: Any, votes: Any, best: Any, terms: int, temperatures: Floats, streams: Any, states: Any
) -> None:
    """All the runs advance together, each in its own column of `states`, so that the loops vectorise."""
    runs = states.shape[1]
    vote_for = np.zeros(terms + 1, np.float32)  # its last entry serves NO_TERM
    vote_for[NO_TERM] = -np.inf
    draws, proposed, gains = np.empty(runs, np.uint64), np.empty(runs, np.int32), np.empty(runs, np.float32)
    for sweep, temperature in enumerate(temperatures):
        for protein in range(len(states)):
            partners, weights = _row(among, protein)
            voted, amounts = _row(votes, protein)
            for place in range(len(voted)):
                vote_for[voted[place]] = amounts[place]
            _draw(streams, draws)
            # By turns, try a partner's term, a term with most votes, or any with a vote. No other can gain.
            if not len(voted) or (sweep % 2 and len(partners)):
                _copy_a_partner(draws, partners, states, proposed)
            else:
                pool = voted if sweep % 4 == 2 else _row(best, protein)[0]
                for run in range(runs):
                    proposed[run] = pool[_below(draws[run], len(pool))]
            current = states[protein]
            for run in range(runs):
                slack = temperature * _SLACK[draws[run] & np.uint64(4095)]
                gains[run] = vote_for[proposed[run]] - vote_for[current[run]] + slack
            for place in range(len(partners)):
                partner, weight = partners[place], weights[place]
                for run in range(runs):
                    joins, leaves = (
                        states[partner, run] == proposed[run],
                        states[partner, run] == current[run],
                    )
                    gains[run] += weight * (np.float32(joins) - np.float32(leaves))
            for run in range(runs):
                current[run] = proposed[run] if gains[run] >= 0 else current[run]
            for term in voted:
                vote_for[term] = 0


@kernel
def _row(matrix: Any, row: int) -> tuple[Any, Any]:
    starts, columns, values = matrix
    return columns[starts[row] : starts[row + 1]], values[starts[row] : starts[row + 1]]


@kernel
def _draw(streams: Any, draws: Any) -> None:
    """64 random bits for each run, by SplitMix64."""
    for run in range(len(streams)):
        streams[run] += np.uint64(0x9E3779B97F4A7C15)
        bits = (streams[run] ^ (streams[run] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        draws[run] = bits ^ (bits >> np.uint64(31))


@kernel
def _copy_a_partner(draws: Any, partners: Any, states: Any, proposed: Any) -> None:
    for run in range(len(draws)):
        proposed[run] = states[partners[_below(draws[run], len(partners))], run]
    for run in range(len(draws)):
        if proposed[run] == NO_TERM:  # in the first sweep; a partner nearer to the labels has a term
            for partner in partners:
                if states[partner, run] != NO_TERM:
                    proposed[run] = states[partner, run]


@kernel
def _below(bits: Any, count: int) -> Any:
    return ((bits >> np.uint64(32)) * np.uint64(count)) >> np.uint64(32)
