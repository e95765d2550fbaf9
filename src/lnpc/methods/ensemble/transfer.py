"""Terms with too few labels here. Other organisms give them, and this one's evidence spreads them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.evidence.protocol import Evidence, NamedFeatures
from lnpc.methods.ensemble.spreading import Spreading

LIKELY = 0.03  # pairs below this are seldom asked about
SURE = 14  # log-odds; beyond them, single precision loses the probability
EQUAL_SAY = 300  # annotated proteins, which predict about as well as a transfer
PRIOR_LABELS = 2  # the references' say in a term's frequency here, as a number of labels


@dataclass(frozen=True)
class Transfer:
    """A model that needs no labels. Its scores are log-odds, for a protein like the references' annotated."""

    data: Dataset
    held_out_log_odds: Floats
    optional_shares: Mapping[str, Sparse] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    is_null: bool = False

    @property
    def evidence_weights(self) -> Mapping[str, float]:
        """No kind is in a kernel of labels."""
        return dict.fromkeys(self.data.evidence, 0)

    @property
    def strongest(self) -> Sparse:
        """No protein of this organism lends its labels."""
        return sparse.csr_array((len(self.data.proteins),) * 2, dtype=np.float32)

    def score(self, terms: slice) -> Floats:
        return self.held_out_log_odds[:, terms]


class Transferred:
    """The log-odds that a kind of evidence brings from elsewhere, for any block of a part's terms."""

    def __init__(self, data: Dataset, kind: Evidence) -> None:
        self._terms, self._kind = np.array(data.terms), kind
        self.known = np.isin(self._terms, list(kind.terms))
        self._say = np.float32(1 / (1 + (data.annotated.sum() / EQUAL_SAY) ** 2))
        kind.prepare(self._terms[self.known].tolist())

    def __call__(self, terms: Ints | slice) -> Floats:
        """Zero for the terms that it does not know."""
        known = self.known[terms]
        log_odds = np.zeros((self._kind.size, len(known)), np.float32)
        if known.any():
            log_odds[:, known] = self._kind.log_odds(self._terms[terms][known].tolist())
        return log_odds

    def joined_to(self, estimate: Floats, terms: Ints | slice) -> tuple[Floats, NamedFeatures]:
        """An estimate from the labels here, drawn toward the transfer if they are few; and its features."""
        known, log_odds = self.known[terms], self(terms)
        chances = expit(log_odds) * known
        lead = np.where(known, log_odds - logit(chances.mean(axis=0).clip(1e-6, 1 - 1e-6)), 0)
        of_pairs = {"transferred": np.sqrt(chances), "its lead": lead / 2}
        features = NamedFeatures(of_pairs, of_terms={"transferable": known.astype(np.float32)})
        return estimate + self._say * known * (log_odds - estimate), features


def transfer(data: Dataset) -> Transfer:
    name, kind = next((name, kind) for name, kind in data.evidence.items() if kind.terms)
    transferred, scores = Transferred(data, kind), np.empty(data.labels.shape, np.float32)

    def estimate(terms: slice) -> None:
        scores[:, terms] = expit(transferred(terms).clip(-SURE, SURE))

    in_parallel(estimate, blocks(len(data.terms)), "Transferring functions")
    spreading, annotated = Spreading(data, scores, kind.covered | data.annotated), data.annotated[:, None]

    def spread(terms: slice) -> dict[str, Sparse]:
        own, labels = scores[:, terms].copy(), data.label_block(terms)
        chances, added = spreading(own, np.where(annotated, labels, own))
        scores[:, terms] = logit(chances) + _frequency_here(own * annotated, labels)
        gains = {name: own * kind.covered[:, None]} | {other: gain.clip(0) for other, gain in added.items()}
        scale = (chances > LIKELY) / (sum(gains.values()) + np.float32(1e-9))
        return {other: sparse.csr_array((gain * scale).round(2), dtype="f4") for other, gain in gains.items()}

    pieces = in_parallel(spread, blocks(len(data.terms)), "Spreading functions")
    shares = {other: sparse.hstack([piece[other] for piece in pieces], "csr") for other in pieces[0]}
    return Transfer(data, scores, shares, tuple(kind.notes))


def _frequency_here(expected: Floats, labels: Floats) -> Floats:
    """The shift in log-odds for a term that the other annotated proteins have less often than expected."""
    found = labels.sum(axis=0) - labels + PRIOR_LABELS
    return np.log(found / (expected.sum(axis=0) - expected + PRIOR_LABELS))
