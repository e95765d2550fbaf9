"""The known functions that a gene list has more often than chance would give."""

import numpy as np
import polars as pl

from lnpc.base.arrays import Ints
from lnpc.core.dataset import Dataset

# One term repeats another if they hold much the same listed genes, and one lies almost within the other.
SAME_GENES = 0.7  # Jaccard's index
NESTED = 0.8  # of the smaller term's proteins


def enrichment(data: Dataset, rows: Ints) -> pl.DataFrame:
    """The terms of the listed proteins, most significant first, each with those that only repeat it.

    The background is the proteins annotated in the term's aspect: the others could not have had it.
    """
    overlap = np.diff(data.members[:, rows].indptr)
    in_aspect = {aspect: annotated[rows].sum() for aspect, annotated in data.annotated_in.items()}
    listed = np.array([in_aspect[aspect] for aspect in data.aspects], int)
    sizes, background, aspects = data.term_sizes, data.annotated_counts, np.array(data.aspects)
    p_values, fdr, found = np.ones(len(sizes)), np.ones(len(sizes)), np.flatnonzero(overlap)
    if len(found):
        from scipy.stats import false_discovery_control, hypergeom  # slow to import

        p_values[found] = hypergeom.sf(overlap[found] - 1, background[found], sizes[found], listed[found])
        for aspect in data.annotated_in:
            tested = (aspects == aspect) & (sizes > 0)
            fdr[tested] = false_discovery_control(p_values[tested].clip(0, 1))
    depths = np.zeros_like(sizes) if data.hierarchy is None else np.diff(data.hierarchy.ancestors.indptr)
    found = found[np.lexsort((-depths[found], sizes[found], p_values[found]))]
    groups = _folded(data, rows, found)
    kept = np.array(list(groups), int)
    names = np.array([data.symbols[row] or data.proteins[row] for row in rows], object)
    members = data.members[kept][:, rows].sorted_indices()
    return pl.DataFrame(
        {
            "term": pl.Series(data.terms, dtype=pl.String).gather(kept),
            "term_name": pl.Series(data.term_names, dtype=pl.String).gather(kept),
            "aspect": pl.Series(data.aspects, dtype=pl.String).gather(kept),
            "overlap": overlap[kept],
            "listed": listed[kept],
            "known": sizes[kept],
            "background": background[kept],
            "fold_enrichment": overlap[kept] / listed[kept] * background[kept] / sizes[kept],
            "p_value": p_values[kept],
            "fdr": fdr[kept],
            "genes": pl.Series([", ".join(names[some]) for some in members.tolil().rows], dtype=pl.String),
            "folded_terms": pl.Series(
                [", ".join(data.terms[term] for term in group) for group in groups.values()], dtype=pl.String
            ),
        }
    )


def _folded(data: Dataset, rows: Ints, terms: Ints) -> dict[int, list[int]]:
    """Each term that repeats no earlier one, with the later terms that repeat it."""
    members, aspects = data.members[terms], np.array(data.aspects)[terms]
    listed = members[:, rows]
    sizes, overlaps = np.diff(members.indptr), np.diff(listed.indptr)
    by_protein, by_listed = members.T.tocsr(), listed.T.tocsr()
    free, groups = np.ones(len(terms), bool), {}
    for place in range(len(terms)):
        if free[place]:
            free[place] = False
            both = (listed[[place]] @ by_listed).toarray()[0]
            within = (members[[place]] @ by_protein).toarray()[0] / np.minimum(sizes, sizes[place])
            alike = (both >= SAME_GENES * (overlaps + overlaps[place] - both)) & (within >= NESTED)
            repeats = free & alike & (aspects == aspects[place])
            groups[int(terms[place])] = terms[repeats].tolist()
            free &= ~repeats
    return groups
