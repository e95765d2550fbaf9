"""`load`: from files, frames and graphs to a `Dataset`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import polars as pl
from scipy import sparse

from lnpc.base import progress
from lnpc.base.errors import InputError
from lnpc.base.threads import require_polars
from lnpc.core.dataset import Dataset
from lnpc.io import labelling, matching, vocabulary
from lnpc.io.alignment import Network, align, read_networks
from lnpc.io.formats import reader_for
from lnpc.io.genes import read_aliases
from lnpc.io.identifiers import Index
from lnpc.io.log import Log, provenance_of
from lnpc.io.objects import open_sheet
from lnpc.io.ontology import Ontology, ontology_in
from lnpc.io.options import Options, aspect_named, listed

if TYPE_CHECKING:
    from lnpc.organisms import Downloads

_STRING_ADVICE = (
    "STRING's protein.aliases file serves; for a genome of your own, annotate STRING's sequences "
    "(its protein.sequences file), for example with eggNOG-mapper."
)


def load(
    networks: Any,
    annotations: Any = None,
    ontology: Any = None,
    aliases: Any = None,
    *,
    aspect: str | Sequence[str] | None = None,
    evidence: str | Sequence[str] | None = None,
    level: int | None = None,
    slim: Any = None,
    min_proteins: int | None = None,
    max_proteins: int | None = None,
    channels: str | Sequence[str] | None = None,
    min_score: float | None = None,
    interactions: str | None = None,
    taxon: int | str | None = None,
    weight_column: int | str | None = None,
    term_column: int | str | None = None,
    network_format: str | None = None,
    annotation_format: str | None = None,
    downloads: "Downloads | None" = None,
) -> Dataset:
    """Read networks and annotations as they are published, and match them. Proteins and terms are sorted.

    Args:
        networks: a path, a pandas or Polars frame, a NetworkX graph, a list of pairs or a dictionary of
            partners; or several of these, in a list or in a dictionary by name.
        annotations: a path, a frame, a list of pairs, or a dictionary from proteins to terms or the reverse.
        ontology: an OBO file or FunCat scheme; or "none", to take GO terms as they stand.
        aliases: files or frames that connect identifiers of different kinds.
        aspect: "P", "F" or "C", or several; by default all.
        evidence: GO evidence codes, "experimental", "curated" or "all"; by default all but ND and IPI.
        level: keep only the terms at this depth, counting from 1.
        slim: keep only the terms of a subset of the ontology, such as "goslim_yeast", or of a file.
        min_proteins, max_proteins: keep the terms of this size; by default from 10, or fewer in small inputs.
        channels: STRING's channels, or "all"; by default all but "database" and "textmining".
        min_score: leave out links with a lower score or weight.
        interactions: "physical" (the default), "genetic" or "all", in BioGRID and MITAB files.
        taxon: the species to take from files that hold several.
        weight_column, term_column: a column's name or number, where a table leaves it in doubt.
        network_format, annotation_format: a format's name, where the content leaves it in doubt.
        downloads: what `lnpc.fetch` returned, if the files are its, so that their origin is recorded.

    >>> data = load([("a", "b"), ("b", "c")], {"a": ["kinase"], "b": ["kinase", "nuclear"]})
    >>> data.proteins, data.terms
    (('a', 'b', 'c'), ('kinase', 'nuclear'))
    """
    require_polars()
    options = Options(
        aspects=tuple(map(aspect_named, listed(aspect))),
        evidence=listed(evidence),
        level=level,
        min_proteins=min_proteins,
        max_proteins=max_proteins,
        channels=listed(channels),
        min_score=min_score,
        interactions=interactions or "physical",
        taxon=_text(taxon),
        weight_column=_text(weight_column),
        term_column=_text(term_column),
        network_format=network_format,
        annotation_format=annotation_format,
    )
    with progress.step("Reading the networks"):
        read = read_networks(networks, options)
        alias_files, alias_logs = read_aliases(aliases)
        matrices, index = align(read, alias_files)
    for i in index.unlinked:
        alias_logs[i].note("none of its names is in the network, so it was of no use")
    logs = [network.log for network in read.values()]
    terms: dict[str, Any] = {"labels": sparse.csr_array((len(index.proteins), 0))}
    if annotations is not None:
        with progress.step("Reading the annotations"):
            reading = _Annotating(list(read.values()), index, options, downloads, logs)
            terms = reading.terms(annotations, ontology, slim)
    provenance = provenance_of([*logs, *alias_logs]) | {"downloads": downloads.records if downloads else []}
    provenance["circular"] = [name for name, network in read.items() if network.links.circular]
    symbol_of = dict(index.symbols.iter_rows())
    return Dataset(
        matrices,
        proteins=index.proteins,
        symbols=[symbol_of.get(protein, "") for protein in index.proteins],
        synonyms=index.synonyms,
        dubious=[protein in index.dubious for protein in index.proteins],
        provenance=provenance,
        **terms,
    )


def _text(value: int | str | None) -> str | None:
    return None if value is None else str(value)


class _Annotating:
    """The steps from an annotation file to labels, for networks that have been read."""

    def __init__(
        self,
        networks: list[Network],
        index: Index,
        options: Options,
        downloads: "Downloads | None",
        logs: list[Log],
    ) -> None:
        self.index, self.options, self.downloads, self.logs = index, options, downloads, logs
        self.genetic = any(network.links.genetic for network in networks)
        from_string = any(network.log.format == "string" for network in networks)
        advice = downloads.advice if downloads else _STRING_ADVICE if from_string else ""
        taxon = next((network.log.taxon for network in networks if network.log.taxon), None)
        self.setting = matching.Setting(options.taxon, taxon, advice)

    def terms(self, annotations: Any, ontology: Any, slim: Any) -> dict[str, Any]:
        """The arguments of `Dataset` that concern terms."""
        index, options = self.index, self.options
        sheet = open_sheet(_only(annotations), "annotations")
        self.logs.append(sheet.log)
        statements = reader_for(sheet, options.annotation_format, index).read(sheet, options, index)
        stated = matching.usable_rows(sheet, statements)
        rows = matching.match_rows(sheet, stated, statements.names, index, self.setting)
        terms = self._given_ontology(ontology, stated) or vocabulary.implied_ontology(
            sheet, stated, options, direct=statements.direct, insisted=_is_none(ontology)
        )
        rows = labelling.judged(sheet, rows, options, genetic_links=self.genetic)
        rows = vocabulary.current_terms(sheet, rows, terms)
        chosen = None if slim is None else vocabulary.slim_terms(slim, terms, self.logs)
        return labelling.labelled(sheet, rows, len(index.proteins), terms, options, chosen)

    def _given_ontology(self, given: Any, rows: pl.DataFrame) -> Ontology | None:
        if given is None or _is_none(given):
            return None
        if isinstance(given, Ontology):
            return given
        # The Gene Ontology comes with an organism, whether or not the user's own terms are of it.
        fetched = self.downloads is not None and str(given) == str(self.downloads.ontology)
        if fetched and not rows["term"].str.contains("GO:", literal=True).any():
            return None
        sheet = open_sheet(given, "ontology")
        self.logs.append(sheet.log)
        return ontology_in(sheet)


def _is_none(ontology: Any) -> bool:
    return isinstance(ontology, str) and ontology == "none"


def _only(annotations: Any) -> Any:
    if isinstance(annotations, list | tuple) and annotations and isinstance(annotations[0], str):
        raise InputError("give one annotation file, not a list; files of one format can be joined end to end")
    return annotations
