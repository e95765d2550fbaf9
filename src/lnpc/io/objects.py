"""Paths and Python objects alike as sheets, so that frames follow the same rules as files."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

from lnpc.base.errors import InputError
from lnpc.io.headers import is_plain_heading
from lnpc.io.sheet import Sheet
from lnpc.io.source import Source, is_path, open_source
from lnpc.io.workbook import tab_separated

_PROTEIN_COLUMN = r"(?i)(gene|protein|orf|locus|node|symbol|entrez|uniprot)s?([ _](id|name|symbol))?|id"


def open_sheet(given: Any, role: str) -> Sheet:
    """A path, a pandas or Polars frame, a NetworkX graph, a dictionary, or a list of rows."""
    if is_path(given):
        return Sheet(open_source(given), role)
    if isinstance(given, pl.LazyFrame):
        given = given.collect()
    if hasattr(given, "edges") and hasattr(given, "nodes"):
        return _sheet_of(_graph_rows(given), role, ["source", "target", "weight"])
    if hasattr(given, "columns"):
        if hasattr(given, "index") and (given.index.name or given.index.dtype.kind not in "iu"):
            given = given.reset_index()  # pandas users often keep the proteins there
        return _sheet_of(_frame_cells(given), role, [str(name) for name in given.columns])
    if hasattr(given, "items"):
        if _holds_columns(given, role):
            return _sheet_of(_cells_of(list(zip(*given.values(), strict=True))), role, list(given))
        return _sheet_of(_cells_of(_dictionary_rows(given)), role, None)
    if isinstance(given, Iterable) and not hasattr(given, "nnz"):
        rows = list(given)
        if _are_records(rows):
            names = list(rows[0])
            return _sheet_of(_cells_of([[row[name] for name in names] for row in rows]), role, names)
        if all(_is_collection(row) for row in rows):
            if len(rows) > 1 and _are_headings(rows[0], rows[1:], role):
                return _sheet_of(_cells_of(rows[1:]), role, list(rows[0]))
            return _sheet_of(_cells_of(rows), role, None)
    raise InputError(
        f"the {role} must be a path, data frame, graph, dictionary or list of rows, "
        f"not {type(given).__name__}; lnpc.Dataset takes matrices"
    )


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


def _holds_columns(given: Any, role: str) -> bool:
    """Tells `{"source": [...], "target": [...]}` from a dictionary of partners or of terms."""
    if not isinstance(given, Mapping) or not all(map(_is_collection, given.values())):
        return False
    return _are_headings(given, given.values(), role) and len(set(map(len, given.values()))) == 1


def _are_headings(names: Any, groups: Iterable[Any], role: str) -> bool:
    """Whether these are the names of columns, with `groups` of cells under them."""
    if len(names) < 2:
        return False
    if role == "network":
        # `gene1` and `gene2` are proteins if `gene3` is one.
        return all(map(_heads_links, names)) and not any(any(map(_heads_links, cells)) for cells in groups)
    # `kinase` and `receptor` may be terms, but not beside a column of proteins.
    return all(map(is_plain_heading, names)) and any(re.fullmatch(_PROTEIN_COLUMN, name) for name in names)


def _heads_links(name: Any) -> bool:
    return isinstance(name, str) and is_plain_heading(re.sub(r"[ _]?[\dAB]$|[ _][ab]$", "", name))


def _sheet_of(cells: pl.DataFrame, role: str, names: list[str] | None) -> Sheet:
    header = "" if names is None else "\t".join(names) + "\n"
    source = Source(role, header.encode() + (tab_separated(cells) if cells.width else b""))
    source.tabular = True
    return Sheet(source, role, named_columns=names is not None)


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


def _graph_rows(graph: Any) -> pl.DataFrame:
    # A link to itself keeps a node that has no other.
    lone = [(node, node, 1) for node, degree in graph.degree if not degree]
    return _cells_of([*graph.edges(data="weight", default=1), *lone])


def _dictionary_rows(given: Any) -> list[tuple[Any, ...]]:
    rows: list[tuple[Any, ...]] = []
    for key, value in given.items():
        if isinstance(key, tuple):
            rows.append((*key, value))
        elif isinstance(value, Mapping):
            rows += [(key, other, _weight(detail)) for other, detail in value.items()]
        else:
            rows += [(key, other) for other in (value if _is_collection(value) else [value])]
    return rows


def _weight(detail: Any) -> Any:
    return detail.get("weight", 1) if isinstance(detail, Mapping) else detail


def _cells_of(rows: list[Any]) -> pl.DataFrame:
    width = max(map(len, rows), default=0)
    texts = [[*map(_text, row), *[None] * (width - len(row))] for row in rows]
    return pl.DataFrame(texts, schema={str(i): pl.String for i in range(width)}, orient="row")


def _text(value: Any) -> str | None:
    if isinstance(value, Mapping):  # an edge's attributes
        return str(_weight(value))
    if _is_collection(value):
        return "|".join(map(str, value))
    return None if value is None else str(value)


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)
