"""The methods, behind one protocol. A new method is one file with a `fit` function, and one line here."""

from __future__ import annotations

import pkgutil
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, TypeVar

from lnpc.base.errors import InputError

if TYPE_CHECKING:
    from lnpc.base.arrays import Floats
    from lnpc.core.dataset import Dataset

DEFAULT_METHOD = "ensemble"

METHODS = {
    "ensemble": "kernel regression on all the evidence, and function correlation, with learned weights",
    "lnpc": "Laplacian network partitioning with function correlations (Wang 2013)",
    "lnp": "Laplacian network partitioning (Wang 2013)",
    "majority": "weighted vote of the neighbours (Schwikowski 2000)",
    "iterative-majority": "fewest disagreeing links, by simulated annealing (Vazquez 2003)",
    "chi-square": "enrichment among the neighbours (Hishigaki 2001)",
    "functional-flow": "flow from the annotated proteins (Nabieva 2005)",
    "hopfield": "local search in a Hopfield network (Karaoz 2004)",
    "fs-weight": "vote of first and second neighbours (Chua 2006)",
    "genemania": "Gaussian field label propagation (Mostafavi 2008)",
    "sinksource": "propagation with the annotated proteins fixed (Law 2021)",
    "logistic": "logistic regression on adjacency rows, as in GenePlexus",
    "homology": "the labels of a protein's hits, weighted by bit score (DiamondScore)",
    "naive": "null: the term's frequency",
    "degree": "null: the protein's degree",
}
Fit = TypeVar("Fit")
NULLS = "naive", "degree"
_WITHOUT_NETWORK = DEFAULT_METHOD, "homology", *NULLS


class Model(Protocol):
    """A method fitted to one part of a data set."""

    def score(self, terms: slice) -> Floats:
        """Scores for every protein and a block of terms; higher is likelier. Threads call this at once."""


class Method(Protocol):
    """Fits a data set whose terms all share `data.annotated`, as those of `Dataset.parts` do."""

    def __call__(self, data: Dataset, seed: int) -> Model: ...


def transfers(fit: Fit) -> Fit:
    """Mark a method as one that needs no labels where other organisms give the terms."""
    vars(fit)["transfers"] = True
    return fit


def method_named(name: str) -> Method:
    """The `fit` function of a method, or a user's own as `module:name`."""
    if ":" in name:
        return _users_method(name)
    if name not in METHODS:
        raise InputError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")
    return import_module(f"lnpc.methods.{name.replace('-', '_')}").fit


def _users_method(name: str) -> Method:
    if "" not in sys.path:
        sys.path.append("")  # the working folder, which an installed command does not search; it comes last
    try:
        method = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise InputError(
            f"cannot load the method {name!r}: {error}. For `fit` in mine.py, give mine:fit, with that file "
            "in the working folder or on PYTHONPATH"
        ) from error
    if not callable(method):
        raise InputError(f"the method {name!r} must be a function or class that takes a data set and a seed")
    return method


def method_for(data: Dataset, method: str | Method) -> Method:
    """The `fit` function of a method that is given by name or as itself, if it can work on `data`."""
    fit = method_named(method) if isinstance(method, str) else method
    if not (data.labels.nnz or hasattr(fit, "transfers")) and data.transferred.any():
        raise InputError(
            f"the method {method} needs this organism's labels; {DEFAULT_METHOD} needs only references"
        )
    if isinstance(method, str) and method in METHODS and method not in _WITHOUT_NETWORK and not data.networks:
        raise InputError(f"the method {method} needs a network; without one, use {DEFAULT_METHOD}")
    return fit
