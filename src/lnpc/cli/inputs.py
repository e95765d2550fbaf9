"""The options that name a command's input files, and how to read them."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lnpc.dataset import Dataset


def add_network_arguments(parser: ArgumentParser) -> None:
    """Add the options for networks and aliases."""
    parser.add_argument("-n", "--network", dest="networks", action="append", metavar="FILE")
    parser.add_argument("--aliases", action="append", metavar="FILE")


def add_input_arguments(parser: ArgumentParser) -> None:
    """Add the options for networks, aliases, annotations and the ontology."""
    add_network_arguments(parser)
    parser.add_argument("-a", "--annotations", metavar="FILE")
    parser.add_argument("--ontology", metavar="FILE")
    parser.add_argument("--aspect")
    parser.add_argument("--evidence")
    parser.add_argument("--level", type=int)
    parser.add_argument("--min-proteins", type=int)


def load_options(arguments: Namespace) -> dict[str, Any]:
    """The keywords for `lnpc.load`."""
    names = "networks", "annotations", "ontology", "aliases", "aspect", "evidence", "level", "min_proteins"
    return {name: getattr(arguments, name, None) for name in names}


def load_inputs(arguments: Namespace) -> Dataset:
    """Read the files that the arguments name."""
    from lnpc.io import load

    return load(**load_options(arguments))
