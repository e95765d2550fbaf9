"""Write held-out scores and their truth as they are made, in the layout that CAFA's tools read."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lnpc.base.errors import InputError
from lnpc.core.dataset import Dataset
from lnpc.evaluation.cafa import THRESHOLDS
from lnpc.evaluation.measures import Answers
from lnpc.evaluation.trials import Case, Trial
from lnpc.io.writing import as_text

TRUTH = "truth.tsv.gz"


def file_name(method: str, repeat: int = 1) -> str:
    stem = re.sub(r"[^\w+=-]", "_", method)
    return f"{stem}.tsv.gz" if repeat == 1 else f"{stem}.repeat-{repeat}.tsv.gz"


def start_folder(folder: Path, data: Dataset, trials: list[Trial], methods: Iterable[str]) -> None:
    """Make the folder, and write the pairs that are to be found."""
    names = [TRUTH, *(file_name(method).casefold() for method in methods)]
    if len(set(names)) < len(names):
        raise InputError(f"the methods' names must give distinct files, not {', '.join(names)}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"{folder} must be a new or empty folder, to hold the scores of one evaluation")
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    pairs = [_pairs(data, case, *case.truth.nonzero()) for trial in trials for case in trial.cases]
    _append(pl.concat(pairs).unique(maintain_order=True), folder / TRUTH)


def write_scores(
    data: Dataset, trial: Trial, case: Case, answers: Answers, folder: Path, method: str
) -> None:
    """Add the pairs that are called, or whose probability reaches CAFA's lowest threshold."""
    kept = np.nonzero((answers.probabilities >= THRESHOLDS[0].item()) | answers.calls)
    table = _pairs(data, case, *kept).with_columns(
        probability=answers.probabilities[kept], score=answers.scores[kept], called=answers.calls[kept]
    )
    table = table.with_columns(pl.col("probability").round(5))
    _append(table, folder / file_name(method, trial.repeat))


def _pairs(data: Dataset, case: Case, rows: Any, columns: Any) -> pl.DataFrame:
    def safe(names: tuple[str, ...]) -> pl.Series:
        return pl.select(as_text(pl.lit(pl.Series(names)))).to_series()

    return pl.DataFrame(
        {"protein": safe(data.proteins)[case.rows[rows]], "term": safe(data.terms)[case.columns[columns]]}
    )


def _append(table: pl.DataFrame, path: Path) -> None:
    """Gzip members may follow one another, so no earlier fold has to be kept in memory."""
    header = not path.exists()
    with path.open("ab") as file:
        table.write_csv(file, separator="\t", include_header=header, compression="gzip", compression_level=3)
