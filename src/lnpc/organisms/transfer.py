"""Download one address, trying again after a fault that may pass."""

import gzip
import os
import re
import time
import zlib
from pathlib import Path

import requests
import urllib3

from lnpc.base import __version__, progress
from lnpc.base.errors import InputError

PAUSES = (1.0, 3.0, 9.0)  # seconds before each further attempt
TIMEOUT = (15, 120)  # seconds to connect, and of silence
LARGEST = 4 * 10**9  # bytes, packed or unpacked; far above any file that lnpc asks for

_CHUNK = 1 << 20
_CUT_OFF = "the transfer was cut off"
_PASSING_STATUSES = {408, 425, 429, 500, 502, 503, 504}


class DownloadError(InputError):
    """An address did not give its file."""

    def __init__(self, address: str, cause: str, advice: str = "") -> None:
        super().__init__(without_password(f"cannot download {address}: {cause}. {advice}".strip()))
        self.address, self.cause = address, cause


class NotPublished(DownloadError):
    """The server answered, but has no such file."""


class _PassingFault(Exception):
    pass


def mirrored(address: str) -> str:
    """The address to ask: `https://HOST/PATH` becomes `$LNPC_MIRROR/HOST/PATH` where that is set."""
    mirror = os.environ.get("LNPC_MIRROR")
    return f"{mirror.rstrip('/')}/{address.removeprefix('https://')}" if mirror else address


def without_password(text: str) -> str:
    """A mirror's address may hold one, and messages and records are passed around."""
    return re.sub(r"://[^/\s]*@", "://", text)


def download(address: str, path: Path, opening: str) -> None:
    """Save `address` as `path`. One of the file's first lines must start with the pattern `opening`."""
    for pause in (*PAUSES, None):
        try:
            _attempt(address, path)
            return _check_content(address, path, opening)
        except _PassingFault as fault:
            if pause is None:
                raise DownloadError(address, f"{fault}, in {len(PAUSES) + 1} attempts") from fault
            time.sleep(pause)


def _attempt(address: str, path: Path) -> None:
    headers = {"User-Agent": f"lnpc/{__version__}", "Accept-Encoding": "identity"}
    try:
        with requests.get(address, headers=headers, stream=True, timeout=TIMEOUT) as response:
            _check_status(address, response)
            _receive(address, response, path)
    except requests.exceptions.SSLError as error:
        raise DownloadError(address, f"no secure connection could be made ({error})") from error
    except (requests.Timeout, urllib3.exceptions.TimeoutError) as error:
        raise _PassingFault("the server did not answer in time") from error
    except requests.ConnectionError as error:
        raise _PassingFault("the server could not be reached") from error
    except urllib3.exceptions.HTTPError as error:
        raise _PassingFault(_CUT_OFF) from error
    except requests.RequestException as error:
        raise DownloadError(address, str(error).rstrip(".")) from error


def _check_status(address: str, response: requests.Response) -> None:
    cause = f"the server answered {response.status_code} {response.reason}"
    if response.history:
        cause += f" at {response.url}"
    if response.status_code in _PASSING_STATUSES:
        raise _PassingFault(cause)
    if response.status_code in (403, 404, 410):  # GO's storage answers 403 for a file that it lacks
        raise NotPublished(address, cause)
    if response.status_code != 200:
        raise DownloadError(address, cause)


def _receive(address: str, response: requests.Response, path: Path) -> None:
    size = response.raw.length_remaining or 0
    pieces = -(-size // _CHUNK) or None
    with (
        path.open("wb") as file,
        progress.step(f"Downloading {address.rpartition('/')[2]}", pieces) as advance,
    ):
        # Undecoded, since some servers call a .gz file's own compression a transfer encoding.
        for chunk in response.raw.stream(_CHUNK, decode_content=False):
            file.write(chunk)
            _check_size(address, max(size, file.tell()))
            advance()
    # Where nothing marks the end of the transfer, the file must: GO's ontology ends with its relations.
    marked = size or response.raw.chunked
    if not marked and address.endswith(".obo") and b"[Typedef]" not in path.read_bytes():
        raise _PassingFault(_CUT_OFF)


def _check_content(address: str, path: Path, opening: str) -> None:
    with path.open("rb") as stored:
        file = gzip.GzipFile(fileobj=stored) if stored.peek(2).startswith(b"\x1f\x8b") else stored
        try:
            head = file.read(1 << 16).decode("utf-8-sig", "replace")
            while file.read(_CHUNK):  # to the end, where gzip keeps its checksum
                _check_size(address, file.tell())
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise _PassingFault("the gzip file is cut short or damaged") from error
    if head.lstrip().startswith("<"):
        raise DownloadError(address, "the server sent a web page, not the file")
    if not re.search(f"^(?:{opening})", head, re.MULTILINE):
        raise DownloadError(address, f"it is not the expected file, but begins {head[:40]!r}")


def _check_size(address: str, size: int) -> None:
    if size > LARGEST:
        raise DownloadError(address, f"it is larger than the limit of {LARGEST:,} bytes")
