"""Two questions to an opened `Run` or a `Prediction`: why this protein, and which proteins for this term?"""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask
from lnpc.base.errors import InputError
from lnpc.base.threads import require_polars
from lnpc.core.dataset import Dataset
from lnpc.explanation.answer import Contributor, CorrelatedFunction, Explanation, SharedPartner, TermEvidence
from lnpc.explanation.connections import connections, experiments, partner_counts
from lnpc.explanation.correlated import correlated, held_functions
from lnpc.explanation.lookup import find, find_protein
from lnpc.linalg.picking import NONE
from lnpc.prediction.answers import Answers, out_of_reach
from lnpc.prediction.influence import INFLUENTIAL, stored_evidence
from lnpc.prediction.result import Prediction
from lnpc.prediction.shortlist import shortlist

CORRELATED_SHOWN = 3


def explain_protein(run: Any, protein: str, term: str | None, top: int, contributors: int) -> Explanation:
    """The work of `lnpc.explain`."""
    require_polars()
    if top < 1 or not 1 <= contributors <= INFLUENTIAL:
        raise InputError(f"ask for at least one term, and for 1 to {INFLUENTIAL} contributors")
    data, live = run.data, isinstance(run, Prediction)
    row = find_protein(str(protein), data)
    chances = run.probabilities[row] if live else run.probabilities_of(row)
    if term is not None:
        columns = np.array([find(str(term), "term", data.terms, data.term_names)])
    else:
        columns = np.zeros(1, int) if data.is_gene_list else _best_terms(run, row, chances)[:top]
    answers = _answers(run, np.full(len(columns), row), columns, chances[columns])
    known = sorted(data.specific_labels[[row]].indices, key=lambda own: data.term_sizes[own])
    return Explanation(
        protein=data.proteins[row],
        symbol=data.symbols[row],
        links=int(data.graph.degrees[row]),
        dubious=bool(data.dubious[row]),
        known=tuple((data.terms[own], data.term_names[own]) for own in known),
        known_aspects=tuple(data.aspects[own] for own in known),
        gene_list=data.is_gene_list,
        method=run.method if live else run.record["method"],
        networks=tuple(data.networks),
        terms=_cases(replace(answers, contributors=contributors), run.quality, row, chances),
    )


def term_candidates(
    run: Any, term: str, top: int, unannotated: bool, least: float
) -> tuple[pl.DataFrame, Floats]:
    """The work of `lnpc.candidates`: the table, and the probabilities of those that `top` cuts off."""
    require_polars()
    if top < 0 or not 0 <= least <= 1:
        raise InputError("the number to list cannot be negative, and a probability is from 0 to 1")
    data = run.data
    column = find(str(term), "term", data.terms, data.term_names)
    chances = run.probabilities[:, column] if isinstance(run, Prediction) else run.probabilities_for(column)
    wanted = (chances > 0) & (chances >= least) & ~(data.annotated_in[data.aspects[column]] & unannotated)
    wanted[data.members[[column]].indices] = False
    rows = np.flatnonzero(wanted)
    every = _answers(run, rows, np.full(len(rows), column), chances[rows])
    order = np.lexsort((-every.probabilities, every.doubtful))
    best = every.only(order[: top or None])
    return best.to_frame().with_columns(supporters=best.supporters()), every.probabilities[
        order[len(best.rows) :]
    ]


def _answers(run: Any, rows: Ints, columns: Ints, chances: Floats) -> Answers:
    stored = stored_evidence(run) if isinstance(run, Prediction) else run.evidence
    calls, ranks = sparse.csr_array(run.calls), np.ones(len(rows), int)
    return Answers(run.data, calls, run.has_evidence, stored, rows, columns, chances, ranks)


def _best_terms(run: Any, row: int, chances: Floats) -> Ints:
    """The terms as the table ranks them; for a protein that it leaves out, the likeliest."""
    data = run.data
    if isinstance(run, Prediction):
        return shortlist(run, len(data.terms), [row]).columns
    if listed := run.predictions.filter(protein=data.proteins[row]).sort("rank")["term"].to_list():
        return np.array([data.terms.index(term) for term in listed])
    new = np.flatnonzero(chances * (data.labels[[row]].toarray()[0] == 0))
    return new[np.lexsort((-chances[new], data.broad[new]))]


