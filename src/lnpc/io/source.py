"""The one place where files are opened."""

import gzip
import hashlib
from pathlib import Path
from typing import Any

import polars as pl

from lnpc.errors import InputError


def read_rows(path: Any) -> tuple[pl.DataFrame, str]:
    try:
        stored = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    text = (gzip.decompress(stored) if stored[:2] == b"\x1f\x8b" else stored).decode("utf-8-sig")
    cells = pl.Series("cells", text.splitlines()).str.extract_all(r"[^\s,;]+").to_frame()
    columns = {name: pl.col("cells").list.get(i, null_on_oob=True) for i, name in enumerate("abc")}
    return cells.select(**columns).drop_nulls("a"), hashlib.sha256(stored).hexdigest()
