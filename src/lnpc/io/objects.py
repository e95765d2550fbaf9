"""Paths and Python objects alike as sheets, so that frames and graphs follow the same rules as files."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

import polars as pl

from lnpc.base.errors import InputError
from lnpc.io.sheet import Sheet
from lnpc.io.source import Source, is_path, open_source
from lnpc.io.tables.header import is_heading


def open_sheet(given: Any, role: str) -> Sheet:
    """A path, a pandas or Polars frame, a NetworkX graph, a dictionary, or a list of rows."""
    if is_path(given):
        return Sheet(open_source(given), role)
    if isinstance(given, pl.LazyFrame):
        given = given.collect()
    if hasattr(given, "edges") and hasattr(given, "nodes") and role == "network":
        return graph_sheet(role, list(given.edges(data=True)), dict(given.nodes(data="symbol")))
    if hasattr(given, "columns"):
        if hasattr(given, "index") and (
            given.index.name or given.index.dtype.kind not in "iu" or role == "features"
        ):
            given = given.reset_index()  # pandas users often keep the proteins there
        return _sheet_of(_frame_cells(given), role, given.columns)
    if hasattr(given, "items"):
        lists = isinstance(given, Mapping) and all(map(_is_collection, given.values()))
        if lists and _are_headings(given, given.values()) and len(set(map(len, given.values()))) == 1:
            return _sheet_of(_cells_of(list(zip(*given.values(), strict=True))), role, given)
        if role == "features" and lists:
            return _sheet_of(_cells_of([(name, *values) for name, values in given.items()]), role)
        given = _dictionary_rows(given)
    if _is_collection(given) and not hasattr(given, "nnz"):
        rows = list(given)
        if _are_records(rows):
            return _sheet_of(_cells_of([[row[name] for name in rows[0]] for row in rows]), role, rows[0])
        if all(
            isinstance(row, tuple | list) and len(row) == 3 and isinstance(row[2], Mapping) for row in rows
        ):
            return graph_sheet(role, rows, {})
        if all(map(_is_collection, rows)):
            if len(rows) > 1 and _are_headings(rows[0], rows[1:]):
                return _sheet_of(_cells_of(rows[1:]), role, rows[0])
            return _sheet_of(_cells_of(rows), role)
    argument = "networks" if role == "network" else role
    raise InputError(
        f"{argument} must be a path, data frame, graph, dictionary or list of rows, "
        f"not {type(given).__name__}; lnpc.Dataset takes matrices"
    )


def graph_sheet(
    name: str, edges: Sequence[Any], symbols: Mapping[Any, Any], lines: list[int] | None = None
) -> Sheet:
    """A sheet of edges, each of two ends and a dictionary of attributes. `symbols` has every node."""
    if not edges:
        raise InputError(f"{name}: it has no {'links' if name == 'network' or lines is not None else 'data'}")
    names = list(dict.fromkeys(name for _, _, attributes in edges for name in attributes))
    cells = _cells_of([(a, b, *map(attributes.get, names)) for a, b, attributes in edges])
    sheet = _sheet_of(cells, "network", ["source", "target", *names], name, lines and [0, *lines])
    nodes = [(str(node), _text(symbol)) for node, symbol in symbols.items()]
    sheet.nodes = pl.DataFrame(nodes, {"id": pl.String, "symbol": pl.String}, orient="row")
    return sheet


def several(given: Any) -> list[Any]:
    """One input, or a list of them, as a list. A list of tuples is one table."""
    if given is None:
        return []
    if isinstance(given, list | tuple) and all(map(is_table, given)) and not _are_records(given):
        return list(given)
    return [given]


def is_table(given: Any) -> bool:
    """Whether this is a whole input, and not a row or a name within one."""
    if isinstance(given, list | tuple):
        return bool(given) and all(isinstance(row, list | tuple) for row in given)
    return is_path(given) or any(hasattr(given, sign) for sign in ("columns", "edges", "items"))


def _are_records(rows: Any) -> bool:
    """Dictionaries with the same keys are rows, as `csv.DictReader` gives them, and not several tables."""
    if len(rows) < 2 or not all(isinstance(row, Mapping) and row.keys() == rows[0].keys() for row in rows):
        return False
    return all(isinstance(key, str) for key in rows[0]) and not all(map(_is_collection, rows[0].values()))


def _are_headings(names: Any, groups: Iterable[Any]) -> bool:
    """Tells `{"source": [...], "target": [...]}` from partners: `gene1` is a protein if `gene3` is one."""
    worded = [name for name in names if is_heading(name) and len(name) > 1 and not name[1:].isdecimal()]
    like_cells = (
        any(
            is_heading(cell) and cell[:4] == name[:4] for cells in groups for cell in cells for name in worded
        )
        if len(worded) == len(names)
        else True
    )
    return len(names) > 1 and not like_cells


def _sheet_of(
    cells: pl.DataFrame, role: str, names: Any = None, name: str = "", lines: list[int] | None = None
) -> Sheet:
    if names is not None:
        cells = pl.concat([_cells_of([list(names)]), cells], how="diagonal")
    cells = cells.select(pl.Series("line", lines or range(1, len(cells) + 1), pl.UInt32), pl.all())
    return Sheet(Source(name or role, cells=cells), role, named_columns=names is not None)


def _frame_cells(frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.DataFrame):
        columns = frame.get_columns()
    else:
        columns = [_from_pandas(frame.iloc[:, i]) for i in range(frame.shape[1])]
    return pl.DataFrame({str(i): _as_text(column) for i, column in enumerate(columns)})


def _from_pandas(column: Any) -> pl.Series:
    values = column.to_numpy()
    if values.dtype.kind in "iuf":
        return pl.Series(values, nan_to_null=True)
    return pl.Series(
        [None if gap else _text(value) for value, gap in zip(values, column.isna(), strict=True)]
    )


def _as_text(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.List):
        return column.cast(pl.List(pl.String)).list.join("|")
    # A gap turns a pandas column of Entrez numbers into floats.
    return (
        column.cast(pl.String).str.strip_suffix(".0") if column.dtype.is_float() else column.cast(pl.String)
    )


def _dictionary_rows(given: Any) -> list[tuple[Any, ...]]:
    rows: list[tuple[Any, ...]] = []
    for key, value in given.items():
        if isinstance(key, tuple):
            rows.append((*key, value))
        elif isinstance(value, Mapping):
            rows += [
                (key, other, detail if isinstance(detail, Mapping) else {"weight": detail})
                for other, detail in value.items()
            ]
        else:
            rows += [(key, other) for other in (value if _is_collection(value) else [value])]
    return rows


def _cells_of(rows: list[Any]) -> pl.DataFrame:
    columns = enumerate(zip_longest(*rows))
    return pl.DataFrame([pl.Series(str(i), list(map(_text, cells)), pl.String) for i, cells in columns])


def _text(value: Any) -> str | None:
    if isinstance(value, str):
        return value
    if _is_collection(value):
        return "|".join(map(str, value))
    return None if value is None else str(value)


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)
