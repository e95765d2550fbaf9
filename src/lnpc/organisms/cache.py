"""The folder of downloads. A file enters it only whole, and only if it is what was asked for."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lnpc.base.cache import cache_folder
from lnpc.base.errors import InputError
from lnpc.base.files import checksum, write_json
from lnpc.base.signals import unwinding_on_termination
from lnpc.organisms.transfer import download, mirrored, without_password


def cached(address: str, opening: str, *, refresh: bool = False) -> tuple[Path, dict[str, Any]]:
    """The file of an address and its receipt, downloaded unless the cache holds it undamaged."""
    path = cache_folder() / address.removeprefix("https://")
    receipt_path = path.with_name(f"{path.name}.json")
    if not refresh:
        with suppress(OSError, ValueError, KeyError, TypeError):
            receipt = json.loads(receipt_path.read_bytes())
            if receipt["sha256"] == checksum(path):
                return path, receipt
    source = mirrored(address)
    with replacing(receipt_path) as new_receipt, replacing(path) as partial:
        download(source, partial, opening)
        retrieved = datetime.now(UTC).isoformat(timespec="seconds")
        receipt = {"address": without_password(source), "sha256": checksum(partial), "retrieved": retrieved}
        write_json(receipt, new_receipt)
    return path, receipt


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A name to write under, which becomes `path` if all goes well. Processes may do this at once."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with unwinding_on_termination():
            path.parent.mkdir(parents=True, exist_ok=True)
            yield partial
            partial.replace(path)
    except OSError as error:
        message = f"cannot write to the cache {cache_folder()}: {error.strerror}. LNPC_CACHE names another"
        raise InputError(message) from error
    finally:
        with suppress(OSError):
            partial.unlink()
