"""Short names for the array types, and sparse matrices as plain arrays."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = sparse.csr_array


def packed(name: str, matrix: Sparse) -> dict[str, Any]:
    """A matrix as the arrays of its compressed rows. One of true and false needs no values."""
    parts = "indptr", "indices", "shape", *(() if matrix.dtype == bool else ("data",))
    return {f"{name}.{part}": np.asarray(getattr(matrix, part)) for part in parts}


def unpacked(name: str, arrays: Mapping[str, Any], columns: int | None = None) -> Sparse:
    """The reverse of `packed`. With `columns`, the arrays need not hold the shape."""
    indptr, indices = arrays[f"{name}.indptr"], arrays[f"{name}.indices"]
    values = arrays.get(f"{name}.data", np.ones(len(indices), bool))
    width = int(arrays[f"{name}.shape"][1]) if columns is None else columns
    matrix = sparse.csr_array((values, indices, indptr), shape=(len(indptr) - 1, width))
    matrix.check_format()  # compiled code trusts the indices
    return matrix


def cells_of(mask: Mask) -> tuple[Ints, Ints]:
    """`np.nonzero` for a matrix, several times quicker."""
    return np.divmod(np.flatnonzero(mask), mask.shape[1])
