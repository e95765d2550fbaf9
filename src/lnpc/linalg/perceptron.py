"""A small neural network that corrects given log-odds.

It is smooth, so it keeps fine differences in rank, and it is cheap enough to apply to every pair.
scikit-learn's takes no offsets, which the sampling of examples needs, and is several times slower.
"""

from itertools import pairwise

import numpy as np

from lnpc.base.arrays import Floats, Ints
from lnpc.base.threads import BLOCK, blocks
from lnpc.linalg.adam import adam
from lnpc.linalg.jit import kernel, row_on_stack

HIDDEN = (32, 16)
BATCH = 8  # blocks of examples
EPOCHS = 30
LEAST_STEPS, MOST_STEPS = 150, 2500
LEARNING_RATE = 0.012
SCALING_ROWS = 20_000


class Batches:
    """Examples, standardised and shuffled into blocks. All those of a block have the same fold."""

    def __init__(self, features: Floats, targets: Floats, offsets: Floats, folds: Ints) -> None:
        random, sample = np.random.default_rng(0), features[:: len(features) // SCALING_ROWS + 1]
        self.means = sample.sum(axis=0, dtype=np.float64).astype(np.float32) / max(len(sample), 1)
        # The features are of order one, so the floor stops a near-constant one from being magnified.
        self.scales = np.maximum(sample.std(axis=0) if len(sample) else self.means, 0.1)
        shuffled = [random.permutation(np.flatnonzero(folds == fold)) for fold in np.unique(folds)]
        filled = [np.resize(rows, (-(-len(rows) // BLOCK), BLOCK)) for rows in shuffled]
        order = np.vstack([np.zeros((0, BLOCK), int), *filled])
        self.targets, self.offsets, self.folds = targets[order], offsets[order], folds[order[:, 0]]
        self.features = np.empty((len(order), features.shape[1], BLOCK), np.float32)
        for some in blocks(len(order)):
            self.features[some] = ((features.take(order[some], axis=0) - self.means) / self.scales).mT


class Perceptron:
    """Fitted by Adam so that the examples' offsets plus its output are the log-odds of their targets.

    It minimises the mean log loss plus `penalty` times half the sum of its squared weights.
    """

    def __init__(self, examples: Batches, without_fold: int, penalty: float) -> None:
        random, own = np.random.default_rng(without_fold), np.flatnonzero(examples.folds != without_fold)
        self._widths = (len(examples.means), *HIDDEN, 1)
        self._flat = np.zeros(sum((a + 1) * b for a, b in pairwise(self._widths)), np.float32)
        self._layers = self._views(self._flat)
        if not len(own):
            return
        for weights, _ in self._layers[:-1]:
            weights[:] = random.normal(0, weights.shape[1] ** -0.5, weights.shape)
        steps = int(np.clip(EPOCHS * len(own) / BATCH, LEAST_STEPS, MOST_STEPS))
        epochs = random.permuted(np.tile(own, (-(-steps * BATCH // len(own)), 1)), axis=1)
        batches = epochs.ravel()[: steps * BATCH].reshape(steps, BATCH)
        arrays = examples.features, examples.targets, examples.offsets
        adam(self._flat, np.array(self._widths), *arrays, batches, penalty, LEARNING_RATE)
        weights, biases = self._layers[0]
        weights /= examples.scales
        biases -= weights @ examples.means[:, None]

    @property
    def parameters(self) -> Floats:
        return self._flat

    @classmethod
    def from_parameters(cls, parameters: Floats) -> "Perceptron":
        network = cls.__new__(cls)
        later = sum((a + 1) * b for a, b in pairwise((*HIDDEN, 1)))
        network._widths = ((len(parameters) - later) // HIDDEN[0] - 1, *HIDDEN, 1)
        network._flat = parameters.copy()
        network._layers = network._views(network._flat)
        return network

    def __call__(self, features: Floats) -> Floats:
        """The output for examples × features."""
        values = features.T
        for weights, biases in self._layers[:-1]:
            values = np.maximum(weights @ values + biases, 0)
        return (self._layers[-1][0] @ values + self._layers[-1][1])[0]

    def add_to(
        self, total: Floats, rows: Ints, share: float, of_cells: Floats, of_rows: Floats, of_columns: Floats
    ) -> None:
        """Add a share of the output to some rows of a block.

        The features come in the order of training: those of single cells (rows × features × BLOCK), of
        whole rows (features × rows), and of whole columns (features × BLOCK).
        """
        (weights, biases), second, third = self._layers
        for_cells, for_rows, for_columns = np.split(
            weights, np.cumsum([of_cells.shape[1], len(of_rows)]), axis=1
        )
        first = for_cells.copy(), of_rows.T[rows] @ for_rows.T, for_columns @ of_columns + biases
        _forward(of_cells, rows, *first, *second, share * third[0][0], share * third[1][0], total)

    def _views(self, flat: Floats) -> list[tuple[Floats, Floats]]:
        layers = []
        for inputs, outputs in pairwise(self._widths):
            weights, biases, flat = np.split(flat, [inputs * outputs, (inputs + 1) * outputs])
            layers.append((weights.reshape(outputs, inputs), biases[:, None]))
        return layers


@kernel
def _forward(
    cells: Floats,
    rows: Ints,
    first: Floats,
    row_biases: Floats,
    column_biases: Floats,
    second: Floats,
    second_biases: Floats,
    third: Floats,
    third_bias: Floats,
    total: Floats,
) -> None:
    hidden, zero = np.empty((len(first), BLOCK), np.float32), np.float32(0)
    even, odd = row_on_stack(hidden), row_on_stack(hidden)  # two units at once share each load
    for place, row in enumerate(rows):
        for unit in range(0, len(first), 2):
            for c in range(BLOCK):
                even[c] = column_biases[unit, c] + row_biases[place, unit]
                odd[c] = column_biases[unit + 1, c] + row_biases[place, unit + 1]
            for source in range(first.shape[1]):
                for c in range(BLOCK):
                    even[c] += first[unit, source] * cells[row, source, c]
                    odd[c] += first[unit + 1, source] * cells[row, source, c]
            for c in range(BLOCK):
                hidden[unit, c], hidden[unit + 1, c] = max(even[c], zero), max(odd[c], zero)
        for unit in range(0, len(second), 2):
            for c in range(BLOCK):
                even[c], odd[c] = second_biases[unit, 0], second_biases[unit + 1, 0]
            for source in range(len(first)):
                for c in range(BLOCK):
                    even[c] += second[unit, source] * hidden[source, c]
                    odd[c] += second[unit + 1, source] * hidden[source, c]
            for c in range(BLOCK):
                total[row, c] += third[unit] * max(even[c], zero) + third[unit + 1] * max(odd[c], zero)
        for c in range(BLOCK):
            total[row, c] += third_bias[0]
