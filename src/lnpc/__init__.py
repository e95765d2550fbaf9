"""Predict what proteins do from the network of their interactions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Imported on first use, so that `lnpc --help` does not wait for NumPy.
_HOMES = {
    "ConvergenceError": "errors",
    "Dataset": "dataset",
    "Evaluation": "evaluation",
    "Hierarchy": "hierarchy",
    "InputError": "errors",
    "LnpcError": "errors",
    "Prediction": "prediction",
    "evaluate": "evaluation",
    "example": "synthetic",
    "explain": "explanation",
    "fetch": "organisms",
    "load": "io",
    "predict": "pipeline",
    "rank": "ranking",
    "score": "scoring",
    "set_threads": "threads",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from lnpc.dataset import Dataset as Dataset
    from lnpc.errors import ConvergenceError as ConvergenceError
    from lnpc.errors import InputError as InputError
    from lnpc.errors import LnpcError as LnpcError
    from lnpc.evaluation import Evaluation as Evaluation
    from lnpc.evaluation import evaluate as evaluate
    from lnpc.explanation import explain as explain
    from lnpc.hierarchy import Hierarchy as Hierarchy
    from lnpc.io import load as load
    from lnpc.organisms import fetch as fetch
    from lnpc.pipeline import predict as predict
    from lnpc.prediction import Prediction as Prediction
    from lnpc.ranking import rank as rank
    from lnpc.scoring import score as score
    from lnpc.synthetic import example as example
    from lnpc.threads import set_threads as set_threads


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lnpc' has no attribute {name!r}")
    return getattr(import_module(f"lnpc.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
