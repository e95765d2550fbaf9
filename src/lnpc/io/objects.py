"""Paths and Python objects alike as sheets, so that frames and graphs follow the same rules as files."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

import polars as pl

from lnpc.base.errors import InputError
from lnpc.io.sheet import Sheet
from lnpc.io.source import Source, is_path, open_source

_COLUMN_NAME = re.compile(  # plain Python has nothing else by which to tell a dictionary of columns
    r"(?i)((gene|protein|orf|locus|node|symbol|entrez|uniprot|id|name|source|target|from|to|bait|prey|partner"
    r"|weight|score|type|term|function|go|label|annotation|pathway|category|evidence)s?[ _]?[ab12]?)+"
)


def open_sheet(given: Any, role: str) -> Sheet:
    """A path, a pandas or Polars frame, a NetworkX graph, a dictionary, or a list of rows."""
    if is_path(given):
        return Sheet(open_source(given), role)
    given = given.collect() if isinstance(given, pl.LazyFrame) else given
    if hasattr(given, "edges") and role == "network":
        return graph_sheet(role, list(given.edges(data=True)), dict(given.nodes(data="symbol")))
    if hasattr(given, "iloc") and hasattr(given, "columns"):
        # pandas users often keep the proteins in the index.
        numbered = given.index.dtype.kind in "iu" and not given.index.name and role != "features"
        given = given if numbered else given.reset_index(allow_duplicates=True)
        return _sheet_of([_from_pandas(column) for _, column in given.items()], role, given.columns)
    if isinstance(given, pl.DataFrame):
        return _sheet_of(given.get_columns(), role, given.columns)
    if hasattr(given, "items"):
        lists = isinstance(given, Mapping) and all(map(_is_collection, given.values()))
        if lists and _are_headings(given, given.values()) and len(set(map(len, given.values()))) == 1:
            return _sheet_of(_columns_of(zip(*given.values(), strict=True)), role, given)
        given = [row for key, value in given.items() for row in _entry_rows(key, value, role)]
    rows = list(given) if _is_collection(given) and not hasattr(given, "nnz") else [given]
    if _are_records(rows):
        return _sheet_of(_columns_of([row[name] for name in rows[0]] for row in rows), role, rows[0])
    if rows and all(isinstance(row, tuple) and len(row) == 3 and isinstance(row[2], Mapping) for row in rows):
        return graph_sheet(role, rows, {})
    if all(map(_is_collection, rows)) and not hasattr(given, "nnz"):
        named = len(rows) > 1 and _are_headings(rows[0], rows[1:])
        return _sheet_of(_columns_of(rows[named:]), role, rows[0] if named else None)
    raise InputError(
        f"{'networks' if role == 'network' else role} must be a path, data frame, graph, dictionary or "
        f"list of rows, not {type(given).__name__}; lnpc.Dataset takes matrices"
    )


def graph_sheet(name: str, edges: Sequence[Any], symbols: Mapping[Any, Any], lines: Any = None) -> Sheet:
    """A sheet of edges, each of two ends and a dictionary of attributes. `symbols` has every node."""
    if not edges:
        raise InputError(f"{name}: it has no links")
    names = list(dict.fromkeys(key for _, _, attributes in edges for key in attributes))
    columns = _columns_of((a, b, *map(attributes.get, names)) for a, b, attributes in edges)
    sheet = _sheet_of(columns, "network", ["source", "target", *names], name, lines and [0, *lines])
    nodes = [(str(node), _text(symbol)) for node, symbol in symbols.items()]
    sheet.nodes = pl.DataFrame(nodes, {"id": pl.String, "symbol": pl.String}, orient="row")
    return sheet


def several(given: Any) -> list[Any]:
    """One input, or a list of them, as a list. A list of tuples is one table."""
    if isinstance(given, list | tuple) and all(map(is_table, given)) and not _are_records(given):
        return list(given)
    return [] if given is None else [given]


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
    if len(names) < 2 or not all(_COLUMN_NAME.fullmatch(str(name)) for name in names):
        return False
    return not any(
        re.fullmatch(r"(?i)(gene|protein|node)_?\w", str(cell)) for cells in groups for cell in cells
    )


def _sheet_of(columns: list[pl.Series], role: str, names: Any, name: str = "", lines: Any = None) -> Sheet:
    texts = [_as_text(column).alias(str(i)) for i, column in enumerate(columns)]
    cells = pl.concat(
        [pl.DataFrame(_columns_of([] if names is None else [names])), pl.DataFrame(texts)], how="diagonal"
    )
    cells = cells.select(pl.Series("line", lines or range(1, len(cells) + 1), pl.UInt32), pl.all())
    return Sheet(Source(name or role, cells=cells), role, named_columns=names is not None)


def _from_pandas(column: Any) -> pl.Series:
    values = column.to_numpy()
    if values.dtype.kind in "iuf":
        return pl.Series(values, nan_to_null=True)
    return pl.Series([None if gap else _text(cell) for cell, gap in zip(values, column.isna(), strict=True)])


def _as_text(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.List):
        return column.cast(pl.List(pl.String)).list.join("|")
    # A gap turns a pandas column of Entrez numbers into floats.
    return column.cast(pl.String).str.strip_suffix(".0" if column.dtype.is_float() else "")


def _entry_rows(key: Any, value: Any, role: str) -> list[tuple[Any, ...]]:
    """The rows for one entry of a dictionary."""
    if isinstance(key, tuple):
        return [(*key, value)]
    if isinstance(value, Mapping):
        return [
            (key, end, own if isinstance(own, Mapping) else {"weight": own}) for end, own in value.items()
        ]
    values = value if _is_collection(value) else [value]
    return [(key, *values)] if role == "features" else [(key, other) for other in values]


def _columns_of(rows: Iterable[Any]) -> list[pl.Series]:
    return [
        pl.Series(str(i), list(map(_text, cells)), pl.String) for i, cells in enumerate(zip_longest(*rows))
    ]


def _text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    return "|".join(map(str, value)) if _is_collection(value) else str(value)


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)
