"""From the opened inputs to a `Dataset`, in the order in which they need each other."""

from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.errors import InputError
from lnpc.core.dataset import NO_LINK_SOURCES, Dataset
from lnpc.evidence.homology import Homology
from lnpc.evidence.protocol import Evidence
from lnpc.evidence.vectors import Embeddings
from lnpc.io.annotating import Annotations, judged_rows
from lnpc.io.evidence import READERS, EvidenceFile
from lnpc.io.formats import check_role, reader_for
from lnpc.io.identifiers import Index
from lnpc.io.inputs import Inputs
from lnpc.io.labelling import labelled
from lnpc.io.log import provenance_of
from lnpc.io.matching import Setting, match_rows
from lnpc.io.networks.network import Network, matrix_of, read_network
from lnpc.io.proteome import Proteome
from lnpc.io.references import ReferenceFiles
from lnpc.io.sequences import read_fasta
from lnpc.io.sheet import Sheet
from lnpc.io.tables.header import Knows
from lnpc.io.vocabulary import slim_terms

if TYPE_CHECKING:
    from lnpc.organisms import Downloads

_STRING_ADVICE = (
    "STRING's protein.aliases file serves; for a genome of your own, annotate STRING's sequences "
    "(its protein.sequences file), for example with eggNOG-mapper."
)
_OPTIMISTIC = (
    "it includes STRING's database or text-mining channel, which draw on the annotations, so estimates of "
    "accuracy are optimistic; STRING's 'detailed' links avoid this by default"
)


