import errno
import itertools
import json
import os
import signal
import subprocess
import sys
import textwrap
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest

from lnpc import InputError, LnpcError
from lnpc.base import threads
from lnpc.base.files import checksum
from lnpc.runs.folder import check_writable, new_run
from lnpc.runs.record import read_record


def write_run(folder, files, command="test", **record):
    with new_run(folder, {"command": command, **record}) as staging:
        for name, text in files.items():
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_text(text)


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


@pytest.fixture
def earlier(tmp_path):
    folder = tmp_path / "out"
    write_run(folder, {"a.tsv": "old a", "inner/b.tsv": "old b"})
    (folder / "notes.txt").write_text("mine")
    return folder


def test_the_record_is_strict_json_with_versions_and_checksums(tmp_path):
    record = {"path": Path("x"), "values": np.array([1.5, np.nan]), "count": np.int64(3)}
    with new_run(tmp_path, record) as staging:
        (staging / "a.tsv").write_text("a")
        record["late"] = True
    saved = read_record(tmp_path)
    assert (saved["path"], saved["values"], saved["count"], saved["late"]) == ("x", [1.5, None], 3, True)
    assert saved["versions"]["numpy"] == np.__version__
    assert saved["outputs"] == {"a.tsv": checksum(tmp_path / "a.tsv")}


def test_a_run_replaces_the_earlier_one_and_nothing_else(earlier):
    write_run(earlier, {"a.tsv": "new a"})
    assert set(contents(earlier)) == {"a.tsv", "notes.txt", "run.json"}
    assert (earlier / "a.tsv").read_text() == "new a"


