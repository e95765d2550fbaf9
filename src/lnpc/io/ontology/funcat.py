"""The MIPS Functional Catalogue: dotted codes, each under its own prefix."""

from collections.abc import Mapping

import polars as pl

from lnpc.io.ontology.terms import Ontology, parent_matrix
from lnpc.io.sheet import Sheet, split_lines

CODE = r"\d\d(?:\.\d\d)*"
_UNKNOWN = ("98", "99")  # "not yet clear-cut" and "unclassified"


def recognises(sheet: Sheet) -> bool:
    return sheet.stated(rf'^[ "]*({CODE})"?[ \t,;]+"?[A-Za-z]') is not None or sheet.mostly(
        {0: CODE, 1: "[A-Za-z].*"}
    )


def read(sheet: Sheet) -> Ontology:
    if sheet.source.cells is not None:
        rows = sheet.read({"code": 0, "name": 1}).filter(pl.col("code").str.contains(f"^{CODE}$"))
        return scheme_of(dict(rows.select("code", "name").fill_null("").rows()))
    entry = pl.col("text").str.extract_groups(rf'^[ "]*({CODE})"?(?:[ \t,;]+"?(.*?))?["\s]*$')
    entries = pl.concat(split_lines(block).select(entry) for block in sheet.source.blocks()).unnest("text")
    names = dict(entries.drop_nulls("1").fill_null("").iter_rows())
    return scheme_of(names, sheet.stated(r"^#.*Version\s+(\S+)"))


def are_codes(terms: pl.Series) -> bool:
    """Whether terms are FunCat codes, and not merely numbers from 10 to 99."""
    return bool(terms.str.contains(f"^{CODE}$").all() and terms.str.contains(r"^0|\.").any())


def scheme_of(names: Mapping[str, str], release: str | None = None, *, prefixes: bool = True) -> Ontology:
    """The ontology of some named codes and, unless told otherwise, all their prefixes."""
    codes = set(names)
    if prefixes:
        codes |= {code[:end] for code in names for end in range(2, len(code), 3)}
    terms = sorted(codes)
    return Ontology(
        terms,
        [names.get(term, "") for term in terms],
        [""] * len(terms),
        parent_matrix(terms, pl.DataFrame({"term": terms, "parent": [term[:-3] for term in terms]})),
        uninformative=frozenset([*_UNKNOWN, *(term for term in terms if term.startswith(_UNKNOWN))]),
        release=release,
    )
