"""How every Numba kernel is compiled."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import cgutils
from numba.extending import intrinsic

from lnpc.threads import BLOCK

# Reordering sums lets loops vectorise. NaN and infinity keep their meaning, so a failure stays visible.
_OPTIONS = {"nogil": True, "fastmath": {"reassoc", "contract", "nsz", "arcp"}, "error_model": "numpy"}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, without the GIL. A kernel may call only kernels of its own file.

    Numba's cache would keep stale code from a callee in another file.
    """
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no folder is writable, so compile in every process
        return numba.njit(**_OPTIONS)(function)


@intrinsic
def row_on_stack(_: Any, like: Any) -> Any:
    """Room for one row of a block, of the type of `like`. Unlike an array, it can stay in registers."""

    def build(context: Any, builder: Any, *_: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_data_type(like.dtype), BLOCK)

    return numba.types.CPointer(like.dtype)(like), build
