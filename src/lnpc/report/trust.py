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
    warnings = _at_chance(record["at_chance"], counts["calls"]) if record["command"] == "predict" else []
    figure, sentences, caveats = None, [], list(record["notes"])
    outcome = "be right" if record["population"] == "typical" else "be confirmed when they are studied"
    if record["reading"].get("circular"):
        sentences.append("No precision is stated, since these links cannot support one.")
    elif record["rests_on_inference"]:
        sentences.append(
            "No precision is stated: the annotations were themselves inferred from sequence, so the "
            "probabilities say only what the same inference would give."
        )
    elif not (calls := counts["calls_for_unannotated"]):
        sentences.append("No call is for an unannotated protein, so no precision is stated for those.")
    elif precision is None:
        sentences.append("Too few proteins are annotated to say how many calls are right.")
    else:
        figure = f"{precision:.0%}" if precision < 0.99 else "Nearly all"
        whole = counts["listed_proteins"] == counts["proteins"]
        scope = f"the {many(calls, 'call')}" if whole else "all the run's calls"
        sentences.append(f"Expect {_share(precision)} of {scope} for unannotated proteins to {outcome}.")
        if (specific := counts["specific_calls_for_unannotated"]) < calls:
            sentences.append(
                "That counts general functions too. The mean probability of the "
                f"{many(specific, 'specific call')} is {record['specific_probability']:.0%}."
            )
    if (further := record["further_precision"]) is not None:
        sentences.append(f"Of the further functions called for annotated proteins, expect {_share(further)}.")
    if counts["annotated"] < LEAST_ANNOTATED and not record.get("transferred_terms"):
        caveats.append(
            "Few proteins are annotated, so use the order of the predictions, not their probabilities."
        )
    return Trust(warnings, figure, sentences, [*circularity(record["reading"]), *caveats])


def _share(precision: float) -> str:
    return f"about {precision:.0%}" if precision < 0.99 else "nearly all"


def _at_chance(aspects: list[str], calls: int) -> list[str]:
    where = f" in aspect {', '.join(aspects)}" if calls else ""
    return [
        f"This run is no better than chance{where}: the evidence did not predict the functions of held-out "
        f"proteins, so nothing is called{' there' if calls else ''}."
    ] * bool(aspects)


def circularity(provenance: Mapping[str, Any]) -> list[str]:
    """The caveat for any held-out figure, where a network was itself made from annotations."""
    return [
        f"The links of {name} draw on curated databases or text mining, which already know the annotations. "
        "Probabilities and held-out figures are therefore too high. A file with a column for each "
        "channel, such as STRING's links.detailed, avoids this."
        for name in provenance.get("circular", ())
    ]
