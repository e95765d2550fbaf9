"""One gene list from files to a folder, as `lnpc rank` makes it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lnpc.core.dataset import Dataset
from lnpc.io import load
from lnpc.io.writing import unmatched_table, write_tsv
from lnpc.methods import method_named
from lnpc.report import ranking_page
from lnpc.runs import stored
from lnpc.runs.folder import check_writable, new_run
from lnpc.runs.inputs import check_readable, list_record, recorded
from lnpc.runs.saving import prediction_record, write_report
from lnpc.workflows.ranking import Ranking, check_settings, rank

FILES = {
    "report.html": "open this in a browser",
    "ranking.tsv": "the other proteins, best first",
    "enrichment.tsv": "the known functions that the list is rich in",
    "genes.tsv": "the listed genes, and how each ranked when hidden",
    "metrics.tsv": "the cross-validation",
    "methods.txt": "a Methods paragraph, and what to cite",
    "unmatched.tsv": "the names that were not found, and why",
}


def check_request(path: str | os.PathLike[str], inputs: Any, settings: Mapping[str, Any]) -> None:
    """Refuse a bad request before any download or long work. `inputs` are the options that name files."""
    check_settings(settings["folds"], settings["seed"])
    method_named(settings["method"])
    check_writable(path, "rank", [*FILES, *stored.FILES], [inputs, settings])
    check_readable(settings["genes"])


def rank_into(
    path: str | os.PathLike[str], inputs: Mapping[str, Any], settings: Mapping[str, Any]
) -> tuple[Dataset, Ranking, dict[str, Any]]:
    """Read with the keywords of `lnpc.load`, rank with those of `lnpc.rank`, and save."""
    data, genes = load(**inputs), settings["genes"]
    ranking = rank(data, **settings)
    record = prediction_record("rank", ranking.prediction, data, {**recorded(inputs), **settings})
    record |= {"holds_together": ranking.holds_together, "p_value": ranking.p_value}
    record["inputs"] += list_record("genes", genes)
    record["counts"] |= {"genes": len(ranking.genes), "missing_genes": len(ranking.missing)}
    tables = {"ranking": ranking.table, "genes": ranking.genes, "metrics": ranking.metrics}
    tables["unmatched"] = unmatched_table(data, ranking.missing, Path(genes).name)
    if data.terms:
        tables["enrichment"] = ranking.enrichment
    with new_run(path, record) as folder:
        for name, table in tables.items():
            write_tsv(table, folder / f"{name}.tsv")
        stored.store(folder, ranking.prediction, ranking.answers.to_frame(), ranking.answers.stored)
        write_report(folder, ranking_page(data, ranking, record), data, record)
    return data, ranking, record
