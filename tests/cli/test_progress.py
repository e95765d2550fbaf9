import sys
from types import SimpleNamespace

import pytest

from lnpc.base import progress
from lnpc.cli import terminal


@pytest.fixture
def work(monkeypatch):
    """Runs `done` pieces of a step, each taking `seconds` on a pretended clock."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    for module in progress, terminal:
        monkeypatch.setattr(module, "time", clock)

    def run(done, total, seconds):
        with terminal.progress_shown(), progress.step("Embedding", total) as advance:
            for _ in range(done):
                clock.now += seconds
                advance()

    return run


def test_a_log_gets_a_line_now_and_then_with_the_time_left(work, capsys):
    work(8, 8, 15)
    assert capsys.readouterr().err.splitlines() == [
        "Embedding: 25%, about 0:01:30 left",
        "Embedding: 50%, about 0:01:00 left",
        "Embedding: 75%, about 0:00:30 left",
    ]


@pytest.mark.parametrize(("total", "seconds"), [(8, 1), (None, 60)])
def test_a_short_or_uncounted_step_leaves_no_line(work, capsys, total, seconds):
    work(8, total, seconds)
    assert capsys.readouterr().err == ""


def test_a_bar_shows_the_time_left(work, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("rich.progress.Progress.remove_task", lambda self, task: None)  # for a last drawing
    work(2, 8, 15)
    assert "about 0:01:30 left" in capsys.readouterr().err
