"""Other organisms' sequences and annotations, as evidence about this one's proteins."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.arrays import Mask, Sparse
from lnpc.base.errors import InputError
from lnpc.evidence import References
from lnpc.evidence.references.library import Library
from lnpc.io.annotating import judged_rows
from lnpc.io.annotations.evidence import CODES
from lnpc.io.labelling import labelled
from lnpc.io.log import Log
from lnpc.io.ontology import Ontology
from lnpc.io.options import Options
from lnpc.io.species import species
from lnpc.io.taxa import CELLULAR, GROUPS, Taxonomy

if TYPE_CHECKING:
    from lnpc.io.assembly import Assembly

LEAST_PROTEINS = 30  # annotated, in all the references; with fewer, nothing can be calibrated
FOREIGN_SHARE = 0.8
LEAST_CURATED = 50  # proteins; a reference with fewer is taken with its inferred labels


class ReferenceFiles:
    """`constraints` and `ontology` are what the user gave, and tell where GO's taxon constraints are."""

    def __init__(self, organisms: Sequence["Assembly"], constraints: Any, ontology: Any) -> None:
        # The answers must not depend on the order in which the references were named.
        self.organisms = sorted(organisms, key=lambda own: sorted(own.sequences.values()))
        self._where = constraints, ontology

    @property
    def logs(self) -> list[Log]:
        """What each file was. Its faulty and unmatched rows are no concern of this organism's run."""
        logs = (sheet.log for own in self.organisms for sheet in own.inputs.all())
        return [
            replace(log, role=f"reference {log.role}", left_out={}, unmatched=[], notes=[]) for log in logs
        ]

    def evidence(
        self,
        sequences: Sequence[str],
        taxon: str | None,
        ontology: Ontology,
        options: Options,
        model: str | None,
    ) -> References:
        rows, inferred = zip(*(_rows(own, ontology) for own in self.organisms), strict=True)
        proteins = pl.concat(_proteins(own).with_columns(organism=n) for n, own in enumerate(self.organisms))
        starts = proteins["organism"].search_sorted(np.arange(len(rows)))
        stacked = pl.concat(
            own.with_columns(pl.col("row") + start) for own, start in zip(rows, starts, strict=True)
        )
        # All aspects and depths are kept, since they inform each other. The run chooses among them later.
        sizes = Options(min_proteins=options.min_proteins, max_proteins=options.max_proteins)
        sheet = self.organisms[0].inputs.all("annotations")[0]
        found = labelled(sheet, stacked, len(proteins), ontology, sizes, None)
        terms, kept = found["terms"], np.flatnonzero(found["labels"].sum(axis=1))
        if len(kept) < LEAST_PROTEINS:
            raise InputError(
                f"the references have {len(kept)} annotated proteins, and {LEAST_PROTEINS} are needed"
            )
        codes, evidence = _best_evidence(stacked, found["labels"], ontology, terms)

        taxa = [own.taxon for own in self.organisms]
        keys = [species(own) if own else f"file {number}" for number, own in enumerate(taxa)]
        firsts, numbers = np.unique(
            np.array([keys.index(key) for key in keys])[proteins["organism"].to_numpy()[kept]],
            return_inverse=True,
        )
        taxonomy = self._taxonomy(terms, {*keys, species(taxon or "")})
        known = taxonomy.names if taxonomy else {}
        listed = [next((own for own in (taxa[first], keys[first]) if own in known), None) for first in firsts]
        files = [self.organisms[first].inputs.all("sequences")[0].log.name for first in firsts]
        everything = np.ones(len(terms), bool)
        allowed = [
            taxonomy.possible(own, terms, ontology) if taxonomy and own else everything for own in listed
        ]
        library = Library(
            proteins=proteins["title"][kept].to_list(),
            sequences=proteins["sequence"][kept].to_list(),
            species=numbers,
            species_names=[known.get(own or "", file) for own, file in zip(listed, files, strict=True)],
            inferred=np.array(inferred)[firsts],
            terms=terms,
            aspects=found["aspects"],
            evidence=evidence[kept],
            codes=codes,
            # The references stand in for new genomes in training, so they are asked about the same terms.
            possible=np.array([_without_foreign_components(found, own) for own in allowed]),
            model=model,
        )
        possible = _possible(taxonomy, taxon, terms, ontology) if taxonomy else everything
        possible = _without_foreign_components(found, possible)
        return References(library, sequences, possible, species(taxon or "") in keys)

    def _taxonomy(self, terms: Sequence[str], taxa: set[str]) -> Taxonomy | None:
        """None where it is not needed: within one species, or for terms that are not GO's."""
        refused = isinstance(self._where[0], str) and self._where[0] == "none"
        needed = len(taxa) > 1 and any(term.startswith("GO:") for term in terms)
        return Taxonomy(*self._where) if needed and not refused else None


