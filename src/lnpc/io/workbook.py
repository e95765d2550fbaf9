"""Excel workbooks, from whose cells every format can be read."""

import io
import re
import zipfile

import polars as pl

from lnpc.base.errors import InputError
from lnpc.io import limits

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def recognises(stored: bytes) -> bool:
    if stored.startswith(b"PK\x03\x04"):
        return "xl/workbook.xml" in zipfile.ZipFile(io.BytesIO(stored)).namelist()
    return stored.startswith(_OLD_EXCEL)


def cells_in(name: str, stored: bytes, wanted: str | None) -> pl.DataFrame:
    """The wanted sheet, or the only one that holds a table."""
    import fastexcel

    if stored.startswith(_OLD_EXCEL):
        raise InputError(f"{name}: this is an old .xls or a locked workbook; save it as .xlsx or 'CSV UTF-8'")
    _check_size(name, stored)
    try:
        book = fastexcel.read_excel(stored)
        sheets = {
            title: book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for title in book.sheet_names
        }
    except fastexcel.FastExcelError as error:
        raise InputError(f"{name}: the workbook cannot be read ({str(error).splitlines()[0]})") from None
    filled = [title for title, cells in sheets.items() if cells.height]
    tables = [title for title in filled if min(sheets[title].shape) > 1]
    cells = sheets[choose_part(name, filled if wanted else tables or filled, wanted)]
    # The lines within a cell are the items of a list.
    items = pl.all().str.strip_chars().str.replace_all(r"\s*[\r\n]\s*", "; ").str.replace_all("\u00a0", " ")
    cells.columns = list(map(str, range(cells.width)))
    return cells.select(items).with_row_index("line", 1)


def choose_part(name: str, parts: list[str], wanted: str | None) -> str:
    """The one sheet of a workbook, or file of an archive, whose name holds `wanted`."""
    found = [wanted] if wanted in parts else [part for part in parts if (wanted or "") in part]
    if len(found) == 1:
        return str(found[0])
    if not parts:
        raise InputError(f"{name}: the file is empty")
    listed = found or parts
    shown = ", ".join(listed[:8]) + (f" and {len(listed) - 8} more" if len(listed) > 8 else "")
    raise InputError(f"{name}: it holds {shown}; choose one by giving the file as {name}/NAME")


def _check_size(name: str, stored: bytes) -> None:
    archive = zipfile.ZipFile(io.BytesIO(stored))
    size = sum(entry.file_size for entry in archive.infolist())
    if size > min(limits.WORKBOOK_BYTES, limits.expanded_bytes(len(stored))):
        raise InputError(
            f"{name}: the workbook expands past the limit of {limits.WORKBOOK_BYTES >> 30} GB, "
            f"or of {limits.EXPANSION} times its size"
        )
    # A sheet is loaded as a full rectangle, so one far-flung cell could use up the memory.
    for entry in archive.namelist():
        if entry.startswith("xl/worksheets/"):
            cells = archive.read(entry)
            columns = set(re.findall(rb' r="([A-Z]{1,3})\d', cells))
            rows = re.findall(rb'row r="(\d{1,9})"', cells)
            if max(map(_column_number, columns), default=0) * max(map(int, rows), default=0) > (
                limits.WORKBOOK_CELLS
            ):
                raise InputError(
                    f"{name}: a sheet spans more than {limits.WORKBOOK_CELLS:,} cells, the limit"
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
