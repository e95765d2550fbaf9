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
    """What `predict` returns. The arrays are n × K, in the data set's order.

    Example:
        >>> import lnpc
        >>> lnpc.predict(lnpc.example(proteins=200, terms=6), "lnp").calls.shape
        (200, 6)
    """

    data: Dataset
    method: str
    population: str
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
    further_precision: float | None
    """Likewise, of the calls of further functions for annotated proteins."""
    at_chance: tuple[str, ...]
    """The aspects in which held-out proteins were predicted no better than by chance. They have no calls."""
    quality: HeldOutQuality
    network_weights: Mapping[str, float]
    """Each network's share, summing to 1. Only the ensemble learns them."""
    evidence_weights: Mapping[str, float]
    """Likewise, each kind of evidence's share of the kernel."""
    models: tuple[tuple[Part, Model], ...]

    def __repr__(self) -> str:
        return f"<Prediction by {self.method}: {self.calls.sum():,} calls on {self.data!r}>"

    def to_frame(self, top: int = 10, proteins: Any = None, order: str = "informative") -> pl.DataFrame:
        """Every call, each protein's best new terms and each term's best proteins.

        Args:
            top: how many of the best to list.
            proteins: the names, row numbers or mask of the only proteins to list, without the terms' best.
            order: with a hierarchy, "informative" puts a protein's specific calls first, and then ranks by
                probability times information content. Otherwise, as with "probability", the likeliest lead.

        Returns:
            The rows of `predictions.tsv`.

        Example:
            >>> import lnpc
            >>> result = lnpc.predict(lnpc.example(proteins=200, terms=6), "lnp")
            >>> result.to_frame(2, ["SYN007"])["rank"].to_list()[:2]
            [1, 2]
        """
        from lnpc.prediction.shortlist import shortlist

        return shortlist(self, top, proteins, order).to_frame()