def _possible(taxonomy: Taxonomy, taxon: str | None, terms: Sequence[str], ontology: Ontology) -> Mask:
    if taxon:
        return taxonomy.possible(taxon, terms, ontology)
    if not (anywhere := taxonomy.possible(CELLULAR, terms, ontology, for_all=True)).all():
        example = ontology.names[ontology.position[terms[int(anywhere.argmin())]]]
        raise InputError(
            f"which organism is this? The FASTA's headers do not say, and some of the references' "
            f"terms, such as {example!r}, are impossible in some. "
            f"Give its NCBI number with --taxon, or its group's: {GROUPS}"
        )
    return anywhere


def _without_foreign_components(found: Mapping[str, Any], possible: Mask) -> Mask:
    """Leave out the components that the references have almost only by way of impossible ones.

    GO allows a bacterium a "membrane-bounded organelle", but nuclei and mitochondria say nothing of it.
    """
    labels, hierarchy = found["labels"], found["hierarchy"]
    if hierarchy is None:
        return possible
    through_impossible = hierarchy.with_ancestors(sparse.csr_array(labels * ~possible) > 0).sum(axis=0)
    foreign = through_impossible >= FOREIGN_SHARE * labels.sum(axis=0)
    return possible & ~(foreign & (np.array(found["aspects"]) == "C"))


def _rows(organism: "Assembly", ontology: Ontology) -> tuple[pl.DataFrame, bool]:
    """Its annotations, and whether they were inferred. Those echo the sequences, so they come last."""
    rows = judged_rows(
        organism.annotations.matched(organism.proteome.index, organism.setting), ontology, False
    )
    rows = rows.filter("trusted")
    curated = rows.filter(~pl.col("inferred") | pl.col("negated"))
    enough = curated["row"].n_unique() >= min(LEAST_CURATED, rows["row"].n_unique())
    if rows.is_empty():
        raise organism.inputs.all("annotations")[0].error("no annotation has the evidence that was chosen")
    return (curated, False) if enough else (rows, True)


def _proteins(organism: "Assembly") -> pl.DataFrame:
    index = organism.proteome.index
    symbols = dict(index.symbols.iter_rows())
    titles = [
        f"{name} ({symbols[name]})" if symbols.get(name, name) != name else name for name in index.proteins
    ]
    return pl.DataFrame({"title": titles, "sequence": [organism.sequences[name] for name in index.proteins]})


def _best_evidence(
    rows: pl.DataFrame, labels: Sparse, ontology: Ontology, terms: Sequence[str]
) -> tuple[list[str], Sparse]:
    """The codes from weakest to strongest, and for each label the number of the strongest that implies it."""
    rows = rows.filter(~pl.col("negated"))
    held = set(rows["evidence"].unique())
    codes = ["", *sorted(held - set(CODES)), *(code for code in CODES[::-1] if code in held)]
    positions = np.array([ontology.position[term] for term in terms])
    used = np.union1d(rows["column"].unique().to_numpy(), positions)
    hierarchy = ontology.hierarchy([ontology.terms[position] for position in used])
    best = sparse.csr_array(labels.shape, dtype=np.uint16)
    for number, code in enumerate(codes[1:], 1):
        row, column = rows.filter(evidence=code).select("row", "column").to_numpy().T
        direct = sparse.csr_array(
            (np.ones(len(row), bool), (row, used.searchsorted(column))), (labels.shape[0], len(used))
        )
        best = best.maximum(
            hierarchy.with_ancestors(direct)[:, used.searchsorted(positions)] * np.uint16(number)
        )
    return codes, best * labels
