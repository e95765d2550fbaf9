"""CAFA's train_terms.tsv, which some years publish with ancestors and some without."""

from lnpc.io.annotations.statements import Statements
from lnpc.io.identifiers import Index
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet

_HEADER = "entryid", "term"


def recognises(sheet: Sheet, index: Index | None = None) -> bool:
    return sheet.header(*_HEADER) is not None


def read(sheet: Sheet, options: Options, index: Index) -> Statements:
    header = sheet.required_header(*_HEADER)
    columns = {
        "protein": header.find("entryid"),
        "term": header.find("term"),
        "aspect": header.find("aspect"),
    }
    return Statements(sheet.read(columns, header), direct=False)
