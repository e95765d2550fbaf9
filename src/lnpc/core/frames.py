"""Matrices that come as pandas frames, whose rows and columns are matched by name and not by place."""

from collections.abc import Iterable
from typing import Any

from lnpc.base.errors import InputError


def names_along(axis: int, matrices: Iterable[Any]) -> Any:
    """The names of the first frame that has some on an axis, or None."""
    return next((names for matrix in matrices if (names := _names(matrix, axis)) is not None), None)


def aligned(what: str, matrix: Any, *wanted: Any) -> Any:
    """A frame with its rows, and then its columns, in the `wanted` orders. Anything else as it is."""
    for axis, order in enumerate(wanted):
        if (names := _names(matrix, axis)) is None or order is None:
            continue
        if odd := [*names[names.duplicated()], *names.symmetric_difference(order)]:
            raise InputError(
                f"the {('rows', 'columns')[axis]} of {what} must have the same names as the other frames, "
                f"each once, and {odd[0]!r} does not; lnpc.load matches tables that differ"
            )
        matrix = matrix.reindex(order, axis=axis)
    return matrix


def _names(matrix: Any, axis: int) -> Any:
    if not hasattr(matrix, "axes") or len(matrix.axes) != 2:
        return None
    names = matrix.axes[axis]
    return None if list(names) == list(range(len(names))) else names  # pandas numbers what has no name
