"""Evidence from the correlation between functions: what else goes with all that a protein seems to do."""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats
from lnpc.base.threads import blocks, in_parallel
from lnpc.evidence.protocol import NamedFeatures, Training, enrichment, term_scales
from lnpc.linalg.groups import Regression
from lnpc.linalg.products import multiply
from lnpc.linalg.spectra import principal_axes

COMPONENTS = 128  # enough for the broad structure of GO, and cheap to apply to every pair
PENALTY_RANK = 21  # the variance of this component is the penalty, so that the later ones count for less


class Correlation:
    """Sums up each protein's estimates as a few principal components of the labels.

    Each term is then regressed twice: on the components of the annotated proteins' true labels, and on those
    of their estimates. Either is applied to a protein's estimated components.
    """

    def __init__(self, training: Training, centred_scores: Floats) -> None:
        rows, scales = np.flatnonzero(training.annotated), term_scales(training.labels, training.annotated)
        labels = training.labels[rows] @ sparse.diags_array(scales, format="csr")
        variances, axes = principal_axes(labels, COMPONENTS)
        weighted, true = axes * scales[:, None], multiply(labels, axes)
        pieces = in_parallel(
            lambda some: centred_scores[some] @ weighted,
            blocks(len(centred_scores), 2048),
            "Correlating functions",
        )
        estimated = np.vstack(pieces)
        own, held_out = estimated[rows], (estimated, rows, training.groups)
        self._by_labels = Regression(true - true.mean(axis=0), *held_out, variances[:PENALTY_RANK][-1])
        self._by_estimates = Regression(own, *held_out, np.square(own).sum() / COMPONENTS)

    def __call__(self, labels: Floats, rates: Floats) -> NamedFeatures:
        by_estimates = self._by_estimates(centred := labels - rates)
        of_pairs = {
            "correlation of labels": enrichment(self._by_labels(centred) + rates, rates),
            "correlation of estimates": enrichment(by_estimates + rates, rates),
            "the same, centred": by_estimates,
        }
        return NamedFeatures(of_pairs)
