"""`Dataset`: proteins, their labels and their evidence, aligned and immutable."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.base.errors import InputError
from lnpc.core.frames import aligned, names_along
from lnpc.core.hierarchy import Hierarchy
from lnpc.core.pool import Pool
from lnpc.evidence import Evidence, Networks, OtherLabels
from lnpc.evidence.network.graph import Graph
from lnpc.linalg.rows import frozen, row_numbers

GENE_LIST = "gene list"
OTHER_ASPECTS = "other aspects"
FEWEST_ANNOTATED, FEWEST_MEMBERS = 30, 3  # proteins from which an aspect, and a term, is learned here
PAIRS = "labels", "excluded", "stated", "inferred"
ABOUT_PROTEINS = "symbols", "synonyms", "link_sources", "dubious", "provenance"
NO_SYNONYMS = pl.DataFrame(schema={"protein": pl.String, "name": pl.String, "kind": pl.Int32})
NO_LINK_SOURCES = pl.DataFrame(
    schema={"network": pl.Categorical, "first": pl.Int32, "second": pl.Int32}
    | {"experiment": pl.Categorical, "publication": pl.Categorical, "score": pl.Float32}
)


class Part(NamedTuple):
    """Terms that share one set of annotated proteins. This is what a method is fitted to."""

    aspect: str
    columns: Ints
    """Where `data.terms` stand in the whole data set."""
    data: "Dataset"
    background: bool
    """The terms had no annotated negative, so every other protein stands in as one."""


def in_fitting_order(parts: Iterable[Part]) -> list[Part]:
    """Smallest first: the work that they share is least if each mostly adds proteins to the one before."""
    return sorted(parts, key=lambda part: part.data.annotated.sum())


class Dataset:
    """n proteins, the evidence about them, and their labels for K terms, in the order given.

    Args:
        adjacency: an n × n matrix, a list or dictionary of them, or None. A link given in one
            direction holds in both, with the larger weight; self-links are dropped.
        labels: n × K, of zeros and ones. With a hierarchy they are closed upward.
        proteins, terms: distinct names; by default those of pandas frames, which are matched by name, or
            else the row and column numbers.
        evidence: further kinds of `Evidence` about the same proteins, by name.
        aspects: the aspect of each term, such as "P", "F" or "C"; by default "" for all.
        annotated: a mask of the proteins that count as negatives where they lack a label, or one
            mask for each aspect. Proteins with a label always count.
        excluded: n × K pairs known to be false (NOT).
        stated: n × K pairs that the source states on evidence that was left out.
        inferred: n × K: the labels that rest only on evidence inferred from sequence or electronically.
        broad: a mask of the terms that the ontology marks as too broad to annotate with.
        hierarchy: which terms imply which.
        symbols, term_names: readable names, "" where there is none.
        synonyms: a Polars frame of the other names of each protein: `protein`, `name`, and `kind`
            (0 for an identifier, 1 for an official symbol, 2 for any other name).
        link_sources: a Polars frame of what supports each link: `network`, the row numbers `first` <
            `second`, `experiment` (a method, or a channel of STRING), `publication` and `score`.
        dubious: a mask of the proteins that are probably not real genes.
        provenance: what was read, matched and left out, as plain JSON values.

    >>> data = Dataset([[0, 1, 0], [1, 0, 1], [0, 1, 0]], [[1, 0], [0, 1], [0, 0]], proteins=["a", "b", "c"])
    >>> data.annotated, data.hide(["a"]).annotated
    (array([ True,  True, False]), array([False,  True, False]))
    """

    graph: Graph
    evidence: Mapping[str, Evidence]
    """Every kind by name. The networks, if there are any, come first."""
    proteins: tuple[str, ...]
    terms: tuple[str, ...]
    aspects: tuple[str, ...]
    labels: Sparse
    excluded: Sparse
    stated: Sparse
    inferred: Sparse
    broad: Mask
    annotated_in: Mapping[str, Mask]
    hierarchy: Hierarchy | None
    symbols: tuple[str, ...]
    term_names: tuple[str, ...]
    synonyms: pl.DataFrame
    link_sources: pl.DataFrame
    dubious: Mask
    provenance: Mapping[str, Any]

    def __init__(
        self,
        adjacency: Any,
        labels: Any,
        proteins: Iterable[Any] | None = None,
        terms: Iterable[Any] | None = None,
        *,
        evidence: Mapping[str, Evidence] | None = None,
        aspects: Sequence[str] | None = None,
        annotated: Any = None,
        excluded: Any = None,
        stated: Any = None,
        inferred: Any = None,
        broad: Any = None,
        hierarchy: Hierarchy | None = None,
        symbols: Sequence[str] | None = None,
        term_names: Sequence[str] | None = None,
        synonyms: pl.DataFrame = NO_SYNONYMS,
        link_sources: pl.DataFrame = NO_LINK_SOURCES,
        dubious: Any = None,
        provenance: Mapping[str, Any] | None = None,
    ) -> None:
        networks = {} if isinstance(adjacency, Graph) else _named_networks(adjacency)
        rows, columns = names_along(0, [labels, *networks.values()]), names_along(1, [labels])
        networks = {name: aligned(name, matrix, rows, rows) for name, matrix in networks.items()}
        excluded, stated, inferred = (
            aligned("the pairs", own, rows, columns) for own in (excluded, stated, inferred)
        )
        proteins, terms = rows if proteins is None else proteins, columns if terms is None else terms
        labels = _pairs("labels", labels)
        n, k = labels.shape
        graph = adjacency if isinstance(adjacency, Graph) else Graph(networks, n)
        evidence = _kinds(graph, evidence or {}, n)
        excluded, stated = _pairs("excluded", excluded, (n, k)), _pairs("stated", stated, (n, k))
        if hierarchy is not None:
            if len(hierarchy) != k:
                raise InputError(f"the hierarchy has {len(hierarchy)} terms, but the labels have {k}")
            labels, stated = hierarchy.with_ancestors(labels), hierarchy.with_ancestors(stated)
        terms, aspects = _distinct_names("terms", terms, k), _texts("aspects", aspects, k)
        term_names = _texts("term_names", term_names, k)
        if (
            labels.nnz
            and len(set(aspects)) > 1
            and not any(isinstance(kind, OtherLabels) for kind in evidence.values())
        ):
            evidence[OTHER_ASPECTS] = _as_evidence(labels, terms, term_names, aspects)
        self.__dict__.update(
            graph=next((kind.graph for kind in evidence.values() if isinstance(kind, Networks)), graph),
            evidence=evidence,
            proteins=_distinct_names("proteins", proteins, n),
            terms=terms,
            aspects=aspects,
            labels=frozen(labels.astype(np.float32)),
            excluded=frozen(excluded),
            stated=frozen(stated > labels),
            inferred=frozen(_pairs("inferred", inferred, (n, k)) * labels),
            broad=_mask("broad", broad, k),
            annotated_in=_annotated_by_aspect(labels, aspects, annotated),
            hierarchy=hierarchy,
            symbols=_texts("symbols", symbols, n),
            term_names=term_names,
            synonyms=synonyms,
            link_sources=link_sources,
            dubious=_mask("dubious", dubious, n),
            provenance=dict(provenance or {}),
        )

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("a Dataset is immutable")

    def __repr__(self) -> str:
        return (
            f"<Dataset: {len(self.proteins):,} proteins, {self.links:,} links, "
            f"{len(self.terms):,} terms, {self.annotated.sum():,} annotated>"
        )

    @property
    def networks(self) -> Mapping[str, Sparse]:
        """Each network by name, over all the proteins."""
        return self.graph.networks

    @property
    def adjacency(self) -> Sparse:
        """The one network, or the sum of several scaled to equal total weight."""
        return self.graph.adjacency

    @property
    def links(self) -> int:
        """The number of linked pairs of proteins."""
        return int(self.adjacency.nnz) // 2

    @cached_property
    def annotated(self) -> Mask:
        """The proteins annotated in any aspect; `annotated_in` has a mask for each."""
        size = len(self.proteins)
        return _mask("annotated", np.any([np.zeros(size, bool), *self.annotated_in.values()], axis=0), size)

    @cached_property
    def members(self) -> Sparse:
        """The labels as K × n: row t holds the proteins with term t."""
        return self.labels.T.tocsr()

    @property
    def is_gene_list(self) -> bool:
        """Whether `rank` made it, with a list as its one term."""
        return self.terms == (GENE_LIST,)

    @cached_property
    def specific_labels(self) -> Sparse:
        """The labels that no other label of the same protein implies."""
        return self.labels != 0 if self.hierarchy is None else self.hierarchy.most_specific(self.labels)

    @cached_property
    def term_sizes(self) -> Ints:
        """The number of proteins with each term."""
        return np.diff(self.members.indptr)

    @cached_property
    def annotated_counts(self) -> Ints:
        """For each term, the number of proteins annotated in its aspect."""
        counts = {aspect: mask.sum() for aspect, mask in self.annotated_in.items()}
        return np.array([counts[aspect] for aspect in self.aspects], int)

    @cached_property
    def base_rates(self) -> Floats:
        """For each term, the share that has it among the proteins that it is learned from.

        Those are the annotated proteins or, where they all have it, as with a gene list, everyone.
        """
        among = self.annotated_counts
        own = self.term_sizes / np.where(among == self.term_sizes, len(self.proteins), among)
        blended = (self.term_sizes + FEWEST_ANNOTATED * self._rates_elsewhere) / (among + FEWEST_ANNOTATED)
        return np.where(self.transferred, blended, own)

    @cached_property
    def transferred(self) -> Mask:
        """The terms that have too few labels here to be learned, and that other organisms have."""
        few = (self.term_sizes < FEWEST_MEMBERS) | (self.annotated_counts < FEWEST_ANNOTATED)
        return few & (self._rates_elsewhere > 0)

    @cached_property
    def _rates_elsewhere(self) -> Floats:
        rates = {term: rate for kind in self.evidence.values() for term, rate in kind.terms.items()}
        return np.array([rates.get(term, 0.0) for term in self.terms])

    @cached_property
    def priors(self) -> Floats:
        """The base rates in float32, kept off 0 and 1 so that they have log-odds."""
        own = (self.term_sizes + 0.01) / (self.annotated_counts + 0.5)
        return np.where(self.transferred, self.base_rates.clip(max=0.999), own).astype(np.float32)

    def label_block(self, terms: slice | Ints) -> Floats:
        """Some columns of the labels.

        Args:
            terms: a slice, or the columns' numbers.

        Returns:
            A new dense float32 array with a row for each protein.

        >>> Dataset([[0, 1], [1, 0]], [[1, 0], [1, 1]]).label_block(slice(1, 2)).tolist()
        [[0.0], [1.0]]
        """
        return self.members[terms].T.toarray(order="C")

    def hide(self, proteins: Any, aspect: str | None = None) -> "Dataset":
        """Make proteins unannotated.

        Args:
            proteins: names, row numbers or a mask.
            aspect: the one aspect to hide; by default all.

        Returns:
            A data set that has no trace of those labels, in its evidence either.

        >>> Dataset([[0, 1], [1, 0]], [[1], [1]], proteins=["a", "b"]).hide("a").annotated
        array([False,  True])
        """
        hidden = self.mask_of(proteins)
        terms = np.array([aspect in (None, own) for own in self.aspects], bool)

        def rest(pairs: Sparse) -> Sparse:
            pairs = pairs.copy()
            pairs.data[hidden[row_numbers(pairs)] & terms[pairs.indices]] = 0
            return frozen(pairs)

        masks = self.annotated_in.items()
        return self._with(
            evidence={name: kind.hide(hidden, aspect) for name, kind in self.evidence.items()},
            annotated_in={own: mask & ~hidden if aspect in (None, own) else mask for own, mask in masks},
            **{name: rest(getattr(self, name)) for name in PAIRS},
        )

    def with_labels(self, labels: Any, terms: Iterable[Any] | None = None, **about_terms: Any) -> "Dataset":
        """The same proteins with other labels, for which the present ones become evidence.

        The keywords are those of `Dataset`.
        """
        evidence = {name: kind for name, kind in self.evidence.items() if name != OTHER_ASPECTS}
        if self.labels.nnz:
            aspects = [f"annotations {aspect}" for aspect in self.aspects]
            evidence["annotations"] = _as_evidence(self.labels, self.terms, self.term_names, aspects)
        other = Dataset(self.graph, labels, self.proteins, terms, evidence=evidence, **about_terms)
        return other._with(**{name: getattr(self, name) for name in ABOUT_PROTEINS})

    def without_evidence(self, name: str) -> "Dataset":
        """Leave out one kind of evidence.

        Args:
            name: its key in `evidence`.

        Returns:
            The same proteins and labels, with the other kinds.

        >>> import lnpc
        >>> list(lnpc.example(100, 5, sequences=True).without_evidence("network").evidence)
        ['embedding', 'homology']
        """
        evidence = {own: kind for own, kind in self.evidence.items() if own != name}
        is_network = isinstance(self.evidence[name], Networks)
        return self._with(
            evidence=evidence, graph=Graph({}, len(self.proteins)) if is_network else self.graph
        )

    def mask_of(self, proteins: Any) -> Mask:
        """A mask of proteins given by name, by row number or as a mask."""
        if isinstance(proteins, str):
            proteins = [proteins]
        chosen = proteins if isinstance(proteins, np.ndarray) else np.array(list(proteins))
        size = len(self.proteins)
        if chosen.dtype == bool:
            return _mask("proteins", chosen, size)
        rows = range(size) if chosen.dtype.kind in "iu" else self.proteins
        row_of = {key: row for row, key in enumerate(rows)}
        mask = np.zeros(size, bool)
        try:
            mask[[row_of[key] for key in chosen.tolist()]] = True
        except KeyError as error:
            raise InputError(f"the data set has no protein {error}") from None
        return mask

    def select_terms(self, columns: Ints) -> "Dataset":
        """Keep some terms. Who is annotated does not change."""
        if np.array_equal(columns, np.arange(len(self.terms))):
            return self
        aspects = tuple(self.aspects[column] for column in columns)
        return self._with(
            terms=tuple(self.terms[column] for column in columns),
            term_names=tuple(self.term_names[column] for column in columns),
            aspects=aspects,
            broad=self.broad[columns],
            annotated_in={aspect: self.annotated_in[aspect] for aspect in dict.fromkeys(aspects)},
            hierarchy=None if self.hierarchy is None else self.hierarchy.among(columns),
            **{name: frozen(getattr(self, name)[:, columns]) for name in PAIRS},
        )

    def parts(self) -> list[Part]:
        """Split the terms by aspect, and set apart those that need a background, and the transferred."""
        parts, pool = [], Pool(list(self.annotated_in.values()))
        for aspect, annotated in self.annotated_in.items():
            in_aspect, everyone = np.array(self.aspects) == aspect, np.ones_like(annotated)
            evidence = {name: kind.hide(everyone, aspect) for name, kind in self.evidence.items()}
            lacks_negatives = (self.term_sizes == annotated.sum()) & annotated.any()
            own = in_aspect & ~self.transferred
            groups = own & ~lacks_negatives, own & lacks_negatives, in_aspect & self.transferred
            for chosen, background in zip(groups, (False, True, False), strict=True):
                columns = np.flatnonzero(chosen)
                if len(columns):
                    data = self.select_terms(columns)._with(evidence=evidence, _pool=pool)
                    if background:
                        data = data._with(annotated_in={aspect: everyone})
                    parts.append(Part(aspect, columns, data, background))
        return parts

    @property
    def pool(self) -> Pool | None:
        """In the data of a part: what it can share with the other aspects."""
        return self.__dict__.get("_pool")

    def _with(self, **changes: Any) -> "Dataset":
        """A copy with some fields replaced, unchecked, and no cached value carried over."""
        copy = object.__new__(Dataset)
        copy.__dict__.update({field: self.__dict__[field] for field in Dataset.__annotations__} | changes)
        return copy


def _as_evidence(
    labels: Sparse, terms: Sequence[str], names: Sequence[str], aspects: Sequence[str]
) -> Evidence:
    return OtherLabels(labels, [name or term for term, name in zip(terms, names, strict=True)], aspects)


def _kinds(graph: Graph, given: Mapping[str, Evidence], count: int) -> dict[str, Evidence]:
    if not isinstance(given, Mapping) or not all(isinstance(kind, Evidence) for kind in given.values()):
        raise InputError("evidence must be a dictionary from names to instances of lnpc.Evidence")
    kinds = dict(given)
    if graph.networks and not any(isinstance(kind, Networks) for kind in given.values()):
        if "network" in given:
            raise InputError("the name 'network' is taken by the networks; give that evidence another")
        kinds = {"network": Networks(graph), **given}
    for name, kind in kinds.items():
        if kind.size != count:
            raise InputError(f"the {name} has {kind.size} proteins, but the labels have {count} rows")
    if not kinds:
        raise InputError("at least one network, or some other evidence, is needed")
    return kinds


def _named_networks(given: Any) -> Mapping[str, Any]:
    if given is None or isinstance(given, Mapping):
        return given or {}
    if isinstance(given, list | tuple) and all(np.ndim(item) == 2 for item in given):
        return {f"network {number}": item for number, item in enumerate(given, 1)}
    return {"network": given}


def _pairs(name: str, given: Any, shape: tuple[int, int] | None = None) -> Sparse:
    try:
        matrix = sparse.csr_array(shape if given is None else given, dtype=np.float32, copy=True)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a matrix of zeros and ones") from error
    if matrix.ndim != 2 or (shape and matrix.shape != shape):
        raise InputError(f"{name} must be proteins × terms, not of shape {matrix.shape}")
    if not ((matrix.data == 0) | (matrix.data == 1)).all():
        raise InputError(f"{name} must hold only zeros and ones")
    return matrix != 0


def _texts(name: str, given: Iterable[Any] | None, count: int) -> tuple[str, ...]:
    texts = ("",) * count if given is None else tuple(map(str, given))
    if len(texts) != count:
        raise InputError(f"{name} must have {count} entries, not {len(texts)}")
    return texts


def _distinct_names(name: str, given: Iterable[Any] | None, count: int) -> tuple[str, ...]:
    names = _texts(name, range(count) if given is None else given, count)
    if len(set(names)) < count:
        raise InputError(f"{name} must be distinct, but {Counter(names).most_common(1)[0][0]!r} is repeated")
    return names


def _mask(name: str, given: Any, count: int) -> Mask:
    mask = np.zeros(count, bool) if given is None else np.array(given, bool)
    if mask.shape != (count,):
        raise InputError(f"{name} must be a mask of {count} proteins, not of shape {mask.shape}")
    mask.flags.writeable = False
    return mask


def _annotated_by_aspect(labels: Sparse, aspects: tuple[str, ...], given: Any) -> dict[str, Mask]:
    masks = {}
    for aspect in dict.fromkeys(aspects):
        declared = given.get(aspect) if isinstance(given, Mapping) else given
        labelled = labels @ (np.array(aspects) == aspect)
        masks[aspect] = labelled | _mask("annotated", declared, labels.shape[0])
    return masks
