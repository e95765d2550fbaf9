"""Predict what proteins do from their interactions and sequences."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lnpc.base import __version__ as __version__

# Imported on first use, so that `lnpc --help` does not wait for NumPy.
_HOMES = {
    "ConvergenceError": "base.errors",
    "Dataset": "core.dataset",
    "Evaluation": "evaluation",
    "Evidence": "evidence",
    "Hierarchy": "core.hierarchy",
    "InputError": "base.errors",
    "LnpcError": "base.errors",
    "Prediction": "prediction.result",
    "candidates": "workflows.explain",
    "evaluate": "evaluation",
    "example": "core.synthetic",
    "explain": "workflows.explain",
    "fetch": "organisms",
    "load": "io",
    "predict": "prediction.pipeline",
    "rank": "workflows.ranking",
    "score": "methods.scoring",
    "set_threads": "base.threads",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from lnpc.base.errors import ConvergenceError as ConvergenceError
    from lnpc.base.errors import InputError as InputError
    from lnpc.base.errors import LnpcError as LnpcError
    from lnpc.base.threads import set_threads as set_threads
    from lnpc.core.dataset import Dataset as Dataset
    from lnpc.core.hierarchy import Hierarchy as Hierarchy
    from lnpc.core.synthetic import example as example
    from lnpc.evaluation import Evaluation as Evaluation
    from lnpc.evaluation import evaluate as evaluate
    from lnpc.evidence import Evidence as Evidence
    from lnpc.io import load as load
    from lnpc.methods.scoring import score as score
    from lnpc.organisms import fetch as fetch
    from lnpc.prediction.pipeline import predict as predict
    from lnpc.prediction.result import Prediction as Prediction
    from lnpc.workflows.explain import candidates as candidates
    from lnpc.workflows.explain import explain as explain
    from lnpc.workflows.ranking import rank as rank


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lnpc' has no attribute {name!r}")
    return getattr(import_module(f"lnpc.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
