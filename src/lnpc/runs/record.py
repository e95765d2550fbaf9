"""`run.json`: what made a run, and the files that it consists of."""

from __future__ import annotations

import hashlib
import json
import math
import os
import platform
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnpc import __version__
from lnpc.errors import InputError

if TYPE_CHECKING:
    from lnpc.dataset import Dataset

RECORD = "run.json"
FORMAT = "lnpc run"
FORMAT_VERSION = 1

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


def write_json(values: Mapping[str, Any], path: Path) -> None:
    path.write_text(json.dumps(plain(values), indent=2) + "\n", encoding="utf-8")


def folder_at(path: str | os.PathLike[str]) -> Path:
    """A run's folder. An empty name, as from a variable that was never set, is not the current folder."""
    if not os.fspath(path):
        raise InputError("the name of the folder is empty")
    return Path(path).expanduser()


def read_record(folder: str | os.PathLike[str]) -> dict[str, Any]:
    """The record of a run folder, which must be in a format that this release knows."""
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
    if record.get("format_version") != FORMAT_VERSION:
        raise InputError(
            f"{path} is in format {record.get('format_version')}, but lnpc {__version__} knows only "
            f"format {FORMAT_VERSION}: upgrade lnpc"
        )
    if not isinstance(record.get("outputs"), dict):
        raise InputError(f"{path} is damaged: it does not list the run's files")
    return record


def checksum(path: str | os.PathLike[str]) -> str:
    """A file's SHA-256."""
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def plain(value: Any) -> Any:
    """A value in the types that strict JSON has. NaN becomes None."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)
