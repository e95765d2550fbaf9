"""A saved prediction in a few plain sentences."""

from collections.abc import Mapping
from typing import Any

from lnpc.base.wording import many
from lnpc.core.dataset import Dataset
from lnpc.io.summary import describe
from lnpc.runs.exports import EXPORTS
from lnpc.runs.stored import Run


def summarize(data: Dataset, run: Run) -> list[str]:
    """What was read, what was predicted, how far to trust it, and where the files are."""
    record = run.record
    return [
        *describe(data),
        "",
        *_predicted(record, len(data.annotated_in)),
        *_weights(record["network_weights"]),
        *record["notes"],
        "",
        f"Results are in {run.folder}:",
        *(f"  {name:<16} {purpose}" for name, purpose in _files(record).items()),
    ]


def _predicted(record: Mapping[str, Any], aspects: int) -> list[str]:
    counts, precision = record["counts"], record["expected_precision"]
    lines = []
    if counts["listed_proteins"] < counts["proteins"] or counts["missing_proteins"]:
        lacking = f"; the network lacks {counts['missing_proteins']:,}" if counts["missing_proteins"] else ""
        lines.append(f"The tables list {many(counts['listed_proteins'], 'requested protein')}{lacking}.")
    if not counts["calls"]:
        return [*lines, f"Method {record['method']} called no new function: none passes the boundary."]
    lines.append(
        f"Method {record['method']} called {many(counts['calls'], 'new function')} "
        f"for {many(counts['proteins_with_calls'], 'protein')}."
    )
    if not counts["calls_for_unannotated"]:
        return [*lines, "No call is for an unannotated protein."]
    unannotated = "Proteins unannotated in the term's aspect" if aspects > 1 else "Unannotated proteins"
    lines.append(
        f"{unannotated} received {many(counts['calls_for_unannotated'], 'call')} "
        f"({many(counts['unannotated_with_calls'], 'protein')})."
    )
    if precision is None:
        return [*lines, "Too few proteins are annotated to say how many of them are right."]
    scope = (
        "those calls"
        if counts["listed_proteins"] == counts["proteins"]
        else "such calls in the whole network"
    )
    share = f"about {precision:.0%}" if precision < 0.99 else "nearly all"
    return [*lines, f"Expect {share} of {scope} to be right, judging by held-out proteins."]


def _weights(weights: Mapping[str, float]) -> list[str]:
    shares = ", ".join(f"{name} {weight:.0%}" for name, weight in weights.items())
    return [f"Network weights: {shares}."] if len(weights) > 1 else []


def _files(record: Mapping[str, Any]) -> dict[str, str]:
    counts = record["counts"]
    unmatched = counts["unmatched"] + counts["missing_proteins"]
    purposes = {
        "report.html": "open this in a browser",
        "predictions.tsv": f"the calls and each protein's best terms ({many(counts['predictions'], 'row')})",
        "terms.tsv": "how well each term is predicted",
        "unmatched.tsv": f"{many(unmatched, 'identifier')} that matched no protein" if unmatched else "",
        **{export.file: export.purpose for export in EXPORTS.values()},
    }
    return {name: purpose for name, purpose in purposes.items() if purpose and name in record["outputs"]}
