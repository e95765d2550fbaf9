"""One bound on the threads of Numba's kernels, BLAS and Polars, and the pool that runs blocks of work."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController, threadpool_limits

from lnpc.base import progress
from lnpc.base.errors import InputError, LnpcError

Item = TypeVar("Item")
Result = TypeVar("Result")

BLOCK = 64  # terms solved together: a row of a block is four cache lines
THREAD_VARIABLES = "POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"

_limit: int | None = None
_limiters: list[Any] = []
_limiters_lock = Lock()
_polars_had_threads = _polars_lost_threads = False


def set_threads(count: int | None = None) -> None:
    """Use at most `count` threads; by default, the process's CPU allowance.

    Polars fixes its pool when it is imported, so call this before reading any file.

    Args:
        count: at least 1. It bounds lnpc's own kernels, BLAS and Polars alike.

    Example:
        >>> set_threads(1)  # doctest: +SKIP
    """
    global _limit
    if count is not None and count < 1:
        raise InputError(f"the number of threads must be at least 1, not {count}")
    _limit = count
    # The variables bind the libraries that are not loaded yet, and the call those that are.
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(thread_count())))
    threadpool_limits(thread_count())


def thread_count() -> int:
    """The threads that lnpc may use."""
    return min(_limit or _allowance(), _allowance())


def blocks(count: int, width: int = BLOCK) -> list[slice]:
    """Cut `range(count)` into consecutive slices."""
    return [slice(start, min(start + width, count)) for start in range(0, count, width)]


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], description: str) -> list[Result]:
    """Apply `work` to each item on a pool of threads, keeping their order.

    `work` should spend its time in NumPy or in kernels that release the GIL, and not call this again.
    """
    queue = list(items)
    results = []
    with (
        progress.step(description, len(queue)) as advance,
        serial_blas(),
        ThreadPoolExecutor(thread_count()) as pool,
    ):
        # An error or Ctrl-C closes the iterator, which cancels the items that have not started.
        for result in pool.map(work, queue):
            results.append(result)
            advance()
    return results


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS on the calling thread. Its own threads would make rounding depend on their number."""
    # The limit is the whole process's, so only the last caller to leave may restore it.
    with _limiters_lock:
        _limiters.append(_blas().limit(limits=1))
    try:
        yield
    finally:
        with _limiters_lock:
            _limiters.pop().restore_original_limits()


def require_polars() -> None:
    """Refuse in a forked child, where Polars would wait for ever for its parent's threads."""
    if _polars_lost_threads:
        raise LnpcError(
            "this process was forked after its parent had used Polars, whose threads do not survive a fork: "
            'start processes with multiprocessing.get_context("spawn") or "forkserver"'
        )


def _before_fork() -> None:
    global _polars_had_threads
    for name in Path("/proc/self/task").glob("*/comm"):
        with suppress(OSError):  # the thread has just ended
            _polars_had_threads |= re.match(rb"polars-\d|async-executor", name.read_bytes()) is not None


def _in_forked_child() -> None:
    global _polars_lost_threads, _limiters_lock
    _polars_lost_threads, _limiters_lock = _polars_had_threads, Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_forked_child)


@cache
def _allowance() -> int:
    from joblib import cpu_count  # knows of affinity masks and container quotas

    return int(cpu_count())


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  (SciPy has its own BLAS, which must be loaded to be found)

    return ThreadpoolController()
