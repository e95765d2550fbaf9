"""Long steps announce themselves here. Nothing is shown unless a display is installed."""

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
