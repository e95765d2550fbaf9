"""Further functions for an annotated protein, from the network and from the functions it is known to have.

Only unlisted pairs are judged, so no count of what is listed can give a pair's answer away.
"""

import numpy as np
from scipy import sparse
from scipy.special import expit

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.calibration.further import Block
from lnpc.core.dataset import Dataset
from lnpc.core.hiding import Thinned
from lnpc.core.hierarchy import Hierarchy
from lnpc.linalg.products import multiply
from lnpc.methods.ensemble.combiner import Combiner, Evidence, Features
from lnpc.methods.ensemble.profiles import scale_rows


def weigh_own_labels(
    data: Dataset, links: Sparse, thinned: Thinned, from_network: Block, seed: int
) -> tuple[Block, Block]:
    """Train a combiner to find the hidden annotations again, from those that were left.

    Returns its probabilities given the labels that were left, and given all of them.
    """
    rows = np.flatnonzero(data.annotated)
    links = links[rows][:, rows]
    earlier = _Known(thinned.known[rows], thinned.hierarchy, links, from_network)
    hidden = (data.labels[rows].T - earlier.members).tocsr()
    combiner = Combiner(earlier.evidence, hidden, thinned.rows[rows], seed, settled=earlier.members)
    present = _Known(data.labels[rows], thinned.hierarchy, links, from_network)

    def given(known: _Known) -> Block:
        return lambda terms: expit(combiner.log_odds(known.evidence(terms)))

    return given(earlier), given(present)


class _Known:
    """The evidence in the annotated proteins' labels."""

    def __init__(self, labels: Sparse, hierarchy: Hierarchy, links: Sparse, from_network: Block) -> None:
        self.members = labels.T.tocsr()
        self._labels, self._from_network, self._links = labels, from_network, links
        self._parents = hierarchy.parents.astype(np.float32)
        self._sizes = labels.sum(axis=0)
        self._rates = (self._sizes + 0.5) / (labels.shape[0] + 1)
        self._specific = hierarchy.most_specific(labels).astype(np.float32)
        self._specific_members = self._specific.T.tocsr()
        self._specific_counts = self._specific.sum(axis=1)[:, None]
        self._informative = labels @ sparse.diags_array(-np.log(self._rates), format="csr")
        self._information = self._informative.sum(axis=1)[:, None]
        self._traits = [
            np.log1p(labels.sum(axis=1)),
            np.log1p(self._specific_counts[:, 0]),
            np.log1p(links.sum(axis=1)),
        ]

    def evidence(self, terms: Ints | slice) -> Evidence:
        chance = np.clip(self._from_network(terms), 1e-7, 1 - 1e-6)
        labels, rates = self.members[terms].T.toarray(order="C"), self._rates[terms]
        sources = [
            Features([np.log1p(multiply(self._links, labels))], self._traits, [np.log(rates)]),
            self._co_occurrence(labels, rates),
            self._place_in_hierarchy(terms),
        ]
        return Evidence(np.log(chance / (1 - chance)), sources)

    def _co_occurrence(self, labels: Floats, rates: Floats) -> Features:
        """How often the term goes with each of the protein's terms: on average, and at best."""
        given = (multiply(self.members, labels) + rates) / (self._sizes[:, None] + 1)
        enrichment = np.log(given / rates + 0.3)
        squared = given * given
        of_pairs = [
            np.arcsinh(multiply(self._specific, given) / (self._specific_counts + 0.1) / rates),
            np.arcsinh(multiply(self._informative, given) / (self._information + 0.1) / rates),
            np.sqrt(np.sqrt(multiply(self._labels, squared * squared))),
            np.sqrt(multiply(self._specific, squared)),
            np.arcsinh(multiply(self._specific, enrichment)),
        ]
        return Features(of_pairs)

    def _place_in_hierarchy(self, terms: Ints | slice) -> Features:
        """Whether the term's parents are known, and whether it would refine a most specific annotation."""
        parents = self._parents[terms]
        counts = parents.sum(axis=1)
        shares = scale_rows(parents, 1 / np.maximum(counts, 1))
        known, refined = (
            (shares @ members).T.toarray(order="C") for members in (self.members, self._specific_members)
        )
        narrowing = np.log(self._rates[terms] / (shares @ self._rates + (counts == 0)))
        return Features([known, refined], of_terms=[narrowing.astype(np.float32), np.log1p(counts)])
