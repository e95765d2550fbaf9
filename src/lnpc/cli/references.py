"""The options that name other organisms to learn from."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from lnpc.base.errors import InputError
from lnpc.cli import terminal


def add_reference_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "other organisms to learn from; with only --taxon, the nearest are chosen"
    )
    group.add_argument(
        "--reference",
        dest="references",
        action="append",
        nargs=2,
        metavar=("FASTA", "ANNOTATIONS"),
        help="its proteins and their functions; may be repeated",
    )
    group.add_argument(
        "--reference-organism", action="append", metavar="NAME", help="the same, downloaded; may be repeated"
    )
    group.add_argument(
        "--taxon-constraints",
        metavar="FILE",
        help="a folder with GO's files, or none (default: beside the ontology, or else downloaded)",
    )


def wants_references(arguments: Namespace, annotations_needed: bool = True) -> bool:
    """Whether some are named, or sequences and a taxon are all that there is to go by."""
    if not hasattr(arguments, "references"):
        return False
    bare = arguments.taxon and arguments.sequences and not (arguments.annotations or arguments.organism)
    return bool(arguments.references or arguments.reference_organism or (bare and annotations_needed))


def with_references(options: dict[str, Any], arguments: Namespace) -> dict[str, Any]:
    """Add to the keywords of `lnpc.load` those for the references, which are fetched if need be."""
    from lnpc.io.options import options_for
    from lnpc.io.taxa import Taxonomy
    from lnpc.organisms import catalogue, fetching
    from lnpc.runs.inputs import check_readable

    if options.get("sequences", "none") == "none":
        raise InputError("references are compared by sequence, so they need --sequences")
    files, names = list(arguments.references or ()), arguments.reference_organism or ()
    constraints = arguments.taxon_constraints
    check_readable(options["sequences"], *(file for pair in files for file in pair))
    if not (files or names):
        taxon = str(options_for({"taxon": arguments.taxon}, "", (), ()).taxon)
        taxonomy = Taxonomy(None if constraints == "none" else constraints, arguments.ontology)
        names = taxonomy.nearest_organisms(taxon)
        terminal.say(f"The nearest catalogued organisms to taxon {taxon} are {' and '.join(names)}.")
    for name in dict.fromkeys(catalogue.organism_named(name).name for name in names):
        got = fetching.fetch_reference(
            name, arguments.string_release, arguments.go_release, arguments.refresh
        )
        files.append([str(got.sequences), str(got.annotations), list(map(str, got.aliases))])
        options.setdefault("ontology", str(got.ontology))
        first = options.setdefault("downloads", replace(got, records=[]))
        first.records.extend(record for record in got.records if record not in first.records)
    return options | {"references": files} | ({"taxon_constraints": constraints} if constraints else {})
