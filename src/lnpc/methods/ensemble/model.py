"""The default method: LNPC's two ideas, smoothness on the network and correlation between functions,
with weights that are learned instead of fixed. Its scores are log-odds.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.base.threads import blocks, in_parallel
from lnpc.calibration.curves import base_rates
from lnpc.calibration.further import Block
from lnpc.core.dataset import Dataset
from lnpc.core.hiding import Thinned
from lnpc.methods.ensemble.combiner import Combiner, Evidence, Features
from lnpc.methods.ensemble.correlation import Correlation
from lnpc.methods.ensemble.networks import Networks, learn_weights
from lnpc.methods.ensemble.own_labels import weigh_own_labels
from lnpc.methods.ensemble.ridge import Ridge, exact_ridge, sparse_ridge, suits_exact
from lnpc.methods.ensemble.votes import Votes

SPARSE_NOTE = "For a job of this size the ensemble used its sparse kernel, which is slightly less accurate."


@dataclass(frozen=True)
class Ensemble:
    data: Dataset
    seed: int
    held_out_log_odds: Floats
    network_weights: Floats
    links: Sparse
    strongest: Sparse | None
    notes: tuple[str, ...] = ()

    def score(self, terms: slice) -> Floats:
        return self.held_out_log_odds[:, terms]

    def with_own_labels(self, thinned: Thinned, from_network: Block) -> tuple[Block, Block]:
        return weigh_own_labels(self.data, self.links, thinned, from_network, self.seed)


def fit(
    data: Dataset,
    seed: int = 0,
    *,
    exact: bool | None = None,
    without: tuple[Literal["votes", "correlation", "combiner"], ...] = (),
) -> Ensemble:
    """`exact` forces the whole kernel or the sparse one, and `without` leaves parts out, for ablations."""
    if not data.annotated.any():
        equal = np.full(len(data.networks), 1 / len(data.networks))
        return Ensemble(data, seed, np.zeros(data.labels.shape, np.float32), equal, data.adjacency, None)
    networks = Networks(data.graph, data.annotated, learn_weights(data, seed))
    exact = suits_exact(data) if exact is None else exact
    ridge = exact_ridge(data, networks) if exact else sparse_ridge(data, networks, seed)
    rates = base_rates(data).astype(np.float32)
    traits = [networks.log_degrees, *ridge.traits, *_breadth(ridge, rates)]
    sources: list[Votes | Correlation] = (
        [] if "votes" in without else [Votes(data, networks, ridge.strongest)]
    )
    if "correlation" not in without:
        sources.append(Correlation(data, ridge.lifts, rates))

    def evidence(terms: Ints | slice) -> Evidence:
        labels, rate = data.label_block(terms), rates[terms]
        estimate = np.add(ridge.lifts[:, terms], rate, order="C")
        own = Features([estimate, np.arcsinh(estimate / (rate + 1e-3))], traits, [np.log(rate / (1 - rate))])
        return Evidence(_log_odds(estimate, rate), [own, *(source(labels, rate) for source in sources)])

    combiner = None if "combiner" in without else Combiner(evidence, data.members, data.annotated, seed)

    def combine(terms: slice) -> None:
        # Nothing reads these terms' lifts again, so the answers take their place.
        found = evidence(terms)
        ridge.lifts[:, terms] = combiner.log_odds(found) if combiner else found.log_odds

    in_parallel(combine, blocks(len(rates)), "Combining the evidence")
    notes = () if exact else (SPARSE_NOTE,)
    return Ensemble(data, seed, ridge.lifts, networks.weights, networks.links, ridge.strongest, notes)


def _log_odds(estimate: Floats, rates: Floats) -> Floats:
    """A regression's estimate as log-odds, bent smoothly where it nears or passes 0 and 1."""

    def above_zero(value: Floats, bend: Floats) -> Floats:
        return np.arcsinh(value / bend) + np.log(bend)  # log(value + √(value² + bend²))

    return above_zero(estimate, 0.5 * rates) - above_zero(1 - estimate, 0.25 * (1 - rates))


def _breadth(ridge: Ridge, rates: Floats) -> list[Floats]:
    """For each protein: how many terms it seems to have, and how distinct its best and all of them are."""

    def measure(rows: slice) -> Floats:
        lifts = ridge.lifts[rows]
        expected = np.maximum(lifts + rates, 0).sum(axis=1) / rates.sum()
        spread = np.square(lifts).sum(axis=1) / rates.sum()
        return np.stack([np.log(expected + 0.05), lifts.max(axis=1), np.log(spread + 1e-3)])

    return list(np.hstack(in_parallel(measure, blocks(len(ridge.lifts), 512), "Summing up proteins")))
