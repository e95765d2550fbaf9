"""`run.json`: what made a run, and the files that it consists of."""

from __future__ import annotations

import json
import os
import platform
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnpc.base import __version__
from lnpc.base.errors import InputError
from lnpc.base.threads import require_polars

if TYPE_CHECKING:
    from lnpc.core.dataset import Dataset

RECORD = "run.json"
FORMAT = "lnpc run"
FORMAT_VERSION = 2

_LIBRARIES = "numpy", "scipy", "numba", "polars", "scikit-learn"


def heading() -> dict[str, Any]:
    """The entries that open every record."""
    libraries = {name: version(name) for name in _LIBRARIES}
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {"lnpc": __version__, "python": platform.python_version(), **libraries},
    }


def data_record(data: Dataset) -> dict[str, Any]:
    """The entries that describe a run's input: its files with checksums and releases, and its size."""
    provenance = dict(data.provenance)
    unmatched = provenance.pop("unmatched", ())  # too long for this file: they have their own table
    return {
        "synthetic": provenance.pop("synthetic", False),
        "inputs": provenance.pop("files", []),
        "downloads": provenance.pop("downloads", []),
        "counts": {
            "proteins": len(data.proteins),
            "links": data.links,
            "terms": len(data.terms),
            "annotated": data.annotated.sum(),
            "unmatched": len(unmatched),
        },
        "reading": provenance,
    }


def folder_at(path: str | os.PathLike[str]) -> Path:
    """A run's folder. An empty name, as from a variable that was never set, is not the current folder."""
    if not os.fspath(path):
        raise InputError("the name of the folder is empty")
    return Path(path).expanduser()


def read_record(folder: str | os.PathLike[str]) -> dict[str, Any]:
    """The record of a run folder, which must be in a format that this release knows."""
    require_polars()  # which reads the tables
    path = folder_at(folder) / RECORD
    if not path.parent.is_dir():
        raise InputError(f"{folder}: there is no such folder")
    if not path.is_file():
        raise InputError(f"{folder} is not the folder of an lnpc run: it has no {RECORD}")
    try:
        record = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError(f"{path} is not a record that lnpc wrote")
    if record.get("format_version") not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"{path} is in format {record.get('format_version')}, but lnpc {__version__} knows only "
            f"formats up to {FORMAT_VERSION}: upgrade lnpc"
        )
    if not isinstance(record.get("outputs"), dict):
        raise InputError(f"{path} is damaged: it does not list the run's files")
    return record
