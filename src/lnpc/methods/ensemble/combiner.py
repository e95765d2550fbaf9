"""The combiner: one small network, shared by all terms, from many kinds of evidence to log-odds."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit

from lnpc.base import progress
from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.base.threads import BLOCK, blocks, in_parallel
from lnpc.evidence import NamedFeatures
from lnpc.linalg.perceptron import Perceptron
from lnpc.linalg.products import as_block, new_block

FOLDS = 3
LEAST_TERMS, MOST_PAIRS = 256, 30_000_000  # that examples are drawn from
POSITIVE_EXAMPLES, NEGATIVE_EXAMPLES = 100_000, 250_000
# With little to learn from, these keep the first estimate as it is. A protein's pairs are far from
# independent, so few proteins need a penalty of their own however many terms they have.
PAIR_PENALTY, PROTEIN_PENALTY = 6.0, 200.0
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


class Combiner:
    """Trained over folds of proteins, so that no protein is judged by a network that saw its labels.

    Args:
        inputs: the features for any block of terms.
        truth: terms × rows, the pairs to predict.
        training: the rows to learn from. The others get the mean of all the folds' networks.
        settled: terms × rows, pairs to leave out.
    """

    def __init__(
        self,
        inputs: Callable[[Ints], Inputs],
        truth: Sparse,
        training: Mask,
        seed: int,
        settled: Sparse | None = None,
    ) -> None:
        random = np.random.default_rng(seed)
        self._folds = np.full(len(training), -1)
        self._folds[random.permutation(np.flatnonzero(training))] = np.arange(training.sum()) % FOLDS
        terms = np.sort(random.permutation(truth.shape[0])[: max(LEAST_TERMS, MOST_PAIRS // len(training))])
        rows, *examples = _draw_examples(inputs, truth, training, settled, terms, random)
        self._networks = []
        with progress.step("Training the combiner", FOLDS) as advance:
            for fold in range(FOLDS):
                features, targets, offsets = (array[self._folds[rows] != fold] for array in examples)
                penalty = PAIR_PENALTY / (len(targets) + 1) + PROTEIN_PENALTY / (training.sum() + 1) ** 2
                self._networks.append(Perceptron(features, targets, offsets, float(penalty), seed + fold))
                advance()

    def log_odds(self, inputs: Inputs) -> Floats:
        total = new_block(len(self._folds))
        result = total[:, : inputs.log_odds.shape[1]]
        result[:] = inputs.log_odds
        for rows in blocks(len(total), ROWS_AT_ONCE):
            features, folds = inputs.as_blocks(rows), self._folds[rows]
            for fold, network in enumerate(self._networks):
                network.add_to(total[rows], np.flatnonzero(folds == fold), 1.0, *features)
                network.add_to(total[rows], np.flatnonzero(folds < 0), 1 / FOLDS, *features)
        return result


def _draw_examples(
    inputs: Callable[[Ints], Inputs],
    truth: Sparse,
    training: Mask,
    settled: Sparse | None,
    terms: Ints,
    random: np.random.Generator,
) -> list[np.ndarray]:
    """The rows, features, targets and offsets of a sample of pairs.

    Rare terms and plausible negatives are drawn more often, since they teach most. The offset is the
    first estimate plus the log of the ratio of a pair's two chances of being drawn, which undoes the bias.
    """
    sizes, count = truth[terms] @ training.astype(float) + 1, training.sum() + 1
    emphasis = sizes**-0.5
    floors = sizes / count + 0.003
    positive_rates = np.minimum(1, emphasis * POSITIVE_EXAMPLES / (emphasis @ sizes))
    negative_scales = emphasis * NEGATIVE_EXAMPLES / (emphasis @ (sizes + floors * count))

    def draw(task: tuple[slice, np.random.Generator]) -> list[np.ndarray]:
        block, random = task
        found = inputs(terms[block])
        targets = truth[terms[block]].T.toarray(order="C")
        if_negative = np.minimum(
            positive_rates[block], negative_scales[block] * (expit(found.log_odds) + floors[block])
        )
        chances = np.where(targets, positive_rates[block], if_negative) * training[:, None]
        if settled is not None:
            chances[settled[terms[block]].T.nonzero()] = 0
        pairs = np.nonzero(random.random(chances.shape, np.float32) < chances)
        offsets = found.log_odds[pairs] + np.log(positive_rates[block][pairs[1]] / if_negative[pairs])
        return [pairs[0], found.at(*pairs), targets[pairs].astype(np.float32), offsets.astype(np.float32)]

    term_blocks = blocks(len(terms))
    pieces = in_parallel(
        draw, zip(term_blocks, random.spawn(len(term_blocks)), strict=True), "Drawing examples"
    )
    return [np.concatenate(arrays) for arrays in zip(*pieces, strict=True)]
