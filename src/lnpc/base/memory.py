"""The limit of `ulimit -v`. Polars and BLAS abort when they meet it, so lnpc stops short of it."""

import ctypes
from contextlib import suppress

import psutil

from lnpc.base.errors import InputError

_M_ARENA_MAX = -8  # from glibc's malloc.h


def address_space_left() -> int | None:
    """The bytes that this process may still map; None if it has no such limit."""
    process = psutil.Process()
    limit = process.rlimit(psutil.RLIMIT_AS)[0] if hasattr(psutil, "RLIMIT_AS") else -1
    return None if limit < 0 else max(limit - int(process.memory_info().vms), 0)


def require_address_space(needed: int, task: str) -> None:
    """Refuse a task that would take the process past its limit."""
    if (left := address_space_left()) is None:
        return
    with suppress(AttributeError):  # glibc would reserve 64 MB for every thread, and leave most of it unused
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    if needed > left:
        raise InputError(
            f"{task} needs about {needed / 1e9:.2f} GB of memory, and the limit of `ulimit -v` leaves "
            f"{left / 1e9:.2f} GB: raise the limit"
        )
