"""The options that name a command's input files, and how to read them."""

from __future__ import annotations

from argparse import Action, ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from lnpc.base.errors import InputError
from lnpc.cli.fetch import add_organism_arguments, fetch_for

if TYPE_CHECKING:
    from lnpc.core.dataset import Dataset

# Each option is a keyword of `lnpc.load`: its placeholder, its type and its help.
_LINK_OPTIONS: dict[str, tuple[str, type, str]] = {
    "channels": ("A,B", str, "STRING's channels, or all (default: all but database and textmining)"),
    "min_score": ("SCORE", float, "leave out links with a lower score or weight (default: none)"),
    "interactions": ("KIND", str, "physical (default), genetic or all, in BioGRID and MITAB files"),
    "taxon": ("NUMBER", str, "the species to take from files that hold several"),
    "weight_column": ("COLUMN", str, "the name or number of an edge list's weights, or none"),
    "network_format": ("NAME", str, "biogrid, mitab, string, sif, graphml or edges (default: by content)"),
}
_TERM_OPTIONS: dict[str, tuple[str, type, str]] = {
    "aspect": ("P|F|C", str, "GO's process, function or component; several with commas (default: all)"),
    "evidence": ("CODES", str, "experimental, curated, all, or codes such as IDA,IMP (default: all but IPI)"),
    "level": ("N", int, "only the terms at this depth; FunCat's top categories are level 1"),
    "slim": ("NAME", str, "only the terms of a subset, such as goslim_yeast, or of a file"),
    "min_proteins": ("N", int, "leave out smaller terms (default: 10, or fewer in small inputs)"),
    "max_proteins": ("N", int, "leave out larger terms"),
    "term_column": ("COLUMN", str, "a table's column of terms; go, kegg, ko, cog or ec for eggNOG-mapper"),
    "annotation_format": ("NAME", str, "gaf, gpad, gene2go, gmt, table and others (default: by content)"),
}


def add_network_arguments(parser: ArgumentParser) -> None:
    """Add the options for networks and aliases."""
    group = parser.add_argument_group("networks")
    group.add_argument(
        "-n", "--network", dest="networks", action="append", metavar="FILE", help="a network; may be repeated"
    )
    group.add_argument(
        "--aliases", action="append", metavar="FILE", help="names that connect identifiers; may be repeated"
    )
    _add_options(group, _LINK_OPTIONS)
    add_organism_arguments(parser)


def add_input_arguments(parser: ArgumentParser) -> None:
    """Add the options for networks, aliases, annotations and the ontology."""
    add_network_arguments(parser)
    group = parser.add_argument_group("annotations")
    group.add_argument("-a", "--annotations", action=_Once, metavar="FILE", help="the known functions")
    group.add_argument(
        "--ontology", action=_Once, metavar="FILE", help="an OBO file or FunCat scheme; needed for GO terms"
    )
    _add_options(group, _TERM_OPTIONS)


def load_options(arguments: Namespace, *, annotations_needed: bool = True) -> dict[str, Any]:
    """The keywords for `lnpc.load`. With `--organism`, the files that the user does not name are fetched."""
    takes_annotations = hasattr(arguments, "annotations")
    if not arguments.organism and not arguments.networks:
        raise InputError("give a network with -n FILE, or an organism with --organism NAME")
    if not arguments.organism and takes_annotations and annotations_needed and not arguments.annotations:
        raise InputError("give the known functions with -a FILE, or an organism with --organism NAME")
    names = "networks", "annotations", "ontology", "aliases", *_LINK_OPTIONS, *_TERM_OPTIONS
    options = {name: value for name in names if (value := getattr(arguments, name, None)) is not None}
    if downloads := fetch_for(arguments, takes_annotations):
        options["networks"] = [*map(str, downloads.networks), *options.get("networks", ())]
        options["aliases"] = [*options.get("aliases", ()), *map(str, downloads.aliases)]
        for name in ("annotations", "ontology"):
            if path := getattr(downloads, name):
                options.setdefault(name, str(path))
        options["downloads"] = downloads
    return options


def load_inputs(arguments: Namespace, *, annotations_needed: bool = True) -> Dataset:
    """Read the files that the arguments name."""
    options = load_options(arguments, annotations_needed=annotations_needed)
    from lnpc.io import load

    return load(**options)


def _add_options(group: Any, options: dict[str, tuple[str, type, str]]) -> None:
    for name, (placeholder, kind, text) in options.items():
        group.add_argument(
            f"--{name.replace('_', '-')}", action=_Once, metavar=placeholder, type=kind, help=text
        )


class _Once(Action):
    """By default argparse keeps the last of a repeated option, and silently drops the others."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, values: Any, option: Any = None) -> None:
        if getattr(namespace, self.dest) not in (None, values):
            parser.error(f"{option} may be given only once")
        setattr(namespace, self.dest, values)
