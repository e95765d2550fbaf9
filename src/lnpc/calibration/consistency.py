"""What the hierarchy, the NOT annotations and the evidence's reach demand of any answer."""

from typing import Any

import numpy as np

from lnpc.base.arrays import Ints, Mask
from lnpc.base.threads import blocks, in_parallel
from lnpc.core.dataset import Dataset, Part
from lnpc.core.hierarchy import Hierarchy
from lnpc.linalg.jit import kernel


def make_consistent(values: Any, data: Dataset) -> None:
    """In n × K probabilities or calls, zero the excluded pairs and their descendants; raise ancestors."""
    excluded = data.excluded if data.hierarchy is None else data.hierarchy.with_descendants(data.excluded)
    values[excluded.nonzero()] = 0
    if (hierarchy := data.hierarchy) is not None:
        in_parallel(
            lambda rows: raise_ancestors(values[rows], hierarchy), blocks(len(values), 2048), "Ontology"
        )


def raise_ancestors(values: Any, hierarchy: Hierarchy) -> None:
    """Give each term, in place, the largest value among itself and its descendants."""
    _raise(values, *hierarchy.upward_links)


def reached_by_labels(part: Part) -> Mask:
    """The proteins to which some evidence carries a label from another protein."""
    data = part.data
    sources = np.diff(data.labels.indptr) > 0 if part.background else data.annotated
    kinds, brought = data.evidence.values(), np.zeros_like(sources)
    for kind in kinds:
        if not kind.terms.keys().isdisjoint(data.terms):
            brought |= kind.covered
    if data.transferred.all():
        return np.any([brought, *(kind.informs(brought) for kind in kinds if kind.spreads)], axis=0)
    return np.any([brought, *(kind.informs(sources) for kind in kinds)], axis=0)


@kernel
def _raise(values: Any, children: Ints, parents: Ints) -> None:
    for row in values:
        for link in range(len(children)):
            child, parent = np.uint32(children[link]), np.uint32(parents[link])
            row[parent] = max(row[parent], row[child])
