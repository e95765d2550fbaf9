"""The steps from annotation files to a data set's labels."""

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

_JUDGED = ["row", "negated", "trusted", "inferred"]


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

    def terms(
        self, index: Index, setting: Setting, ontology: Any, slim: Any, genetic: bool
    ) -> dict[str, Any]:
        """The arguments of `Dataset` that concern terms. `genetic` says that such links are used."""
        stated = {sheet: usable_rows(sheet, statements) for sheet, statements in self.files.items()}
        matched = [
            match_rows(sheet, rows, self.files[sheet].names, index, setting) for sheet, rows in stated.items()
        ]
        first, coded = next(iter(stated)), any("evidence" in rows.columns for rows in matched)
        if set(first.options.evidence) - {"all"} and not coded:
            raise first.error("it has no evidence codes, so --evidence cannot choose among them")
        terms, parts = self._ontology(ontology, stated), []
        for sheet, rows in zip(stated, matched, strict=True):
            rows = labelling.judged(sheet, rows, genetic_links=genetic).select("line", "term", *_JUDGED)
            parts.append(vocabulary.current_terms(sheet, rows, terms).select("column", *_JUDGED))
        chosen = None if slim is None else vocabulary.slim_terms(slim, terms, self.logs)
        return labelling.labelled(first, pl.concat(parts), len(index.proteins), terms, first.options, chosen)

    def has_go_terms(self) -> bool:
        return any(_has_go(statements.rows) for statements in self.files.values())

    def _ontology(self, given: Any, stated: dict[Sheet, pl.DataFrame]) -> Ontology:
        """The given ontology; and beside it, or without one, the terms of the files that have their own."""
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
        direct = any(self.files[sheet].direct for sheet in own)
        implied = vocabulary.implied_ontology(own[0], rows, own[0].options, direct=direct, insisted=insisted)
        return ontology.beside(implied) if ontology else implied


def _has_go(rows: pl.DataFrame) -> bool:
    return rows["term"].str.contains("GO:", literal=True).any()


def _is_of(rows: pl.DataFrame, ontology: Ontology) -> bool:
    return _has_go(rows) or any(map(ontology.current, rows["term"].unique()))
