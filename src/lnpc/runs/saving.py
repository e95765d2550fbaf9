"""Save a `Prediction` as a run folder."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from lnpc.base import progress
from lnpc.base.files import plain
from lnpc.base.threads import require_polars
from lnpc.calibration.population import rests_on_inference
from lnpc.io.writing import unmatched_table, write_tsv
from lnpc.runs import stored
from lnpc.runs.exports import exports_named
from lnpc.runs.folder import new_run
from lnpc.runs.inputs import list_record
from lnpc.runs.record import data_record, folder_at, heading

if TYPE_CHECKING:
    from lnpc.core.dataset import Dataset
    from lnpc.prediction.result import Prediction

REPORT = "report.html", "methods.txt"


def output_names(exports: str | Iterable[str] = ()) -> list[str]:
    """The files that `save_prediction` may write, for `check_writable`."""
    tables = "predictions.tsv", "terms.tsv", "unmatched.tsv"
    return [*tables, *REPORT, *stored.FILES, *(export.file for export in exports_named(exports))]


def save_prediction(
    prediction: Prediction,
    path: str | os.PathLike[str],
    *,
    top: int = 10,
    proteins: Any = None,
    order: str = "informative",
    exports: str | Iterable[str] = (),
    options: Mapping[str, Any] | None = None,
    missing: Iterable[tuple[str, str]] = (),
) -> stored.Run:
    """Write the folder that `lnpc predict` writes, whole or not at all.

    Args:
        prediction: what `lnpc.predict` returned.
        path: the folder, which is made if need be. An earlier prediction in it is replaced.
        top: how many of each protein's best new terms, and of each term's best proteins, to list.
        proteins: the names, row numbers or mask of the proteins to list and export; by default all.
        order: how to rank them, as in `Prediction.to_frame`.
        exports: names from `lnpc.runs.exports.EXPORTS`, such as "cafa" or "cytoscape".
        options: how the prediction was asked for, to be kept in `run.json`.
        missing: the requested names that the network lacks, each with the reason.

    Returns:
        The saved run, as `open_run` would give it.

    Example:
        >>> import tempfile, lnpc
        >>> prediction = lnpc.predict(lnpc.example(proteins=200, terms=6), "lnp")
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     save_prediction(prediction, folder, top=3).record["counts"]["proteins"]
        200
    """
    from lnpc.prediction.shortlist import shortlist
    from lnpc.report import prediction_page

    require_polars()
    data = prediction.data
    rows = np.arange(len(data.proteins)) if proteins is None else np.flatnonzero(data.mask_of(proteins))
    chosen, missing = exports_named(exports, data), list(missing)
    with progress.step("Writing the results"):
        answers = shortlist(prediction, top, None if proteins is None else rows, order)
        table, options = answers.to_frame(), {**(options or {}), "top": top, "order": order}
        record = prediction_record("predict", prediction, data, options)
        record["inputs"] += list_record("proteins", options.get("proteins"))
        record["counts"] |= _counts(table) | {"listed_proteins": len(rows), "missing_proteins": len(missing)}
        record["specific_probability"] = table.filter("called", "specific", annotated=False)[
            "probability"
        ].mean()
        with new_run(path, record) as folder:
            write_tsv(table, folder / "predictions.tsv")
            write_tsv(_term_table(prediction), folder / "terms.tsv")
            write_tsv(unmatched_table(data, missing, "requested proteins"), folder / "unmatched.tsv")
            stored.store(folder, prediction, table, answers.stored)
            write_report(folder, prediction_page(prediction, answers, record), data, record)
            for export in chosen:
                export.write(prediction, rows, folder / export.file)
    return stored.Run(folder_at(path), record)


def write_report(folder: Path, page: str, data: Dataset, record: Mapping[str, Any]) -> None:
    from lnpc.report.sources import methods_text

    for name, text in zip(REPORT, (page, methods_text(data, record)), strict=True):
        (folder / name).write_text(text, "utf-8")


def prediction_record(
    command: str, prediction: Prediction, data: Dataset, options: Mapping[str, Any]
) -> dict[str, Any]:
    """What `run.json` says of a prediction, made from `data` or from a gene list in it."""
    notes = (note for _, model in prediction.models for note in getattr(model, "notes", ()))
    further = (name for _, model in prediction.models for name in getattr(model, "optional_shares", ()))
    record = {
        **heading(),
        "command": command,
        "method": prediction.method,
        "boundary": prediction.boundary,
        "seed": prediction.seed,
        "options": options,
        "population": prediction.population,
        "expected_precision": prediction.expected_precision,
        "further_precision": prediction.further_precision,
        "at_chance": prediction.at_chance,
        "rests_on_inference": rests_on_inference(prediction.data),
        "evidence": {name: type(kind).__name__ for name, kind in prediction.data.evidence.items()},
        "evidence_weights": prediction.evidence_weights,
        "transferred_terms": int(prediction.data.transferred.sum()),
        "further_evidence": list(dict.fromkeys(further)),
        "networks": list(data.networks),
        "network_weights": prediction.network_weights,
        "notes": list(dict.fromkeys(notes)),
        **data_record(data),
    }
    return plain(record)


def _counts(table: pl.DataFrame) -> dict[str, int]:
    """The table has every call of its proteins. One may be annotated in one aspect and not in another."""
    calls = table.filter("called")
    first = calls.filter(annotated=False)
    return {
        "predictions": len(table),
        "calls": len(calls),
        "specific_calls": len(calls.filter("specific")),
        "proteins_with_calls": calls["protein"].n_unique(),
        "calls_for_unannotated": len(first),
        "specific_calls_for_unannotated": len(first.filter("specific")),
        "unannotated_with_calls": first["protein"].n_unique(),
    }


def _term_table(prediction: Prediction) -> pl.DataFrame:
    data, quality = prediction.data, prediction.quality
    return pl.DataFrame(
        {
            "term": data.terms,
            "term_name": data.term_names,
            "aspect": data.aspects,
            "known": data.term_sizes,
            "calls": np.count_nonzero(prediction.calls, axis=0),
            "average_precision": quality.average_precision,
            "chance": data.base_rates,
            "precision": quality.precision,
            "recall": quality.recall,
        }
    )
