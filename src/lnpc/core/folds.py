"""Which proteins are held out together, and in which fold."""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Ints
from lnpc.core.dataset import Dataset
from lnpc.linalg.groups import deal

INNER_FOLDS = 5
DEGREE_FLOORS = (0, 1, 5, 17, 65)  # the fewest links of each class of proteins that is measured apart
FEW_LINKS = DEGREE_FLOORS[2] - 1
# Among identical proteins, a score that leaves out only one is their mean less that one's own label, which
# gives the label away. So even look-alikes that may see each other are held out in a few large shares.
SHARES = 5
LARGEST_GROUP = 500  # the work on a group grows with the cube of its size


def degree_classes(data: Dataset) -> Ints:
    return np.digitize(data.graph.degrees, DEGREE_FLOORS) - 1


def look_alikes(data: Dataset) -> Ints:
    """A number that proteins share if evidence hardly tells them apart: isoforms, or one bait's preys."""
    return connected(len(data.proteins), np.hstack([kind.look_alikes for kind in data.evidence.values()]))


def connected(size: int, pairs: Ints) -> Ints:
    """The number of each protein's group, where 2 × pairs join them."""
    from scipy.sparse.csgraph import connected_components

    return connected_components(sparse.csr_array((np.ones(pairs.shape[1]), tuple(pairs)), (size, size)))[1]


def held_together(data: Dataset, folds: int = 2) -> Ints:
    """A number that proteins share if they must be held out together. No group outgrows one of `folds`.

    A held-out protein must be as hard as those being predicted. So it keeps its annotated look-alikes only
    as often as they have any, among proteins with about as many links.
    """
    # Where every protein counts as annotated, as with a gene list, those without a label are predicted.
    known = np.diff(data.labels.indptr) > 0 if data.annotated.all() else data.annotated
    alike, classes = look_alikes(data), degree_classes(data)
    sizes = np.bincount(alike, known).astype(int)
    firsts = np.unique(alike, return_index=True)[1]
    visible = np.zeros(len(sizes), bool)
    for number in range(len(DEGREE_FLOORS)):
        if (predicted := ~known & (classes == number)).any():
            wanted = np.mean(sizes[alike[predicted]] > 0) * np.count_nonzero(known & (classes == number))
            groups = np.flatnonzero((sizes > 1) & (classes[firsts] == number))
            # First come the groups that hold predicted proteins, since they are most like them.
            groups = groups[np.argsort(-np.bincount(alike, ~known)[groups] / sizes[groups], kind="stable")]
            visible[groups[np.cumsum(sizes[groups]) - sizes[groups] / 2 <= wanted]] = True
    largest = np.clip(known.sum() // folds, 1, LARGEST_GROUP)
    pieces = np.maximum(np.where(visible, SHARES, 1), -(-sizes // largest))
    order = np.lexsort((~known, alike))
    places = np.argsort(order) - np.searchsorted(alike[order], alike)
    pieces = np.where(known, places % pieces[alike], places + SHARES)
    return np.unique(alike.astype(np.int64) * (len(alike) + SHARES) + pieces, return_inverse=True)[1]


def inner_folds(data: Dataset, seed: int) -> list[Ints]:
    """The annotated rows in up to INNER_FOLDS random folds."""
    folds = deal(held_together(data), data.annotated, INNER_FOLDS, np.random.default_rng(seed))
    return [np.flatnonzero(folds == fold) for fold in range(folds.max() + 1)]
