"""Let a request to stop tidy up first, or wait for a step that must not be cut in two."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

_TERMINATING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """Turn the signals that would end the process on the spot into `SystemExit`."""

    def unwind(number: int, frame: Any) -> None:
        raise SystemExit(128 + number)

    with _handled([number for number in _TERMINATING if signal.getsignal(number) == signal.SIG_DFL], unwind):
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C and termination back until the block ends."""
    held: list[int] = []
    try:
        with _handled([signal.SIGINT, *_TERMINATING], lambda number, frame: held.append(number)):
            yield
    finally:
        for number in held:
            signal.raise_signal(number)


@contextmanager
def _handled(numbers: Iterable[int], handler: Callable[[int, Any], None]) -> Iterator[None]:
    # Only the main thread may set handlers, and only it is interrupted.
    on_main_thread = threading.current_thread() is threading.main_thread()
    earlier = {number: signal.signal(number, handler) for number in numbers if on_main_thread}
    try:
        yield
    finally:
        for number, previous in earlier.items():
            signal.signal(number, previous)
