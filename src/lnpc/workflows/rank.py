"""One gene list from files to a folder, as `lnpc rank` makes it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lnpc.core.dataset import Dataset
from lnpc.io import load
from lnpc.io.writing import unmatched_table, write_tsv
from lnpc.methods import method_named
from lnpc.runs.folder import check_writable, new_run
from lnpc.runs.inputs import check_readable, list_record, recorded
from lnpc.runs.record import data_record
from lnpc.workflows.ranking import Ranking, check_settings, rank

FILES = {
    "ranking.tsv": "the other proteins, best first",
    "genes.tsv": "the listed genes, and how each ranked when hidden",
    "metrics.tsv": "the cross-validation",
    "unmatched.tsv": "the names that were not found, and why",
}


def check_request(path: str | os.PathLike[str], inputs: Any, settings: Mapping[str, Any]) -> None:
    """Refuse a bad request before any download or long work. `inputs` are the options that name files."""
    check_settings(settings["folds"], settings["seed"])
    method_named(settings["method"])
    check_writable(path, "rank", FILES, [inputs, settings])
    check_readable(settings["genes"])


def rank_into(
    path: str | os.PathLike[str], inputs: Mapping[str, Any], settings: Mapping[str, Any]
) -> tuple[Dataset, Ranking]:
    """Read with the keywords of `lnpc.load`, rank with those of `lnpc.rank`, and save."""
    data, genes = load(**inputs), settings["genes"]
    ranking = rank(data, **settings)
    record = {"command": "rank", "options": {**recorded(inputs), **settings}, **data_record(data)}
    record |= {"holds_together": ranking.holds_together, "p_value": ranking.p_value}
    record |= {"network_weights": ranking.prediction.network_weights}
    record["inputs"] = [*record["inputs"], *list_record("genes", genes)]
    record["counts"] |= {"genes": len(ranking.genes), "missing_genes": len(ranking.missing)}
    unmatched = unmatched_table(data, ranking.missing, Path(genes).name)
    with new_run(path, record) as folder:
        for name, table in zip(
            FILES, (ranking.table, ranking.genes, ranking.metrics, unmatched), strict=True
        ):
            write_tsv(table, folder / name)
    return data, ranking
