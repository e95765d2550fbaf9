"""Telling a file's format from its content, and saying so when it was given in the wrong place."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

from lnpc.base.errors import InputError
from lnpc.io import aliases, annotations, networks, ontology
from lnpc.io.sheet import Sheet

_ROLES: dict[str, tuple[Mapping[str, ModuleType], str]] = {
    "network": (networks.FORMATS, "-n"),
    "annotations": (annotations.FORMATS, "-a"),
    "aliases": (aliases.FORMATS, "--aliases"),
    "ontology": (ontology.FORMATS, "--ontology"),
}
_UNMARKED = ("sif", "edges", "table", "funcat-scheme")
"""Formats with no sure sign of their own."""


def reader_for(sheet: Sheet, named: str | None = None, *context: Any) -> ModuleType:
    """The module that reads a sheet in its role."""
    formats = _ROLES[sheet.log.role][0]
    if named is None:
        named = next(name for name, reader in formats.items() if reader.recognises(sheet, *context))
        if named in _UNMARKED:
            _check_role(sheet)
    elif named not in formats:
        raise InputError(f"there is no {sheet.log.role} format {named!r}; choose from {', '.join(formats)}")
    sheet.log.format = named
    return formats[named]


def _check_role(sheet: Sheet) -> None:
    if sheet.source.head.lstrip().startswith(("{", "[{", '["')):
        raise sheet.error("JSON cannot be read; export a table instead")
    for role, (formats, option) in _ROLES.items():
        for name, reader in formats.items():
            # UniProt's table of names is a good alias file, whatever else it holds.
            excused = name in _UNMARKED or (sheet.log.role, name) == ("aliases", "uniprot")
            if role != sheet.log.role and not excused and reader.recognises(sheet):
                raise sheet.error(
                    f"its format is {name}, which goes with {option}, not {_ROLES[sheet.log.role][1]}"
                )
