"""The tabular output of BLAST, DIAMOND and MMseqs2."""

import re

import polars as pl

from lnpc.io.formats import check_role
from lnpc.io.networks.links import numbers
from lnpc.io.sheet import Row, Sheet
from lnpc.io.tables.table import NUMBER

_HEADINGS = {
    "query": ("qseqid", "qaccver", "qacc", "query", "query id", "query acc ver", "query acc"),
    "target": (
        "sseqid",
        "saccver",
        "sacc",
        "target",
        "subject",
        "subject id",
        "subject acc ver",
        "subject acc",
    ),
    "bits": ("bitscore", "bits", "bit score"),
    "identity": ("pident", "fident", "identity", "percentage of identical matches"),
    "start": ("qstart", "q start"),
    "end": ("qend", "q end"),
    "length": ("qlen", "query length"),
}
_STANDARD = "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore"
_STANDARD_ROW = dict.fromkeys(range(3, 10), r"\d+") | {2: NUMBER, 11: NUMBER}
_STANDARD_ROW[10] = r"\d([.,]\d+)?([eE](-\d+|\+0+))?"  # an E-value


def read_hits(sheet: Sheet) -> pl.DataFrame:
    """`protein`, `target`, `bits`, `identity` (0 to 1); and the protein's `start`, `end` and `length`."""
    sheet.log.format = "blast"
    check_role(sheet, "hits")
    header = _header(sheet)
    columns = {field: header.find(*names) for field, names in _HEADINGS.items()}
    for field in ("query", "target", "bits", "identity"):
        if columns[field] is None:
            raise sheet.error(f"it has no column {_HEADINGS[field][0]}")
    rows = sheet.read(columns, header)
    if rows.is_empty():
        raise sheet.error("it has no hits")
    for line in rows.filter(pl.any_horizontal(pl.col("query", "target").is_null()))["line"].head(1):
        raise sheet.error("a hit needs two identifiers", line)
    measures = list(_HEADINGS)[2:]
    rows = rows.with_columns(
        numbers(sheet, rows, name, name) for name in measures if columns[name] is not None
    )
    rows = rows.with_columns(pl.col(measures).cast(pl.Float32))
    identity = pl.col("identity")
    for line in rows.filter(identity > 100)["line"].head(1):
        raise sheet.error("the identity is above 100%; add a header that names the columns", line)
    sheet.log.counts["hits"] = len(rows)
    scale = pl.when(identity.max() > 1).then(100).otherwise(1)  # MMseqs2 gives fractions
    # A search names a record by the first word of its header.
    names = pl.col("protein", "target").str.replace(r"^(?:sp|tr)\|([^|]+)\|.*", "$1")
    return rows.rename({"query": "protein"}).with_columns(identity / scale, names)


def _header(sheet: Sheet) -> Row:
    if fields := sheet.stated(r"^# Fields: (.+)"):
        return Row(0, fields.split(", "))
    if header := sheet.header("|".join(_HEADINGS["query"]), "|".join(_HEADINGS["target"])):
        return header
    if sheet.mostly(_STANDARD_ROW):
        first = next(row for row in sheet.sample if re.fullmatch(NUMBER, row.cell(11)))
        return Row(first.line - 1, _STANDARD.split())  # whatever stands above is a title
    raise sheet.error(
        "it lacks the twelve standard columns of BLAST's format 6; use that format, "
        "or add a header that has qseqid, sseqid, pident and bitscore"
    )
