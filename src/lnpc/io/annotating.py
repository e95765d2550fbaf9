"""The steps from annotation files to a data set's labels."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import polars as pl

from lnpc.io import labelling, vocabulary
from lnpc.io.formats import reader_for
from lnpc.io.identifiers import Aliases, Index
from lnpc.io.log import Log
from lnpc.io.matching import Setting, match_rows, usable_rows
from lnpc.io.names import ID, names_from
from lnpc.io.objects import open_sheet
from lnpc.io.ontology import Ontology, ontology_in
from lnpc.io.sheet import Sheet
from lnpc.io.tables.header import Knows

_JUDGED = {"row": pl.Int64, "column": pl.Int64, "evidence": pl.String}
_JUDGED |= dict.fromkeys(("negated", "trusted", "inferred"), pl.Boolean)


class Annotations:
    def __init__(self, sheets: list[Sheet], knows: Knows) -> None:
        self.files = {
            sheet: reader_for(sheet, sheet.options.annotation_format, knows)(sheet, knows) for sheet in sheets
        }
        self.logs: list[Log] = []
        """Those of the ontology and the slim."""

    @property
    def names(self) -> list[Aliases]:
        """The names that the files have for their proteins."""
        tables = [statements.names for statements in self.files.values() if len(statements.names)]
        return [Aliases(pl.concat([names_from(names, "owner", {"owner": ID}), names])) for names in tables]

    @cached_property
    def stated(self) -> dict[Sheet, pl.DataFrame]:
        return {sheet: usable_rows(sheet, statements) for sheet, statements in self.files.items()}

    def matched(self, index: Index, setting: Setting) -> dict[Sheet, pl.DataFrame]:
        matched = {
            sheet: match_rows(sheet, rows, self.files[sheet].names, index, setting)
            for sheet, rows in self.stated.items()
        }
        for first in list(matched)[:1]:
            if set(first.options.evidence) - {"all"} and not any(
                "evidence" in rows for rows in matched.values()
            ):
                raise first.error("it has no evidence codes, so --evidence cannot choose among them")
        return matched

    def has_go_terms(self) -> bool:
        return any(_has_go(statements.rows) for statements in self.files.values())

    def ontology(self, given: Any, others: Sequence["Annotations"]) -> Ontology:
        """The given ontology; and beside it, or without one, the terms of the files that have their own."""
        files = {sheet: own for some in (self, *others) for sheet, own in some.files.items()}
        stated = {sheet: own for some in (self, *others) for sheet, own in some.stated.items()}
        insisted = isinstance(given, str) and given == "none"
        ontology = given if isinstance(given, Ontology) else None
        if not (ontology or given is None or insisted):
            sheet = open_sheet(given, "ontology")
            self.logs.append(sheet.log)
            ontology = ontology_in(sheet)
        own = [sheet for sheet, rows in stated.items() if not (ontology and _is_of(rows, ontology))]
        if ontology and len(own) in (0, len(stated)):
            return ontology
        rows = pl.concat((stated[sheet] for sheet in own), how="diagonal_relaxed")
        direct = any(files[sheet].direct for sheet in own)
        implied = vocabulary.implied_ontology(own[0], rows, own[0].options, direct=direct, insisted=insisted)
        return ontology.beside(implied) if ontology else implied


def judged_rows(matched: dict[Sheet, pl.DataFrame], ontology: Ontology, genetic: bool) -> pl.DataFrame:
    """The rows of all the files, as `labelled` takes them. `genetic` says that such links are used."""
    parts, columns = [pl.DataFrame(schema=_JUDGED)], [name for name in _JUDGED if name != "column"]
    for sheet, rows in matched.items():
        rows = labelling.judged(sheet, rows, genetic_links=genetic).select("line", "term", *columns)
        parts.append(vocabulary.current_terms(sheet, rows, ontology).select(*_JUDGED))
    return pl.concat(parts, how="vertical_relaxed")


def _has_go(rows: pl.DataFrame) -> bool:
    return rows["term"].str.contains("GO:", literal=True).any()


def _is_of(rows: pl.DataFrame, ontology: Ontology) -> bool:
    return _has_go(rows) or any(map(ontology.current, rows["term"].unique()))
