"""Evidence that places each protein in a space, where a term may lie in one direction."""

import numpy as np

from lnpc.base.arrays import Floats
from lnpc.evidence.protocol import Evidence, Fitted, NamedFeatures, Training, enrichment
from lnpc.linalg.groups import Regression


class FittedComponents(Fitted):
    """Beside the vote of the nearest proteins, a linear regression on n × d `components`."""

    def __init__(self, evidence: Evidence, training: Training, components: Floats, penalty: float) -> None:
        super().__init__(evidence, training)
        rows = np.flatnonzero(training.annotated & evidence.covered)
        centred = components - components[rows].sum(axis=0) / max(len(rows), 1)
        self._regression = Regression(centred[rows], centred, rows, training.groups, penalty)

    def features(self, labels: Floats, rates: Floats) -> NamedFeatures:
        found, estimate = super().features(labels, rates), self._regression(labels - rates)
        found.of_pairs = {
            **found.of_pairs,
            "estimate": estimate,
            "enrichment": enrichment(estimate + rates, rates),
        }
        return found
