"""Ontologies: OBO files and the FunCat scheme."""

from typing import Any

from lnpc.io.objects import open_sheet
from lnpc.io.ontology import funcat, obo
from lnpc.io.ontology.terms import Ontology
from lnpc.io.sheet import Sheet

__all__ = ["Ontology", "ontology_in", "read_ontology"]

FORMATS = {"obo": obo, "funcat-scheme": funcat}


def read_ontology(path: Any) -> Ontology:
    """Read an OBO file or a FunCat scheme."""
    return ontology_in(open_sheet(path, "ontology"))


def ontology_in(sheet: Sheet) -> Ontology:
    for name, reader in FORMATS.items():
        if reader.recognises(sheet):
            sheet.log.format = name
            ontology: Ontology = reader.read(sheet)
            ontology.check(sheet.source)
            sheet.log.release, sheet.log.counts = ontology.release, {"terms": len(ontology.terms)}
            return ontology
    raise sheet.error(
        "this is not an ontology; lnpc reads OBO files, such as go-basic.obo, and FunCat schemes"
    )
