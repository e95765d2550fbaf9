"""The output of the programs that annotate sequences. All of it counts as electronic evidence."""

from dataclasses import replace

import polars as pl

from lnpc.io.annotations import table
from lnpc.io.annotations.statements import Statements, go_ids, one_term_a_row
from lnpc.io.sheet import Sheet, heading, present
from lnpc.io.tables.header import Knows

_ELECTRONIC = pl.lit("IEA").alias("evidence")
_EGGNOG_HEADER = "query( name)?", "seed (eggnog )?ortholog"
_EGGNOG_COLUMNS = {  # the names in a header, and the position in the headerless output of version 2.1
    "go": (("gos", "go terms"), 9),
    "kegg": (("kegg pathway", "kegg pathways"), 12),
    "ko": (("kegg ko", "kegg kos"), 11),
    "module": (("kegg module",), 13),
    "cog": (("cog category", "cog functional cat", "cog cat", "best og cat"), 6),
    "ec": (("ec",), 10),
    "pfam": (("pfams",), 20),
}
_UNNAMED_COG = 20  # version 2.0.1 leaves its last five columns out of the header


def is_eggnog(sheet: Sheet) -> bool:
    return sheet.header(*_EGGNOG_HEADER) is not None or sheet.mostly(
        {1: r"\d+\..+", 4: r"\w+@\d+\|.*", 20: ".+"}
    )


def read_eggnog(sheet: Sheet, knows: Knows) -> Statements:
    asked = heading(sheet.options.term_column or ("pfam" if sheet.log.role == "domains" else "go"))
    kind = next((key for key, (names, _) in _EGGNOG_COLUMNS.items() if asked in (key, *names)), None)
    if kind is None:
        raise sheet.error(f"--term-column must be one of {', '.join(_EGGNOG_COLUMNS)} here")
    header = sheet.header(*_EGGNOG_HEADER)
    names, position = _EGGNOG_COLUMNS[kind]
    column = header.find(*names) if header else position
    if header and kind == "cog" and header.names[-1] == "bigg reaction" and column is None:
        column = _UNNAMED_COG
    if column is None or not is_eggnog(sheet):
        raise sheet.error(f"it has no {kind.upper()} column of eggNOG-mapper's")
    sheet.log.release = sheet.stated(r"^#+ *emapper-(\S+)")
    query = header.find("query", "query name") if header else 0
    rows = sheet.read({"protein": query, "term": column}, header).with_columns(present("term"), _ELECTRONIC)
    cell = pl.col("term")
    terms = {
        "go": go_ids(cell),
        # Each pathway is listed twice, as ko00010 and as map00010.
        "kegg": cell.str.extract_all(r"\d{5}").list.eval("map" + pl.element()),
        "ko": cell.str.extract_all(r"K\d{5}"),
        # R and S stand for "general prediction only" and "function unknown".
        "cog": cell.str.extract_all(r"COG\d+|[A-QT-Z]"),
    }.get(kind, cell.str.replace_all("ec:| ", "").str.split(","))
    return Statements(one_term_a_row(rows, terms))


def is_interproscan(sheet: Sheet) -> bool:
    return sheet.mostly({1: "[0-9a-fA-F]{32}", 2: r"\d+", 6: r"\d+", 7: r"\d+"})


def read_interproscan(sheet: Sheet, knows: Knows) -> Statements:
    """Its GO terms or, as domains, the InterPro entry of each match, or else its signature."""
    columns = {"protein": 0, "analysis": 3, "signature": 4, "about": 5, "entry": 11, "name": 12, "term": 13}
    rows = sheet.read(columns).with_columns(present("about", "entry", "name"), _ELECTRONIC)
    if sheet.log.role == "domains":
        rows = sheet.log.drop(
            rows, pl.col("analysis").is_in(["Coils", "MobiDBLite"]), "rows of coil or disorder"
        )
        term, name = pl.coalesce("entry", "signature"), pl.coalesce("name", "about")
        return Statements(rows.with_columns(term=term, term_name=name))
    rows = one_term_a_row(rows, go_ids(pl.col("term")))
    if not rows["term"].count():
        raise sheet.error("it has no GO terms; run InterProScan with --goterms, or give it with --domains")
    return Statements(rows)


def is_pannzer(sheet: Sheet) -> bool:
    return sheet.header("qpid", "goid|id") is not None


def read_pannzer(sheet: Sheet, knows: Knows) -> Statements:
    """It omits `GO:`, and so a spreadsheet drops the leading zeros. Its summary has other rows too."""
    header = sheet.required_header("qpid", "goid|id")
    rows = sheet.read(header.columns(protein="qpid", term="goid|id", kind="ontology|type"), header)
    rows = sheet.log.drop(rows, ~pl.col("kind").str.contains("^(BP|MF|CC)"), "rows without a GO term")
    term = "GO:" + pl.col("term").str.strip_prefix("GO:").str.zfill(7)
    return Statements(rows.with_columns(_ELECTRONIC, term=term))


def is_trinotate(sheet: Sheet) -> bool:
    return sheet.header("transcript id", "gene ontology (blast.?|pfam)") is not None


def read_trinotate(sheet: Sheet, knows: Knows) -> Statements:
    statements = table.read(sheet, knows)
    return replace(statements, rows=statements.rows.with_columns(_ELECTRONIC), direct=True)
