"""The predictions that a page holds, with their evidence. What does not fit is left to the tables."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.arrays import Ints, Sparse
from lnpc.base.threads import blocks, in_parallel
from lnpc.base.wording import ASPECTS
from lnpc.core.dataset import Dataset
from lnpc.explanation.answer import SOURCES_SHOWN
from lnpc.explanation.connections import PARTNERS_NAMED, connections, experiments, partner_counts
from lnpc.explanation.correlated import correlated, held_functions
from lnpc.linalg.picking import NONE, entries
from lnpc.prediction.answers import LEAST_KIND, Answers
from lnpc.prediction.result import Prediction
from lnpc.prediction.shortlist import new_chances
from lnpc.prediction.support import distinct_pairs
from lnpc.report.page import names, pack, term_values, thousandths

EXPLORER_SCRIPTS = "neighbourhood.js", "explanation.js", "candidates.js"
MOST_ROWS = 200_000
MOST_BYTES = 13_500_000
# As a rule, a row takes so much, and more for each kind of evidence. A page that is too large is made again.
ROW_BYTES, KIND_BYTES, PROTEIN_BYTES = 22, 8, 60
ALIAS_CHARACTERS, LONGEST_ALIAS = 2_000_000, 20
TERMS_BEST = 5  # of each term's annotated and of its unannotated candidates, kept before any other row
LONE_SUPPORTER = 0.5  # of its worth is left to an answer that rests on a single protein
CORRELATED = 2


class Explorer(NamedTuple):
    packed: str
    rows: int
    proteins: int
    context_only: int
    """Rows that the model could explain, but that show only neighbours, for want of time."""


def explorer(
    prediction: Prediction,
    answers: Answers,
    annotations: Dataset,
    numbers: Mapping[str, Any],
    values: Mapping[str, Any] = {},
) -> Explorer:
    """As many of the answers as fit, packed with a page's own numbers and values.

    `annotations` has the known functions: for a gene list, those of the data set that it was made from.
    """
    data, order = answers.data, _order(answers)
    wanted = order[np.argsort(~_essential(answers)[order], kind="stable")][:MOST_ROWS]
    new_protein = pl.Series(answers.rows[wanted]).is_first_distinct().to_numpy()
    expected = (ROW_BYTES + KIND_BYTES * len(data.evidence) + PROTEIN_BYTES * new_protein).cumsum()
    about_values, about_numbers = _about(data, annotations)
    room = MOST_BYTES - len(pack(about_values, about_numbers))
    limit, place = int(np.count_nonzero(expected <= room)), np.argsort(order)
    while True:
        kept = np.sort(
            wanted[:limit]
        )  # in the table's order, neighbours repeat each other, and compress well
        row_values, row_numbers = _rows(prediction, answers, kept)
        row_numbers["place"] = np.argsort(np.argsort(place[kept]))
        packed = pack({**about_values, **row_values, **values}, {**about_numbers, **row_numbers, **numbers})
        if len(packed) <= MOST_BYTES or not limit:
            context = (
                np.count_nonzero((answers.reached & ~answers.from_model)[kept]) * answers.from_model.any()
            )
            return Explorer(packed, limit, len(np.unique(answers.rows[kept])), int(context))
        limit = int(0.9 * limit * MOST_BYTES / len(packed))


def _order(answers: Answers) -> Ints:
    """Specific calls lead, and doubtful answers come last. A gene list's candidates keep their ranks."""
    if answers.data.is_gene_list:
        return np.argsort(answers.ranks)
    leading = answers.called & answers.specific
    worth = answers.worth * np.where(answers.support.contributors[:, 1] == NONE, LONE_SUPPORTER, 1)
    return np.lexsort((-worth, ~leading, answers.doubtful | answers.data.broad[answers.columns]))


def _essential(answers: Answers) -> Any:
    """Each protein's best term, and each term's best proteins."""
    groups = {"term": answers.columns, "annotated": answers.annotated, "doubtful": answers.doubtful}
    frame = pl.DataFrame(groups | {"chance": answers.probabilities})
    places = frame.select(pl.col("chance").rank("ordinal", descending=True).over(*groups)).to_series()
    return (answers.ranks == 1) | (places.to_numpy() <= TERMS_BEST)


def _about(data: Dataset, annotations: Dataset) -> tuple[dict[str, Any], dict[str, Any]]:
    """The proteins and terms, with the labels. The page infers from those who has a term."""
    values = term_values(data) | {
        "proteins": names(data.proteins),
        "symbols": names(data.symbols),
        "aliases": _aliases(data),
        "aspects": data.aspects,
        "aspectNames": ASPECTS,
        "baseRates": data.base_rates.round(6).tolist(),
        "kinds": names(list(data.evidence)),
        "leastKind": 1000 * LEAST_KIND,
        "networks": len(data.networks),
        "geneList": data.is_gene_list,
    }
    if annotations is not data:
        values["known"] = term_values(annotations) | {"aspects": annotations.aspects}
    parents = sparse.csr_array((len(data.terms),) * 2) if data.hierarchy is None else data.hierarchy.parents
    numbers = {"links": data.graph.degrees, "dubious": data.dubious, "knownSize": annotations.term_sizes}
    return values, numbers | _lists("label", annotations.specific_labels) | _lists("parent", parents)


def _lists(name: str, matrix: Sparse) -> dict[str, Any]:
    return {name: matrix.indices, f"{name}Count": np.diff(matrix.indptr)}