def _cases(answers: Answers, quality: Any, row: int, chances: Floats) -> tuple[TermEvidence, ...]:
    data, found, columns = answers.data, answers.support, answers.columns
    with_term, annotated = partner_counts(data, answers.rows, columns)
    terms = [data.terms[column] for column in columns]
    witnesses = [kind.witnesses(answers.rows, terms, answers.contributors) for kind in data.evidence.values()]
    return tuple(
        TermEvidence(
            term=data.terms[column],
            term_name=data.term_names[column],
            probability=float(chances[column]),
            status=_status(answers, place),
            thin=bool(answers.thin[place]),
            base_rate=float(data.base_rates[column]),
            average_precision=_number(quality.average_precision[column]),
            precision=_number(quality.precision[column]),
            recall=_number(quality.recall[column]),
            basis="model" if answers.from_model[place] else "context",
            support=float(found.total[place]),
            contributors=_contributors(answers, place),
            partners_with_term=int(with_term[place]),
            annotated_partners=int(annotated[place]),
            correlated=others,
            evidence=_strongest(data, answers.kinds[place]),
            references=tuple(one for own in witnesses for one in own[place]),
        )
        for place, (column, others) in enumerate(
            zip(columns, _correlated(data, row, chances, columns), strict=True)
        )
    )


def _strongest(data: Dataset, shares: Floats) -> tuple[tuple[str, float], ...]:
    named = zip(data.evidence, shares.tolist(), strict=True)
    return tuple(sorted((pair for pair in named if pair[1]), key=lambda pair: -pair[1]))


def _status(answers: Answers, place: int) -> str:
    data, row, column = answers.data, answers.rows[place], answers.columns[place]
    excluded = data.excluded[[row]]
    if data.hierarchy is not None:
        excluded = data.hierarchy.with_descendants(excluded)
    standings = {
        "known": data.labels[row, column],
        "excluded": excluded[0, column],
        out_of_reach(data): not answers.reached[place],
        "already stated": data.stated[row, column],
        "called": answers.called[place],
    }
    return next((status for status, holds in standings.items() if holds), "not called")


def _contributors(answers: Answers, answer: int) -> tuple[Contributor, ...]:
    data, row = answers.data, answers.rows[answer]
    others, shares = answers.support.contributors[answer], answers.support.shares[answer]

    def names(chosen: Mask) -> tuple[str, ...]:
        return tuple(name for name, holds in zip(data.networks, chosen, strict=False) if holds)

    if not len(others := others[others != NONE]):
        return ()
    pairs = np.full(len(others), row), others
    paths, behind = connections(data, *pairs), experiments(data, *pairs).rows()
    words = {name: kind.describe(*pairs) for name, kind in data.evidence.items() if kind.in_kernel}
    for name, text in answers.further_reasons(np.array([answer])).items():
        words[name] = [text.item(), *[""] * (len(others) - 1)]
    return tuple(
        Contributor(
            protein=data.proteins[other],
            symbol=data.symbols[other],
            share=float(shares[place]),
            networks=names(paths.direct[place]),
            experiments=tuple(behind[place][0]),
            publications=tuple(behind[place][1]),
            shared_partners=int(paths.shared[place]),
            through=tuple(
                SharedPartner(data.proteins[partner], data.symbols[partner], names(within))
                for partner, within in zip(paths.partners[place], paths.partner_networks[place], strict=True)
                if partner != NONE
            ),
            reasons=tuple((name, texts[place]) for name, texts in words.items() if texts[place]),
        )
        for place, other in enumerate(others)
    )


def _correlated(
    data: Dataset, row: int, chances: Floats, columns: Ints
) -> list[tuple[CorrelatedFunction, ...]]:
    known, held = set(data.labels[[row]].indices), held_functions(chances[None], np.zeros(1, int))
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
