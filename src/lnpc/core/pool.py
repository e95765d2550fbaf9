"""Work that the aspects of a data set share, since most annotated proteins are annotated in all of them."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from lnpc.base.arrays import Mask

Result = TypeVar("Result")

LEAST_OVERLAP = 0.6  # of all the annotated proteins; a smaller aspect is quicker on its own
MOST_ASPECTS = 3  # more cut the proteins into too many small sets


class Pool:
    def __init__(self, masks: Sequence[Mask]) -> None:
        everyone = np.count_nonzero(np.any(masks, axis=0))
        self._masks = [mask for mask in masks if mask.sum() >= LEAST_OVERLAP * everyone][:MOST_ASPECTS]
        self._waiting, self._result = len(self._masks), None

    def __reduce__(self) -> tuple[Any, ...]:
        return Pool, (self._masks,)

    def shared_with(self, annotated: Mask) -> list[Mask]:
        """The annotated proteins of each aspect that shares, if this is one of several."""
        member = len(self._masks) > 1 and any(np.array_equal(annotated, mask) for mask in self._masks)
        return self._masks if member else []

    def take(self, compute: Callable[[], Result]) -> Result:
        """The shared result. It is computed for the first aspect, and let go after the last."""
        result: Any = compute() if self._result is None else self._result
        self._waiting -= 1
        self._result = result if self._waiting > 0 else None
        return result
