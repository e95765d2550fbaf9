"""The one place where files are opened: plain, gzip, zip or Excel, always within the limits."""

import gzip
import hashlib
import io
import math
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import charset_normalizer
import polars as pl

from lnpc.base.errors import InputError
from lnpc.io import limits, workbook

_BLOCK = 1 << 22  # characters parsed at a time; larger blocks cost more in fresh memory than they save
_HEAD = 1 << 19  # characters from which a format is recognised
_SIDE_FILES = re.compile(r"(?i)(^|/)(__MACOSX/|\.|readme|licen[cs]e)|_negative\.txt$|/$")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the first that is valid; Excel on Windows writes the last two
_NO_TEXT = "this is not UTF-8 text, gzip or zip; unpack it or, in a spreadsheet, save it as 'CSV UTF-8'"
_DAMAGE = (EOFError, OSError, zlib.error, zipfile.BadZipFile, NotImplementedError, RuntimeError)


class Source:
    """A file's text, to be read any number of times, in blocks of whole lines.

    `member` is part of the name of a file in a zip archive, or of a workbook's sheet.
    """

    def __init__(
        self, name: str, stored: bytes = b"", member: str | None = None, cells: pl.DataFrame | None = None
    ) -> None:
        self.name, self.stored = name, stored
        self.sha256 = hashlib.sha256(stored).hexdigest() if cells is None else None
        self.cells = cells
        """What a workbook, frame or graph has in place of text: `line`, and the columns "0", "1"…"""
        self._member: str | None = None
        with self._damage_named():
            if workbook.recognises(stored):
                self.cells = workbook.cells_in(name, stored, member)
            elif stored.startswith(b"PK\x03\x04"):
                files = zipfile.ZipFile(io.BytesIO(stored)).namelist()
                wanted = [file for file in files if member or not _SIDE_FILES.search(file)]
                self._member = workbook.choose_part(name, wanted, member)
            elif member:
                raise InputError(f"{name}/{member}: there is no such file")

    def error(self, cause: str, line: int | None = None) -> InputError:
        """An error that names this file."""
        return InputError(f"{self.name}{f', line {line}' if line else ''}: {cause}")

    @cached_property
    def head(self) -> str:
        """The first lines of text."""
        return next(self.blocks(_HEAD)) if self.cells is None else ""

    def blocks(self, size: int = _BLOCK) -> Iterator[str]:
        """The text, with every line ended by a line feed."""
        most = min(limits.TEXT_BYTES, limits.expanded_bytes(len(self.stored)))
        total = 0
        with self._damage_named(), io.TextIOWrapper(self._open(), self._encoding) as stream:
            while text := stream.read(size):
                rest = stream.readline(limits.LINE_BYTES)
                total += len(text) + len(rest)
                if "\0" in text:
                    raise self.error(_NO_TEXT)
                if len(rest) == limits.LINE_BYTES:
                    raise self.error(f"a line is longer than the limit of {limits.LINE_BYTES >> 20} MB")
                if total > most:
                    raise self.error(limits.TOO_LARGE)
                if total == len(text) + len(rest):
                    self._check_opening(_normal(text))
                yield _normal(text + (rest if (rest or text).endswith("\n") else rest + "\n"))
        if not total:
            self._check_opening("")

    @cached_property
    def _encoding(self) -> str:
        opening = self._open().read(_BLOCK)
        opening = opening if len(opening) < _BLOCK else opening.rpartition(b"\n")[0]  # whole characters
        valid = charset_normalizer.from_bytes(opening, cp_isolation=_ENCODINGS, threshold=math.inf)
        return min((match.encoding for match in valid), key=_ENCODINGS.index, default="utf_8")

    def _check_opening(self, text: str) -> None:
        if not text or text.isspace():
            raise self.error("the file is empty")
        if re.match(r"(?is)\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head|body)\b", text):
            raise self.error("this is a web page, not data; the download probably failed")

    def _open(self) -> Any:
        stream: IO[bytes] = io.BytesIO(self.stored)
        if self._member:
            return zipfile.ZipFile(stream).open(self._member)
        return gzip.open(stream) if self.stored.startswith(b"\x1f\x8b") else stream

    @contextmanager
    def _damage_named(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:
            near = error.object[max(error.start - 20, 0) : error.end + 20]
            raise self.error(f"{_NO_TEXT} (it has the bytes {str(near)[1:]})") from None
        except _DAMAGE as error:
            raise self.error(f"the compressed file is cut short or damaged ({error})") from None


def _normal(text: str) -> str:
    """Text that looks the same should be the same, whether typed on a Mac or pasted from a web page."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").replace("\ufeff", "")


def is_path(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def open_source(given: str | os.PathLike[str]) -> Source:
    """Open a file. `archive.zip/NAME` and `book.xlsx/NAME` choose a part of one."""
    path, member = Path(given).expanduser(), None
    try:
        if path.parent.is_file():
            path, member = path.parent, path.name
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe has no size, and is read up to the smaller limit for it.
            most = min(size, limits.TEXT_BYTES) if path.is_file() else limits.PIPE_BYTES
            stored = file.read(most + 1) if size <= most else b""
    except FileNotFoundError:
        raise InputError(f"{given}: there is no such file") from None
    except OSError as error:
        raise InputError(f"{given}: cannot be read ({error.strerror})") from None
    if max(size, len(stored)) > most:
        raise InputError(f"{given}: {limits.TOO_LARGE}")
    return Source(str(path), stored, member)
