"""`rank`: which other proteins are like those of a gene list, and how well does the list hold together?"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base import progress
from lnpc.base.arrays import Floats, Ints
from lnpc.base.errors import InputError
from lnpc.base.threads import require_polars
from lnpc.calibration.quality import SIGNIFICANT, p_above_zero
from lnpc.core.dataset import GENE_LIST, Dataset
from lnpc.core.folds import held_together
from lnpc.evaluation.by_term import ranking_quality
from lnpc.io.genes import match_genes
from lnpc.linalg.groups import deal
from lnpc.linalg.picking import NONE, strongest
from lnpc.methods import DEFAULT_METHOD, Method
from lnpc.prediction.answers import Answers
from lnpc.prediction.pipeline import predict
from lnpc.prediction.result import Prediction
from lnpc.prediction.shortlist import answers_of
from lnpc.workflows.enrichment import enrichment

NULL = "degree"
LEAST_TO_TEST = 5
FIRST = 100  # the hidden genes that rank this high count as found
PARTNERS_NAMED = 5


@dataclass(frozen=True, repr=False)
class Ranking:
    """What `rank` returns.

    Example:
        >>> import lnpc
        >>> ranking = lnpc.rank(lnpc.example(200, 6), ["SYN001", "SYN002"], method="lnp")
        >>> len(ranking.genes), len(ranking.table)
        (2, 198)
    """

    table: pl.DataFrame
    """The other proteins, best first, as in `ranking.tsv`."""
    genes: pl.DataFrame
    """The listed proteins, each with its `held_out_rank` among the others when it was hidden."""
    missing: list[tuple[str, str]]
    """The names that match no protein, each with the reason."""
    metrics: pl.DataFrame
    """The method and the degree null: average_precision, auroc, in_first_100. Empty if untested."""
    p_value: float | None
    """Of the hidden genes ranking no better than by their number of links."""
    enrichment: pl.DataFrame
    """The known functions that the list is rich in, as in `enrichment.tsv`. Empty without annotations."""
    prediction: Prediction
    """The one-term prediction behind the table, which `lnpc.explain` accepts."""
    answers: Answers
    """The table's rows with their evidence, for the report."""

    def __repr__(self) -> str:
        return f"<Ranking of {len(self.table):,} proteins by similarity to {len(self.genes):,} genes>"

    @property
    def holds_together(self) -> bool | None:
        """Whether hidden genes of the list are found clearly better than by the null; None if untested."""
        if self.p_value is None:
            return None
        own, null = self.metrics["average_precision"]
        return bool(self.p_value < SIGNIFICANT and own > null)

    @property
    def verdict(self) -> str:
        if self.holds_together is None:
            return f"The list was not tested: that takes {LEAST_TO_TEST} genes, and --folds above 0."
        if self.holds_together:
            return "The list holds together on this evidence."
        return "The list does not clearly hold together on this evidence, so treat the ranking with doubt."


def rank(
    data: Dataset,
    genes: Any,
    aliases: Any = None,
    *,
    method: str | Method = DEFAULT_METHOD,
    folds: int = 5,
    seed: int = 0,
) -> Ranking:
    """Rank the proteins of a data set by their similarity to a list. Its labels are evidence too.

    Args:
        data: the proteins and their evidence.
        genes: names, or the path of a file of them.
        aliases: files or tables that join those names to the network's, if `load` was not given them.
        method: a name from `lnpc.methods.METHODS`, or a `fit` function.
        folds: of the cross-validation, or 0 for none.
        seed: the same seed gives the same result.

    Returns:
        The other proteins in order, and how well the list holds together.

    Example:
        >>> import lnpc
        >>> data = lnpc.example()
        >>> genes = [data.proteins[row] for row in data.members[[59]].indices]
        >>> rank(data, genes, method="lnpc").holds_together
        True
    """
    require_polars()
    check_settings(folds, seed)
    rows, missing = match_genes(data, genes, aliases)
    if len(rows) == len(data.proteins):
        raise InputError("the list holds every protein, so none is left to rank")
    prediction = predict(gene_list(data, rows), method, seed=seed)
    metrics, held_out_ranks, p_value = _cross_validate(data, rows, method, prediction.method, folds, seed)
    listed = _named(data, rows).with_columns(links=data.graph.degrees[rows], held_out_rank=held_out_ranks)
    listed = listed.sort("held_out_rank", maintain_order=True)
    others = np.setdiff1d(np.arange(len(data.proteins)), rows)
    others = others[np.argsort(-prediction.probabilities[others, 0], kind="stable")]
    answers = answers_of(prediction, others, np.zeros_like(others), np.arange(1, len(others) + 1))
    tables = _table(answers, rows), listed, missing, metrics, p_value, enrichment(data, rows)
    return Ranking(*tables, prediction, answers)


