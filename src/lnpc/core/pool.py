"""Work that the aspects of a data set share, since most annotated proteins are annotated in all of them."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from lnpc.base.arrays import Mask

Result = TypeVar("Result")

LEAST_OVERLAP = 0.6  # of all the annotated proteins; a smaller aspect is quicker on its own


class Pool:
    def __init__(self, masks: Sequence[Mask]) -> None:
        everyone = np.count_nonzero(np.any(masks, axis=0))
        self._masks = [mask for mask in masks if mask.sum() >= LEAST_OVERLAP * everyone]
        self._waiting, self._result = len(self._masks), None

    def __reduce__(self) -> tuple[Any, ...]:
        return Pool, (self._masks,)

    def union_for(self, annotated: Mask) -> Mask | None:
        """The annotated proteins of all the aspects that share, if this is one of several."""
        member = len(self._masks) > 1 and any(np.array_equal(annotated, mask) for mask in self._masks)
        return np.any(self._masks, axis=0) if member else None

    def take(self, compute: Callable[[], Result]) -> Result:
        """The shared result. It is computed for the first aspect, and let go after the last."""
        result: Any = compute() if self._result is None else self._result
        self._waiting -= 1
        self._result = result if self._waiting > 0 else None
        return result
