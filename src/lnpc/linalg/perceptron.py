"""A small neural network that corrects given log-odds.

It is smooth, so it keeps fine differences in rank, and it is cheap enough to apply to every pair.
"""

from itertools import pairwise

import numpy as np
from scipy.special import expit

from lnpc.base.arrays import Floats, Ints
from lnpc.base.threads import BLOCK
from lnpc.linalg.jit import kernel, row_on_stack

HIDDEN = (32, 16)
BATCH = 512
EPOCHS = 30
LEAST_STEPS, MOST_STEPS = 150, 2500
LEARNING_RATE = 0.012


class Perceptron:
    """Fitted by Adam so that `offsets` plus its output are the log-odds of `targets`.

    It minimises the mean log loss plus `penalty` times half the sum of its squared weights.
    """

    def __init__(self, features: Floats, targets: Floats, offsets: Floats, penalty: float, seed: int) -> None:
        random = np.random.default_rng(seed)
        self._widths = (features.shape[1], *HIDDEN, 1)
        self._flat = np.zeros(sum((a + 1) * b for a, b in pairwise(self._widths)), np.float32)
        self._layers = self._views(self._flat)
        if not len(features):
            return
        for weights, _ in self._layers[:-1]:
            weights[:] = random.normal(0, weights.shape[1] ** -0.5, weights.shape)
        means = features.mean(axis=0, dtype=np.float64).astype(np.float32)
        centred = features - means
        # The features are of order one, so the floor stops a near-constant one from being magnified.
        scales = np.maximum(centred.std(axis=0), 0.1)
        self._train(centred / scales, targets, offsets, penalty, random)
        weights, biases = self._layers[0]
        weights /= scales
        biases -= weights @ means[:, None]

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

    def _activations(self, features: Floats) -> list[Floats]:
        activations = [features]
        for weights, biases in self._layers:
            if len(activations) > 1:
                np.maximum(activations[-1], 0, out=activations[-1])
            activations.append(weights @ activations[-1])
            activations[-1] += biases
        return activations

    def _train(
        self, features: Floats, targets: Floats, offsets: Floats, penalty: float, random: np.random.Generator
    ) -> None:
        count = len(features)
        steps = int(np.clip(EPOCHS * count / BATCH, LEAST_STEPS, MOST_STEPS))
        gradient, momentum, variance = (np.zeros_like(self._flat) for _ in range(3))
        slopes = self._views(gradient)
        for step, batch in enumerate(random.integers(count, size=(steps, BATCH)), 1):
            *inputs, output = self._activations(features.take(batch, axis=0).T)
            error = (expit(output + offsets[batch]) - targets[batch]) / BATCH
            for layer in reversed(range(len(slopes))):
                np.matmul(error, inputs[layer].T, out=slopes[layer][0])
                error.sum(axis=1, keepdims=True, out=slopes[layer][1])
                if layer:
                    error = (self._layers[layer][0].T @ error) * (inputs[layer] > 0)
            gradient += penalty * self._flat
            momentum += 0.1 * (gradient - momentum)
            variance += 0.01 * (gradient * gradient - variance)
            rate = LEARNING_RATE * min(step / 20, 1) * (1 - step / steps) * (1 - 0.99**step) ** 0.5
            self._flat -= rate * momentum / (np.sqrt(variance) + 1e-7)
            self._flat[abs(self._flat) < 1e-12] = 0  # decayed weights would turn subnormal, which is slow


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
