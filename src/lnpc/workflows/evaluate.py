"""Evaluate into a run folder, as `lnpc evaluate` does."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from lnpc.core.dataset import Dataset
from lnpc.evaluation import held_out
from lnpc.evaluation.comparison import Methods, evaluate, named_methods
from lnpc.evaluation.external import FileScores, score_predictions
from lnpc.evaluation.result import TABLES, Evaluation
from lnpc.io.writing import unmatched_table, write_tsv
from lnpc.methods import DEFAULT_METHOD
from lnpc.report import evaluation_page
from lnpc.runs.folder import check_writable, new_run
from lnpc.runs.record import data_record, heading
from lnpc.runs.saving import REPORT, write_report

SCORES = "scores"


def output_names(methods: Iterable[str]) -> list[str]:
    """The files that `evaluate_into` writes, for `check_writable`."""
    scores = (f"{SCORES}/{name}" for name in (held_out.TRUTH, *map(held_out.file_name, methods)))
    return [*(f"{name}.tsv" for name in (*TABLES, "unmatched")), *REPORT, *scores]


def evaluate_into(
    path: str | os.PathLike[str],
    data: Dataset,
    methods: Methods | None,
    *,
    options: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Evaluation:
    """Run `evaluate` with `settings`, and save it whole or not at all. `options` is kept in `run.json`."""
    methods = named_methods(methods, data)
    record = {**heading(), "command": "evaluate", "options": options or {}, **data_record(data)}
    if isinstance(later := settings.get("later"), Dataset):
        record["later"] = data_record(later)
    with new_run(path, record) as folder:
        evaluation = evaluate(data, methods, scores_to=folder / SCORES, **settings)
        record |= {"methods": list(evaluation.boundaries), "boundaries": evaluation.boundaries}
        record |= {"seed": evaluation.seed, "metrics": evaluation.metrics.to_dicts()}
        record["inputs"] = [*record["inputs"], *evaluation.provenance["files"]]
        record["network_weights"] = evaluation.network_weights.get(DEFAULT_METHOD)
        write_report(folder, evaluation_page(evaluation, record), data, record)
        unmatched = unmatched_table(data)
        unmatched.extend(pl.DataFrame(evaluation.provenance["unmatched"], unmatched.schema))
        record["counts"]["unmatched"] = len(unmatched)
        _write_tables(evaluation.tables | {"unmatched": unmatched}, folder)
    return evaluation


def score_into(path: str | os.PathLike[str], predictions: Any, truth: Any, **settings: Any) -> FileScores:
    """Run `score_predictions`, and save it whole or not at all."""
    check_writable(path, "evaluate", ["metrics.tsv", "curves.tsv"], [predictions, truth, settings])
    scores = score_predictions(predictions, truth, **settings)
    reading = dict(scores.provenance)
    options = {"predictions": predictions, "truth": truth, **settings}
    record = {"command": "evaluate", "options": options, "inputs": reading.pop("files"), "reading": reading}
    with new_run(path, record | {"metrics": scores.metrics.to_dicts()}) as folder:
        _write_tables({"metrics": scores.metrics, "curves": scores.curves}, folder)
    return scores


def _write_tables(tables: Mapping[str, pl.DataFrame], folder: Path) -> None:
    for name, table in tables.items():
        write_tsv(table, folder / f"{name}.tsv")
