"""The files that a run's options name."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from lnpc.base.files import checksum
from lnpc.io.source import is_path, open_source


def file_behind(given: Any) -> Path | None:
    """The regular file that holds an input, if one does. `archive.zip/NAME` is a part of a file."""
    if not is_path(given):
        return None
    path = Path(os.path.expanduser(given))  # noqa: PTH111  (an option that is no path must not raise)
    return next((file for file in (path, path.parent) if os.access(file, os.R_OK) and file.is_file()), None)


def files_in(options: Any) -> Iterator[Path]:
    """Every file that is named in some options, however they are nested."""
    if isinstance(options, Mapping | list | tuple):
        for value in options.values() if isinstance(options, Mapping) else options:
            yield from files_in(value)
    elif file := file_behind(options):
        yield file


def check_readable(*inputs: Any) -> None:
    """Refuse now a file that would be read only after a download or a long step."""
    for given in filter(is_path, inputs):
        file = Path(given).expanduser()
        if not (file.is_fifo() or file.is_char_device()):  # a pipe can be read only once
            _ = open_source(given).head


def list_record(role: str, given: Any) -> list[dict[str, str]]:
    """The entry for `run.json` of a list of names, if that is a file."""
    file = file_behind(given)
    return [{"role": role, "name": file.name, "format": "list", "sha256": checksum(file)}] if file else []


def recorded(options: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of `lnpc.load` without the downloads, for which a record has its own entry."""
    return {name: value for name, value in options.items() if name != "downloads"}
