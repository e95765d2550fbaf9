"""How far to trust each of several networks."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Sparse
from lnpc.base.threads import blocks
from lnpc.evidence.network.profiles import Profiles
from lnpc.evidence.protocol import Training, centred_off_diagonal, sample_of, term_scales
from lnpc.linalg.products import multiply

SAMPLE = 3000  # proteins on which the networks are compared
# A network's weight is learned from the labelled proteins that it links. With this many, the learned
# weight counts as much as the belief that a network which the user chose to give is as good as the best.
DOUBT = 200
DOUBT_SHARE, LEAST_DOUBT = 0.1, 10


def learn_weights(networks: Sequence[Profiles], training: Training) -> Floats:
    """The non-negative mix of the networks' K₁ that best matches the sharing of labels; it sums to 1."""
    count = len(networks)
    equal = np.full(count, 1 / count)
    if count == 1:
        return equal
    from scipy.optimize import nnls

    rows = sample_of(training, SAMPLE)
    labels = training.labels[rows] @ sparse.diags_array(term_scales(training.labels, training.annotated))
    kernels = np.stack([_centred_gram(network.factor[rows]) for network in networks])
    products = (kernels @ kernels.T).astype(np.float64)
    if not products.any():
        return equal
    root = np.linalg.cholesky(products + 1e-4 * products.trace() * np.eye(count))
    learned = nnls(root.T, np.linalg.solve(root, kernels @ _centred_gram(labels.tocsr())))[0]
    labelled = np.diff(training.labels.indptr) > 0
    seen = np.array([np.count_nonzero(labelled & network.linked) for network in networks])
    # A gene list has few labelled proteins in any network, and must still be able to choose among them.
    doubt = min(DOUBT, DOUBT_SHARE * seen.max() + LEAST_DOUBT)
    belief = seen**2 / (seen**2 + doubt**2) * learned.any()
    weights = belief * learned / (learned.max() or 1) + 1 - belief
    return weights / weights.sum()


def _centred_gram(factor: Sparse) -> Floats:
    """FFᵀ, centred and flattened."""
    factor = factor[:, np.unique(factor.indices)].astype(np.float32)
    gram = np.hstack([multiply(factor, factor[rows].T.toarray()) for rows in blocks(factor.shape[0])])
    return centred_off_diagonal(gram).ravel()
