"""A protein's other labels as evidence: where it is, and what it does there, hint at its process."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Mask, Sparse, unpacked
from lnpc.evidence.domains import NEAREST, Domains
from lnpc.evidence.protocol import Fitted, Training, term_scales
from lnpc.evidence.regression import FittedComponents
from lnpc.linalg.neighbours import gram_summary
from lnpc.linalg.products import multiply
from lnpc.linalg.rows import row_numbers, unit_rows
from lnpc.linalg.spectra import principal_axes

COMPONENTS = 192
COMMON = 500  # proteins; a term with more says little of who is nearest, and makes the search slow


class OtherLabels(Domains):
    """Labels that are not the ones being predicted.

    Args:
        labels: n × T, of zeros and ones.
        names, aspects: of the T terms.
    """

    in_kernel, reads_sequence = False, False

    def __init__(self, labels: Any, names: Sequence[str], aspects: Sequence[str]) -> None:
        super().__init__(labels, names)
        self.aspects = np.array(aspects, str)

    @cached_property
    def neighbours(self) -> Sparse:
        return gram_summary(unit_rows(self.factor[:, self._sizes <= COMMON]), NEAREST)[0]

    def hide(self, proteins: Mask, aspect: str | None) -> "OtherLabels":
        rest = self.membership.copy()
        in_aspect = True if aspect is None else self.aspects[rest.indices] == aspect
        rest.data[proteins[row_numbers(rest)] & in_aspect] = False
        return OtherLabels(rest, self.names.tolist(), self.aspects.tolist())

    def fit(self, training: Training) -> Fitted:
        used = self.membership[:, self._sizes > 0]
        labels = unit_rows(used @ sparse.diags_array(term_scales(used, self.covered), format="csr"))
        axes = principal_axes(labels[training.annotated & self.covered], COMPONENTS)[1]
        fitted = FittedComponents(self, training, multiply(labels, axes), penalty=1)
        fitted.amount = np.log1p(self.membership.sum(axis=1), dtype=np.float32)
        return fitted

    def arrays(self) -> dict[str, Any]:
        return super().arrays() | {"aspects": self.aspects}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        return cls(unpacked("membership", arrays), arrays["names"], arrays["aspects"])
