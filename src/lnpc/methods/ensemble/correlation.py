"""Evidence from the correlation between functions: what else goes with all that a protein seems to do."""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.evidence.protocol import NamedFeatures, enrichment
from lnpc.linalg.products import multiply
from lnpc.linalg.spectra import leading_eigenpairs

COMPONENTS = 128  # enough for the broad structure of GO, and cheap to apply to every pair


class Correlation:
    """Sums up each protein's estimates as a few principal components of the labels.

    Each term is then regressed twice: on the components of the annotated proteins' true labels, and on those
    of their estimates. Either is applied to a protein's estimated components.
    """

    def __init__(self, data: Dataset, centred_scores: Floats, rates: Floats) -> None:
        self._rows = np.flatnonzero(data.annotated)
        scales = (rates + 5 / len(self._rows)) ** -0.25  # between raw counts and equal weight for each term
        labels = data.labels[self._rows] @ sparse.diags_array(scales, format="csr")
        members, means = labels.T.tocsr(), rates * scales

        def project(basis: Floats) -> Floats:
            return multiply(labels, basis) - means @ basis

        def covariance(basis: Floats) -> Floats:
            components = project(basis)
            return multiply(members, components) - np.outer(means, components.sum(axis=0))

        variances, basis = leading_eigenpairs(covariance, len(rates), COMPONENTS)
        basis = basis.astype(np.float32)
        weighted = basis * scales[:, None]
        self._estimated = np.vstack(
            in_parallel(
                lambda rows: centred_scores[rows] @ weighted,
                blocks(len(centred_scores), 2048),
                "Correlating functions",
            )
        )
        own = self._estimated[self._rows]
        self._regressions = [
            _Regression(project(basis), own, variances[:21][-1]),
            _Regression(own, own, np.square(own).sum() / COMPONENTS),
        ]

    def __call__(self, labels: Floats, rates: Floats) -> NamedFeatures:
        centred = labels[self._rows] - rates
        by_labels, by_estimates = (
            regression(centred, self._estimated, self._rows) for regression in self._regressions
        )
        of_pairs = {
            "correlation of labels": enrichment(by_labels + rates, rates),
            "correlation of estimates": enrichment(by_estimates + rates, rates),
            "the same, centred": by_estimates,
        }
        return NamedFeatures(of_pairs)


class _Regression:
    """A ridge regression. `own_share` of its residual takes a protein out of its own estimate."""

    def __init__(self, components: Floats, applied_to: Floats, penalty: float) -> None:
        gram = (components.T @ components).astype(np.float64)
        gram += max(penalty, 0.01 * gram.trace() / len(gram), 1.0) * np.eye(len(gram))
        self.components = components
        self.projector = components @ np.linalg.inv(gram).astype(np.float32)
        leverage = np.einsum("ij,ij->i", self.projector, components)
        self.own_share = (np.einsum("ij,ij->i", self.projector, applied_to) / np.maximum(1 - leverage, 0.01))[
            :, None
        ]

    def __call__(self, centred: Floats, estimated: Floats, rows: Ints) -> Floats:
        coefficients = self.projector.T @ centred
        result = estimated @ coefficients
        result[rows] -= self.own_share * (centred - self.components @ coefficients)
        return result
