"""How far to trust each of several networks."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Sparse
from lnpc.base.threads import blocks
from lnpc.evidence.network.profiles import Profiles
from lnpc.evidence.protocol import Training
from lnpc.linalg.products import multiply

SAMPLE = 3000  # proteins on which the networks are compared
DOUBT = 20  # labelled proteins' worth of belief that all networks are equally good


def learn_weights(networks: Sequence[Profiles], training: Training) -> Floats:
    """The non-negative mix of the networks' K₁ that best matches the sharing of labels; it sums to 1."""
    count = len(networks)
    equal = np.full(count, 1 / count)
    if count == 1:
        return equal
    from scipy.optimize import nnls

    labelled = np.diff(training.labels.indptr) > 0
    rows = np.random.default_rng(training.seed).permutation(np.flatnonzero(training.annotated))
    rows = rows[np.argsort(~labelled[rows], kind="stable")[:SAMPLE]]  # a gene list before its background
    labels = training.labels[rows] @ sparse.diags_array((training.labels.sum(axis=0) + 5.0) ** -0.25)
    kernels = np.stack([_centred_gram(p.factor[rows]) for p in networks])
    products = (kernels @ kernels.T).astype(np.float64)
    if not products.any():
        return equal
    root = np.linalg.cholesky(products + 1e-4 * products.trace() * np.eye(count))
    weights = nnls(root.T, np.linalg.solve(root, kernels @ _centred_gram(labels.tocsr())))[0]
    belief = labelled.sum() / (labelled.sum() + DOUBT) if weights.any() else 0
    return belief * weights / (weights.sum() or 1) + (1 - belief) * equal


def _centred_gram(factor: Sparse) -> Floats:
    """FFᵀ, centred and flattened, without its diagonal: similarity to oneself predicts nothing."""
    factor = factor[:, np.unique(factor.indices)].astype(np.float32)
    gram = np.hstack([multiply(factor, factor[rows].T.toarray()) for rows in blocks(factor.shape[0])])
    np.fill_diagonal(gram, 0)
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    np.fill_diagonal(gram, 0)
    return gram.ravel()
