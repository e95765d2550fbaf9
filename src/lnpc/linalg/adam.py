"""Training a small rectified network by Adam, without the GIL. At these sizes BLAS is three times slower."""

import numpy as np

from lnpc.base.arrays import Floats, Ints
from lnpc.base.threads import BLOCK
from lnpc.linalg.jit import kernel, row_on_stack

MOMENTUM_RATE, VARIANCE_RATE = np.float32(0.1), np.float32(0.01)
WARM_UP = 20  # steps over which the learning rate rises; it then falls to zero at the end


@kernel
def adam(
    flat: Floats,
    widths: Ints,
    features: Floats,
    targets: Floats,
    offsets: Floats,
    batches: Ints,
    penalty: float,
    learning_rate: float,
) -> None:
    """Lower the log loss in place. `flat` holds each layer's weights and then its biases.

    The examples come in blocks (blocks × features × BLOCK), and each row of `batches` names some blocks.
    """
    gradient, momentum, variance = np.zeros_like(flat), np.zeros_like(flat), np.zeros_like(flat)
    (steps, size), layers, zero = batches.shape, len(widths) - 1, np.float32(0)
    starts = np.append(0, np.cumsum((widths[:-1] + 1) * widths[1:]))
    values = [np.empty((width, size * BLOCK), np.float32) for width in widths]
    errors = [np.empty_like(value) for value in values]
    for step, batch in enumerate(batches, 1):
        _gather(features, batch, values[0])
        for layer in range(layers):
            weights, biases = _layer(flat, starts, widths, layer)
            _apply(weights, biases, values[layer], values[layer + 1], zero if layer + 1 < layers else -np.inf)
        output, error = values[layers], errors[layers]
        for block, chosen in enumerate(batch):
            for c in range(BLOCK):
                chance = 1 / (1 + np.exp(-output[0, block * BLOCK + c] - offsets[chosen, c]))
                error[0, block * BLOCK + c] = (chance - targets[chosen, c]) / (size * BLOCK)
        for layer in range(layers - 1, -1, -1):
            slopes, bias_slopes = _layer(gradient, starts, widths, layer)
            _slopes(errors[layer + 1], values[layer], slopes, bias_slopes)
            if layer:
                back = _layer(flat, starts, widths, layer)[0].T.copy()
                _apply(back, np.zeros(len(back), np.float32), errors[layer + 1], errors[layer], -np.inf)
                passed, active = errors[layer].ravel(), values[layer].ravel()
                for place in range(len(passed)):
                    passed[place] = passed[place] if active[place] > 0 else zero
        schedule = min(step / WARM_UP, 1) * (1 - step / steps) * (1 - (1 - VARIANCE_RATE) ** step) ** 0.5
        rate, decay = np.float32(learning_rate * schedule), np.float32(penalty)
        for place in range(len(flat)):
            slope = gradient[place] + decay * flat[place]
            momentum[place] += MOMENTUM_RATE * (slope - momentum[place])
            variance[place] += VARIANCE_RATE * (slope * slope - variance[place])
            weight = flat[place] - rate * momentum[place] / (np.sqrt(variance[place]) + np.float32(1e-7))
            flat[place] = weight if abs(weight) > np.float32(1e-12) else zero  # subnormal numbers are slow


@kernel
def _layer(flat: Floats, starts: Ints, widths: Ints, layer: int) -> tuple[Floats, Floats]:
    biases = starts[layer + 1] - widths[layer + 1]
    return flat[starts[layer] : biases].reshape(widths[layer + 1], -1), flat[biases : starts[layer + 1]]


@kernel
def _gather(features: Floats, batch: Ints, values: Floats) -> None:
    rows = values.reshape(len(values), -1, BLOCK)
    for block, chosen in enumerate(batch):
        for feature in range(len(rows)):
            for c in range(BLOCK):
                rows[feature, block, c] = features[chosen, feature, c]


@kernel
def _apply(weights: Floats, biases: Floats, wide_inputs: Floats, wide_outputs: Floats, floor: float) -> None:
    inputs = wide_inputs.reshape(len(wide_inputs), -1, BLOCK)
    outputs = wide_outputs.reshape(len(wide_outputs), -1, BLOCK)
    even, odd, least = row_on_stack(inputs), row_on_stack(inputs), np.float32(floor)
    for block in range(inputs.shape[1]):
        for unit in range(0, len(weights), 2):  # two units at once share each load
            other = min(unit + 1, len(weights) - 1)
            for c in range(BLOCK):
                even[c], odd[c] = biases[unit], biases[other]
            for source in range(weights.shape[1]):
                for c in range(BLOCK):
                    even[c] += weights[unit, source] * inputs[source, block, c]
                    odd[c] += weights[other, source] * inputs[source, block, c]
            for c in range(BLOCK):
                outputs[unit, block, c] = max(even[c], least)
            for c in range(BLOCK):
                outputs[other, block, c] = max(odd[c], least)


@kernel
def _slopes(errors: Floats, inputs: Floats, slopes: Floats, bias_slopes: Floats) -> None:
    last, zero = len(slopes) - 1, np.float32(0)
    for unit in range(len(slopes)):
        total = zero
        for place in range(errors.shape[1]):
            total += errors[unit, place]
        bias_slopes[unit] = total
    for a in range(0, len(slopes), 4):  # four units at once share each load
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        for source in range(len(inputs)):
            first = second = third = fourth = zero
            for place in range(inputs.shape[1]):
                value = inputs[source, place]
                first += errors[a, place] * value
                second += errors[b, place] * value
                third += errors[c, place] * value
                fourth += errors[d, place] * value
            slopes[a, source], slopes[b, source], slopes[c, source], slopes[d, source] = (
                first,
                second,
                third,
                fourth,
            )
