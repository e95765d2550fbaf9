"""Logistic regression on the rows of the adjacency matrix, a term at a time, as in GenePlexus.

This is scikit-learn's, with its default penalty and solver. It is here as a peer, and is slow.
"""

from dataclasses import dataclass

import numpy as np

from lnpc.base.arrays import Floats, Sparse
from lnpc.core.dataset import Dataset

MOST_STEPS = 1000


@dataclass(frozen=True)
class Regressions:
    data: Dataset
    training: Sparse

    def score(self, terms: slice) -> Floats:
        """Log-odds. Each term is fitted when it is asked for, so no n × K coefficients are kept."""
        from sklearn.linear_model import LogisticRegression

        scores = self.data.label_block(terms)
        for column, labels in enumerate(scores[self.data.annotated].T):
            if 0 < labels.sum() < len(labels):
                model = LogisticRegression(max_iter=MOST_STEPS).fit(self.training, labels)
                scores[:, column] = model.decision_function(self.data.adjacency)
            else:  # one class, whose odds are as long as the count allows
                scores[:, column] = np.log((labels.sum() + 0.5) / (len(labels) - labels.sum() + 0.5))
        return scores


def fit(data: Dataset, seed: int = 0) -> Regressions:
    return Regressions(data, data.adjacency[np.flatnonzero(data.annotated)])
