"""Write a run folder whole or not at all, and touch no file that lnpc did not write."""

import os
import platform
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

import psutil
from polars.exceptions import ComputeError

from lnpc.base.errors import InputError, LnpcError
from lnpc.base.files import checksum, flush, plain, write_json
from lnpc.base.signals import uninterrupted, unwinding_on_termination
from lnpc.base.threads import require_polars
from lnpc.runs.inputs import files_in
from lnpc.runs.record import RECORD, folder_at, heading, read_record
from lnpc.runs.swapping import remove_if_empty, settle, swap

_PARTIAL = ".lnpc-partial-"
_WORKSPACE = f"{_PARTIAL}{platform.node()}-"


def check_writable(
    path: str | os.PathLike[str], command: str, names: Iterable[str] = (), inputs: Any = ()
) -> None:
    """Refuse now if a run of `command` with files of these names could not be saved in `path` later.

    `inputs` are the run's options: it must not replace a file that they name.
    """
    require_polars()
    folder = folder_at(path)
    try:
        with _workspace(folder):
            earlier = {(folder / name).resolve() for name in _replaceable(folder, command, names)}
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from error
    for file in files_in(inputs) if earlier else ():
        if file.resolve() in earlier:
            raise InputError(
                f"{file} is an input, but would go with the earlier run in {folder}: "
                "choose another output folder, or read a copy of it"
            )


@contextmanager
def new_run(path: str | os.PathLike[str], record: dict[str, Any]) -> Iterator[Path]:
    """Yield an empty folder to write in. If all goes well, its files replace the earlier run in `path`.

    When the block ends, `record` gains the versions and the list of files, and becomes `run.json`.
    """
    folder = folder_at(path)
    try:
        with unwinding_on_termination(), _workspace(folder) as workspace:
            staging = workspace / "new"
            staging.mkdir()
            yield staging
            files = sorted(file for file in staging.rglob("*") if file.is_file())
            outputs = {file.relative_to(staging).as_posix(): checksum(file) for file in files}
            record |= plain({**heading(), **record, "outputs": outputs})
            write_json(heading() | record, staging / RECORD)
            for file in (*files, staging / RECORD):
                flush(file)
            earlier = _replaceable(folder, _command(record), outputs)
            with uninterrupted():
                swap(folder, workspace, earlier, [RECORD, *outputs])
    except OSError as error:
        raise _unwritten(folder, error.strerror or str(error)) from error
    except ComputeError as error:  # how Polars reports a full disk while it writes Parquet
        if "IO error: " not in str(error):
            raise
        raise _unwritten(folder, str(error).partition("IO error: ")[2]) from error


def intact_files(folder: Path, record: Mapping[str, Any]) -> list[str]:
    """The files that a record lists and that are still as lnpc wrote them.

    Anyone can edit the list, so a name counts only if it stays inside the folder and its checksum agrees.
    """
    return [
        name
        for name, written in record["outputs"].items()
        if _is_inside(folder, name) and (folder / name).is_file() and checksum(folder / name) == written
    ]


def _is_inside(folder: Path, name: str) -> bool:
    """Whether the name leads straight into the folder, by no link and no `..`."""
    relative = PurePosixPath(name)
    if relative.anchor or Path(name).anchor or relative.as_posix() != name or "\0" in name:
        return False
    return os.path.realpath(folder / name) == str(folder.resolve() / name)


def _command(record: Mapping[str, Any]) -> str:
    command = str(record.get("command"))
    return "demo" if command == "predict" and record.get("synthetic") else command


def _replaceable(folder: Path, command: str, names: Iterable[str]) -> list[str]:
    """The earlier run's files. Raises if it is another command's, or any other file is in the way."""
    try:
        record = read_record(folder) if os.path.lexists(folder / RECORD) else {"outputs": {}}
    except InputError as error:
        raise InputError(f"{error}. It is left alone: move it, or choose another output folder") from None
    earlier = intact_files(folder, record)
    if earlier and _command(record) != command and (_command(record), command) != ("demo", "predict"):
        raise _in_the_way(folder, f"holds the results of `lnpc {_command(record)}`")
    for name in names:
        for parent in PurePosixPath(name).parents[:-1]:
            if (folder / parent).is_symlink() or (folder / parent).is_file():
                raise _in_the_way(folder / parent, "is not a plain folder")
        if os.path.lexists(folder / name) and name not in earlier:
            listed = name in record["outputs"]
            raise _in_the_way(folder / name, "was changed after lnpc wrote it" if listed else "is not lnpc's")
    return [*earlier, RECORD] if "format" in record else []


def _unwritten(folder: Path, cause: str) -> LnpcError:
    return LnpcError(f"cannot write to {folder}: {cause}. What it held is unchanged")


def _in_the_way(path: Path, reason: str) -> InputError:
    return InputError(
        f"{path} {reason}, so it is left alone: move or delete it, or choose another output folder"
    )


@contextmanager
def _workspace(folder: Path) -> Iterator[Path]:
    """A hidden folder inside `folder`, so on the same disk. Folders made for it go too, if left empty."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    made = [parent for parent in (folder, *folder.parents) if not parent.exists()]
    workspace = None
    try:
        with uninterrupted():
            folder.mkdir(parents=True, exist_ok=True)
            _clear_abandoned(folder)
            workspace = Path(tempfile.mkdtemp(prefix=f"{_WORKSPACE}{os.getpid()}-", dir=folder))
        yield workspace
    finally:
        with uninterrupted():
            if workspace:
                settle(folder, workspace)
                shutil.rmtree(workspace, ignore_errors=True)
            remove_if_empty(made)


def _clear_abandoned(folder: Path) -> None:
    """Tidy up after killed processes. Another machine's may still be writing, so its files stay."""
    for workspace in folder.glob(f"{_PARTIAL}*/"):
        process = workspace.name.removeprefix(_WORKSPACE).partition("-")[0]
        settle(folder, workspace)
        if process.isdecimal() and not psutil.pid_exists(int(process)):
            shutil.rmtree(workspace, ignore_errors=True)
