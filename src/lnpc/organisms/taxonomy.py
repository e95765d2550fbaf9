"""GO's taxon constraints, and the lineage of any taxon, from their publishers."""

import json
from pathlib import Path

_GO = "https://raw.githubusercontent.com/geneontology/go-ontology/master/src"
TAXON_FILES = {  # where each is published, and how it opens
    "only_in_taxon.tsv": ("taxon_constraints", "defined_class"),
    "never_in_taxon.tsv": ("taxon_constraints", "defined_class"),
    "ncbitaxon_import.obo": ("ontology/imports", "format-version:"),
    "go-taxon-groupings.obo": ("ontology/imports", "format-version:"),
}


def fetch_taxon_files() -> list[Path]:
    from lnpc.organisms.cache import cached  # every run reads this module, and few need HTTP

    return [cached(f"{_GO}/{folder}/{name}", opening)[0] for name, (folder, opening) in TAXON_FILES.items()]


def fetch_lineage(taxon: str) -> list[str]:
    """The numbers of the groups that hold an NCBI taxon, from UniProt."""
    from lnpc.organisms.cache import cached

    path, _ = cached(f"https://rest.uniprot.org/taxonomy/{taxon}.json", r"\{")
    return [str(group["taxonId"]) for group in json.loads(path.read_bytes()).get("lineage", [])]