def _aliases(data: Dataset) -> list[str]:
    """Each protein's other names, with spaces between. Where there are too many, short ones are kept."""
    name, length = pl.col("name"), pl.col("name").str.len_chars()
    usable = data.synonyms.filter(length <= LONGEST_ALIAS, ~name.str.contains(r"\s"))
    ordered = usable.sort((length + 1) * pl.when(pl.col("kind") == 0).then(2).otherwise(1), "protein", "name")
    kept = ordered.filter((length + 1).cum_sum() <= ALIAS_CHARACTERS)
    of_protein = dict(kept.group_by("protein").agg(name.sort().str.join(" ")).iter_rows())
    return [of_protein.get(protein, "") for protein in data.proteins]


def _rows(prediction: Prediction, answers: Answers, kept: Ints) -> tuple[dict[str, Any], dict[str, Any]]:
    data, found, rows, columns = answers.data, answers.support, answers.rows[kept], answers.columns[kept]
    proteins, protein_of = np.unique(rows, return_inverse=True)
    held = held_functions(prediction.probabilities, proteins)
    others = correlated(data, held, protein_of, columns, CORRELATED)
    with_term, annotated_partners = partner_counts(data, rows, columns)
    values, numbers = _routes(data, rows, found.contributors[kept])
    for name, texts in answers.further_reasons(kept).items():
        key = f"furtherReason{list(data.evidence).index(name)}"
        values[f"{key}Text"], numbers[key] = _numbered(texts)
    values["witnessText"], numbers["witness"] = _numbered(_witnesses(data, rows, columns))
    values["notes"], numbers["note"] = _numbered(answers.notes.gather(kept))
    values["widths"] = {"route": answers.contributors, "correlated": CORRELATED, "partner": PARTNERS_NAMED}
    flags = "called", "specific", "annotated", "reached", "thin", "doubtful"
    return values, numbers | {
        "protein": rows,
        "term": columns,
        "rank": answers.ranks[kept],
        "probability": thousandths(answers.probabilities[kept]),
        **{name: getattr(answers, name)[kept] for name in flags},
        "stated": entries(data.stated, rows, columns),
        "fromModel": answers.from_model[kept],
        "share": thousandths(found.shares[kept]),
        "kindShare": thousandths(answers.kinds[kept]),
        "support": thousandths(found.total[kept]),
        "partnersWithTerm": with_term,
        "annotatedPartners": annotated_partners,
        "correlated": others.terms,
        "correlatedBoth": others.both,
        "correlatedAmong": others.among,
        **_cuts(prediction, rows, columns),
    }


def _witnesses(data: Dataset, rows: Ints, columns: Ints) -> pl.Series:
    """For each pair, its main protein of another organism, in words."""
    texts = [""] * len(rows)
    for kind in (kind for kind in data.evidence.values() if kind.terms):
        found = kind.witnesses(rows, [data.terms[column] for column in columns], 1)
        texts = [own[0].in_words() if own else "" for own in found]
    return pl.Series(texts, dtype=pl.String)


def _routes(data: Dataset, rows: Ints, contributors: Ints) -> tuple[dict[str, Any], dict[str, Any]]:
    """How proteins are joined to their contributors, once for each two."""
    first, second, route = distinct_pairs(rows, contributors, len(data.proteins))
    found = connections(data, first, second)
    members = np.concatenate([found.direct[:, None], found.partner_networks], axis=1)
    flat = members.reshape(-1, members.shape[2])
    packed = np.packbits(flat, axis=1)
    keys = packed.ravel() if packed.shape[1] == 1 else packed.view(f"S{packed.shape[1]}").ravel()
    _, examples, set_of = np.unique(keys, return_index=True, return_inverse=True)
    set_of = np.where(flat.any(axis=1), set_of, NONE).reshape(members.shape[:2])
    network_names = np.array(names(list(data.networks) or [""]))
    values = {"networkSets": [", ".join(network_names[flat[example]]) for example in examples]}
    numbers = {"route": route, "contributor": second, "direct": set_of[:, 0], "shared": found.shared}
    numbers |= {"partner": found.partners, "partnerNetworks": set_of[:, 1:]}
    lists, others = pl.all().list, pl.all().list.len().cast(pl.Int32) - SOURCES_SHOWN
    more = pl.when(others > 0).then(" and " + others.cast(pl.String) + " more").otherwise(pl.lit(""))
    texts = (
        experiments(data, first, second).select(lists.head(SOURCES_SHOWN).list.join(", ") + more).to_dict()
    )
    for number, kind in enumerate(data.evidence.values()):
        if kind.in_kernel:
            words = kind.describe(first, second) if len(first) else []
            texts[f"reason{number}"] = pl.Series(words, dtype=pl.String)
    for name, own in texts.items():
        values[f"{name}Text"], numbers[name] = _numbered(own)
    return values, numbers


def _numbered(texts: pl.Series) -> tuple[list[str], Ints]:
    """The distinct texts, and the number of each text among them."""
    distinct = texts.unique().sort()
    return names(distinct.to_list()), texts.cast(pl.Enum(distinct)).to_physical().to_numpy()


def _cuts(prediction: Prediction, rows: Ints, columns: Ints) -> dict[str, Any]:
    """Each term's best probability that the page leaves out: of any protein, and of the unannotated."""
    data = prediction.data
    held = sparse.csr_array((np.ones(len(rows), bool), (columns, rows)), shape=data.members.shape)

    def best_left_out(terms: slice) -> Any:
        chances = new_chances(prediction, np.arange(terms.start, terms.stop))
        chances[held[terms].nonzero()] = 0
        annotated = np.stack([data.annotated_in[aspect] for aspect in data.aspects[terms]])
        return np.stack([chances.max(axis=1), (chances * ~annotated).max(axis=1)])

    best = np.hstack(in_parallel(best_left_out, blocks(len(data.terms)), "Listing predictions"))
    return dict(zip(("cut", "unannotatedCut"), thousandths(np.where(best > 0, best, np.nan)), strict=True))
