"""The paper's idea with soft labels: a protein probably does what its neighbours were found to do."""

import numpy as np

from lnpc.base.arrays import Floats, Mask
from lnpc.core.dataset import Dataset
from lnpc.linalg.local import weights_by_factor
from lnpc.linalg.products import multiply
from lnpc.linalg.rows import unit_rows

SAY = 0.6  # of the neighbours; chosen on the networks of E. coli and human
TERMS_TRIED = 64


class Spreading:
    """Each kind counts as far as it predicts the transferred probabilities, so a shuffled one does not."""

    def __init__(self, data: Dataset, chances: Floats, voters: Mask) -> None:
        from scipy.optimize import nnls

        kinds = {
            name: weights_by_factor(unit_rows(kind.factor), voters, np.arange(kind.size))
            for name, kind in data.evidence.items()
            if kind.spreads and kind.in_kernel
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
        # What a protein's own estimate foretells of its neighbours' is no news, and must not count twice.
        reach = sum((votes.sum(axis=1) for votes in self._votes.values()), np.zeros(len(voters), np.float32))
        own, added = (reach[:, None] * centred).ravel(), sum(map(np.multiply, slopes, columns))
        self._echo = reach[:, None] * np.float32(np.sum(own * added) / (own @ own or 1))

    def __call__(self, chances: Floats, soft_labels: Floats) -> tuple[Floats, dict[str, Floats]]:
        """A block of probabilities, spread; and what each kind added. No protein's own label reaches it."""
        means = chances.mean(axis=0)
        added = {name: multiply(votes, soft_labels - means) for name, votes in self._votes.items()}
        spread = chances + sum(added.values()) - self._echo * (chances - means)
        return spread.clip(chances / 2, (1 + chances) / 2), added
