"""Evidence from the correlation between functions: what else goes with all that a protein seems to do."""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset
from lnpc.linalg.products import multiply
from lnpc.linalg.spectra import leading_eigenpairs
from lnpc.methods.ensemble.combiner import Features

THEMES = 128


class Correlation:
    """Sums up each protein's estimates as a few themes, the principal components of the labels.

    Each term is then regressed twice: on the themes of the annotated proteins' true labels, and on those
    of their estimates. Either is applied to a protein's estimated themes.
    """

    def __init__(self, data: Dataset, lifts: Floats, rates: Floats) -> None:
        self._rows = np.flatnonzero(data.annotated)
        scales = (rates + 5 / len(self._rows)) ** -0.25  # between raw counts and equal weight for each term
        labels = data.labels[self._rows] @ sparse.diags_array(scales, format="csr")
        members, means = labels.T.tocsr(), rates * scales

        def project(basis: Floats) -> Floats:
            return multiply(labels, basis) - means @ basis

        def covariance(basis: Floats) -> Floats:
            themes = project(basis)
            return multiply(members, themes) - np.outer(means, themes.sum(axis=0))

        variances, basis = leading_eigenpairs(covariance, len(rates), THEMES)
        basis = basis.astype(np.float32)
        weighted = basis * scales[:, None]
        self._estimated = np.vstack(
            in_parallel(
                lambda rows: lifts[rows] @ weighted, blocks(len(lifts), 2048), "Correlating functions"
            )
        )
        own = self._estimated[self._rows]
        self._regressions = [
            _Regression(project(basis), own, variances[:21][-1]),
            _Regression(own, own, np.square(own).sum() / THEMES),
        ]

    def __call__(self, labels: Floats, rates: Floats) -> Features:
        centred = labels[self._rows] - rates
        lifts = []
        for regression in self._regressions:
            coefficients = regression.projector.T @ centred
            lifts.append(self._estimated @ coefficients)
            lifts[-1][self._rows] -= regression.own_share * (centred - regression.themes @ coefficients)
        return Features([np.arcsinh((lift + rates) / (rates + 1e-3)) for lift in lifts] + [lifts[-1]])


class _Regression:
    """Ridge regression on `themes`. `own_share` of its residual takes a protein out of its own estimate."""

    def __init__(self, themes: Floats, applied_to: Floats, penalty: float) -> None:
        gram = (themes.T @ themes).astype(np.float64)
        gram += max(penalty, 0.01 * gram.trace() / len(gram), 1.0) * np.eye(len(gram))
        self.themes = themes
        self.projector = themes @ np.linalg.inv(gram).astype(np.float32)
        leverage = np.einsum("ij,ij->i", self.projector, themes)
        self.own_share = (np.einsum("ij,ij->i", self.projector, applied_to) / np.maximum(1 - leverage, 0.01))[
            :, None
        ]
