"""The table of jobs: a row a job, a column an option."""

from pathlib import Path
from typing import NamedTuple

from lnpc.io.sheet import Sheet
from lnpc.io.source import open_source


class Row(NamedTuple):
    line: int
    cells: list[tuple[str, str]]
    """The column, spelled as an option is, and the text of each cell that is not empty."""


def read_manifest(path: Path) -> list[Row]:
    sheet = Sheet(open_source(path), "manifest")
    header = sheet.header("name")
    if header is None:
        raise sheet.error("a manifest needs a header, with columns such as name, network and annotations")
    columns = {number: name.replace(" ", "-") for number, name in enumerate(header.names) if name}
    rows: dict[int, Row] = {}
    for line, column, text in sheet.cells(header).select("line", "column", "cell").iter_rows():
        if column not in columns:
            raise sheet.error(f"{text!r} is in a column without a heading", line)
        rows.setdefault(line, Row(line, [])).cells.append((columns[column], text))
    for row in rows.values():
        if sheet.separator == " " and len(row.cells) < len(columns):
            raise sheet.error("with spaces between the columns, no cell can be empty; use tabs", row.line)
    return list(rows.values())