class Assembly:
    """The proteins come from the networks and sequences, or else from the other evidence."""

    def __init__(self, inputs: Inputs, downloads: "Downloads | None") -> None:
        self.inputs, self.downloads = inputs, downloads
        self.proteome = Proteome([reader_for(sheet)(sheet) for sheet in inputs.all("aliases")])
        self.networks = self._read_networks()
        from_string = any(sheet.log.format == "string" for sheet in inputs.all("network"))
        self.advice = downloads.advice if downloads else _STRING_ADVICE if from_string else ""
        self.files: dict[str, EvidenceFile] = {}
        self.sequences: dict[str, str] = {}
        if not inputs.all("network", "sequences"):
            self.files = self._read_evidence(inputs.in_annotations)
            for file in self.files.values():
                self.proteome.add(file.sheet.log, file.rows["protein"].unique(), file.names)
        if fasta := inputs.all("sequences"):
            self._read_with_sequences(fasta[0])
        else:
            self.annotations = Annotations(inputs.all("annotations"), self.proteome.index.knows)

    def dataset(self, ontology: Any, slim: Any, model: str | None, references: ReferenceFiles) -> Dataset:
        inputs, index = self.inputs, self.proteome.index
        for i in index.unlinked:
            inputs.all("aliases")[i].log.note("none of its names is in the network, so it was of no use")
        built = {name: matrix_of(name, network, index.proteins) for name, network in self.networks.items()}
        terms = self._terms(ontology, slim, model, references)
        evidence = self._evidence(self.setting, model) | terms.pop("evidence", {})
        symbol_of, dubious = dict(index.symbols.iter_rows()), index.dubious | self.proteome.dubious
        return Dataset(
            {name: matrix for name, (matrix, _) in built.items()} or None,
            proteins=index.proteins,
            evidence=evidence,
            symbols=[symbol_of.get(protein, "") for protein in index.proteins],
            synonyms=index.synonyms,
            link_sources=pl.concat([NO_LINK_SOURCES, *(sources for _, sources in built.values())]),
            dubious=[protein in dubious for protein in index.proteins],
            provenance=self._provenance(references),
            **terms,
        )

    @property
    def setting(self) -> Setting:
        taxa = (sheet.log.taxon for sheet in self.inputs.all("network", "sequences"))
        holder = "the network" if self.networks else "the evidence"
        return Setting(self.inputs.options.taxon, next(filter(None, taxa), None), self.advice, holder)

    @property
    def taxon(self) -> str | None:
        taxa = (sheet.log.taxon for sheet in self.inputs.all())
        return self.inputs.options.taxon or next(filter(None, taxa), None)

    def _terms(self, given: Any, slim: Any, model: str | None, references: ReferenceFiles) -> dict[str, Any]:
        """The arguments of `Dataset` that come from annotations, this organism's or the references'."""
        own, index, options = self.annotations, self.proteome.index, self.inputs.options
        others = [organism.annotations for organism in references.organisms]
        if not (sheets := [sheet for some in (own, *others) for sheet in some.files]):
            return {"labels": sparse.csr_array((len(index.proteins), 0))}
        matched = own.matched(index, self.setting)
        # The Gene Ontology comes with an organism, whether or not the user's own terms are of it.
        fetched = self.downloads is not None and str(given) == str(self.downloads.ontology)
        unwanted = fetched and not any(some.has_go_terms() for some in (own, *others))
        ontology = own.ontology(None if unwanted else given, others)
        rows = judged_rows(
            matched, ontology, any(network.links.genetic for network in self.networks.values())
        )
        chosen = None if slim is None else slim_terms(slim, ontology, own.logs)
        brought = {}
        if others:
            sequences = [self.sequences.get(protein, "") for protein in index.proteins]
            brought["references"] = references.evidence(sequences, self.taxon, ontology, options, model)
        wanted = [term for kind in brought.values() for term in kind.terms]
        terms = labelled(sheets[0], rows, len(index.proteins), ontology, options, chosen, wanted)
        return terms | {"evidence": terms["evidence"] | brought}

    def _read_networks(self) -> dict[str, Network]:
        def knows(names: pl.Series) -> pl.Series:
            return self.proteome.index.knows(names) | self.inputs.in_annotations(names)

        sheets, for_all = self.inputs.sheets["network"], self.inputs.options.min_score
        networks = {name: read_network(sheet, self.proteome, knows) for name, sheet in sheets.items()}
        unscored = [network.sheet for network in networks.values() if not network.links.scored]
        if for_all is not None and len(unscored) == len(networks):
            raise InputError("--min-score needs scores or weights, and no network has any")
        for sheet in (sheet for sheet in unscored if sheet.options.min_score != for_all):
            raise sheet.error("--min-score needs scores or weights, and it has none")
        return networks

    def _read_with_sequences(self, sheet: Sheet) -> None:
        """The annotations come between, since their names may be all that joins a FASTA to a network."""
        check_role(sheet, "sequences")
        fasta, proteome = read_fasta(sheet), self.proteome
        own = Index(fasta.records["protein"], fasta.names, () if self.networks else proteome.aliases)
        self.annotations = Annotations(
            self.inputs.all("annotations"), lambda names: own.knows(names) | proteome.index.knows(names)
        )
        self.sequences = proteome.add_sequences(sheet, fasta, self.annotations.names, self.advice)

    def _read_evidence(self, knows: Knows) -> dict[str, EvidenceFile]:
        return {
            "homology" if role == "hits" else name: read(sheet, knows)
            for role, read in READERS.items()
            for name, sheet in self.inputs.sheets[role].items()
        }

    def _evidence(self, setting: Setting, model: str | None) -> dict[str, Evidence]:
        index = self.proteome.index
        sequences = [self.sequences.get(protein, "") for protein in index.proteins]
        evidence: dict[str, Evidence] = {}
        if self.sequences:
            from lnpc.sequence import DEFAULT_MODEL

            for sheet in self.inputs.all("sequences"):
                sheet.log.counts["model"] = f"ESM-2 {model or DEFAULT_MODEL}"
            embeddings = Embeddings.of_sequences(sequences, model)
            evidence = {"embedding": embeddings, "homology": Homology.by_alignment(embeddings)}
        self.files = self.files or self._read_evidence(index.knows)
        for name, file in self.files.items():
            rows = match_rows(file.sheet, file.rows, file.names, index, setting)
            file.sheet.log.counts["covered"] = rows["row"].n_unique()
            evidence[name] = file.aligned(rows, index, np.array(list(map(len, sequences))))
        return evidence

    def _provenance(self, references: ReferenceFiles) -> dict[str, Any]:
        roles = [role for role in self.inputs.sheets if role != "aliases"]
        logs = [sheet.log for sheet in self.inputs.all(*roles)] + self.annotations.logs
        logs += [sheet.log for sheet in self.inputs.all("aliases")]
        logs += references.logs
        circular = {name: network.sheet for name, network in self.networks.items() if network.links.circular}
        circular |= {name: file.sheet for name, file in self.files.items() if file.circular}
        for sheet in circular.values():
            sheet.log.note(_OPTIMISTIC)
        return provenance_of(logs) | {
            "downloads": self.downloads.records if self.downloads else [],
            "circular": list(circular),
            "taxon": self.taxon,
        }
