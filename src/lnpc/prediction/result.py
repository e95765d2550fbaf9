"""`Prediction`: probabilities and calls, and how far to trust them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lnpc.base.arrays import Floats, Mask
from lnpc.calibration.quality import HeldOutQuality
from lnpc.core.dataset import Dataset, Part
from lnpc.methods import Model

if TYPE_CHECKING:
    import polars as pl

ORDERS = ("informative", "probability")


@dataclass(frozen=True, repr=False)
class Prediction:
    """What `predict` returns. The arrays are n × K, in the data set's order."""

    data: Dataset
    method: str
    boundary: str
    seed: int
    probabilities: Floats
    """Known pairs have 1."""
    calls: Mask
    """Known pairs, and those in `data.stated`, are not calls."""
    has_evidence: Mapping[str, Mask]
    """For each aspect, the proteins that another protein's label can reach through some evidence."""
    expected_precision: float | None
    """The share of the calls for unannotated proteins that should be right; None if it is unknown."""
    quality: HeldOutQuality
    network_weights: Mapping[str, float]
    """Each network's share, summing to 1. Only the ensemble learns them."""
    evidence_weights: Mapping[str, float]
    """Likewise, each kind of evidence's share of the kernel."""
    models: tuple[tuple[Part, Model], ...]

    def __repr__(self) -> str:
        return f"<Prediction by {self.method}: {self.calls.sum():,} calls on {self.data!r}>"

    def to_frame(self, top: int = 10, proteins: Any = None, order: str = "informative") -> pl.DataFrame:
        """Each protein's best `top` new terms and every call, as in `predictions.tsv`.

        With a hierarchy, "informative" ranks by probability times information content, and puts last
        the terms that a better answer implies. Otherwise, as with "probability", the likeliest lead.
        """
        from lnpc.prediction.shortlist import shortlist

        return shortlist(self, top, proteins, order)
