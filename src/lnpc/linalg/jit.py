"""How every Numba kernel is compiled, and two things that Numba has no word for."""

import logging
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic

from lnpc.base.threads import BLOCK

CACHE_LINE = 64
# Reordering sums lets loops vectorise. NaN and infinity keep their meaning, so a failure stays visible.
_OPTIONS = {"nogil": True, "fastmath": {"reassoc", "contract", "nsz", "arcp"}, "error_model": "numpy"}


class _FirstCompilation(event.Listener):
    """Explains, once, why a first run is slow."""

    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("lnpc."):
            self.said = True
            logging.getLogger("lnpc").warning(
                "Compiling numerical code for this machine; later runs reuse it."
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _FirstCompilation())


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


@intrinsic
def prefetch_row(_: Any, block: Any, row: Any) -> Any:
    """Ask the processor to start loading a row of a block."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        word, pointer, size = ir.IntType(32), ir.IntType(8).as_pointer(), BLOCK * block.dtype.bitwidth // 8
        signature = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        prefetch = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        data = builder.bitcast(context.make_array(block)(context, builder, arguments[0]).data, pointer)
        index = context.cast(builder, arguments[1], row, numba.intp)
        start = builder.gep(data, [builder.mul(index, index.type(size))])
        for offset in range(0, size, CACHE_LINE):  # for reading, to every level of the data cache
            builder.call(prefetch, [builder.gep(start, [word(offset)]), word(0), word(3), word(1)])

    return numba.void(block, row), build
