"""A prediction in a few plain sentences."""

from collections.abc import Iterator, Mapping
from typing import Any

from lnpc.base.wording import many
from lnpc.core.dataset import Dataset
from lnpc.io.summary import describe
from lnpc.report.trust import trust
from lnpc.runs.exports import EXPORTS
from lnpc.runs.stored import Run


def summarize(data: Dataset, run: Run) -> list[str]:
    """What was read, what was predicted, how far to trust it, and where the files are."""
    record = run.record
    said = trust(record)
    return [
        *said.warnings,
        *describe(data),
        "",
        *_predicted(record, len(data.annotated_in)),
        *said.sentences,
        *said.caveats,
        *weight_lines(record),
        "",
        f"Results are in {run.folder}:",
        *(f"  {name:<16} {purpose}" for name, purpose in _files(record).items()),
    ]


def weight_lines(record: Mapping[str, Any]) -> Iterator[str]:
    further = record["further_evidence"]
    kernel = {name: weight for name, weight in record["evidence_weights"].items() if weight}
    for title, weights in (("Evidence", kernel), ("Network", record["network_weights"])):
        if len(weights) > 1:
            yield f"{title} weights: {', '.join(f'{name} {weight:.0%}' for name, weight in weights.items())}."
    if further:
        yield f"Further evidence, weighed for each answer: {', '.join(further)}."


def _predicted(record: Mapping[str, Any], aspects: int) -> Iterator[str]:
    counts, method = record["counts"], f"Method {record['method']}"
    if counts["listed_proteins"] < counts["proteins"] or counts["missing_proteins"]:
        lacking = f"; the run lacks {counts['missing_proteins']:,}" if counts["missing_proteins"] else ""
        yield f"The tables list {many(counts['listed_proteins'], 'requested protein')}{lacking}."
    if not counts["calls"]:
        yield f"{method} called no new function."
        return
    general = counts["calls"] - counts["specific_calls"]
    yield (
        f"{method} called {many(counts['specific_calls'], 'new function')} for "
        f"{many(counts['proteins_with_calls'], 'protein')}"
        + f", and {many(general, 'more general one')} that these imply" * bool(general)
        + "."
    )
    if counts["calls_for_unannotated"]:
        unannotated = "Proteins unannotated in the term's aspect" if aspects > 1 else "Unannotated proteins"
        yield (
            f"{unannotated} received {many(counts['specific_calls_for_unannotated'], 'specific call')} "
            f"({many(counts['unannotated_with_calls'], 'protein')})."
        )


def _files(record: Mapping[str, Any]) -> dict[str, str]:
    counts = record["counts"]
    unmatched = counts["unmatched"] + counts["missing_proteins"]
    purposes = {
        "report.html": "open this in a browser",
        "predictions.tsv": f"the calls and the best candidates ({many(counts['predictions'], 'row')})",
        "terms.tsv": "how well each term is predicted",
        "methods.txt": "a Methods paragraph, and what to cite",
        "unmatched.tsv": f"{many(unmatched, 'identifier')} that matched no protein" if unmatched else "",
        **{export.file: export.purpose for export in EXPORTS.values()},
    }
    return {name: purpose for name, purpose in purposes.items() if purpose and name in record["outputs"]}
