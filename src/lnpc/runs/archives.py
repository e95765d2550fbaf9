"""Named arrays in an `.npz` file, never pickled."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lnpc.base.errors import InputError


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """An `.npz` file. NumPy's own writer offers only a slow level of compression."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


class Arrays(Mapping[str, Any]):
    """An `.npz` file, of which each array is read when it is first asked for."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with reading(path), zipfile.ZipFile(path) as archive:
            self._arrays = dict.fromkeys(name.removesuffix(".npy") for name in archive.namelist())

    def __getitem__(self, name: str) -> Any:
        if self._arrays[name] is None:
            with reading(self._path), np.load(self._path) as arrays:
                self._arrays[name] = arrays[name]
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)


@contextmanager
def reading(path: Path) -> Iterator[Path]:
    """Turn whatever a broken file raises into one message."""
    damage = (
        OSError,
        ValueError,
        KeyError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
        pl.exceptions.PolarsError,
    )
    try:
        yield path
    except damage as error:
        raise InputError(f"{path} is missing or damaged: repeat the run") from error
