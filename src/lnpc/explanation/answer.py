"""`Explanation`: what `explain` returns, and how it reads as text."""

import math
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from lnpc.base.wording import ASPECTS, many, some
from lnpc.evidence.protocol import Witness
from lnpc.explanation.lookup import titled

WIDTH = 110
SOURCES_SHOWN = 4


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
    experiments: tuple[str, ...]
    publications: tuple[str, ...]
    """What the input files give as the sources of that link."""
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
    """"called", "not called", "known", "already stated", "excluded" or "no (network) evidence"."""
    thin: bool
    """It rests mostly on next to nothing, such as one link to a hub."""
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
    references: tuple[Witness, ...] = ()
    """The proteins of other organisms that have the term."""


@dataclass(frozen=True, repr=False)
class Explanation:
    """A protein and the evidence for some of its terms, as `explain` gives it. Print it to read it.

    Example:
        >>> import lnpc
        >>> result = lnpc.predict(lnpc.example(proteins=200, terms=6), "lnp")
        >>> lnpc.explain(result, "SYN007", "FN:3").terms[0].term
        'FN:3'
    """

    protein: str
    symbol: str
    links: int
    dubious: bool
    known: tuple[tuple[str, str], ...]
    """Its most specific known terms, with their names, the rarest first."""
    known_aspects: tuple[str, ...]
    gene_list: bool
    """The run is a ranking, so its one term is the list."""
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
    "no evidence": "no evidence: no annotated protein is like this one",
}


def percent(share: float) -> str:
    """A share in whole percent, or to one digit below that.

    >>> percent(0.426), percent(0.0042)
    ('43%', '0.4%')
    """
    digits = -math.floor(math.log10(share * 100)) if 0 < share < 0.0095 else 0
    return f"{share:.{digits}%}"


def _lines(whole: Explanation) -> Iterator[str]:
    facts = [many(whole.links, "link")] * bool(whole.networks) + ["a dubious ORF"] * whole.dubious
    yield f"{titled(whole.protein, whole.symbol)}{': ' * bool(facts)}{', '.join(facts)}"
    if not whole.gene_list:
        yield from _known_lines(whole)
    if not whole.terms:
        yield "No further function is predicted."
    for case in whole.terms:
        yield ""
        yield "Similarity to the gene list" if whole.gene_list else titled(case.term, case.term_name)
        yield from (f"  {line}" for line in _case_lines(case, whole))


def _known_lines(whole: Explanation) -> Iterator[str]:
    if not whole.known:
        yield "Known functions: none"
    for aspect in dict.fromkeys([*ASPECTS, *whole.known_aspects]):
        pairs = zip(whole.known, whole.known_aspects, strict=True)
        if names := [name or term for (term, name), own in pairs if own == aspect]:
            line = f"Known {ASPECTS.get(aspect, 'functions')}: {'; '.join(names)}"
            yield from textwrap.wrap(line, WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def _case_lines(case: TermEvidence, whole: Explanation) -> Iterator[str]:
    chance = f"{case.probability:.2f}" if case.probability >= 0.01 else f"{case.probability:.4f}"
    if whole.gene_list and case.status.endswith(("known", "called")):
        yield "It is on the list." if case.status == "known" else f"Probability {chance}."
    else:
        yield f"Probability {chance}, {_STATUS.get(case.status, case.status)}."
    if case.thin:
        yield "Thin evidence: it rests mostly on next to nothing, such as one link to a hub."
    if not whole.gene_list and not (case.references and case.average_precision is None):
        yield _held_out(case)
    if not case.status.endswith("evidence"):
        if whole.links and (case.annotated_partners or not case.references):
            whose = "Partners on the list" if whole.gene_list else "Annotated partners that have it"
            among = whole.links if whole.gene_list else case.annotated_partners
            yield f"{whose}: {case.partners_with_term} of {among}."
        if case.evidence:
            yield f"Evidence: {', '.join(f'{name} {percent(share)}' for name, share in case.evidence)}."
        if case.contributors or not case.references:
            yield from _contributor_lines(case, whole)
        yield from ["Reference proteins with this function:"] * bool(case.references)
        yield from (f"  {percent(one.share):>4}  {one.in_words()}" for one in case.references)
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
    which = "on the list" if whole.gene_list else "with this function"
    if case.basis == "context":
        if case.contributors:
            yield f"Context: its closest neighbours {which} (not a breakdown of {whole.method}'s score):"
    elif case.contributors:
        yield f"Proteins {which} hold {percent(case.support)} of the influence on the score:"
    else:
        yield f"No protein {which} is among those with most influence on the score."
    names = [titled(one.protein, one.symbol) for one in case.contributors]
    for name, one in zip(names, case.contributors, strict=True):
        lead = f"  {percent(one.share):>4}  {name:<{max(map(len, names))}}"
        for way in _ways(one, len(whole.networks) > 1) or ["only distantly alike"]:
            yield f"{lead}  {way}"
            lead = " " * len(lead)


def _ways(one: Contributor, name_networks: bool) -> list[str]:
    """A line for the network, and one for each other kind of evidence."""

    def within(networks: tuple[str, ...]) -> str:
        return f" [{', '.join(networks)}]" * name_networks

    sources = "; ".join(some(own, SOURCES_SHOWN) for own in (one.experiments, one.publications) if own)
    paths = [f"direct link{within(one.networks)}" + f" ({sources})" * bool(sources)] * bool(one.networks)
    if partners := [(own.symbol or own.protein) + within(own.networks) for own in one.through]:
        paths.append(f"through {some(partners, len(partners), one.shared_partners)}")
    return ["; ".join(paths)] * bool(paths) + [f"{name}: {text}" for name, text in one.reasons]
