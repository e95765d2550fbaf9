"""Which terms imply which."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Ints, Sparse
from lnpc.base.errors import InputError


class Hierarchy:
    """A directed acyclic graph over a data set's terms.

    Args:
        links: K × K, with an entry at (child, parent). Links to further ancestors may be included.

    >>> Hierarchy([[0, 0, 0], [1, 0, 0], [0, 1, 0]]).ancestors.toarray()[2]
    array([ True,  True, False])
    """

    def __init__(self, links: Any) -> None:
        reach = sparse.csr_array(links, dtype=bool, copy=True)
        reach.eliminate_zeros()
        if reach.shape[0] != reach.shape[1]:
            raise InputError(f"a hierarchy must be square, not {reach.shape[0]} × {reach.shape[1]}")
        while (further := reach + reach @ reach).nnz > reach.nnz:
            reach = further
        if reach.diagonal().any():
            raise InputError("the hierarchy has a cycle")
        reach.sort_indices()
        self.ancestors: Sparse = reach
        """K × K: row t holds every term above t."""

    def __len__(self) -> int:
        return int(self.ancestors.shape[0])

    @cached_property
    def parents(self) -> Sparse:
        """K × K: row t holds the terms directly above t."""
        return self.ancestors > self.ancestors @ self.ancestors

    @cached_property
    def upward_links(self) -> tuple[Ints, Ints]:
        """Children and their parents, ordered so that one pass carries a value to the top."""
        children, parents = self.parents.nonzero()
        order = np.argsort(-np.diff(self.ancestors.indptr)[children], kind="stable")
        return children[order], parents[order]

    def with_ancestors(self, pairs: Sparse) -> Sparse:
        """Close an n × K matrix of pairs upward."""
        pairs = pairs.astype(bool)
        return pairs + pairs @ self.ancestors

    def with_descendants(self, pairs: Sparse) -> Sparse:
        """Close an n × K matrix of pairs downward."""
        pairs = pairs.astype(bool)
        return pairs + pairs @ self.ancestors.T

    def most_specific(self, pairs: Sparse) -> Sparse:
        """The pairs that no other pair of the same protein implies."""
        pairs = pairs.astype(bool)
        return pairs > pairs @ self.ancestors

    def among(self, terms: Ints) -> "Hierarchy":
        """The hierarchy of some terms, with the paths through the others kept."""
        return Hierarchy(self.ancestors[terms][:, terms])
