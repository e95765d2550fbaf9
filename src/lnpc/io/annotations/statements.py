"""`Statements`, which every annotation reader gives."""

from dataclasses import dataclass, field

import polars as pl

from lnpc.io.names import NO_NAMES

GO_ID = r"GO:\d{7}"
ANY_GO_ID = r"(?i)\bGO[:_]\d{7}\b"
RELATIONS = (
    r"enables?|(involved|located|is[ _]active)[ _]in|part[ _]of|acts[ _]up[\w ]+|co[a-z]+[ _](to|with)"
)
NEGATION = rf"(?i)^((does |is )?not([|\s,_:-]+({RELATIONS})?)?|({RELATIONS})[|\s,]+not)$"
"""A cell that denies its row, as `NOT|enables` does and `not tested` does not."""


@dataclass
class Statements:
    rows: pl.DataFrame
    """`line`, `protein` and `term`; and any of `evidence`, `qualifier`, `aspect`, `term_name`, `taxon`,
    `type` (of molecule) and `isoform` (true where a row is about only one form of the protein)."""
    names: pl.DataFrame = field(default_factory=lambda: NO_NAMES)
    direct: bool = True
    """Only the most specific terms are given. Where this is false, the content has to tell."""


def go_ids(cells: pl.Expr) -> pl.Expr:
    """The GO identifiers anywhere in a cell, as a list."""
    return cells.str.extract_all(ANY_GO_ID).list.eval("GO:" + pl.element().str.slice(3))


def one_term_a_row(rows: pl.DataFrame, terms: pl.Expr) -> pl.DataFrame:
    """Spread lists of terms over rows. An empty list leaves a row without a term."""
    return rows.with_columns(term=terms).explode("term", empty_as_null=True)
