"""The default method: LNPC's two ideas, smoothness on the network and correlation between functions,
with weights that are learned instead of fixed. Its scores are log-odds.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.special import logit

from lnpc.base.arrays import Floats, Mask, Sparse, cells_of
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.core.thinning import Block, Thinned
from lnpc.evidence.combiner import Combiner, Examples
from lnpc.methods import transfers
from lnpc.methods.ensemble.mixture import Mixture
from lnpc.methods.ensemble.own_labels import weigh_own_labels
from lnpc.methods.ensemble.ridge import exact_ridge, sparse_ridge, suits_exact
from lnpc.methods.ensemble.sources import Found, Sources
from lnpc.methods.ensemble.transfer import LIKELY, Transfer, transfer

UNUSUAL = 0.01  # the share of the annotated proteins that is too few to learn from
SPARSE_NOTE = "For a job of this size the ensemble used its sparse kernel, which is slightly less accurate."


@dataclass(frozen=True)
class Ensemble:
    data: Dataset
    held_out_log_odds: Floats
    strongest: Sparse
    """n × n: the largest weights in each protein's first estimate."""
    annotated_log_odds: Floats | None = None
    """The annotated rows again, from all the evidence and the steadier mean of all the networks."""
    mixture: Mixture | None = None
    optional_shares: Mapping[str, Sparse] = field(default_factory=dict)
    """For each kind that is not in the kernel, its share of the case for each likely pair."""
    notes: tuple[str, ...] = ()

    @property
    def network_weights(self) -> Mapping[str, float]:
        return self.mixture.sources if self.mixture else {}

    @property
    def evidence_weights(self) -> Mapping[str, float]:
        return self.mixture.weights if self.mixture else {}

    def score(self, terms: slice) -> Floats:
        return self.held_out_log_odds[:, terms]

    def with_own_labels(self, turns: Sequence[Thinned], loss_rates: Floats) -> Block:
        assert self.mixture and self.annotated_log_odds is not None
        return weigh_own_labels(self.data, self.mixture, self.annotated_log_odds, turns, loss_rates)


@transfers
def fit(
    data: Dataset,
    seed: int = 0,
    *,
    exact: bool | None = None,
    without: tuple[Literal["votes", "correlation", "combiner"], ...] = (),
) -> Ensemble | Transfer:
    """`exact` forces the whole kernel or the sparse one, and `without` leaves parts out, for ablations.

    The seed is not used: the same data always give the same answer.
    """
    if data.transferred.all():
        return transfer(data)
    if not data.annotated.any():
        return Ensemble(
            data, np.zeros(data.labels.shape, np.float32), sparse.csr_array((len(data.proteins),) * 2)
        )
    mixture = Mixture(data)
    exact = suits_exact(data) if exact is None else exact
    ridge = exact_ridge(data, mixture) if exact else sparse_ridge(data, mixture)
    sources, scores = Sources(data, mixture, ridge, without), ridge.centred_scores
    examples = Examples(sources.for_training, data.members, data.annotated)
    combiner = None if "combiner" in without else Combiner([examples], mixture.training.groups)
    rows = np.flatnonzero(data.annotated)
    annotated = np.empty((len(rows), len(data.terms)), np.float16)

    trust = _within_experience(mixture, data.annotated)
    scarce = np.flatnonzero((trust < 1) & ~data.annotated)

    def combine(terms: slice) -> list[Sparse]:
        found = sources.of(terms)
        inputs = found.inputs()
        log_odds = combiner.log_odds(inputs, held_out=False) if combiner else inputs.log_odds
        shares = [_share(combiner, found, name, log_odds, data.priors[terms]) for name in mixture.optional]
        annotated[:, terms] = log_odds[rows]
        if combiner:
            log_odds[rows] = combiner.log_odds(found.inputs(sources.as_predicted), held_out=True)[rows]
        prior = logit(data.priors[terms])
        log_odds[scarce] = prior + trust[scarce, None] * (log_odds[scarce] - prior)
        scores[:, terms] = log_odds  # nothing reads these terms' centred scores again
        return shares

    pieces = zip(*in_parallel(combine, blocks(len(data.terms)), "Combining the evidence"), strict=True)
    shares = {name: sparse.hstack(own, "csr") for name, own in zip(mixture.optional, pieces, strict=True)}
    notes = () if exact else (SPARSE_NOTE,)
    return Ensemble(data, scores, ridge.weights.strongest, annotated, mixture, shares, notes)


def _within_experience(mixture: Mixture, annotated: Mask) -> Floats:
    """1, or less for a protein with less evidence than nearly all that the combiner learned from.

    It has never seen how often so little evidence misleads, so its answer is drawn toward the base rate.
    """
    amounts = sum(
        (weight * mixture.kinds[name].amount for name, weight in mixture.weights.items()),
        np.zeros(len(annotated)),
    )
    least = np.quantile(amounts[annotated], UNUSUAL, method="lower")
    return np.sqrt(np.minimum(amounts / least, 1)) if least else np.ones(len(amounts))


def _share(combiner: Combiner | None, found: Found, name: str, log_odds: Floats, rates: Floats) -> Sparse:
    """How much of each likely pair's lead over the base rate goes when a kind is left out."""
    lead = log_odds - logit(rates)
    covered = found.kinds[name].of_proteins["covered"][:, None] > 0
    pairs = cells_of((log_odds > np.maximum(logit(rates), np.float32(logit(LIKELY)))) & covered)
    if combiner is None or not len(pairs[0]):
        return sparse.csr_array(lead.shape, dtype=np.float32)
    without = found.inputs({name: np.zeros(len(lead), bool)}).at(*pairs)
    gains = log_odds[pairs] - without[:, 0] - combiner.corrections(without)
    shares = sparse.csr_array((np.clip(gains / lead[pairs], 0, 1).round(2), pairs), lead.shape)
    shares.eliminate_zeros()
    return shares
