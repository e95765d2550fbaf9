"""`lnpc fetch`, and the options by which other commands take an organism's name."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnpc.base.errors import InputError
from lnpc.cli import terminal
from lnpc.cli.references import wants_references
from lnpc.organisms.catalogue import LINKS, ORGANISMS, STRING_RELEASE, organism_named

if TYPE_CHECKING:
    from lnpc.organisms import Downloads

_ORGANISM_HELP = f"{', '.join(organism.name for organism in ORGANISMS)}, or any STRING taxon number"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("organism", metavar="ORGANISM", help=_ORGANISM_HELP)
    _add_choices(parser)
    parser.add_argument("--sequences", choices=["none"], help="do not download the sequences")


def add_organism_arguments(parser: ArgumentParser) -> None:
    """Add `--organism` and the options that choose its files."""
    group = parser.add_argument_group("public data, downloaded once")
    group.add_argument("--organism", metavar="NAME", help=_ORGANISM_HELP)
    _add_choices(group)


def run(arguments: Namespace) -> int:
    from lnpc.organisms import fetch

    downloads = fetch(arguments.organism, sequences=not arguments.sequences, **_choices(arguments))
    paths = [
        *downloads.networks,
        *downloads.aliases,
        downloads.annotations,
        downloads.ontology,
        downloads.sequences,
    ]
    for record, path in zip(downloads.records, filter(None, paths), strict=True):
        terminal.say(f"{record['role']}\t{record['publisher']} {record['release']}\t{path}", sys.stdout)
    if downloads.annotations is None:
        terminal.say(f"This taxon needs your own annotations. {downloads.advice}")
    return 0


def fetch_for(arguments: Namespace, annotations: bool) -> Downloads | None:
    """The files of `--organism`, if it is given, but for those that the user names."""
    if arguments.organism is None:
        for name, value in _choices(arguments).items():
            if value and (name == "links" or not wants_references(arguments)):
                raise InputError(
                    f"--{name.replace('_', '-')} chooses among downloads, so it needs --organism"
                )
        return None
    from lnpc.organisms import fetch

    wanted = annotations and (not arguments.annotations or any(map(is_organisms_own, arguments.annotations)))
    if wanted and not organism_named(arguments.organism).gaf:
        raise InputError(
            f"taxon {arguments.organism} needs your own annotations: give them with -a FILE. "
            f"`lnpc fetch {arguments.organism}` says how to make some that match"
        )
    ontology = annotations and not arguments.ontology
    return fetch(
        arguments.organism,
        annotations=wanted,
        ontology=ontology,
        sequences=not arguments.sequences,
        **_choices(arguments),
    )


def is_organisms_own(annotations: str) -> bool:
    """`-a GO` stands for the organism's annotations, beside the user's files."""
    return Path(annotations).name == "GO" and not Path(annotations).exists()


def _add_choices(parser: Any) -> None:
    parser.add_argument(
        "--links",
        choices=LINKS,
        help="which STRING network (default: functional for ecoli and taxon numbers, else physical)",
    )
    parser.add_argument("--string-release", metavar="VERSION", help=f"default: {STRING_RELEASE}")
    parser.add_argument(
        "--go-release", metavar="DATE", help="such as 2026-08-05 (default: the cached one, else the newest)"
    )
    parser.add_argument("--refresh", action="store_true", help="look for a newer GO release")


def _choices(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("links", "string_release", "go_release", "refresh")}
