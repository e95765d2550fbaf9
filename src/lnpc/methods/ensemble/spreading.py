"""The paper's idea with soft labels: a protein probably does what its neighbours were found to do."""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Sparse
from lnpc.core.dataset import Dataset
from lnpc.evidence.protocol import Evidence
from lnpc.linalg.neighbours import gram_summary
from lnpc.linalg.products import multiply
from lnpc.linalg.rows import scale_rows, unit_rows

NEAREST = 64
PRIOR_WEIGHT = 0.3  # of the mean, among the neighbours' squared similarities
# The neighbours' say, and the part of it that a protein's own estimate gives up. The rest is new
# information, since their errors are not its own. Chosen on E. coli's network.
SAY, YIELDED = 0.7, 0.5
TERMS_TRIED = 64


class Spreading:
    """Each kind counts as far as it predicts the transferred probabilities, so a shuffled one does not."""

    def __init__(self, data: Dataset, chances: Floats) -> None:
        from scipy.optimize import nnls

        kinds = {
            name: _votes(kind) for name, kind in data.evidence.items() if kind.spreads and kind.in_kernel
        }
        means = chances.mean(axis=0)
        tried = np.argsort(means)[:: len(means) // TERMS_TRIED + 1]
        centred = (chances[:, tried] - means[tried]) / np.sqrt(means[tried])
        columns = [multiply(votes, centred).ravel() for votes in kinds.values()]
        slopes = nnls(np.column_stack(columns), centred.ravel())[0] if kinds else np.zeros(0)
        slopes *= SAY / max(slopes.sum(), 1)
        self._votes = {
            name: kinds[name] * float(slope) for name, slope in zip(kinds, slopes, strict=True) if slope
        }

    def __call__(self, chances: Floats, soft_labels: Floats) -> tuple[Floats, dict[str, Floats]]:
        """A block of probabilities, spread; and what each kind added. No protein's own label reaches it."""
        means = chances.mean(axis=0)
        added = {name: multiply(votes, soft_labels - means) for name, votes in self._votes.items()}
        yielded = sum(YIELDED * votes.sum(axis=1)[:, None] for votes in self._votes.values())
        spread = chances - yielded * (chances - means) + sum(added.values())
        return spread.clip(chances / 2, (1 + chances) / 2), added


def _votes(kind: Evidence) -> Sparse:
    weights = gram_summary(unit_rows(kind.factor), NEAREST)[0].power(2)
    weights -= sparse.diags_array(weights.diagonal(), format="csr")
    return scale_rows(weights, 1 / (weights.sum(axis=1) + PRIOR_WEIGHT))
