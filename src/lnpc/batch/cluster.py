"""Run calls on Dask, and again where a worker dies."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from lnpc.base.errors import InputError
from lnpc.batch.jobs import Outcome

if TYPE_CHECKING:
    from distributed import Client

LOOPBACK = "127.0.0.1"

# The terminal sends Ctrl-C to the workers too, and each would print a traceback. The cluster stops them.
_IGNORE_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"
_DIED = Outcome("failed", error="its worker died every time, perhaps for lack of memory")


@contextmanager
def connected(scheduler: str | None, workers: int) -> Iterator[Client]:
    """A client of `scheduler`, or of a new cluster of `workers` processes that listens on loopback only."""
    try:
        import cryptography  # noqa: F401  (Dask makes the keys with it)
        from distributed import Client, LocalCluster
    except ImportError:
        raise InputError(
            "a batch needs Dask and cryptography: install lnpc with its `cluster` extra"
        ) from None
    with ExitStack() as stack:
        if not scheduler:
            cluster = LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host=LOOPBACK,
                security=True,  # throwaway TLS keys, since other users of the machine share its loopback
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": f"{LOOPBACK}:0"},  # its health check listens anyway
                memory_limit=0,  # an equal share would kill a large genome that fits beside small ones
                preload=[_IGNORE_CTRL_C],
                silence_logs=logging.CRITICAL,
            )
            stack.enter_context(cluster)
        try:
            client = Client(scheduler or cluster, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach the scheduler at {scheduler}: {error}") from None
        yield stack.enter_context(client)


def outcomes(client: Client, calls: Mapping[str, Callable[[], Outcome]]) -> Iterator[tuple[str, Outcome]]:
    """Each call's name and outcome, as they finish."""
    suspects = []
    for name, outcome in _submitted(client, calls):
        if outcome is _DIED:
            suspects.append(name)
        else:
            yield name, outcome
    # Dask gives up on a job after several deaths of its worker, but it also blames the jobs that were
    # only waiting there. Alone, a job answers for itself.
    for name in suspects:
        yield from _submitted(client, {name: calls[name]})


def _submitted(client: Client, calls: Mapping[str, Callable[[], Outcome]]) -> Iterator[tuple[str, Outcome]]:
    from distributed import KilledWorker, as_completed

    names = {client.submit(call, pure=False): name for name, call in calls.items()}
    for future in as_completed(names, loop=client.loop):
        try:
            outcome = future.result()
        except KilledWorker:
            outcome = _DIED
        except Exception as error:  # such as a lost scheduler, or a worker without lnpc
            outcome = Outcome.failure(error)
        yield names.pop(future), outcome
