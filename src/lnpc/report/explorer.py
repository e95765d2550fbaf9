"""The predictions that a page holds, with their evidence. What does not fit is left to the tables."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lnpc.base.arrays import Ints, Mask
from lnpc.core.dataset import Dataset
from lnpc.explanation.correlated import correlated, held_functions, known_terms
from lnpc.explanation.evidence import PARTNERS_NAMED, Support, connections, support
from lnpc.explanation.kinds import reasons
from lnpc.linalg.picking import NONE, entries
from lnpc.prediction.influence import Influence, stored_evidence
from lnpc.prediction.result import Prediction
from lnpc.report.page import names, pack, term_values, thousandths

MOST_ROWS = 200_000
MOST_BYTES = 12_000_000
ROW_BYTES, PROTEIN_BYTES = 30, 60  # as a rule; the page is made again if it comes out too large
SOLVER_STEPS = 4e9  # for the models that need a solve for each protein: a few seconds
CONTRIBUTORS, CORRELATED, KNOWN = 6, 2, 4


class Explorer(NamedTuple):
    packed: str
    rows: int
    proteins: int
    context_only: int
    """Rows that the model could explain, but that show only neighbours, for want of time."""


def explorer(prediction: Prediction, table: pl.DataFrame) -> Explorer:
    """As many of the table's rows as fit: every protein's best, and then the most informative."""
    ranked = _ranked(prediction.data, table).head(MOST_ROWS)
    expected = (ROW_BYTES + PROTEIN_BYTES * ranked["row"].is_first_distinct().to_numpy()).cumsum()
    limit = int(np.count_nonzero(expected <= MOST_BYTES))
    while True:
        packed = _explorer(prediction, ranked.head(limit))
        if len(packed.packed) <= MOST_BYTES or not limit:
            return packed
        limit = int(0.9 * packed.rows * MOST_BYTES / len(packed.packed))


def _ranked(data: Dataset, table: pl.DataFrame) -> pl.DataFrame:
    rows, columns = (
        table[name].cast(pl.Enum(texts)).to_physical().to_numpy().astype(np.int64)
        for name, texts in (("protein", data.proteins), ("term", data.terms))
    )
    aspects, aspect_of = np.unique(data.aspects, return_inverse=True)
    unannotated = ~np.stack([data.annotated_in[aspect] for aspect in aspects])[aspect_of[columns], rows]
    bits = -np.log2(data.base_rates.clip(1e-6, 0.99))[columns]
    # Proteins of which nothing is known come first: they are what most readers open the page for.
    worth = table["probability"].to_numpy() * bits / table["rank"].to_numpy() * (1 + unannotated)
    return (
        table.select("probability", "called", "rank", stated=pl.col("note").str.contains("already stated"))
        .with_columns(row=rows, column=columns, unannotated=unannotated, worth=worth)
        .sort(pl.col("rank") == 1, "worth", descending=True, maintain_order=True)
    )


def _explorer(prediction: Prediction, chosen: pl.DataFrame) -> Explorer:
    data = prediction.data
    # Ordered by protein, neighbouring rows repeat each other, and compress well.
    chosen = chosen.with_columns(worth=pl.col("worth") / (1 + pl.col("stated"))).with_row_index("place")
    chosen = chosen.sort("row", "rank")
    rows, columns = chosen["row"].to_numpy(), chosen["column"].to_numpy()
    proteins, protein_of = np.unique(rows, return_inverse=True)
    found, reached, from_model, context_only = _support(prediction, rows, columns, chosen["place"].to_numpy())
    others = correlated(
        data, held_functions(prediction.probabilities, proteins), protein_of, columns, CORRELATED
    )
    routes, network_sets, words = _routes(data, rows, found.contributors)
    known = np.full((len(data.proteins), KNOWN), NONE)
    known[proteins] = known_terms(data, proteins, KNOWN)
    numbers = {
        "protein": rows,
        "term": columns,
        "probability": thousandths(chosen["probability"]),
        "worth": thousandths(chosen["worth"]),
        **{name: chosen[name].to_numpy() for name in ("rank", "called", "stated", "unannotated")},
        "reached": reached,
        "fromModel": from_model,
        "share": thousandths(found.shares),
        "kindShare": thousandths(found.kinds),
        "support": thousandths(found.total),
        "partnersWithTerm": found.partners_with_term,
        "annotatedPartners": found.annotated_partners,
        "correlated": others.terms,
        "correlatedBoth": others.both,
        "correlatedAmong": others.among,
        "correlatedKnown": entries(data.labels, rows[:, None], others.terms),
        "known": known,
        "links": data.graph.degrees,
        "dubious": data.dubious,
        **routes,
        **_term_numbers(prediction),
    }
    values = term_values(data) | {
        "proteins": names(data.proteins),
        "symbols": names(data.symbols),
        "aspects": data.aspects,
        "baseRates": data.base_rates.round(6).tolist(),
        "networkSets": network_sets if len(data.networks) > 1 else None,
        "kinds": names(list(data.evidence)),
        "reasons": words,
        "widths": {
            "route": CONTRIBUTORS,
            "correlated": CORRELATED,
            "known": KNOWN,
            "partner": PARTNERS_NAMED,
        },
    }
    return Explorer(pack(values, numbers), len(rows), len(proteins), context_only)


def _support(
    prediction: Prediction, rows: Ints, columns: Ints, places: Ints
) -> tuple[Support, Mask, Mask, int]:
    """Each row's support; whether a label reaches it; whether it is the model's; and `context_only`."""
    stored, count, context_only = stored_evidence(prediction), len(rows), 0
    tables = np.full((count, CONTRIBUTORS), NONE), np.zeros((count, CONTRIBUTORS))
    kinds = np.zeros((count, len(prediction.data.evidence)), np.float32)
    partners_with_term, annotated_partners = np.zeros((2, count), int)
    whole = Support(*tables, np.zeros(count), partners_with_term, annotated_partners, kinds)
    reached, from_model = np.zeros((2, count), bool)
    for part, _ in prediction.models:
        influence = Influence.stored_for(part, stored)
        own = np.isin(columns, part.columns) & prediction.has_evidence[part.aspect][rows]
        traced = own & (influence.kind != "context")
        if influence.steps_per_protein:
            affordable = int(SOLVER_STEPS * own.sum() / max(count, 1) / influence.steps_per_protein)
            affordable = max(affordable, len(part.columns) // 2)  # little beside the prediction's own solves
            in_order = pl.Series(rows[own][places[own].argsort()]).unique(maintain_order=True)
            traced &= np.isin(rows, in_order.head(affordable).to_numpy())
            context_only += int(own.sum() - traced.sum())
        for source, mask in ((influence, traced), (Influence(part.data), own & ~traced)):
            if mask.any():
                found = support(source, rows[mask], part.columns.searchsorted(columns[mask]), CONTRIBUTORS)
                for target, piece in zip(whole, found, strict=True):
                    target[mask] = piece
        reached |= own
        from_model |= traced
    return whole, reached, from_model, context_only


def _routes(data: Dataset, rows: Ints, contributors: Ints) -> tuple[dict[str, Any], list[str], list[str]]:
    """How proteins are joined to their contributors, once for each two; and the texts that this refers to."""
    size, named = len(data.proteins), contributors != NONE
    pairs, pair_of = np.unique((rows[:, None] * size + contributors)[named], return_inverse=True)
    route = np.full(contributors.shape, NONE)
    route[named] = pair_of
    first, second = np.divmod(pairs, size)
    found = connections(data, first, second)
    members = np.concatenate([found.direct[:, None], found.partner_networks], axis=1)
    flat = members.reshape(-1, members.shape[2])
    packed = np.packbits(flat, axis=1)
    keys = packed.ravel() if packed.shape[1] == 1 else packed.view(f"S{packed.shape[1]}").ravel()
    _, examples, set_of = np.unique(keys, return_index=True, return_inverse=True)
    set_of = np.where(flat.any(axis=1), set_of, NONE).reshape(members.shape[:2])
    numbers = {"route": route, "contributor": second, "direct": set_of[:, 0], "shared": found.shared}
    network_names = np.array(names(list(data.networks) or [""]))
    sets = [", ".join(network_names[flat[example]]) for example in examples]
    texts = ["; ".join(f"{name}: {text}" for name, text in own) for own in reasons(data, first, second)]
    words, numbers["reason"] = np.unique(np.array(texts, object), return_inverse=True)
    return numbers | {"partner": found.partners, "partnerNetworks": set_of[:, 1:]}, sets, names(list(words))


def _term_numbers(prediction: Prediction) -> dict[str, Any]:
    quality = prediction.quality
    return {
        "termSize": prediction.data.term_sizes,
        "termCalls": np.count_nonzero(prediction.calls, axis=0),
        "averagePrecision": thousandths(quality.average_precision),
        "precision": thousandths(quality.precision),
        "recall": thousandths(quality.recall),
    }
