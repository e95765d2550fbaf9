"""Messages and progress, on standard error."""

import math
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TextIO

from lnpc.base import progress

QUIET_SECONDS = 30  # between lines of progress in a log; a shorter step leaves none
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """Spell out the characters by which a name could steer the terminal."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(text: str, file: TextIO | None = None) -> None:
    """Print text as it is, never as markup."""
    file = file or sys.stderr
    encoding = file.encoding or "utf-8"  # a pipe on Windows has few characters
    print(plain(text).encode(encoding, "backslashreplace").decode(encoding), file=file)


@contextmanager
def progress_shown() -> Iterator[None]:
    """Show the steps of the work: as bars that vanish on a terminal, and elsewhere as a line now and then."""
    if not sys.stderr.isatty():
        with progress.shown_on(_logged):
            yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[left]}"),
    )
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    bars = Progress(*columns, console=console, transient=True, redirect_stdout=False)

    @contextmanager
    def display(description: str, total: int | None) -> Iterator[progress.Advance]:
        task = bars.add_task(plain(description), total=total, left="")
        pace = progress.Pace(total)
        try:
            bars.start()
            yield lambda: bars.update(task, advance=1, left=_time_left(pace.advance()))
        finally:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()

    try:
        with progress.shown_on(display):
            yield
    finally:
        bars.stop()  # wherever Ctrl-C struck, the cursor comes back


@contextmanager
def _logged(description: str, total: int | None) -> Iterator[progress.Advance]:
    pace, said_at = progress.Pace(total), time.monotonic()

    def advance() -> None:
        nonlocal said_at
        left = pace.advance()
        if left and time.monotonic() - said_at >= QUIET_SECONDS:
            said_at = time.monotonic()
            say(f"{description}: {pace.share:.0%}, {_time_left(left)}")

    yield advance


def _time_left(seconds: float) -> str:
    return f"about {timedelta(seconds=math.ceil(seconds))} left" if seconds else ""
