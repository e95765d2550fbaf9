"""Synthetic data with the marks of real networks, for the demo, the tests and scaling benchmarks."""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.base.errors import InputError
from lnpc.core.dataset import Dataset
from lnpc.core.hierarchy import Hierarchy
from lnpc.evidence import Evidence, Features, Homology

PROTEINS_PER_COMPLEX = 10
PROTEINS_PER_FAMILY, FAMILIES_WITH_A_FUNCTION, EMBEDDING_WIDTH = 4, 0.7, 128
COMPLEX_LINKS, FUNCTION_LINKS, NOISE_LINKS = 0.4, 0.15, 0.45


def example(
    proteins: int = 1500,
    terms: int = 60,
    *,
    mean_degree: float = 16,
    annotated: float = 0.8,
    sequences: bool = False,
    seed: int = 0,
) -> Dataset:
    """A seeded, synthetic data set.

    Proteins belong to overlapping complexes, which have a main function and often a correlated second
    one. Links join members of a complex, proteins of one function, and (as noise) hubs to anything.
    Functions form a hierarchy of three levels. Poorly connected proteins are more often unannotated.

    Args:
        proteins, terms: how many of each.
        mean_degree: the mean number of links of a protein.
        annotated: the share of the proteins that keep their labels.
        sequences: whether to add what sequences would give, embeddings and hits. No model is needed.
        seed: the same seed gives the same data.

    Returns:
        The data set.

    >>> data = example(proteins=300, terms=12)
    >>> data.labels.shape, int(data.annotated.sum())
    ((300, 12), 240)
    """
    if proteins < 2 or terms < 1 or mean_degree < 0 or not 0 <= annotated <= 1:
        raise InputError("an example needs two proteins or more, a term, and an annotated share from 0 to 1")
    random = np.random.default_rng(seed)
    prominence = np.minimum(random.lognormal(0, 0.9, proteins), 30)
    hierarchy, specific = _hierarchy(terms, random)
    complexes = _complexes(proteins, random)
    functions = _functions(complexes, specific, terms, random)
    adjacency = _links(complexes, functions, prominence, int(proteins * mean_degree / 2), random)
    studied = np.argsort(-prominence * random.lognormal(0, 1.5, proteins))
    return Dataset(
        adjacency,
        functions,
        [f"SYN{number:0{len(str(proteins))}}" for number in range(1, proteins + 1)],
        [f"FN:{number:0{len(str(terms))}}" for number in range(1, terms + 1)],
        evidence=_sequence_evidence(functions, random) if sequences else None,
        hierarchy=hierarchy,
        term_names=[f"synthetic function {number}" for number in range(1, terms + 1)],
        provenance={"synthetic": True},
    ).hide(studied[round(annotated * proteins) :])


def _sequence_evidence(functions: Sparse, random: np.random.Generator) -> dict[str, Evidence]:
    """Proteins fall into families, whose members mostly share a function, align, and lie close together."""
    size, terms = functions.shape
    own = sparse.csr_array(functions * 1.0)
    own.data = random.random(own.nnz)
    leading = np.where(
        random.random(size) < FAMILIES_WITH_A_FUNCTION, own.argmax(axis=1), random.integers(terms, size=size)
    )
    order = np.lexsort((random.random(size), leading))
    family = np.empty(size, int)
    family[order] = np.cumsum(random.random(size) < 1 / PROTEINS_PER_FAMILY)
    members = _incidence(np.arange(size), family, (size, family.max() + 1))
    queries, targets = sparse.triu(members @ members.T, 1).nonzero()
    identity, coverage = random.uniform(0.25, 0.7, len(queries)), random.uniform(0.6, 1, len(queries))
    centres = (
        random.standard_normal((count, EMBEDDING_WIDTH), np.float32)
        for count in (terms, members.shape[1], size)
    )
    by_function, by_family, noise = centres
    return {
        "embedding": Features(0.5 * by_function[leading] + by_family[family] + noise),
        "homology": Homology(size, queries, targets, 500 * identity * coverage, identity, coverage),
    }


def _incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=shape)


