"""How far each annotated protein's labels move another protein's scores.

A linear model scores protein i for term t as Σⱼ gᵢⱼ·yⱼₜ, up to a scale and a shift for each term. The
influences gᵢⱼ are the same for every term, so one row of them explains all of a protein's predictions.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Sparse, cells_of, unpacked
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset, Part
from lnpc.linalg.picking import strongest
from lnpc.linalg.rows import reciprocal, row_numbers, scale_rows
from lnpc.methods.ensemble import influence as kernel

if TYPE_CHECKING:
    from lnpc.linalg.cg import System
    from lnpc.methods import Model
    from lnpc.prediction.result import Prediction

INFLUENTIAL = 100  # the annotated proteins that are looked at for each protein
SHOWN_TO = 1e-3  # the precision of the shares in an explanation


def stored_evidence(prediction: Prediction) -> dict[str, Any]:
    """What must be kept of the models to explain their predictions without refitting.

    Each array is named `COLUMN.KIND.NAME`, after the first term of the model's part.
    """
    return {
        f"{part.columns[0]}.{name}": array
        for part, model in prediction.models
        for name, array in _arrays_of(model, part.data).items()
    }


def _arrays_of(model: Model, data: Dataset) -> dict[str, Any]:
    from lnpc.methods.ensemble.model import Ensemble
    from lnpc.methods.ensemble.transfer import Transfer
    from lnpc.methods.lnp import Partition

    if isinstance(model, Ensemble | Transfer):
        return {f"kernel.{name}": array for name, array in kernel.stored(model).items()}
    if isinstance(model, Partition):
        system = model.system
        arrays = {"diagonal": system.diagonal, "factor": system.factor.toarray(), "signs": system.signs}
        return {f"laplacian.{name}": array for name, array in arrays.items()}
    if weights := getattr(model, "evidence_weights", None):
        return {"context.evidence_weights": np.array([weights.get(name, 0) for name in data.evidence])}
    return {}


@dataclass(frozen=True)
class Influence:
    """The influences within one part of a data set. As context, direct neighbours stand in for them."""

    data: Dataset
    kind: str = "context"
    arrays: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def stored_for(cls, part: Part, stored: Mapping[str, Any]) -> Influence:
        """Pick a part's arrays out of what `stored_evidence` gave."""
        own = [name.split(".", 2) for name in stored if name.startswith(f"{part.columns[0]}.")]
        if not own:
            return cls(part.data)
        return cls(part.data, own[0][1], {pieces[2]: stored[".".join(pieces)] for pieces in own})

    @property
    def steps_per_protein(self) -> int:
        """Roughly what a solve for one protein costs; 0 where none is needed."""
        if self.kind == "context" or "weights" in self.arrays:
            return 0
        passes = 5 if self.kind == "kernel" else 1
        return passes * (self.data.adjacency.nnz + 20 * len(self.data.proteins))

    @property
    def evidence_weights(self) -> Floats:
        """The weight of each kind of evidence in the model. Those that learn none use the first alone."""
        return self.arrays.get("evidence_weights", np.eye(len(self.data.evidence))[0])

    @cached_property
    def optional_shares(self) -> dict[int, Sparse]:
        """By its number, the share in each likely pair of each kind that the influences leave out."""
        numbers = (n for n in range(len(self.data.evidence)) if f"share{n}.indptr" in self.arrays)
        return {number: unpacked(f"share{number}", self.arrays) for number in numbers}

    def strongest_on(self, rows: Ints) -> tuple[Ints, Floats]:
        """For each protein, the other annotated proteins of most influence, and their shares of it."""
        matrix = self._rows(rows)
        counted = self.data.annotated[matrix.indices] & (matrix.indices != rows[row_numbers(matrix)])
        matrix.data = matrix.data * counted
        sources, weights = strongest(matrix, INFLUENTIAL)
        totals = weights.sum(axis=1, keepdims=True)
        return sources, weights / np.where(totals > 0, totals, 1)

    def solved(self, rows: Ints, tolerance: float = 1e-4) -> Floats:
        """LNP's and LNPC's gᵢⱼ, a row for each protein i: its score is Σⱼ gᵢⱼ·eⱼ exactly.

        The score is A⁻¹e less its mean, and A is symmetric, so gᵢ = A⁻¹(δᵢ − 1/n). As e sums to zero a
        constant may be added; the one chosen gives the median annotated protein no influence.
        """
        from lnpc.linalg.cg import solve

        size = len(self.data.proteins)
        impulses = np.full((size, len(rows)), -1 / size, np.float32)
        impulses[rows, np.arange(len(rows))] += 1
        influences = solve(self._system, impulses, tolerance).T.copy()
        annotated = influences[:, self.data.annotated]
        middle = (annotated.shape[1] - 1) // 2
        annotated.partition(middle)
        return influences - annotated[:, [middle]]

    def _rows(self, rows: Ints) -> Sparse:
        if self.kind == "kernel":
            return kernel.influence_on(self.arrays, self.data, rows)
        if self.kind == "laplacian":
            pieces = in_parallel(lambda some: self._peaks(rows[some]), blocks(len(rows)), "Tracing evidence")
            return sparse.vstack(pieces, format="csr")
        context = sparse.csr_array((len(rows), len(self.data.proteins)))
        for weight, evidence in zip(self.evidence_weights, self.data.evidence.values(), strict=True):
            if weight:
                near = evidence.neighbours[rows]
                context += scale_rows(near, weight * reciprocal(near.sum(axis=1)))
        return context

    def _peaks(self, rows: Ints) -> Sparse:
        influences = self.solved(rows, SHOWN_TO) * self.data.annotated
        place = -min(INFLUENTIAL + 1, influences.shape[1])  # one more, for the protein itself
        least = np.maximum(np.partition(influences, place)[:, [place]], np.finfo(np.float32).tiny)
        cells = cells_of(influences >= least)
        return sparse.csr_array((influences[cells], cells), shape=influences.shape)

    @cached_property
    def _system(self) -> System:
        from lnpc.linalg.cg import System

        arrays = self.arrays
        return System(arrays["diagonal"], self.data.adjacency, arrays["factor"], arrays["signs"])
