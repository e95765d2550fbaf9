"""The networks of a data set as matrices, with what its folds can share."""

from collections.abc import Callable, Mapping
from functools import cached_property
from threading import RLock
from types import MappingProxyType
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Ints, Sparse
from lnpc.base.errors import InputError
from lnpc.linalg.rows import frozen

Derived = TypeVar("Derived")


class Graph:
    """Named networks over the same proteins: symmetric, with positive weights and no self-links.

    `size` is the number of proteins where there is no network.
    """

    def __init__(self, networks: Mapping[str, Any], size: int) -> None:
        cleaned = {name: _undirected(name, matrix) for name, matrix in networks.items()}
        sizes = sorted({matrix.shape[0] for matrix in cleaned.values()}) or [size]
        if len(sizes) > 1:
            raise InputError(f"the networks must be aligned on the same proteins, but have {sizes} rows")
        self.networks: Mapping[str, Sparse] = MappingProxyType(cleaned)
        self.size: int = sizes[0]
        self._derived: dict[Callable[[Graph], Any], Any] = {}
        self._lock = RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph, (dict(self.networks), self.size)

    @cached_property
    def adjacency(self) -> Sparse:
        """The one network, or the sum of several scaled to equal total weight."""
        linked = [matrix for matrix in self.networks.values() if matrix.nnz]
        if len(linked) < 2:
            return linked[0] if linked else frozen(sparse.csr_array((self.size, self.size)))
        mean_total = np.mean([matrix.sum() for matrix in linked])
        scaled = [matrix * (mean_total / matrix.sum()) for matrix in linked]
        return frozen(sum(scaled[1:], scaled[0]))

    @cached_property
    def degrees(self) -> Ints:
        """The number of links of each protein."""
        return np.diff(self.adjacency.indptr)

    @cached_property
    def components(self) -> Ints:
        """The number of each protein's connected component."""
        from scipy.sparse.csgraph import connected_components

        # The matrix is symmetric, so its strong components are the same, and need no transpose.
        return connected_components(self.adjacency, connection="strong")[1]

    def derived(self, compute: Callable[["Graph"], Derived]) -> Derived:
        """`compute(self)`, done once for all folds and aspects. Pass a module-level function."""
        with self._lock:
            if compute not in self._derived:
                self._derived[compute] = compute(self)
            return self._derived[compute]


def _undirected(name: str, given: Any) -> Sparse:
    try:
        matrix = sparse.csr_array(given, dtype=np.float64, copy=True)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a numeric matrix; lnpc.load reads files and tables") from error
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.shape[0]:
        raise InputError(f"{name} must be a square matrix with at least one row, not of shape {matrix.shape}")
    if not np.isfinite(matrix.data).all() or (matrix.data < 0).any():
        raise InputError(f"{name} has a weight that is negative, infinite or not a number")
    matrix = matrix.maximum(matrix.T)
    return frozen(matrix - sparse.diags_array(matrix.diagonal(), format="csr"))
