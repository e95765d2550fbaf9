"""The organisms known by name, and where STRING and the GO Consortium publish their files."""

import difflib
import re
from typing import NamedTuple

from lnpc.base.errors import InputError

STRING_RELEASE = "12.5"
LINKS = {"physical": "protein.physical.links.detailed", "functional": "protein.links.detailed"}

GO_CURRENT = "current"
GO_DATE_ADDRESS = "https://current.geneontology.org/metadata/date.txt"
_GO_RENAMING = "2026-06-01"  # releases since then name their annotation files by species code


class Organism(NamedTuple):
    name: str
    taxon: int
    """STRING's, which for the yeasts and E. coli is not the one that GO uses."""
    species: str = ""
    gaf: str = ""
    earlier_gaf: str = ""
    links: str = "physical"


ORGANISMS = (
    Organism("human", 9606, "Homo sapiens", "HUMAN-uniprot", "goa_human"),
    Organism("mouse", 10090, "Mus musculus", "MOUSE-mod", "mgi"),
    Organism("rat", 10116, "Rattus norvegicus", "RAT-mod", "rgd"),
    Organism("zebrafish", 7955, "Danio rerio", "DANRE-mod", "zfin"),
    Organism("fly", 7227, "Drosophila melanogaster", "DROME-mod", "fb"),
    Organism("worm", 6239, "Caenorhabditis elegans", "CAEEL-mod", "wb"),
    Organism("arabidopsis", 3702, "Arabidopsis thaliana", "ARATH-mod", "tair"),
    Organism("yeast", 4932, "Saccharomyces cerevisiae", "YEAST-mod", "sgd"),
    Organism("fission-yeast", 284812, "Schizosaccharomyces pombe", "SCHPO-mod", "pombase"),
    Organism("ecoli", 511145, "Escherichia coli", "ECOLI-uniprot", "ecocyc", "functional"),
)


def organism_named(name: str | int) -> Organism:
    """An organism by its common name, its species, or any STRING taxon.

    >>> organism_named("S. cerevisiae").taxon, organism_named(224308).links
    (4932, 'functional')
    """
    key = _key(str(name))
    if re.fullmatch("[0-9]{1,10}", str(name).strip()):
        known = {organism.taxon: organism for organism in ORGANISMS}
        return known.get(int(key), Organism(key, int(key)))._replace(links="functional")
    by_key = {_key(spelling): organism for organism in ORGANISMS for spelling in _spellings(organism)}
    if key in by_key:
        return by_key[key]
    guess = "".join(
        f" Did you mean {by_key[near].name}?" for near in difflib.get_close_matches(key, by_key, 1)
    )
    names = ", ".join(organism.name for organism in ORGANISMS)
    raise InputError(
        f"there is no organism {name!r}.{guess} Choose from {names}, or give a STRING taxon number"
    )


def string_address(kind: str, taxon: int, release: str) -> str:
    ending = "fa.gz" if kind == "protein.sequences" else "txt.gz"
    return f"https://stringdb-downloads.org/download/{kind}.v{release}/{taxon}.{kind}.v{release}.{ending}"


def gaf_address(organism: Organism, release: str) -> str:
    if release == GO_CURRENT:
        return f"https://current.geneontology.org/annotations/gaf/{organism.gaf}.gaf.gz"
    name = f"gaf/{organism.gaf}" if release >= _GO_RENAMING else organism.earlier_gaf
    return f"https://release.geneontology.org/{release}/annotations/{name}.gaf.gz"


def ontology_address(release: str) -> str:
    if release == GO_CURRENT:
        return "https://purl.obolibrary.org/obo/go/go-basic.obo"
    return f"https://release.geneontology.org/{release}/ontology/go-basic.obo"


def _spellings(organism: Organism) -> tuple[str, ...]:
    genus, epithet = organism.species.split()
    return organism.name, organism.species, genus, epithet, genus[0] + epithet


def _key(name: str) -> str:
    return re.sub(r"[\s._-]", "", name).casefold()
