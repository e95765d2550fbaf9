"""Telling a file's format from its content, and saying so when it was given in the wrong place."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lnpc.base.errors import InputError
from lnpc.io import sequences
from lnpc.io.aliases import databases as alias_databases
from lnpc.io.aliases import string as string_aliases
from lnpc.io.aliases import table as alias_table
from lnpc.io.annotations import databases, go, sets, table, tools
from lnpc.io.networks import biogrid, edges, graphml, mitab, sif, string
from lnpc.io.ontology import obo
from lnpc.io.sheet import Sheet
from lnpc.io.tables.header import Knows

Format = tuple[Callable[..., bool], Callable[..., Any]]
"""How to recognise it, and how to read it."""


def _anything(sheet: Sheet) -> bool:
    return True


FORMATS: dict[str, dict[str, Format]] = {
    "network": {
        "graphml": (graphml.recognises, edges.read),  # `graphml.as_table` has made a table of it
        "biogrid": (biogrid.recognises, biogrid.read),
        "string": (string.recognises, string.read),
        "mitab": (mitab.recognises, mitab.read),
        "sif": (sif.recognises, sif.read),
        "edges": (_anything, edges.read),
        "adjacency": (_anything, sif.read),
    },
    "annotations": {
        "gaf": (go.is_gaf, go.read_gaf),
        "gpad": (go.is_gpad, go.read_gpad),
        "gene2go": (go.is_gene2go, go.read_gene2go),
        "sgd-slim": (go.is_sgd_slim, go.read_sgd_slim),
        "eggnog": (tools.is_eggnog, tools.read_eggnog),
        "interproscan": (tools.is_interproscan, tools.read_interproscan),
        "pannzer": (tools.is_pannzer, tools.read_pannzer),
        "trinotate": (tools.is_trinotate, tools.read_trinotate),
        "uniprot": (databases.is_uniprot, databases.read_uniprot),
        "string": (databases.is_string, databases.read_string),
        "cafa": (databases.is_cafa, databases.read_cafa),
        "funcat": (databases.is_funcat, databases.read_funcat),
        "complexes": (sets.is_complexes, sets.read_complexes),
        "gmt": (sets.is_gmt, sets.read_gmt),
        "table": (_anything, table.read),
    },
    "aliases": {
        "string": (string_aliases.recognises, string_aliases.read),
        "sgd-features": (alias_databases.is_sgd_features, alias_databases.read_sgd_features),
        "gene_info": (alias_databases.is_gene_info, alias_databases.read_gene_info),
        "gpi": (alias_databases.is_gpi, alias_databases.read_gpi),
        "table": (_anything, alias_table.read),
    },
    "ontology": {"obo": (obo.recognises, obo.read)},
    "sequences": {"fasta": (sequences.recognises, sequences.read_fasta)},
}
"""For each role, in the order in which they are tried."""
_UNMARKED = ("sif", "edges", "adjacency", "table")
"""Formats with no sure sign of their own."""
_OPTIONS = {"network": "-n", "annotations": "-a"}


def reader_for(sheet: Sheet, named: str | None = None, knows: Knows | None = None) -> Callable[..., Any]:
    """The function that reads a sheet in its role. Domains are written as annotations are."""
    role = "annotations" if sheet.log.role == "domains" else sheet.log.role
    formats = FORMATS[role]
    if named is None:
        signs = {
            name: partial(sign, knows=knows) if name == "gmt" else sign for name, (sign, _) in formats.items()
        }
        named = next(name for name, recognises in signs.items() if recognises(sheet))
        if named in _UNMARKED:
            check_role(sheet, role)
    elif named not in formats:
        raise InputError(f"there is no {role} format {named!r}; choose from {', '.join(formats)}")
    sheet.log.format = sheet.log.format or named
    return formats[named][1]


def check_role(sheet: Sheet, role: str) -> None:
    """Refuse a file that is of a format for another option."""
    if sheet.source.head.lstrip().startswith(("{", "[{", '["')):
        raise sheet.error("JSON cannot be read; export a table instead")
    for other, formats in FORMATS.items():
        for name, (recognises, _) in formats.items():
            # UniProt's table of names is a good alias file, whatever else it holds.
            if (
                other != role
                and name not in _UNMARKED
                and (role, name) != ("aliases", "uniprot")
                and recognises(sheet)
            ):
                right, wrong = (_OPTIONS.get(own, f"--{own}") for own in (other, sheet.log.role))
                raise sheet.error(f"its format is {name}, which goes with {right}, not {wrong}")
