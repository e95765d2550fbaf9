"""The default method: LNPC's two ideas, smoothness on the network and correlation between functions,
with weights that are learned instead of fixed. Its scores are log-odds.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.core.hiding import Block, Thinned
from lnpc.evidence.protocol import NamedFeatures, enrichment
from lnpc.linalg.products import multiply
from lnpc.methods.ensemble.combiner import Combiner, Inputs
from lnpc.methods.ensemble.correlation import Correlation
from lnpc.methods.ensemble.mixture import Mixture
from lnpc.methods.ensemble.own_labels import weigh_own_labels
from lnpc.methods.ensemble.ridge import exact_ridge, sparse_ridge, suits_exact

SPARSE_NOTE = "For a job of this size the ensemble used its sparse kernel, which is slightly less accurate."


@dataclass(frozen=True)
class Ensemble:
    data: Dataset
    seed: int
    held_out_log_odds: Floats
    network_weights: Mapping[str, float]
    evidence_weights: Mapping[str, float]
    neighbours: Sparse
    strongest: Sparse | None
    notes: tuple[str, ...] = ()

    def score(self, terms: slice) -> Floats:
        return self.held_out_log_odds[:, terms]

    def with_own_labels(self, thinned: Thinned, from_evidence: Block) -> tuple[Block, Block]:
        return weigh_own_labels(self.data, self.neighbours, thinned, from_evidence, self.seed)


def fit(
    data: Dataset,
    seed: int = 0,
    *,
    exact: bool | None = None,
    without: tuple[Literal["votes", "correlation", "combiner"], ...] = (),
) -> Ensemble:
    """`exact` forces the whole kernel or the sparse one, and `without` leaves parts out, for ablations."""
    if not data.annotated.any():
        return Ensemble(data, seed, np.zeros(data.labels.shape, np.float32), {}, {}, data.adjacency, None)
    mixture, rates = Mixture(data, seed), data.priors
    exact = suits_exact(data) if exact is None else exact
    ridge = exact_ridge(data, mixture) if exact else sparse_ridge(data, mixture, seed)
    scores = ridge.centred_scores
    of_proteins = mixture.amounts | ridge.of_proteins | _breadth(scores, rates)
    supporting = None if ridge.strongest is None else ridge.strongest.maximum(0)
    leading = None if supporting is None else supporting.power(2)
    correlation = None if "correlation" in without else Correlation(data, scores, rates)

    def inputs(terms: Ints | slice) -> Inputs:
        labels, rate = data.label_block(terms), rates[terms]
        estimate = np.add(scores[:, terms], rate, order="C")
        of_pairs = {"estimate": estimate, "enrichment": enrichment(estimate, rate)}
        sources = [NamedFeatures(of_pairs, of_proteins, {"rate": np.log(rate / (1 - rate))})]
        if "votes" not in without:
            sources += mixture.features(labels, rate)
            if supporting is not None and leading is not None:
                votes = {
                    "leading support": np.sqrt(multiply(leading, labels)),
                    "support": enrichment(multiply(supporting, labels), rate),
                }
                sources.append(NamedFeatures(votes))
        if correlation:
            sources.append(correlation(labels, rate))
        return Inputs(_log_odds(estimate, rate), sources)

    combiner = None if "combiner" in without else Combiner(inputs, data.members, data.annotated, seed)

    def combine(terms: slice) -> None:
        # Nothing reads these terms' centred scores again, so the answers take their place.
        found = inputs(terms)
        scores[:, terms] = combiner.log_odds(found) if combiner else found.log_odds

    in_parallel(combine, blocks(len(rates)), "Combining the evidence")
    notes = () if exact else (SPARSE_NOTE,)
    learned = mixture.sources, mixture.weights, mixture.neighbours
    return Ensemble(data, seed, scores, *learned, ridge.strongest, notes)


def _log_odds(estimate: Floats, rates: Floats) -> Floats:
    """A regression's estimate as log-odds, bent smoothly where it nears or passes 0 and 1."""

    def above_zero(value: Floats, bend: Floats) -> Floats:
        return np.arcsinh(value / bend) + np.log(bend)  # log(value + √(value² + bend²))

    return above_zero(estimate, 0.5 * rates) - above_zero(1 - estimate, 0.25 * (1 - rates))


def _breadth(centred_scores: Floats, rates: Floats) -> dict[str, Floats]:
    """For each protein: how many terms it seems to have, and how distinct its best and all of them are."""

    def measure(rows: slice) -> Floats:
        scores = centred_scores[rows]
        expected = np.maximum(scores + rates, 0).sum(axis=1) / rates.sum()
        spread = np.square(scores).sum(axis=1) / rates.sum()
        return np.stack([np.log(expected + 0.05), scores.max(axis=1), np.log(spread + 1e-3)])

    measures = np.hstack(in_parallel(measure, blocks(len(centred_scores), 512), "Summing up proteins"))
    return dict(zip(("expected terms", "best score", "spread"), measures, strict=True))
