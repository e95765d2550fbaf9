"""A small neural network that corrects given log-odds.

It is smooth, so it keeps fine differences in rank, and scores some thirty times as many pairs a second
as boosted trees of the same accuracy.
"""

from itertools import pairwise

import numpy as np
from scipy.special import expit

from lnpc.arrays import Floats

HIDDEN = (32, 16)
BATCH = 256
EPOCHS = 6
LEAST_STEPS, MOST_STEPS = 150, 4000
LEARNING_RATE = 8e-3
PRIOR_PRECISION = 6.0  # of each weight; with few examples it keeps the correction small


class Perceptron:
    """Fitted by Adam so that `offsets + self(features.T)` are the log-odds of `targets`."""

    def __init__(self, features: Floats, targets: Floats, offsets: Floats, seed: int) -> None:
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
        self._train(centred / scales, targets, offsets, random)
        weights, biases = self._layers[0]
        weights /= scales
        biases -= weights @ means[:, None]

    def __call__(self, features: Floats) -> Floats:
        """The correction for each column of `features`."""
        return self._activations(features)[-1][0]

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

    def _train(self, features: Floats, targets: Floats, offsets: Floats, random: np.random.Generator) -> None:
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
            gradient += PRIOR_PRECISION / count * self._flat
            momentum += 0.1 * (gradient - momentum)
            variance += 0.01 * (gradient * gradient - variance)
            rate = LEARNING_RATE * min(step / 20, 1) * (1 - step / steps) * (1 - 0.99**step) ** 0.5
            self._flat -= rate * momentum / (np.sqrt(variance) + 1e-7)
            self._flat[abs(self._flat) < 1e-12] = 0  # decayed weights would turn subnormal, which is slow
