"""How far a prediction can be trusted, in the words that the terminal and the report's first screen share."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lnpc.base.wording import many

LEAST_ANNOTATED = 30  # with fewer, the probabilities are too rough to vouch for


class Trust(NamedTuple):
    warnings: list[str]
    """Said before anything else."""
    precision: str | None
    """The report's headline, such as "60%"; None where no figure is stated."""
    sentences: list[str]
    """What to expect, and of which calls."""
    caveats: list[str]


def trust(record: Mapping[str, Any]) -> Trust:
    """All that is said of precision and its caveats, from the content of `run.json`."""
    counts, precision = record["counts"], record["expected_precision"]
    warnings: list[str] = []
    figure, sentences, caveats = None, [], list(record["notes"])
    if not (calls := counts["calls_for_unannotated"]):
        sentences.append("No call is for an unannotated protein, so no precision is stated.")
    elif precision is None:
        sentences.append("Too few proteins are annotated to say how many calls are right.")
    else:
        figure = f"{precision:.0%}" if precision < 0.99 else "Nearly all"
        whole = counts["listed_proteins"] == counts["proteins"]
        scope = f"the {many(calls, 'call')}" if whole else "all the run's calls"
        share = f"about {figure}" if precision < 0.99 else "nearly all"
        sentences.append(
            f"Expect {share} of {scope} for unannotated proteins to be right, judging by held-out proteins."
        )
        if (specific := counts["specific_calls_for_unannotated"]) < calls:
            sentences.append(
                "That counts general functions too. The mean probability of the "
                f"{many(specific, 'specific call')} is {record['specific_probability']:.0%}."
            )
    if counts["annotated"] < LEAST_ANNOTATED:
        caveats.append(
            "Few proteins are annotated, so use the order of the predictions, not their probabilities."
        )
    return Trust(warnings, figure, sentences, [*circularity(record["reading"]), *caveats])


def circularity(provenance: Mapping[str, Any]) -> list[str]:
    """The caveat for any held-out figure, where a network was itself made from annotations."""
    return [
        f"The links of {name} draw on curated databases or text mining, which already know the annotations. "
        "Held-out figures are therefore too high."
        for name in provenance.get("circular", ())
    ]
