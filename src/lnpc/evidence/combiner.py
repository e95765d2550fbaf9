"""The combiner: one small network, shared by all terms, from many kinds of evidence to log-odds."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.base.threads import BLOCK, blocks, in_parallel
from lnpc.evidence.protocol import NamedFeatures
from lnpc.linalg.groups import deal
from lnpc.linalg.jit import kernel
from lnpc.linalg.perceptron import Batches, Perceptron
from lnpc.linalg.products import as_block, new_block

FOLDS = 4  # and as many networks, whose mean owes less than one would to where each started
LEAST_PLAUSIBILITY = 0.003  # so that some of the least likely negatives are drawn too
MOST_INDEPENDENT = 200_000  # examples; more steady the fit, but tell it little that is new
LEAST_TERMS, MOST_PAIRS = 256, 30_000_000  # that examples are drawn from
POSITIVE_EXAMPLES, NEGATIVE_EXAMPLES = 200_000, 600_000
# With little to learn from, these keep the first estimate as it is. A protein's pairs are far from
# independent, so few proteins need a penalty of their own however many terms they have.
PAIR_PENALTY, PROTEIN_PENALTY = 12.0, 200.0
GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly between 0 and 1
ROWS_AT_ONCE = 1024  # so that their features stay in the processor's cache


class Inputs:
    """A first estimate of the log-odds, and the features by which the combiner corrects it."""

    def __init__(self, log_odds: Floats, sources: Sequence[NamedFeatures]) -> None:
        self.log_odds = log_odds
        self.of_pairs = [feature for source in sources for feature in source.of_pairs.values()]
        self.of_proteins = [feature for source in sources for feature in source.of_proteins.values()]
        self.of_terms = [feature for source in sources for feature in source.of_terms.values()]

    def at(self, rows: Ints, terms: Ints) -> Floats:
        """Pairs × features."""
        columns = [feature[rows, terms] for feature in (self.log_odds, *self.of_pairs)]
        columns += [feature[rows] for feature in self.of_proteins]
        return np.column_stack(columns + [feature[terms] for feature in self.of_terms]).astype(np.float32)

    def as_blocks(self, rows: slice) -> tuple[Floats, Floats, Floats]:
        """Some rows' features of pairs, proteins and terms, as `Perceptron.add_to` takes them."""
        of_pairs = [feature[rows] for feature in (self.log_odds, *self.of_pairs)]
        count, width = of_pairs[0].shape
        cells = new_block(count * len(of_pairs)).reshape(count, len(of_pairs), BLOCK)
        np.stack(of_pairs, axis=1, out=cells[:, :, :width])
        of_proteins = np.stack([feature[rows] for feature in self.of_proteins], dtype=np.float32)
        return cells, of_proteins, as_block(np.stack(self.of_terms))


class Examples(NamedTuple):
    """Pairs to learn from."""

    inputs: Callable[[Ints], Inputs]
    """The features for any block of terms."""
    truth: Sparse
    """Terms × rows: the pairs to predict."""
    rows: Mask
    """The rows to learn from."""
    settled: Sparse | None = None
    """Terms × rows: pairs to leave out."""


class Combiner:
    """Networks that are trained over folds of proteins, so that each has some that never saw its labels.

    Nothing here depends on a seed: the folds and the sample are systematic, and the networks start alike.

    Args:
        sources: one or more views of the same rows and terms.
        groups: rows that share a number share a fold.
    """

    def __init__(self, sources: Sequence[Examples], groups: Ints) -> None:
        training = np.any([source.rows for source in sources], axis=0)
        self._folds = deal(groups, training, FOLDS)
        rows, *examples = _draw_examples(sources)
        batches = Batches(examples[0], examples[1], examples[2], self._folds[rows])
        proteins = len(np.unique(groups[training]))
        penalty = (
            PAIR_PENALTY / (min(len(rows), MOST_INDEPENDENT) + 1) + PROTEIN_PENALTY / (proteins + 1) ** 2
        )

        self._networks = in_parallel(
            lambda fold: Perceptron(batches, fold, penalty), range(FOLDS), "Training the combiner"
        )

    def to_bytes(self) -> bytes:
        return np.stack([network.parameters for network in self._networks]).tobytes()

    @classmethod
    def from_bytes(cls, saved: bytes) -> "Combiner":
        """The same networks, for new rows."""
        combiner, parameters = cls.__new__(cls), np.frombuffer(saved, np.float32).reshape(FOLDS, -1)
        combiner._networks = list(map(Perceptron.from_parameters, parameters))
        return combiner

    def log_odds(self, inputs: Inputs, *, held_out: bool) -> Floats:
        """The mean of all the networks; or, if `held_out`, the one that did not learn from each row."""
        total = new_block(len(inputs.log_odds))
        result = total[:, : inputs.log_odds.shape[1]]
        result[:] = inputs.log_odds
        for rows in blocks(len(total), ROWS_AT_ONCE):
            features = inputs.as_blocks(rows)
            folds = self._folds[rows] if held_out else np.full(len(total[rows]), -1)
            for fold, network in enumerate(self._networks):
                network.add_to(total[rows], np.flatnonzero(folds == fold), 1.0, *features)
                network.add_to(total[rows], np.flatnonzero(folds < 0), 1 / FOLDS, *features)
        return result

    def corrections(self, features: Floats) -> Floats:
        """What all the networks add to the first estimate, for the pairs of `Inputs.at`."""
        return np.mean([network(features) for network in self._networks], axis=0)


