"""Download one address, trying again after a fault that may pass.

Pooch is not used: it retries a 404, keeps an error page, and cannot resume.
"""

import gzip
import os
import re
import zlib
from pathlib import Path
from typing import BinaryIO

import requests
import urllib3

from lnpc.base import __version__, progress
from lnpc.base.errors import InputError

# 520 to 524 are Cloudflare's, for a server behind it that is down or slow.
RETRY = urllib3.Retry(
    total=3,
    backoff_factor=2,
    status_forcelist=(408, 425, 429, 500, 502, 503, 504, *range(520, 525)),
    retry_after_max=300,
    raise_on_status=False,
    other=0,
)
TIMEOUT = (15, 120)  # seconds to connect, and of silence
LARGEST = 4 * 10**9  # bytes, packed or unpacked; far above any file that lnpc asks for

_CHUNK = 1 << 20
_CUT_OFF = "the transfer was cut off"
_FRESH_STARTS = 4  # a transfer that is resumed and gains something does not count


class DownloadError(InputError):
    """An address did not give its file."""

    def __init__(self, address: str, cause: str, advice: str = "") -> None:
        super().__init__(without_password(f"cannot download {address}: {cause}. {advice}".strip()))
        self.address, self.cause = address, cause


class NotPublished(DownloadError):
    """The server answered, but has no such file."""


class _Broken(Exception):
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
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=RETRY))
        session.headers.update({"User-Agent": f"lnpc/{__version__}", "Accept-Encoding": "identity"})
        for _ in range(_FRESH_STARTS):
            try:
                _transfer(session, address, path)
                return _check_content(address, path, opening)
            except _Broken as broken:
                cause = str(broken)
            except requests.exceptions.SSLError as error:
                raise DownloadError(address, f"no secure connection could be made ({error})") from error
            except (requests.ConnectionError, requests.Timeout) as error:
                raise DownloadError(address, "the server could not be reached, or did not answer") from error
            except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
                raise DownloadError(address, str(error).rstrip(".")) from error
    raise DownloadError(address, f"{cause}, in {_FRESH_STARTS} attempts")


def _transfer(session: requests.Session, address: str, path: Path) -> None:
    """Fetch the whole file, resuming for as long as the server sends more of the same version."""
    rest: dict[str, str] = {}
    with path.open("wb") as file:
        while True:
            with session.get(address, headers=rest, stream=True, timeout=TIMEOUT) as response:
                had = file.tell()
                continues = response.headers.get("Content-Range", "").startswith(f"bytes {had}-")
                if rest and not (response.status_code == 206 and continues):
                    raise _Broken(_CUT_OFF)
                if not rest:
                    _check_status(address, response)
                try:
                    return _receive(address, response, file)
                except urllib3.exceptions.HTTPError as error:
                    version = response.headers.get("ETag") or response.headers.get("Last-Modified")
                    if file.tell() == had or not version:
                        raise _Broken(_CUT_OFF) from error
                    rest = {"Range": f"bytes={file.tell()}-", "If-Range": version}


def _check_status(address: str, response: requests.Response) -> None:
    status = response.status_code
    cause = f"the server answered {status} {response.reason}" + (
        f" at {response.url}" * bool(response.history)
    )
    # GO's storage answers 403 for a file that it lacks. Any other 403 is a firewall's.
    if status in (404, 410) or (status == 403 and b"<Code>AccessDenied" in response.raw.read(_CHUNK)):
        raise NotPublished(address, cause)
    if status == 403:
        raise DownloadError(address, cause, "It refuses this machine; download the file in a browser.")
    if status != 200:
        raise DownloadError(address, cause, "Try again later." * (status in (RETRY.status_forcelist or ())))


def _receive(address: str, response: requests.Response, file: BinaryIO) -> None:
    size, name = response.raw.length_remaining or 0, address.rpartition("/")[2]
    # Where nothing marks the end of the transfer, the file must: GO's ontology ends with its relations.
    whole, last = bool(size or response.raw.chunked or not name.endswith(".obo")), b""
    with progress.step(f"Downloading {name}", -(-size // _CHUNK) or None) as advance:
        # Undecoded, since some servers call a .gz file's own compression a transfer encoding.
        for chunk in response.raw.stream(_CHUNK, decode_content=False):
            file.write(chunk)
            _check_size(address, max(size, file.tell()))
            whole, last = whole or b"[Typedef]" in last + chunk, chunk
            advance()
    if not whole:
        raise _Broken(_CUT_OFF)


def _check_content(address: str, path: Path, opening: str) -> None:
    with path.open("rb") as stored:
        file = gzip.GzipFile(fileobj=stored) if stored.peek(2).startswith(b"\x1f\x8b") else stored
        try:
            head = file.read(1 << 16).decode("utf-8-sig", "replace")
            while file.read(_CHUNK):  # to the end, where gzip keeps its checksum
                _check_size(address, file.tell())
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise _Broken("the gzip file is cut short or damaged") from error
    if head.lstrip().startswith("<"):
        raise DownloadError(address, "the server sent a web page, not the file")
    if not re.search(f"^(?:{opening})", head, re.MULTILINE):
        raise DownloadError(address, f"it is not the expected file, but begins {head[:40]!r}")


def _check_size(address: str, size: int) -> None:
    if size > LARGEST:
        raise DownloadError(address, f"it is larger than the limit of {LARGEST:,} bytes")
