"""Long steps announce themselves here. Nothing is shown unless a display is installed."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


def step(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Open a step; call what it yields once for each of `total` finished pieces."""
    display = _display.get()
    return display(description, total) if display else nullcontext(lambda: None)


@contextmanager
def shown_on(display: Display) -> Iterator[None]:
    """Send the steps of this thread to `display`."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


class Pace:
    """Foretells the end of a step from its mean speed so far."""

    def __init__(self, total: int | None) -> None:
        self.share = 0.0
        self._total, self._done, self._started = total, 0, time.monotonic()

    def advance(self) -> float:
        """Count a finished piece. Returns the seconds left, or zero if the total is unknown."""
        self._done += 1
        self.share = min(self._done / self._total, 1) if self._total else 1
        return (time.monotonic() - self._started) * (1 / self.share - 1)
