"""The report of `lnpc rank`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lnpc.core.dataset import Dataset
from lnpc.report.explorer import EXPLORER_SCRIPTS, explorer
from lnpc.report.page import render
from lnpc.report.subnetwork import subnetwork
from lnpc.report.trust import circularity

SIGNIFICANT = 0.05  # the false discovery rate below which a function is shown as enriched


def ranking_page(data: Dataset, ranking: Any, record: Mapping[str, Any]) -> str:
    """The page for a `Ranking` that was made from `data`, given the content of `run.json`."""
    row_of = {protein: row for row, protein in enumerate(data.proteins)}
    listed = np.array([row_of[protein] for protein in ranking.genes["protein"]])
    values = {
        "listed": ranking.genes.with_columns(row=listed).to_dict(as_series=False),
        "enrichment": ranking.enrichment.to_dict(as_series=False),
        "significant": SIGNIFICANT,
    }
    return render(
        "ranking.html",
        [*EXPLORER_SCRIPTS, "ranking.js"],
        data,
        record,
        ranking=ranking,
        explorer=explorer(ranking.prediction, ranking.answers, data, {}, values),
        picture=subnetwork(ranking.answers, listed, ranking.prediction.evidence_weights),
        enriched=ranking.enrichment.filter(ranking.enrichment["fdr"] < SIGNIFICANT),
        caveats=[*circularity(data.provenance), *record["notes"]],
    )
