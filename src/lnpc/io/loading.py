"""`load`: from files, frames and graphs to a `Dataset`."""

from collections.abc import Sequence
from dataclasses import fields
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from lnpc.base import progress
from lnpc.base.errors import InputError
from lnpc.base.threads import require_polars
from lnpc.core.dataset import Dataset
from lnpc.io.assembly import Assembly
from lnpc.io.inputs import Inputs
from lnpc.io.options import Options
from lnpc.io.references import ReferenceFiles
from lnpc.io.source import is_path

if TYPE_CHECKING:
    from lnpc.organisms import Downloads


def load(
    networks: Any = None,
    annotations: Any = None,
    ontology: Any = None,
    aliases: Any = None,
    *,
    sequences: Any = None,
    model: Any = None,
    hits: Any = None,
    domains: Any = None,
    features: Any = None,
    references: Any = None,
    taxon_constraints: Any = None,
    aspect: str | Sequence[str] | None = None,
    level: int | None = None,
    slim: Any = None,
    min_proteins: int | None = None,
    max_proteins: int | None = None,
    taxon: int | str | None = None,
    evidence: Any = None,
    channels: Any = None,
    min_score: Any = None,
    interactions: Any = None,
    negative_weights: Any = None,
    where: Any = None,
    columns: Any = None,
    weight_column: Any = None,
    protein_column: Any = None,
    term_column: Any = None,
    network_format: Any = None,
    annotation_format: Any = None,
    downloads: "Downloads | None" = None,
) -> Dataset:
    """Read evidence and annotations as they are published, and match them. Proteins and terms are sorted.

    Args:
        networks: a path, a pandas or Polars frame, a NetworkX graph, a list of pairs or a dictionary of
            partners; or several of these, in a list or in a dictionary by name.
        annotations: a path, a frame, a list of pairs, or a dictionary from proteins to terms or the reverse;
            or a list of these.
        ontology: an OBO file or FunCat scheme; or "none", to take GO terms as they stand.
        aliases: files or frames that connect identifiers of different kinds.
        sequences: a protein FASTA file, or a dictionary of sequences by name.
        model: the ESM-2 model that embeds them: a size such as "35M", or a folder.
        hits: BLAST, DIAMOND or MMseqs2 tabular output, in place of lnpc's own search.
        domains: InterProScan's output, or tables of proteins and their families or complexes.
        features: tables or HDF5 files with a row of numbers for each protein.
        references: other organisms to learn from, each as (FASTA, annotations) or (FASTA, annotations,
            aliases). With them, `annotations` are not needed.
        taxon_constraints: a folder with GO's files of them, or "none"; by default those beside the ontology,
            or else downloaded.
        aspect: "P", "F" or "C", or several; by default all.
        level: keep only the terms at this depth, counting from 1.
        slim: keep only the terms of a subset of the ontology, such as "goslim_yeast", or of a file.
        min_proteins, max_proteins: keep the terms of this size; by default from 10, or fewer in small inputs.
        taxon: the organism's NCBI number. It picks from files of several species, and rules out terms.
        evidence: GO evidence codes, "experimental", "curated" or "all"; by default all but ND and IPI.
        channels: STRING's channels, or "all"; by default all but "database" and "textmining".
        min_score: leave out links with a lower score or weight.
        interactions: "physical" (the default), "genetic" or "all", in BioGRID and MITAB files.
        negative_weights: "drop" or "absolute", for correlations.
        where: keep the rows that meet a condition, such as "BFDR<=0.05"; or several.
        columns: a network's two columns of proteins, by name or number, where a table leaves them in doubt.
        weight_column, protein_column, term_column: a column's name or number, likewise.
        network_format, annotation_format: a format's name, where the content leaves it in doubt.
        downloads: what `lnpc.fetch` returned, if the files are its, so that their origin is recorded.

    Returns:
        The proteins of the networks and sequences (or else of the other evidence), with their labels.

    The options from `evidence` on may be for one file, as in `min_score={"string.txt": 700}`.

    >>> data = load([("a", "b"), ("b", "c")], {"a": ["kinase"], "b": ["kinase", "nuclear"]})
    >>> data.proteins, data.terms
    (('a', 'b', 'c'), ('kinase', 'nuclear'))
    """
    require_polars()
    arguments = locals()
    sequences = None if isinstance(sequences, str) and sequences == "none" else sequences
    given = {
        "network": networks,
        "sequences": sequences,
        "hits": hits,
        "domains": domains,
        "features": features,
    }
    options = {field.name: arguments[field.name] for field in fields(Options)}
    inputs = Inputs(given | {"annotations": annotations, "aliases": aliases}, options)
    if not inputs.all(*given):
        raise InputError("at least one network, or sequences, hits, domains or features, is needed")
    if model is not None and sequences is None:
        raise InputError("--model embeds sequences, so it needs --sequences")
    if _references(references) and sequences is None:
        raise InputError("references are compared by sequence, so they need --sequences")
    if downloads is not None and not hasattr(downloads, "records"):
        raise InputError(f"downloads must be what lnpc.fetch returned, not {type(downloads).__name__}")
    if not (model is None or is_path(model)):
        raise InputError(f"model must be a size such as '35M', or a folder, not {model!r}")
    with progress.step("Reading the inputs"):
        target, chosen = Assembly(inputs, downloads), {"evidence": inputs.options.evidence}
        others = [
            Assembly(Inputs(dict.fromkeys(given) | own, chosen), None) for own in _references(references)
        ]
        return target.dataset(
            ontology, slim, model and str(model), ReferenceFiles(others, taxon_constraints, ontology)
        )


def _references(given: Any) -> list[dict[str, Any]]:
    """The files of each reference, by role."""
    listed = isinstance(given, list | tuple) and all(
        isinstance(own, list | tuple) and len(own) in (2, 3) and own[0] is not None and own[1] is not None
        for own in given
    )
    if not (listed or given is None):
        raise InputError("references must be a list of pairs, as in [('ecoli.fasta', 'ecoli.gaf')]")
    return [dict(zip_longest(("sequences", "annotations", "aliases"), own)) for own in given or ()]
