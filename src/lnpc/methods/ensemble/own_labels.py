"""Further functions for an annotated protein, from the evidence and from the functions it is known to have.

Only unlisted pairs are judged, so no count of what is listed can give a pair's answer away.
"""

import numpy as np
from scipy import sparse
from scipy.special import expit

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.core.dataset import Dataset
from lnpc.core.hiding import Block, Thinned
from lnpc.core.hierarchy import Hierarchy
from lnpc.evidence import NamedFeatures
from lnpc.linalg.products import multiply
from lnpc.linalg.rows import scale_rows
from lnpc.methods.ensemble.combiner import Combiner, Inputs


def weigh_own_labels(
    data: Dataset, links: Sparse, thinned: Thinned, from_evidence: Block, seed: int
) -> tuple[Block, Block]:
    """Train a combiner to find the hidden annotations again, from those that were left.

    Returns its probabilities given the labels that were left, and given all of them.
    """
    rows = np.flatnonzero(data.annotated)
    links = links[rows][:, rows]
    earlier = _Known(thinned.known[rows], thinned.hierarchy, links, from_evidence)
    hidden = (data.labels[rows].T - earlier.members).tocsr()
    combiner = Combiner(earlier.inputs, hidden, thinned.rows[rows], seed, settled=earlier.members)
    present = _Known(data.labels[rows], thinned.hierarchy, links, from_evidence)

    def given(known: _Known) -> Block:
        return lambda terms: expit(combiner.log_odds(known.inputs(terms)))

    return given(earlier), given(present)


class _Known:
    """The evidence in the annotated proteins' labels."""

    def __init__(self, labels: Sparse, hierarchy: Hierarchy, links: Sparse, from_evidence: Block) -> None:
        self.members = labels.T.tocsr()
        self._labels, self._from_evidence, self._links = labels, from_evidence, links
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
            "neighbours": np.log1p(links.sum(axis=1)),
        }

    def inputs(self, terms: Ints | slice) -> Inputs:
        chance = np.clip(self._from_evidence(terms), 1e-7, 1 - 1e-6)
        labels, rates = self.members[terms].T.toarray(order="C"), self._rates[terms]
        sources = [
            NamedFeatures(
                {"vote": np.log1p(multiply(self._links, labels))}, self._of_proteins, {"rate": np.log(rates)}
            ),
            self._co_occurrence(labels, rates),
            self._place_in_hierarchy(terms),
        ]
        return Inputs(np.log(chance / (1 - chance)), sources)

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
