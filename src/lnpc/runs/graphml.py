"""The network as GraphML, which Cytoscape opens, with the predictions as node attributes."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.arrays import Ints, Sparse
from lnpc.io.writing import spelled_out
from lnpc.prediction.shortlist import shortlist

if TYPE_CHECKING:
    from lnpc.core.dataset import Dataset
    from lnpc.prediction.result import Prediction

_TYPES = {pl.String: "string", pl.Boolean: "boolean", pl.Int32: "int", pl.Float64: "double"}
_MARKUP = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def write_graphml(prediction: Prediction, rows: Ints, path: Path) -> None:
    """The proteins of `rows`, their partners, and the links among all of them."""
    data = prediction.data
    shown = np.union1d(rows, data.adjacency[rows].indices)
    nodes = _nodes(prediction, shown).with_columns(requested=np.isin(shown, rows))
    names = nodes.select(_escaped(pl.col("name"))).to_series()
    links = sparse.triu(data.adjacency[shown][:, shown], format="coo")
    edges = pl.DataFrame({"source": names.gather(links.row), "target": names.gather(links.col)})
    keys = [("node", name, _TYPES[type(kind)]) for name, kind in nodes.schema.items()]
    with path.open("wb") as file:
        file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write(b'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, name, kind in [*keys, ("edge", "weight", "double")]:
            file.write(f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'.encode())
        file.write(b'<graph id="lnpc" edgedefault="undirected">\n')
        attributes = pl.concat_str(map(_attribute, nodes.columns), ignore_nulls=True)
        _write_lines(nodes, pl.format('<node id="{}">{}</node>', pl.lit(names), attributes), file)
        edge = '<edge source="{}" target="{}"><data key="weight">{}</data></edge>'
        _write_lines(
            edges.with_columns(weight=links.data), pl.format(edge, "source", "target", "weight"), file
        )
        file.write(b"</graph>\n</graphml>\n")


def _nodes(prediction: Prediction, rows: Ints) -> pl.DataFrame:
    data = prediction.data
    calls = sparse.csr_array(prediction.calls)[rows]
    listed = shortlist(prediction, 1, rows)
    first = listed.ranks == 1
    return pl.DataFrame(
        {
            "name": pl.Series(data.proteins).gather(rows),
            "symbol": pl.Series(data.symbols).gather(rows).replace("", None),
            "annotated": data.annotated[rows],
            "known_terms": _term_lists(data, data.labels[rows]),
            "called_terms": _term_lists(data, calls),
            "calls": pl.Series(np.diff(calls.indptr), dtype=pl.Int32),
        }
    ).join(
        pl.DataFrame(
            {
                "name": pl.Series(data.proteins).gather(listed.rows[first]),
                "best_term": pl.Series(data.terms).gather(listed.columns[first]),
                "best_term_name": pl.Series(data.term_names).gather(listed.columns[first]).replace("", None),
                "best_probability": listed.probabilities[first].astype(float).round(4),
            }
        ),
        on="name",
        how="left",
        maintain_order="left",
    )


def _term_lists(data: Dataset, pairs: Sparse) -> pl.Series:
    """Each row's most specific terms, in one text."""
    if data.hierarchy is not None:
        pairs = data.hierarchy.most_specific(pairs)
    titles = np.array(
        [f"{term} {name}".strip() for term, name in zip(data.terms, data.term_names, strict=True)], object
    )
    rows = np.split(titles[pairs.sorted_indices().indices], pairs.indptr[1:-1])
    return pl.Series(["; ".join(row) or None for row in rows[: pairs.shape[0]]], dtype=pl.String)


def _attribute(name: str) -> pl.Expr:
    return pl.format(f'<data key="{name}">{{}}</data>', _escaped(pl.col(name)))


def _escaped(values: pl.Expr) -> pl.Expr:
    return spelled_out(values).str.replace_many(_MARKUP)


def _write_lines(frame: pl.DataFrame, line: pl.Expr, file: BinaryIO) -> None:
    frame.lazy().select(line).sink_csv(file, include_header=False, quote_style="never")
