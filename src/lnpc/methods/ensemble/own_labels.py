"""Further functions for an annotated protein, from the evidence and from the functions it is known to have.

Only unlisted pairs are judged, so no count of what is listed can give a pair's answer away.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.core.dataset import Dataset
from lnpc.core.hierarchy import Hierarchy
from lnpc.core.thinning import Block, Thinned
from lnpc.evidence import NamedFeatures
from lnpc.evidence.combiner import Combiner, Examples, Inputs
from lnpc.linalg.products import multiply
from lnpc.linalg.rows import scale_rows
from lnpc.methods.ensemble.mixture import Mixture


def weigh_own_labels(
    data: Dataset, mixture: Mixture, log_odds: Floats, turns: Sequence[Thinned], loss_rates: Floats
) -> Block:
    """Train a combiner to find the hidden annotations again, from those that were left.

    `log_odds` are the annotated proteins', as if they had no label. The result is given all their labels.
    """
    rows = np.flatnonzero(data.annotated)
    # A look-alike's labels may be used here, since it loses the same ones.
    neighbours = [mixture.kinds[name].neighbours[rows][:, rows] for name in mixture.weights]

    def unlisted(terms: Ints | slice) -> Floats:
        # Bayes' rule: the pair is unlisted, and a true pair is unlisted at the term's loss rate.
        return np.clip(np.add(log_odds[:, terms], np.log(loss_rates[terms]), order="C"), -16, 14)

    def examples(turn: Thinned) -> Examples:
        earlier = _Known(turn.known[rows], turn.hierarchy, neighbours, unlisted)
        hidden = (data.labels[rows].T - earlier.members).tocsr()
        return Examples(earlier.inputs, hidden, turn.rows[rows], earlier.members)

    combiner = Combiner([examples(turn) for turn in turns], mixture.training.groups[rows])
    present = _Known(data.labels[rows], turns[0].hierarchy, neighbours, unlisted)
    return lambda terms: expit(combiner.log_odds(present.inputs(terms), held_out=False))


class _Known:
    """The evidence in the annotated proteins' labels."""

    def __init__(
        self, labels: Sparse, hierarchy: Hierarchy, neighbours: Sequence[Sparse], log_odds: Block
    ) -> None:
        self.members = labels.T.tocsr()
        self._labels, self._log_odds, self._neighbours = labels, log_odds, neighbours
        self._parents = hierarchy.parents.astype(np.float32)
        self._sizes = labels.sum(axis=0)
        self._rates = (self._sizes + 0.5) / (labels.shape[0] + 1)
        self._specific = hierarchy.most_specific(labels).astype(np.float32)
        self._specific_members = self._specific.T.tocsr()
        self._specific_counts = self._specific.sum(axis=1)[:, None]
        self._informative = labels @ sparse.diags_array(-np.log(self._rates), format="csr")
        self._information = self._informative.sum(axis=1)[:, None]
        self._of_proteins = {
            "labels": np.log1p(labels.sum(axis=1)),
            "specific labels": np.log1p(self._specific_counts[:, 0]),
            **{f"neighbours {number}": np.log1p(own.sum(axis=1)) for number, own in enumerate(neighbours)},
        }

    def inputs(self, terms: Ints | slice) -> Inputs:
        labels, rates = self.members[terms].T.toarray(order="C"), self._rates[terms]
        votes = {
            f"vote {number}": np.log1p(multiply(own, labels)) for number, own in enumerate(self._neighbours)
        }
        sources = [
            NamedFeatures(votes, self._of_proteins, {"rate": np.log(rates)}),
            self._co_occurrence(labels, rates),
            self._place_in_hierarchy(terms),
        ]
        return Inputs(self._log_odds(terms), sources)

    def _co_occurrence(self, labels: Floats, rates: Floats) -> NamedFeatures:
        """How often the term goes with each of the protein's terms: on average, and at best."""
        given = (multiply(self.members, labels) + rates) / (self._sizes[:, None] + 1)
        enrichment = np.log(given / rates + 0.3)
        squared = given * given
        of_pairs = {
            "mean": np.arcsinh(multiply(self._specific, given) / (self._specific_counts + 0.1) / rates),
            "informed": np.arcsinh(multiply(self._informative, given) / (self._information + 0.1) / rates),
            "best": np.sqrt(np.sqrt(multiply(self._labels, squared * squared))),
            "best specific": np.sqrt(multiply(self._specific, squared)),
            "enrichment": np.arcsinh(multiply(self._specific, enrichment)),
        }
        return NamedFeatures(of_pairs)

    def _place_in_hierarchy(self, terms: Ints | slice) -> NamedFeatures:
        """Whether the term's parents are known, and whether it would refine a most specific annotation."""
        parents = self._parents[terms]
        counts = parents.sum(axis=1)
        shares = scale_rows(parents, 1 / np.maximum(counts, 1))
        known, refined = (
            (shares @ members).T.toarray(order="C") for members in (self.members, self._specific_members)
        )
        narrowing = np.log(self._rates[terms] / (shares @ self._rates + (counts == 0)))
        of_terms = {"narrowing": narrowing.astype(np.float32), "parents": np.log1p(counts)}
        return NamedFeatures({"parents known": known, "refines": refined}, of_terms=of_terms)