def _hierarchy(terms: int, random: np.random.Generator) -> tuple[Hierarchy, Ints]:
    """The hierarchy, and the terms without children."""
    broad = min(terms, max(3, round(terms**0.45)))
    middle = max(broad, terms // 3)
    children = np.arange(broad, terms)
    parents = np.where(
        children < middle, children % broad, random.integers(broad * (middle > broad), middle, len(children))
    )
    return Hierarchy(_incidence(children, parents, (terms, terms))), np.setdiff1d(np.arange(terms), parents)


def _complexes(proteins: int, random: np.random.Generator) -> Sparse:
    """Proteins × complexes. A third of the proteins join a second one."""
    count = max(2, proteins // PROTEINS_PER_COMPLEX)
    sizes = random.lognormal(0, 0.6, count)
    members = np.append(np.arange(proteins), random.choice(proteins, proteins // 3))
    return _incidence(members, random.choice(count, len(members), p=sizes / sizes.sum()), (proteins, count))


def _functions(complexes: Sparse, specific: Ints, terms: int, random: np.random.Generator) -> Sparse:
    """Proteins × terms: most of their complexes' functions, and some at random."""
    proteins, count = complexes.shape
    popularity = random.lognormal(0, 0.7, len(specific))
    popularity /= popularity.sum()
    companion = random.permutation(specific)
    member, group = complexes.nonzero()
    rows, columns = [], []
    for _ in range(max(1, terms // count)):  # many terms need several for each complex
        main = random.choice(len(specific), count, p=popularity)
        for functions, share in ((specific[main], 0.7), (companion[main], 0.3)):
            taken = random.random(len(member)) < share
            rows.append(member[taken])
            columns.append(functions[group[taken]])
    others = np.append(
        np.setdiff1d(np.arange(proteins), np.concatenate(rows)), random.choice(proteins, proteins // 4)
    )
    rows.append(others)
    columns.append(random.choice(specific, len(others), p=popularity))
    functions = _incidence(np.concatenate(rows), np.concatenate(columns), (proteins, terms))
    # A lone term is a gene list: the first tenth of the complexes, not every protein.
    return (
        functions if terms > 1 else sparse.csr_array(complexes[:, : count // 10 + 1].sum(axis=1)[:, None] > 0)
    )


def _links(
    complexes: Sparse, functions: Sparse, prominence: Floats, count: int, random: np.random.Generator
) -> Sparse:
    size = len(prominence)
    everyone = sparse.csr_array(np.ones((size, 1), bool))
    links = sparse.csr_array((size, size))
    for groups, share, confidence in (
        (complexes, COMPLEX_LINKS, 0.7),
        (functions, FUNCTION_LINKS, 0.5),
        (everyone, NOISE_LINKS, 0.4),
    ):
        ends = _pairs_within(
            groups, prominence, int((1.2 if groups is everyone else 2 * share) * count), random
        )
        drawn = sparse.triu(_incidence(ends.min(axis=0), ends.max(axis=0), (size, size)), 1) > (links > 0)
        rows, columns = drawn.nonzero()
        wanted = count - links.nnz if groups is everyone else int(share * count)
        kept = random.permutation(len(rows))[:wanted]
        weights = np.clip(random.normal(confidence, 0.2, len(kept)), 0.15, 1).round(3)
        links = links + sparse.csr_array((weights, (rows[kept], columns[kept])), shape=(size, size))
    return links


def _pairs_within(groups: Sparse, prominence: Floats, count: int, random: np.random.Generator) -> Ints:
    """2 × count: pairs that share a group, each end drawn in proportion to its prominence."""
    by_group = groups.T.tocsr()
    bounds = np.append(0, np.cumsum(prominence[by_group.indices]))

    def member_at(points: Floats) -> Ints:
        return np.minimum(np.searchsorted(bounds, points, side="right") - 1, by_group.nnz - 1)

    first = member_at(np.sort(random.uniform(0, bounds[-1], count)))
    group = np.searchsorted(by_group.indptr, first, side="right") - 1
    second = member_at(random.uniform(bounds[by_group.indptr[group]], bounds[by_group.indptr[group + 1]]))
    return by_group.indices[np.stack([first, second])]
