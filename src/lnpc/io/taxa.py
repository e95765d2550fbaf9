"""GO's taxon constraints: the terms that cannot apply to an organism, such as a nucleus to a bacterium."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lnpc.base.arrays import Mask
from lnpc.base.errors import InputError, LnpcError
from lnpc.io.ontology import Ontology
from lnpc.io.source import is_path, open_source
from lnpc.io.species import species
from lnpc.organisms.catalogue import ORGANISMS
from lnpc.organisms.taxonomy import TAXON_FILES, fetch_lineage, fetch_taxon_files

GROUPS = "2 for bacteria, 2157 archaea, 4751 fungi, 33090 green plants, 33208 animals, 2759 other eukaryotes"
CELLULAR = "131567"
CHOSEN = 2  # references; a second lets each be checked against the other
_TAXON = r"NCBITaxon[_:]((?:Union[_:])?\d+)"  # GO spells its unions in two ways


class Taxonomy:
    """The constraints, and the part of NCBI's taxonomy that they need.

    Args:
        folder: holds GO's four files. By default they are beside the `ontology`, or else downloaded.
    """

    def __init__(self, folder: Any = None, ontology: Any = None) -> None:
        only, never, *trees = ("".join(open_source(file).blocks()) for file in _files(folder, ontology))
        self.only, self.never = (
            [(term, _number(taxon)) for term, taxon in re.findall(rf"(?m)^(GO:\d+)\t.*?\t{_TAXON}", text)]
            for text in (only, never)
        )
        self.names: dict[str, str] = {}
        self._parents: dict[str, set[str]] = defaultdict(set)
        for stanza in "\n".join(trees).split("[Term]"):
            for own in map(_number, re.findall(rf"(?m)^id: {_TAXON}", stanza)):
                self._parents[own] |= set(map(_number, re.findall(rf"(?m)^is_a: {_TAXON}", stanza)))
                for member in re.findall(rf"(?m)^union_of: {_TAXON}", stanza):
                    self._parents[_number(member)].add(own)
                if name := re.search(r"(?m)^name: (.+)", stanza):
                    self.names[own] = name[1].strip()
        if not (self.only and self.never and self.names):
            raise InputError(f"these are not GO's taxon constraints: {', '.join(TAXON_FILES)}")

    def lineage(self, taxon: str) -> set[str]:
        """A taxon and the groups that hold it. One that GO does not list is looked up at UniProt."""
        if known := [own for own in (taxon, species(taxon)) if own in self.names]:
            return self._above(known)
        try:
            if known := [own for own in fetch_lineage(taxon) if own in self.names]:
                return self._above(known)
            cause = "UniProt gives no lineage for it"
        except (LnpcError, ValueError) as error:
            cause = str(error).rstrip(".")
        raise InputError(
            f"GO's taxonomy lacks taxon {taxon}, and looking it up failed: {cause}. "
            f"Give --taxon the number of its genus or of a wider group ({GROUPS})"
        )

    def possible(
        self, taxon: str, terms: Sequence[str], ontology: Ontology, *, for_all: bool = False
    ) -> Mask:
        """The terms that can apply to some organism of a taxon; or, with `for_all`, to every one."""
        above = self.lineage(taxon)
        reach = above | self._above([own for own in self.names if taxon in self._above([own])])
        needed, banned = (above, reach) if for_all else (reach, above)
        ruled_out = [term for term, group in self.only if group in self.names and group not in needed]
        ruled_out += [term for term, group in self.never if group in banned]
        impossible = np.isin(ontology.terms, ruled_out)
        while ((further := ontology.parents @ impossible) > impossible).any():
            impossible |= further
        return ~impossible[[ontology.position[term] for term in terms]]

    def nearest_organisms(self, taxon: str) -> list[str]:
        """The catalogued organisms that share most of its lineage. Of equals, yeast is quickest to embed."""
        lineage = {group for group in self.lineage(taxon) if group.isdigit()}
        ranked = sorted(
            ORGANISMS, key=lambda own: (-len(lineage & self.lineage(str(own.taxon))), own.name != "yeast")
        )
        return [organism.name for organism in ranked[:CHOSEN]]

    def _above(self, taxa: Sequence[str]) -> set[str]:
        reached, fresh = set[str](), set(taxa)
        while fresh:
            reached |= fresh
            fresh = {parent for taxon in fresh for parent in self._parents[taxon]} - reached
        return reached


def _number(taxon: str) -> str:
    return taxon.replace(":", "_")


def _files(folder: Any, ontology: Any) -> list[Path]:
    if folder is not None and not is_path(folder):
        raise InputError(f"taxon_constraints must be a folder or 'none', not {type(folder).__name__}")
    if place := folder or (is_path(ontology) and Path(ontology).parent):
        found = [min(Path(place).expanduser().glob(f"{name}*"), default=None) for name in TAXON_FILES]
        if all(found):
            return list(filter(None, found))
        if folder:
            raise InputError(f"{folder}: the folder of taxon constraints must hold {', '.join(TAXON_FILES)}")
    try:
        return fetch_taxon_files()
    except LnpcError as error:
        raise InputError(
            "GO's taxon constraints, which rule out impossible terms, could not be had: "
            f"{str(error).rstrip('.')}. "
            f"Put {', '.join(TAXON_FILES)} beside the ontology, or go without them: --taxon-constraints none"
        ) from None
