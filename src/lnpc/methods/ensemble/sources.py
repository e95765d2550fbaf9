"""All that the combiner is told of a block of terms: the first estimate, and every source's features."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from lnpc.base.arrays import Floats, Ints, Mask
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.evidence.combiner import GOLDEN, Inputs, as_log_odds
from lnpc.evidence.protocol import NamedFeatures, enrichment
from lnpc.linalg.products import multiply
from lnpc.methods.ensemble.correlation import Correlation
from lnpc.methods.ensemble.mixture import Mixture, masked
from lnpc.methods.ensemble.ridge import Ridge
from lnpc.methods.ensemble.transfer import Transferred

KEPT_IN_TRAINING = 0.3, 0.7  # the range of the share of examples that keep an optional kind
LEAD = "lead"  # the feature by which an optional kind moves the first estimate


class Found(NamedTuple):
    log_odds: Floats
    kinds: Mapping[str, NamedFeatures]
    others: list[NamedFeatures]

    def inputs(self, kept: Mapping[str, Mask] | None = None) -> Inputs:
        """`kept` gives, for some kinds, the only proteins that may use them."""
        kinds = dict(self.kinds)
        for name, mask in (kept or {}).items():
            kinds[name] = masked(kinds[name], mask)
        leads = (own.of_pairs[LEAD] for own in kinds.values() if LEAD in own.of_pairs)
        return Inputs(sum(leads, self.log_odds), [*self.others, *kinds.values()])


class Sources:
    def __init__(self, data: Dataset, mixture: Mixture, ridge: Ridge, without: Collection[str]) -> None:
        self._data, self._mixture, self._scores = data, mixture, ridge.centred_scores
        self._of_proteins = ridge.of_proteins | _breadth(self._scores, data.priors)
        self._votes = "votes" not in without
        self._supporting = ridge.weights.strongest.maximum(0)
        self._leading = self._supporting.power(2)
        self._correlation = None if "correlation" in without else Correlation(mixture.training, self._scores)
        predicted = ~data.annotated if not data.annotated.all() else data.annotated
        self._shares = {}
        for name in mixture.optional:
            covered = data.evidence[name].covered
            self._shares[name] = min(1.0, covered[predicted].mean() / covered[data.annotated].mean())
        self._transferred = {
            name: Transferred(data, kind.evidence)
            for name, kind in mixture.kinds.items()
            if kind.evidence.terms
        }
        self._spread = np.arange(len(predicted)) * GOLDEN % 1
        self.as_predicted = {name: self._spread < share for name, share in self._shares.items()}
        """Held-out proteins keep each optional kind only as often as those being predicted have it."""
        mixture.features(data.label_block(slice(1)), data.priors[:1])  # prepared before the threads start

    def of(self, terms: Ints | slice) -> Found:
        labels, rates = self._data.label_block(terms), self._data.priors[terms]
        estimate = np.add(self._scores[:, terms], rates, order="C")
        of_pairs = {"estimate": estimate, "enrichment": enrichment(estimate, rates)}
        if self._votes:
            of_pairs["leading support"] = np.sqrt(multiply(self._leading, labels))
            of_pairs["support"] = enrichment(multiply(self._supporting, labels), rates)
        others = [NamedFeatures(of_pairs, self._of_proteins, {"rate": np.log(rates / (1 - rates))})]
        if self._correlation:
            others.append(self._correlation(labels, rates))
        kinds = self._mixture.features(labels, rates)
        if not self._votes:
            kinds = {name: NamedFeatures(of_proteins=own.of_proteins) for name, own in kinds.items()}
        log_odds = as_log_odds(estimate, rates)
        for own in (kinds[name] for name in self._mixture.optional if "estimate" in kinds[name].of_pairs):
            # A short gene list could not teach the combiner to use this kind, so it counts from the start.
            lead = as_log_odds(estimate + own.of_pairs["estimate"], rates) - log_odds
            own.of_pairs = {**own.of_pairs, LEAD: lead}
        for name, transferred in self._transferred.items():
            log_odds, features = transferred.joined_to(log_odds, terms)
            kinds[name] = masked(features, self._data.evidence[name].covered)
        return Found(log_odds, kinds, others)

    def for_training(self, terms: Ints) -> Inputs:
        turn = (self._spread + terms[0] * GOLDEN) % 1  # other proteins go without in each block of terms
        kept = {name: turn < np.clip(own, *KEPT_IN_TRAINING) for name, own in self._shares.items()}
        return self.of(terms).inputs(kept)


def _breadth(centred_scores: Floats, rates: Floats) -> dict[str, Floats]:
    """For each protein: how many terms it seems to have, and how distinct its best and all of them are."""

    def measure(rows: slice) -> Floats:
        scores = centred_scores[rows]
        expected = np.maximum(scores + rates, 0).sum(axis=1) / rates.sum()
        spread = np.square(scores).sum(axis=1) / rates.sum()
        return np.stack([np.log(expected + 0.05), scores.max(axis=1), np.log(spread + 1e-3)])

    measures = np.hstack(in_parallel(measure, blocks(len(centred_scores), 512), "Summing up proteins"))
    return dict(zip(("expected terms", "best score", "spread"), measures, strict=True))