def as_log_odds(estimate: Floats, rates: Floats) -> Floats:
    """A regression's estimate as log-odds, bent smoothly where it nears or passes 0 and 1."""

    def above_zero(value: Floats, bend: Floats) -> Floats:
        return np.arcsinh(value / bend) + np.log(bend)  # log(value + √(value² + bend²))

    return above_zero(estimate, 0.5 * rates) - above_zero(1 - estimate, 0.25 * (1 - rates))


def _draw_examples(sources: Sequence[Examples]) -> list[np.ndarray]:
    """The rows, features, targets and offsets of a sample of pairs.

    Rare terms and plausible negatives are drawn more often, since they teach most. The offset is the
    first estimate plus the log of the ratio of a pair's two chances of being drawn, which undoes the bias.
    """
    tasks = [task for number in range(len(sources)) for task in _plan(sources, number)]

    def draw(task: tuple[Examples, Ints, Floats]) -> list[np.ndarray]:
        source, terms, (rate, scale, floor) = task
        found = source.inputs(terms)
        targets = source.truth[terms].T.toarray(order="C")
        if_negative = np.minimum(rate, scale * (expit(found.log_odds) + floor))
        chances = np.where(targets, rate, if_negative) * source.rows[:, None]
        if source.settled is not None:
            chances[source.settled[terms].T.nonzero()] = 0
        pairs = _systematic_sample(chances)
        offsets = found.log_odds[pairs] + np.log(rate[pairs[1]] / if_negative[pairs])
        return [pairs[0], found.at(*pairs), targets[pairs].astype(np.float32), offsets.astype(np.float32)]

    pieces = in_parallel(draw, tasks, "Drawing examples")
    return [np.concatenate(arrays) for arrays in zip(*pieces, strict=True)]


def _plan(sources: Sequence[Examples], number: int) -> Iterator[tuple[Examples, Ints, Floats]]:
    """Blocks of terms of every size for one source, with the rates at which to draw their pairs."""
    source, share = sources[number], 1 / len(sources)
    sizes, count = source.truth @ source.rows.astype(float) + 1, source.rows.sum() + 1
    # Several views of the same pairs repeat each other, so together they get fewer.
    wanted = min(len(sizes), max(LEAST_TERMS, int(MOST_PAIRS * share**1.5) // len(source.rows)))
    steps = (np.arange(wanted) + number * share) * len(sizes) / wanted
    terms = np.sort(np.argsort(sizes, kind="stable")[steps.astype(int)])
    sizes = sizes[terms]
    emphasis, floors = sizes**-0.5, sizes / count + LEAST_PLAUSIBILITY
    positive_rates = np.minimum(1, emphasis * POSITIVE_EXAMPLES * share / (emphasis @ sizes))
    negative_scales = emphasis * NEGATIVE_EXAMPLES * share / (emphasis @ (sizes + floors * count))
    rates = np.stack([positive_rates, negative_scales, floors], dtype=np.float32)
    return ((source, terms[block], rates[:, block]) for block in blocks(wanted))


@kernel
def _systematic_sample(chances: Floats) -> tuple[Ints, Ints]:
    """The cells at which a column's running total passes a whole number: steadier than a random draw."""
    totals = (np.arange(chances.shape[1]) * GOLDEN % 1).astype(np.float32)
    drawn = np.empty(chances.shape, np.bool_)
    for row in range(len(chances)):
        for column in range(len(totals)):
            total = totals[column] + chances[row, column]
            drawn[row, column] = total >= 1
            totals[column] = total - np.float32(total >= 1)
    rows, columns = np.nonzero(drawn)
    return rows, columns
