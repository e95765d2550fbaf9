"""Gather the evidence for one protein."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lnpc.base.arrays import Floats, Ints, Mask
from lnpc.base.errors import InputError
from lnpc.base.threads import require_polars
from lnpc.calibration.quality import HeldOutQuality
from lnpc.core.dataset import Dataset, Part
from lnpc.explanation.answer import Contributor, CorrelatedFunction, Explanation, SharedPartner, TermEvidence
from lnpc.explanation.correlated import correlated, held_functions, known_terms
from lnpc.explanation.evidence import connections, support
from lnpc.explanation.kinds import reasons
from lnpc.explanation.lookup import find, find_protein
from lnpc.linalg.picking import NONE
from lnpc.prediction.influence import INFLUENTIAL, Influence, stored_evidence
from lnpc.prediction.result import Prediction

CORRELATED_SHOWN = 3


@dataclass(frozen=True)
class _Subject:
    """One protein's share of a prediction, wherever that was kept."""

    data: Dataset
    row: int
    method: str
    probabilities: Floats
    calls: Mask
    has_evidence: Mapping[str, Mask]
    quality: HeldOutQuality
    stored: Mapping[str, Any]
    listed: Callable[[], pl.DataFrame]


def explain_protein(run: Any, protein: str, term: str | None, top: int, contributors: int) -> Explanation:
    """The work of `lnpc.explain`, for an opened `Run` or a `Prediction`."""
    require_polars()
    if top < 1 or not 1 <= contributors <= INFLUENTIAL:
        raise InputError(f"ask for at least one term, and for 1 to {INFLUENTIAL} contributors")
    subject = _subject(run, str(protein), top)
    data, row = subject.data, subject.row
    if term is None:
        columns = _best_terms(subject, top)
    else:
        columns = np.array([find(str(term), "term", data.terms, data.term_names)])
    cases: dict[int, TermEvidence] = {}
    for part in data.parts():
        if len(own := np.intersect1d(columns, part.columns)):
            cases.update(zip(own, _cases(subject, part, own, contributors), strict=True))
    known = known_terms(data, np.array([row]), len(data.terms))[0]
    return Explanation(
        protein=data.proteins[row],
        symbol=data.symbols[row],
        links=int(data.graph.degrees[row]),
        dubious=bool(data.dubious[row]),
        known=tuple((data.terms[term], data.term_names[term]) for term in known[known != NONE]),
        method=subject.method,
        networks=tuple(data.networks),
        terms=tuple(cases[column] for column in columns),
    )


def _subject(run: Any, protein: str, top: int) -> _Subject:
    data = run.data
    row = find_protein(protein, data)
    common = {"data": data, "row": row, "has_evidence": run.has_evidence, "quality": run.quality}
    if isinstance(run, Prediction):
        return _Subject(
            method=run.method,
            probabilities=run.probabilities[row],
            calls=run.calls[row],
            stored=stored_evidence(run),
            listed=lambda: run.to_frame(top, [row]),
            **common,
        )
    return _Subject(
        method=run.record["method"],
        probabilities=run.probabilities_of(row),
        calls=run.calls[[row]].toarray()[0],
        stored=run.evidence,
        listed=lambda: run.predictions.filter(pl.col("protein") == data.proteins[row]),
        **common,
    )


def _best_terms(subject: _Subject, top: int) -> Ints:
    """The terms as the table ranks them; for a protein that it leaves out, the likeliest."""
    data = subject.data
    if listed := subject.listed().sort("rank")["term"].head(top).to_list():
        return np.array([data.terms.index(term) for term in listed])
    chances = subject.probabilities * (data.labels[[subject.row]].toarray()[0] == 0)
    best = np.argsort(-chances, kind="stable")[:top]
    return best[chances[best] > 0]


def _cases(subject: _Subject, part: Part, columns: Ints, count: int) -> list[TermEvidence]:
    data, quality, rates = subject.data, subject.quality, subject.data.base_rates
    reached = bool(subject.has_evidence[part.aspect][subject.row])
    # Out of every label's reach a probability is the base rate, and the model has had no say in it.
    influence = Influence.stored_for(part, subject.stored) if reached else Influence(part.data)
    found = support(influence, np.full(len(columns), subject.row), part.columns.searchsorted(columns), count)
    return [
        TermEvidence(
            term=data.terms[column],
            term_name=data.term_names[column],
            probability=float(subject.probabilities[column]),
            status=_status(subject, column, reached),
            base_rate=float(rates[column]),
            average_precision=_number(quality.average_precision[column]),
            precision=_number(quality.precision[column]),
            recall=_number(quality.recall[column]),
            basis="context" if influence.kind == "context" else "model",
            support=float(found.total[place]),
            contributors=_contributors(data, subject.row, found.contributors[place], found.shares[place]),
            partners_with_term=int(found.partners_with_term[place]),
            annotated_partners=int(found.annotated_partners[place]),
            correlated=others,
            evidence=tuple(
                sorted(
                    (
                        pair
                        for pair in zip(data.evidence, found.kinds[place].tolist(), strict=True)
                        if pair[1]
                    ),
                    key=lambda pair: -pair[1],
                )
            ),
        )
        for place, (column, others) in enumerate(zip(columns, _correlated(subject, columns), strict=True))
    ]


def _status(subject: _Subject, column: int, reached: bool) -> str:
    data, row = subject.data, subject.row
    excluded = data.excluded[[row]]
    if data.hierarchy is not None:
        excluded = data.hierarchy.with_descendants(excluded)
    standings = {
        "known": data.labels[row, column],
        "excluded": excluded[0, column],
        "no network evidence": not reached,
        "already stated": data.stated[row, column],
        "called": subject.calls[column],
    }
    return next((status for status, holds in standings.items() if holds), "not called")


def _contributors(data: Dataset, row: int, others: Ints, shares: Floats) -> tuple[Contributor, ...]:
    def names(chosen: Mask) -> tuple[str, ...]:
        return tuple(name for name, holds in zip(data.networks, chosen, strict=False) if holds)

    others = others[others != NONE]
    pairs = np.full(len(others), row), others
    routes = zip(others, shares, reasons(data, *pairs), *connections(data, *pairs), strict=False)
    return tuple(
        Contributor(
            protein=data.proteins[other],
            symbol=data.symbols[other],
            share=float(share),
            networks=names(direct),
            shared_partners=int(shared),
            through=tuple(
                SharedPartner(data.proteins[partner], data.symbols[partner], names(within))
                for partner, within in zip(partners, networks, strict=True)
                if partner != NONE
            ),
            reasons=words,
        )
        for other, share, words, direct, shared, partners, networks in routes
    )


def _correlated(subject: _Subject, columns: Ints) -> list[tuple[CorrelatedFunction, ...]]:
    data, known = subject.data, set(subject.data.labels[[subject.row]].indices)
    held = held_functions(subject.probabilities[None], np.zeros(1, int))
    found = correlated(data, held, np.zeros(len(columns), int), columns, CORRELATED_SHOWN)
    return [
        tuple(
            CorrelatedFunction(data.terms[term], data.term_names[term], term in known, int(both), int(among))
            for term, both, among in zip(*of_column, strict=True)
            if term != NONE
        )
        for of_column in zip(*found, strict=True)
    ]


def _number(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
