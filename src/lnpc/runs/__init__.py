"""The run folder: its one writer and its one reader. docs/outputs.md describes the format."""

from lnpc.runs.saving import save_prediction
from lnpc.runs.stored import Run, open_run

__all__ = ["Run", "open_run", "save_prediction"]
