"""The options that name a command's input files, and how to read them."""

from __future__ import annotations

from argparse import Action, ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from lnpc.base.errors import InputError
from lnpc.cli.fetch import add_organism_arguments, fetch_for, is_organisms_own
from lnpc.cli.references import add_reference_arguments, wants_references, with_references
from lnpc.organisms.catalogue import organism_named

if TYPE_CHECKING:
    from lnpc.core.dataset import Dataset

# Each option is a keyword of `lnpc.load`, and has a placeholder and its help.
_EVIDENCE = {
    "sequences": ("FILE", "protein FASTA; none leaves out those of --organism"),
    "model": ("NAME", "the ESM-2 that embeds them: 8M (default), 35M, 150M, 650M, or a folder"),
    "hits": ("FILE", "BLAST, DIAMOND or MMseqs2 tabular output, in place of lnpc's own search"),
    "domains": ("FILE", "the domains, families or complexes of each protein; may be repeated"),
    "features": ("FILE", "numbers for each protein, as of expression or embeddings; may be repeated"),
    "aliases": ("FILE", "names that connect identifiers; may be repeated"),
    "taxon": ("NUMBER", "the organism's NCBI number; it also picks from files of several species"),
}
_READING = {
    "channels": ("A,B", "STRING's channels, or all (default: all but database and textmining)"),
    "min_score": ("SCORE", "leave out links with a lower score or weight"),
    "where": ("TEST", "keep the rows that meet a condition, such as 'BFDR<=0.05'"),
    "interactions": ("KIND", "physical (default), genetic or all, in BioGRID and MITAB files"),
    "columns": ("A,B", "the names or numbers of an edge list's two columns of proteins"),
    "weight_column": ("COLUMN", "the name or number of an edge list's weights, or none"),
    "negative_weights": ("HOW", "drop or absolute, for correlations"),
    "protein_column": ("COLUMN", "the proteins' column in a table of annotations, domains or features"),
    "term_column": ("COLUMN", "a table's column of terms; go, kegg, ko, cog or ec for eggNOG-mapper"),
    "network_format": ("NAME", "biogrid, mitab, string, sif, graphml, edges or adjacency"),
    "annotation_format": ("NAME", "gaf, gpad, gene2go, gmt, table and others"),
}
_TERMS = {
    "ontology": ("FILE", "an OBO file or FunCat scheme; needed for GO terms"),
    "aspect": ("P|F|C", "GO's process, function or component; several with commas (default: all)"),
    "evidence": ("CODES", "experimental, curated, all, or codes such as IDA,IMP (default: all but IPI)"),
    "level": ("N", "only the terms at this depth; FunCat's top categories are level 1"),
    "slim": ("NAME", "only the terms of a subset, such as goslim_yeast, or of a file"),
    "min_proteins": ("N", "leave out smaller terms (default: 10, or fewer in small inputs)"),
    "max_proteins": ("N", "leave out larger terms"),
}
_REPEATABLE = ("domains", "features", "aliases", "evidence", *_READING)
_KINDS = ("networks", "sequences", "hits", "domains", "features")


def add_network_arguments(parser: ArgumentParser) -> None:
    """Add the options for networks, the other evidence, and aliases."""
    group = parser.add_argument_group("evidence, in any combination")
    group.add_argument(
        "-n", "--network", dest="networks", action="append", metavar="FILE", help="a network; may be repeated"
    )
    _add_options(group, _EVIDENCE)
    add_organism_arguments(parser)
    _add_options(parser.add_argument_group("how files are read; FILE:VALUE is for that file alone"), _READING)


def add_input_arguments(parser: ArgumentParser) -> None:
    """Add the options for evidence, aliases, annotations and the ontology."""
    add_network_arguments(parser)
    group = parser.add_argument_group("annotations")
    help_ = "the known functions; may be repeated; GO stands for those of --organism"
    group.add_argument("-a", "--annotations", action="append", metavar="FILE", help=help_)
    _add_options(group, _TERMS)
    add_reference_arguments(parser)


def load_options(arguments: Namespace, *, annotations_needed: bool = True) -> dict[str, Any]:
    """The keywords for `lnpc.load`. With `--organism`, the files that the user does not name are fetched."""
    takes_annotations = hasattr(arguments, "annotations")
    names = "networks", "annotations", *_EVIDENCE, *_READING, *_TERMS
    options = {name: value for name in names if (value := getattr(arguments, name, None)) is not None}
    if not arguments.organism and all(options.get(kind, "none") == "none" for kind in _KINDS):
        raise InputError(
            "give a network with -n FILE, other evidence such as --sequences FILE, or --organism NAME"
        )
    transferring = wants_references(arguments, annotations_needed)
    annotations_needed &= not transferring
    if not arguments.organism and takes_annotations and annotations_needed and not arguments.annotations:
        raise InputError(
            "give the known functions with -a FILE, or an organism with --organism NAME"
            + "; for a new genome, give --taxon NUMBER or --reference-organism NAME"
            * ("sequences" in options)
        )
    if arguments.organism and not annotations_needed and not getattr(arguments, "annotations", None):
        takes_annotations &= bool(organism_named(arguments.organism).gaf)
    if downloads := fetch_for(arguments, takes_annotations):
        options["networks"] = [*map(str, downloads.networks), *options.get("networks", ())]
        options["aliases"] = [*options.get("aliases", ()), *map(str, downloads.aliases)]
        if downloads.annotations:
            own = [path for path in options.get("annotations", ()) if not is_organisms_own(path)]
            options["annotations"] = [str(downloads.annotations), *own]
        for name in ("ontology", "sequences"):
            if path := getattr(downloads, name):
                options.setdefault(name, str(path))
        options["downloads"] = downloads
    if transferring:
        options = with_references(options, arguments)
    single = (name for name in ("annotations", "evidence", *_READING) if len(options.get(name, ())) == 1)
    return options | {name: options[name][0] for name in single}


def load_inputs(arguments: Namespace, *, annotations_needed: bool = True) -> Dataset:
    """Read the files that the arguments name."""
    options = load_options(arguments, annotations_needed=annotations_needed)
    from lnpc.io import load

    return load(**options)


def _add_options(group: Any, options: dict[str, tuple[str, str]]) -> None:
    for name, (placeholder, text) in options.items():
        action = "append" if name in _REPEATABLE else _Once
        kind = {"N": int, "SCORE": _score}.get(placeholder, str)
        group.add_argument(
            f"--{name.replace('_', '-')}", action=action, metavar=placeholder, type=kind, help=text
        )


def _score(text: str) -> float | str:
    """`load` checks whatever is not a plain number."""
    return float(text) if text.replace(".", "", 1).isdecimal() else text


class _Once(Action):
    """By default argparse keeps the last of a repeated option, and silently drops the others."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, values: Any, option: Any = None) -> None:
        if getattr(namespace, self.dest) not in (None, values):
            parser.error(f"{option} may be given only once")
        setattr(namespace, self.dest, values)