def check_settings(folds: int, seed: int) -> None:
    if folds < 0 or folds == 1 or seed < 0:
        raise InputError("the folds must be 2 or more, or 0 for no test, and the seed cannot be negative")


def gene_list(data: Dataset, rows: Ints) -> Dataset:
    """The same evidence with one term, which these proteins have. All others are its background."""
    labels = sparse.csr_array((np.ones(len(rows)), (rows, np.zeros_like(rows))), (len(data.proteins), 1))
    return data.with_labels(labels, [GENE_LIST])


def _named(data: Dataset, rows: Ints) -> pl.DataFrame:
    return pl.DataFrame({"protein": data.proteins, "symbol": data.symbols})[rows]


def _table(answers: Answers, listed: Ints) -> pl.DataFrame:
    data = answers.data
    links = data.adjacency[answers.rows][:, listed]
    labels = [data.symbols[row] or data.proteins[row] for row in listed]
    partners = strongest(links, PARTNERS_NAMED)[0].tolist()
    return answers.to_frame().select(
        "protein",
        "symbol",
        "probability",
        "rank",
        links=data.graph.degrees[answers.rows],
        listed_partners=np.diff(links.indptr),
        partners=pl.Series([", ".join(labels[one] for one in some if one != NONE) for some in partners]),
        note="note",
        evidence="evidence",
    )


def _cross_validate(
    data: Dataset, rows: Ints, method: str | Method, name: str, folds: int, seed: int
) -> tuple[pl.DataFrame, pl.Series, float | None]:
    """The metrics, each listed gene's rank when hidden, and the p-value."""
    schema = {
        "method": pl.String,
        **dict.fromkeys(("average_precision", "auroc", f"in_first_{FIRST}"), pl.Float64),
    }
    if not folds or len(rows) < LEAST_TO_TEST:
        return pl.DataFrame(schema=schema), pl.Series([None] * len(rows), dtype=pl.Int64), None
    measures, ranks = [], np.empty((2, len(rows)))
    folds = min(folds, len(rows))
    groups = held_together(gene_list(data, rows), folds)
    for hidden, scores in _trials(data, rows, groups, method, folds, seed):
        for own, column in zip(ranks, scores.T, strict=True):
            own[hidden] = _places(column[rows[hidden]], np.delete(column, rows))
        truth = np.zeros(scores.shape, bool)
        truth[rows[hidden]], scores[rows[~hidden]] = True, np.nan
        measures.append(ranking_quality(scores, sparse.csr_array(truth)))
    columns = [name, NULL], *np.mean(measures, axis=0), (ranks <= FIRST).mean(axis=1)
    metrics = pl.DataFrame(dict(zip(schema, columns, strict=True)), schema)
    place = np.unique(groups[rows], return_inverse=True)[1]  # look-alikes count once
    gains = np.bincount(place, np.log(ranks[1] / ranks[0])) / np.bincount(place)
    return metrics, pl.Series(np.ceil(ranks[0]).astype(np.int64)), p_above_zero(gains)


def _trials(
    data: Dataset, rows: Ints, groups: Ints, method: str | Method, folds: int, seed: int
) -> Iterator[tuple[Any, Floats]]:
    """For each fold, the genes that hide in the background, and n × 2 scores: the method's, the null's."""
    fold_of = deal(groups, data.mask_of(rows), folds, np.random.default_rng(seed))[rows]
    with progress.step("Testing the list", folds) as advance:
        for fold in range(folds):
            result = predict(gene_list(data, rows[fold_of != fold]), method, seed=seed)
            yield (
                fold_of == fold,
                np.column_stack([result.probabilities, data.graph.degrees]).astype(np.float32),
            )
            advance()


def _places(scores: Floats, background: Floats) -> Floats:
    """The rank that each score would have among the background; the middle one where they tie."""
    descending = np.sort(-background)
    return 1 + (descending.searchsorted(-scores, "left") + descending.searchsorted(-scores, "right")) / 2
