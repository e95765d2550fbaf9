"""`Explanation`: what `explain` returns, and how it reads as text."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from lnpc.base.wording import many
from lnpc.explanation.lookup import titled

KNOWN_SHOWN = 5


@dataclass(frozen=True)
class SharedPartner:
    """A protein that is linked both to the explained protein and to a contributor."""

    protein: str
    symbol: str
    networks: tuple[str, ...]
    """Those that hold either link."""


@dataclass(frozen=True)
class Contributor:
    """An annotated protein that has the term."""

    protein: str
    symbol: str
    share: float
    """Of the influence on the explained protein; as context, of the weight of its annotated links."""
    networks: tuple[str, ...]
    """Those that link the two directly."""
    shared_partners: int
    through: tuple[SharedPartner, ...]
    """The most telling of the shared partners."""
    reasons: tuple[tuple[str, str], ...]
    """Each other kind of evidence that joins the two, and how."""


@dataclass(frozen=True)
class CorrelatedFunction:
    """Another term of the protein. Of the `among` annotated proteins with it, `both` have this term too."""

    term: str
    term_name: str
    known: bool
    both: int
    among: int


@dataclass(frozen=True)
class TermEvidence:
    """The case for one term."""

    term: str
    term_name: str
    probability: float
    status: str
    """"called", "not called", "known", "already stated", "excluded" or "no network evidence"."""
    base_rate: float
    average_precision: float | None
    precision: float | None
    recall: float | None
    """These three are measured on held-out proteins; None where they could not be."""
    basis: str
    """"model": contributors come from the model's linear score. "context": they are just neighbours."""
    support: float
    """The summed share of all the influential proteins that have the term."""
    contributors: tuple[Contributor, ...]
    partners_with_term: int
    annotated_partners: int
    correlated: tuple[CorrelatedFunction, ...]
    evidence: tuple[tuple[str, float], ...]
    """The kinds of evidence that support the answer, with their shares, strongest first."""


@dataclass(frozen=True, repr=False)
class Explanation:
    """A protein and the evidence for some of its terms. Print it to read it."""

    protein: str
    symbol: str
    links: int
    dubious: bool
    known: tuple[tuple[str, str], ...]
    """Its most specific known terms, with their names."""
    method: str
    networks: tuple[str, ...]
    terms: tuple[TermEvidence, ...]

    def __repr__(self) -> str:
        return "\n".join(_lines(self))


_STATUS = {
    "known": "already known, so not a prediction",
    "already stated": "already stated in the annotations, on evidence that was left out",
    "excluded": "ruled out by a NOT annotation",
    "no network evidence": "no network evidence: no annotated protein can be reached from this one",
}


def percent(share: float) -> str:
    """A share in whole percent, or to one digit below that.

    >>> percent(0.426), percent(0.0042)
    ('43%', '0.4%')
    """
    digits = -math.floor(math.log10(share * 100)) if 0 < share < 0.0095 else 0
    return f"{share:.{digits}%}"


def _lines(whole: Explanation) -> Iterator[str]:
    links = many(whole.links, "link")
    yield f"{titled(whole.protein, whole.symbol)}: {links}{', a dubious ORF' * whole.dubious}"
    known = [name or term for term, name in whole.known]
    more = f"; and {len(known) - KNOWN_SHOWN} more" * (len(known) > KNOWN_SHOWN)
    yield f"Known functions: {'; '.join(known[:KNOWN_SHOWN]) or 'none'}{more}"
    if not whole.terms:
        yield "No further function is predicted."
    for case in whole.terms:
        yield ""
        yield titled(case.term, case.term_name)
        yield from (f"  {line}" for line in _case_lines(case, whole))


def _case_lines(case: TermEvidence, whole: Explanation) -> Iterator[str]:
    chance = f"{case.probability:.2f}" if case.probability >= 0.01 else f"{case.probability:.4f}"
    yield f"Probability {chance}, {_STATUS.get(case.status, case.status)}."
    yield _held_out(case)
    if case.status != "no network evidence":
        yield f"Annotated partners that have it: {case.partners_with_term} of {case.annotated_partners}."
        if case.evidence:
            yield f"Evidence: {', '.join(f'{name} {percent(share)}' for name, share in case.evidence)}."
        yield from _contributor_lines(case, whole)
    if case.correlated:
        yield "Correlated functions of this protein, and how many proteins with each have this one:"
    for other in case.correlated:
        standing = "known" if other.known else "predicted"
        yield f"  {other.both} of {other.among}: {titled(other.term, other.term_name)}, {standing}"


def _held_out(case: TermEvidence) -> str:
    if case.average_precision is None:
        return "Too few proteins have this function to test it on held-out proteins."
    quality = f"Held out: average precision {case.average_precision:.2f} (chance {case.base_rate:.2g})"
    if case.precision is None or case.recall is None:
        return f"{quality}; no call was made."
    return f"{quality}; {percent(case.precision)} of calls right, {percent(case.recall)} of proteins found."


def _contributor_lines(case: TermEvidence, whole: Explanation) -> Iterator[str]:
    if case.basis == "context":
        if case.contributors:
            yield f"Context, by link weight (not a breakdown of {whole.method}'s score):"
    elif case.contributors:
        yield f"Proteins with this function hold {percent(case.support)} of the influence on the score:"
    else:
        yield "None of the proteins with most influence on the score has this function."
    names = [titled(one.protein, one.symbol) for one in case.contributors]
    for name, one in zip(names, case.contributors, strict=True):
        route = _route(one, len(whole.networks) > 1)
        yield f"  {percent(one.share):>4}  {name:<{max(map(len, names))}}  {route}"


def _route(contributor: Contributor, name_networks: bool) -> str:
    def within(networks: tuple[str, ...]) -> str:
        return f" [{', '.join(networks)}]" * name_networks

    ways = [f"direct link{within(contributor.networks)}"] if contributor.networks else []
    if contributor.through:
        partners = ", ".join(
            (one.symbol or one.protein) + within(one.networks) for one in contributor.through
        )
        others = contributor.shared_partners - len(contributor.through)
        ways.append(f"through {partners}" + f" and {others:,} more" * (others > 0))
    ways += [f"{name}: {text}" for name, text in contributor.reasons]
    return "; ".join(ways) or "only distantly alike"
