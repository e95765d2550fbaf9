"""The tabular output of BLAST, DIAMOND and MMseqs2."""

import re

import polars as pl

from lnpc.io.formats import check_role
from lnpc.io.networks.links import numbers
from lnpc.io.sheet import Row, Sheet
from lnpc.io.tables.table import NUMBER

_HEADINGS = {
    "protein": "qseqid|qaccver|qacc|query|query id|query acc ver|query acc",
    "target": "sseqid|saccver|sacc|target|subject|subject id|subject acc ver|subject acc",
    "bits": "bitscore|bits|bit score",
    "identity": "pident|fident|identity",
    "start": "qstart|q start",
    "end": "qend|q end",
    "length": "qlen|query length",
}
_STANDARD = "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore"
_STANDARD_ROW = dict.fromkeys(range(3, 10), r"\d+(\.0)?") | {2: NUMBER, 11: NUMBER}
_STANDARD_ROW[10] = r"\d([.,]\d+)?([eE](-\d+|\+0+))?"  # an E-value


def read_hits(sheet: Sheet) -> pl.DataFrame:
    """`protein`, `target`, `bits`, `identity` (0 to 1); and the protein's `start`, `end` and `length`."""
    sheet.log.format = "blast"
    check_role(sheet, "hits")
    header = _header(sheet)
    columns = header.columns(**_HEADINGS)
    for field in (field for field in list(_HEADINGS)[:4] if columns[field] is None):
        raise sheet.error(f"it has no column {_HEADINGS[field].partition('|')[0]}")
    rows = sheet.read(columns, header)
    if rows.is_empty():
        raise sheet.error("it has no hits")
    sheet.refuse(
        rows, pl.col("protein").is_null() | pl.col("target").is_null(), "a hit needs two identifiers"
    )
    measures = list(_HEADINGS)[2:]
    rows = rows.with_columns(
        numbers(sheet, rows, name, name) for name in measures if columns[name] is not None
    )
    rows = rows.with_columns(pl.col(measures).cast(pl.Float32))
    identity = pl.col("identity")
    sheet.refuse(rows, identity > 100, "the identity is above 100%; add a header that names the columns")
    sheet.log.counts["hits"] = len(rows)
    scale = pl.when(identity.max() > 1).then(100).otherwise(1)  # MMseqs2 gives fractions
    # A search names a record by the first word of its header.
    names = pl.col("protein", "target").str.replace(r"^(?:sp|tr)\|([^|]+)\|.*", "$1")
    return rows.with_columns(identity / scale, names)


def _header(sheet: Sheet) -> Row:
    if fields := sheet.stated(r"^# Fields: (.+)"):
        return Row(0, fields.split(", "))
    if header := sheet.header(_HEADINGS["protein"], _HEADINGS["target"]):
        return header
    if sheet.mostly(_STANDARD_ROW):
        first = next(row for row in sheet.sample if re.fullmatch(NUMBER, row.cell(11)))
        return Row(first.line - 1, _STANDARD.split())  # whatever stands above is a title
    raise sheet.error(
        "it lacks the twelve standard columns of BLAST's format 6; use that format, "
        "or add a header that has qseqid, sseqid, pident and bitscore"
    )
