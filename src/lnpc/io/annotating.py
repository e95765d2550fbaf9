"""The steps from annotation files to a data set's labels."""

from typing import Any

import polars as pl

from lnpc.io import labelling, matching, vocabulary
from lnpc.io.formats import reader_for
from lnpc.io.identifiers import Aliases, Index
from lnpc.io.log import Log
from lnpc.io.names import ID, names_from
from lnpc.io.objects import open_sheet
from lnpc.io.ontology import Ontology, ontology_in
from lnpc.io.sheet import Sheet
from lnpc.io.tables.header import Knows

_JUDGED = ["row", "column", "negated", "trusted", "inferred"]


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
        self,
        index: Index,
        setting: matching.Setting,
        ontology: Any,
        slim: Any,
        *,
        genetic: bool,
        fetched: bool,
    ) -> dict[str, Any]:
        """The arguments of `Dataset` that concern terms. A `fetched` ontology came with an organism."""
        stated = {sheet: matching.usable_rows(sheet, statements) for sheet, statements in self.files.items()}
        first, *_ = stated
        matched = {
            sheet: matching.match_rows(sheet, stated[sheet], self.files[sheet].names, index, setting)
            for sheet in stated
        }
        if set(first.options.evidence) - {"all"} and not any(
            "evidence" in rows.columns for rows in stated.values()
        ):
            raise first.error("it has no evidence codes, so --evidence cannot choose among them")
        terms = self._ontology(ontology, stated, fetched)
        judged = {
            sheet: labelling.judged(sheet, rows, genetic_links=genetic) for sheet, rows in matched.items()
        }
        rows = pl.concat(
            vocabulary.current_terms(sheet, rows, terms).select(_JUDGED) for sheet, rows in judged.items()
        )
        chosen = None if slim is None else vocabulary.slim_terms(slim, terms, self.logs)
        return labelling.labelled(first, rows, len(index.proteins), terms, first.options, chosen)

    def _ontology(self, given: Any, stated: dict[Sheet, pl.DataFrame], fetched: bool) -> Ontology:
        """The given ontology; and beside it, or without one, the terms of the files that have their own."""
        insisted = isinstance(given, str) and given == "none"
        has_go = {
            sheet: rows["term"].str.contains("GO:", literal=True).any() for sheet, rows in stated.items()
        }
        ontology = None
        if isinstance(given, Ontology):
            ontology = given
        elif not (given is None or insisted or (fetched and not any(has_go.values()))):
            sheet = open_sheet(given, "ontology")
            self.logs.append(sheet.log)
            ontology = ontology_in(sheet)
        own = [
            sheet
            for sheet, rows in stated.items()
            if not ontology or not (has_go[sheet] or any(map(ontology.current, rows["term"].unique())))
        ]
        if ontology and len(own) in (0, len(stated)):
            return ontology
        rows = pl.concat((stated[sheet] for sheet in own), how="diagonal_relaxed")
        direct = any(self.files[sheet].direct for sheet in own)
        implied = vocabulary.implied_ontology(own[0], rows, own[0].options, direct=direct, insisted=insisted)
        return ontology.beside(implied) if ontology else implied