@pytest.mark.parametrize("error", [ValueError(), KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_a_failure_leaves_the_earlier_run_and_no_new_folder(earlier, tmp_path, error):
    before = contents(tmp_path)
    for folder in (earlier, tmp_path / "new" / "deep"):
        expected = LnpcError if isinstance(error, OSError) else type(error)
        with pytest.raises(expected), new_run(folder, {}) as staging:
            (staging / "a.tsv").write_text("half")
            raise error
    assert contents(tmp_path) == before


def refuse(*_, **__):
    raise OSError(errno.EPERM, "Operation not permitted")


@pytest.mark.parametrize("lacking", [None, "symlink_to", "hardlink_to"])
@pytest.mark.parametrize("failing", range(5))
def test_a_failure_of_any_move_is_undone(earlier, monkeypatch, failing, lacking):
    before, replace, moves = contents(earlier), Path.replace, itertools.count()

    def faulty(source, target):
        if next(moves) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", faulty)
    if lacking:
        monkeypatch.setattr(Path, lacking, refuse)
    with pytest.raises(LnpcError, match="No space left"):
        write_run(earlier, {"a.tsv": "new a", "other/c.tsv": "c"})
    assert contents(earlier) == before
    write_run(earlier, {"a.tsv": "new a", "other/c.tsv": "c"})
    assert set(contents(earlier)) == {"a.tsv", "other", "other/c.tsv", "notes.txt", "run.json"}


def killed_at(step, folder, files):
    """Write a run in a child process that is killed just before its `step`-th change to the disk."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    try:
        steps, changes = itertools.count(), {"os.rename", "os.link", "os.symlink", "os.remove", "os.rmdir"}
        sys.addaudithook(lambda event, _: event in changes and next(steps) == step and signal.raise_signal(9))
        threads._polars_lost_threads = False  # no table is written here
        write_run(folder, files)
    finally:
        os._exit(0)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_at_any_moment_leaves_one_whole_run_and_the_users_files(tmp_path):
    old, new = {"a.tsv": "old a", "inner/b.tsv": "old b"}, {"a.tsv": "new a", "other/c.tsv": "new c"}
    own, found = {"notes.txt": "mine", "inner/plot.png": "mine too"}, []
    for step in itertools.count():
        folder = tmp_path / str(step)
        write_run(folder, old)
        for name, text in own.items():
            (folder / name).write_text(text)
        if not killed_at(step, folder, new):
            break
        shown = {name: (folder / name).read_text() for name in old | new if (folder / name).exists()}
        assert shown in (old, new)
        assert read_record(folder)["outputs"] == {name: checksum(folder / name) for name in shown}
        found.append(shown)
        check_writable(folder, "test")  # as the next run does first
        files = {
            name: text.decode() for name, text in contents(folder).items() if text and name != "run.json"
        }
        assert files == shown | own
        assert not any(path.is_symlink() or path.name[0] == "." for path in folder.rglob("*"))
    assert old in found and new in found


@pytest.mark.parametrize(
    ("first", "second", "refused"),
    [
        ("predict", "rank", True),
        ("rank", "evaluate", True),
        ("predict", "demo", True),
        ("demo", "predict", False),
    ],
)
def test_another_commands_run_is_not_replaced(tmp_path, first, second, refused):
    def write(command):
        write_run(
            tmp_path, {"a.tsv": command}, command.replace("demo", "predict"), synthetic=command == "demo"
        )

    write(first)
    for attempt in (lambda: check_writable(tmp_path, second), lambda: write(second)):
        with pytest.raises(InputError, match=f"results of `lnpc {first}`") if refused else nullcontext():
            attempt()
    assert (tmp_path / "a.tsv").read_text() == (first if refused else second)


def test_ctrl_c_waits_for_the_moves_to_end(earlier, monkeypatch):
    rename = Path.replace

    def interrupted(source, target):
        signal.raise_signal(signal.SIGINT)
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # background shells ignore it
    try:
        with pytest.raises(KeyboardInterrupt):
            write_run(earlier, {"a.tsv": "new a", "c.tsv": "c"})
    finally:
        signal.signal(signal.SIGINT, previous)
    assert set(contents(earlier)) == {"a.tsv", "c.tsv", "notes.txt", "run.json"}
    assert set(read_record(earlier)["outputs"]) == {"a.tsv", "c.tsv"}


def stop_while_writing(folder, number):
    script = f"""
        import signal, sys
        from lnpc.runs.folder import new_run
        with new_run(sys.argv[1], {{}}) as staging:
            (staging / "a.tsv").write_text("half")
            signal.raise_signal({int(number)})
    """
    return subprocess.run([sys.executable, "-c", textwrap.dedent(script), folder]).returncode


def test_sigterm_leaves_the_earlier_run(earlier):
    before = contents(earlier)
    assert stop_while_writing(earlier, signal.SIGTERM) == 143
    assert contents(earlier) == before


def test_the_next_run_clears_what_a_killed_one_left(earlier):
    before = contents(earlier)
    stop_while_writing(earlier, signal.SIGKILL)
    assert contents(earlier).items() > before.items()
    write_run(earlier, {"a.tsv": "new a"})
    assert set(contents(earlier)) == {"a.tsv", "notes.txt", "run.json"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [("notes.txt", "is not lnpc's"), ("a.tsv", "was changed"), ("notes.txt/x", "not a plain")],
)
def test_a_file_of_the_user_is_never_overwritten(earlier, name, cause):
    (earlier / "a.tsv").write_text("sorted and coloured by hand")
    before = contents(earlier)
    with pytest.raises(InputError, match=cause):
        check_writable(earlier, "test", [name])
    with pytest.raises(InputError, match=cause):
        write_run(earlier, {name: "new"})
    assert contents(earlier) == before


@pytest.mark.parametrize(
    "text", ["{", "[]", '{"outputs": {}}', '{"format": "lnpc run", "format_version": 99}']
)
def test_a_record_that_is_foreign_or_newer_is_left_alone(tmp_path, text):
    (tmp_path / "run.json").write_text(text)
    with pytest.raises(InputError, match="left alone"):
        write_run(tmp_path, {"a.tsv": "a"})
    assert contents(tmp_path) == {"run.json": text.encode()}


def test_an_edited_list_of_files_removes_nothing_of_the_user(earlier, tmp_path):
    outside = tmp_path / "thesis.txt"
    outside.write_text("years of work")
    (earlier / "up").symlink_to(tmp_path)
    (earlier / "link.txt").symlink_to(outside)
    names = "../thesis.txt", str(outside), "up/thesis.txt", "link.txt", "notes.txt", "inner", ".", "", "a\0"
    record = read_record(earlier) | {"outputs": dict.fromkeys(names, checksum(outside))}
    (earlier / "run.json").write_text(json.dumps(record))
    write_run(earlier, {"c.tsv": "c"})
    assert outside.read_text() == "years of work"
    left = {path.name for path in earlier.iterdir()}
    assert left == {"a.tsv", "c.tsv", "inner", "link.txt", "notes.txt", "run.json", "up"}


def test_checking_refuses_a_file_and_leaves_no_trace(tmp_path):
    (tmp_path / "file").write_text("")
    for path in (tmp_path / "file", tmp_path / "file" / "out"):
        with pytest.raises(InputError, match=r"(?i)not a (folder|directory)"):
            check_writable(path, "test")
    check_writable(tmp_path / "new" / "out", "test")
    assert contents(tmp_path) == {"file": b""}
