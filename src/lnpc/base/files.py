"""Atomic writing, checksums and JSON records."""

import hashlib
import json
import math
import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from lnpc.base.signals import unwinding_on_termination


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a name to write under, which becomes `path` in one step if all goes well.

    The folder is made if need be. Processes may do this at once: the last one wins.
    """
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with unwinding_on_termination():
            path.parent.mkdir(parents=True, exist_ok=True)
            yield partial
            flush(partial)
            partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()


def flush(path: Path) -> None:
    """Wait until a file is on the disk. Some file systems report a full disk only now."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def write_json(values: Mapping[str, Any], path: Path) -> None:
    path.write_text(json.dumps(plain(values), indent=2) + "\n", encoding="utf-8")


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
