"""Which annotated proteins the ensemble's main estimate for a protein rests on, and how much."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Ints, Sparse, packed
from lnpc.core.dataset import Dataset

SOLVED_PENALTY, SOLVED_TOLERANCE = 1.0, 1e-3


def stored(model: Any) -> dict[str, Any]:
    """The arrays from which `influence_on` answers without the fitted model."""
    arrays = {
        "evidence_weights": np.array([model.evidence_weights.get(name, 0) for name in model.data.evidence])
    }
    for number, name in enumerate(model.data.evidence):
        if name in model.optional_shares:
            arrays |= packed(f"share{number}", model.optional_shares[name])
    strongest = model.strongest
    return arrays | {"starts": strongest.indptr, "sources": strongest.indices, "weights": strongest.data}


def influence_on(arrays: Mapping[str, Any], data: Dataset, rows: Ints) -> Sparse:
    """len(rows) × n: the strongest weights hᵢⱼ in the estimate p + Σⱼ hᵢⱼ(yⱼ − p), for a part's data."""
    size = len(data.proteins)
    if "weights" in arrays:
        return sparse.csr_array((arrays["weights"], arrays["sources"], arrays["starts"]), (size, size))[rows]
    return _solved(arrays, data, np.asarray(rows))


def _solved(arrays: Mapping[str, Any], data: Dataset, rows: Ints) -> Sparse:
    """A large run of release 0.1.0 holds no weights. It regressed on the whole of K₁, so this does too."""
    from lnpc.base.threads import blocks, in_parallel
    from lnpc.linalg.cg import System, solve
    from lnpc.linalg.neighbours import strongest_entries
    from lnpc.linalg.products import multiply
    from lnpc.methods.ensemble.mixture import Mixture
    from lnpc.methods.ensemble.weights import STRONGEST

    factor = Mixture(data, arrays).factor
    known = sparse.diags_array(data.annotated, dtype=np.float32, format="csr") @ factor
    system = System(np.full(len(data.proteins), SOLVED_PENALTY), factor=known)

    def weigh(chosen: Ints) -> Sparse:
        # The whole fit's weights, rescaled by 1 / (1 − hᵢᵢ), are those of the fit without protein i.
        weights = solve(system, multiply(known, factor[chosen].T.toarray()), SOLVED_TOLERANCE).T.copy()
        own = np.arange(len(chosen)), chosen
        weights /= 1 - weights[own][:, None]
        weights[own] = 0
        return strongest_entries(weights, STRONGEST)

    pieces = in_parallel(weigh, [rows[block] for block in blocks(len(rows))], "Tracing evidence")
    return sparse.vstack([sparse.csr_array((0, len(data.proteins))), *pieces], format="csr")
