"""How far to trust each kind of evidence: the weights of their kernels that make the labels likeliest."""

from collections.abc import Sequence

import numpy as np

from lnpc.base.arrays import Floats
from lnpc.base.threads import blocks, in_parallel
from lnpc.evidence.protocol import Fitted, Training, centred_off_diagonal, sample_of, term_scales
from lnpc.linalg.spectra import principal_axes
from lnpc.linalg.sweep import sweep

SAMPLE, COMPONENTS = 1500, 128  # of the proteins and of their labels; accuracy hardly depends on more
ROUNDS = 8
NOISE = 0.6  # the weight of the noise; with it, a network that is the only useful kind gets about 1
DOUBT = 30  # labelled proteins' worth of belief that every kind deserves a weight of 1
CHANCE = 2  # standard errors of agreement that a useless kernel may reach
LEAST, MOST = 1e-3, 8.0


def kernel_weights(kinds: Sequence[Fitted], training: Training) -> list[float]:
    """Treat each term as a Gaussian process, and raise the marginal likelihood by MacKay's updates."""
    if len(kinds) < 2:
        return [1.0] * len(kinds)
    rows = sample_of(training, SAMPLE)
    labels = training.labels[rows] * term_scales(training.labels, training.annotated)
    targets = labels @ principal_axes(labels.tocsr(), COMPONENTS)[1]
    targets -= targets.mean(axis=0)
    if np.allclose(targets, 0, atol=1e-5):
        return [1.0] * len(kinds)
    pieces = in_parallel(
        lambda some: np.stack([kind.kernel(rows[some])[rows] for kind in kinds]),
        blocks(len(rows)),
        "Weighing the evidence",
    )
    kernels = np.concatenate([np.concatenate(pieces, axis=2), np.eye(len(rows), dtype=np.float32)[None]])
    # The likelihood can hardly tell a useless kernel from noise, so each must first show some agreement.
    shared = targets @ targets.T
    significance = np.array([max(_agreement(kernel, shared) - CHANCE, 0) for kernel in kernels[:-1]])
    most = LEAST + MOST * significance**2 / (significance**2 + CHANCE**2)
    weights = np.append(np.minimum(most, 1), NOISE)
    for _ in range(ROUNDS):
        inverse = np.tensordot(weights.astype(np.float32), kernels, 1)
        sweep(inverse)
        duals = inverse @ targets
        explained, expected = np.tensordot(kernels @ duals, duals), -np.tensordot(kernels, inverse)
        # Both sides carry the scale of the labels, which stating the weights against the noise removes.
        ratios = np.divide(explained, expected, out=np.zeros(len(weights)), where=expected > 0)
        weights *= np.square(ratios / ratios[-1])
        weights[:-1] = weights[:-1].clip(LEAST, most)
    labelled = rows[np.diff(training.labels.indptr)[rows] > 0]
    seen = np.array([np.count_nonzero(kind.evidence.covered[labelled]) for kind in kinds])
    belief = seen**2 / (seen**2 + DOUBT**2)
    return (belief * weights[:-1] + 1 - belief).tolist()


def _agreement(kernel: Floats, shared: Floats) -> float:
    """In standard errors, how far similar proteins share more labels than others do."""
    centred = centred_off_diagonal(kernel.copy()) * shared
    return float(centred.sum() / (np.sqrt(2 * np.square(centred).sum()) or 1))
