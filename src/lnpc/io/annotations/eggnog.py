"""eggNOG-mapper's annotations: its GO, KEGG, COG or EC column."""

import polars as pl

from lnpc.io.annotations.statements import Statements, go_ids, one_term_a_row
from lnpc.io.identifiers import Index
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet, present

_TERM_COLUMNS = {  # the names in a header, and the position in the headerless output of version 2.1
    "go": (("gos", "go terms"), 9),
    "kegg": (("kegg pathway", "kegg pathways"), 12),
    "ko": (("kegg ko", "kegg kos"), 11),
    "module": (("kegg module",), 13),
    "cog": (("cog category", "cog functional cat", "cog cat", "best og cat"), 6),
    "ec": (("ec",), 10),
}
_HEADER = "query( name)?", "seed (eggnog )?ortholog"


def recognises(sheet: Sheet, index: Index | None = None) -> bool:
    return sheet.header(*_HEADER) is not None or sheet.mostly({1: r"\d+\..+", 4: r"\w+@\d+\|.*", 20: ".+"})


def read(sheet: Sheet, options: Options, index: Index) -> Statements:
    kind = (options.term_column or "go").lower()
    header = sheet.header(*_HEADER)
    spelt = kind.replace("_", " ")
    kind = next((key for key, (names, _) in _TERM_COLUMNS.items() if spelt in names), kind)
    if kind not in _TERM_COLUMNS:
        raise sheet.error(
            f"--term-column must be one of {', '.join(_TERM_COLUMNS)} for eggNOG-mapper's output"
        )
    names, position = _TERM_COLUMNS[kind]
    column = header.find(*names) if header else position
    if column is None or not (header or recognises(sheet)):
        raise sheet.error(f"its {kind.upper()} column cannot be found; keep the '#query' header line")
    sheet.log.release = sheet.stated(r"^#+ *emapper-(\S+)")
    query = header.find("query", "query name") if header else 0
    rows = sheet.read({"protein": query, "term": column}, header).with_columns(present("term"))
    cell = pl.col("term")
    terms = {
        "go": go_ids(cell),
        # Each pathway is listed twice, as ko00010 and as map00010.
        "kegg": cell.str.extract_all(r"\d{5}").list.eval("map" + pl.element()),
        "ko": cell.str.extract_all(r"K\d{5}"),
        # R and S stand for "general prediction only" and "function unknown".
        "cog": cell.str.extract_all(r"COG\d+|[A-QT-Z]"),
    }.get(kind, cell.str.replace_all("ec:| ", "").str.split(","))
    return Statements(one_term_a_row(rows, terms).with_columns(evidence=pl.lit("IEA")))
