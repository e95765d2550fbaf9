"""Score other tools' predictions: against a truth file as CAFA does, or on a data set's own pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.arrays import Floats, Sparse
from lnpc.base.threads import require_polars
from lnpc.core.dataset import Dataset
from lnpc.core.hierarchy import Hierarchy
from lnpc.evaluation import cafa
from lnpc.evaluation.ancestry import information_accretion, raised_to_ancestors
from lnpc.evaluation.reading import read_columns, read_scores, rows_of
from lnpc.evaluation.score_matrix import score_matrix
from lnpc.io.log import Log, provenance_of
from lnpc.io.objects import open_sheet, several
from lnpc.io.ontology import Ontology, ontology_in
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet
from lnpc.io.source import is_path
from lnpc.io.vocabulary import current_terms, implied_ontology


@dataclass(frozen=True)
class FileScores:
    """What `score_predictions` returns."""

    metrics: pl.DataFrame
    """method, aspect, proteins, fmax, weighted_fmax, smin, coverage."""
    curves: pl.DataFrame
    """As in `Evaluation`."""
    provenance: Mapping[str, Any]
    """The files, and what was left out of them."""


def score_predictions(
    predictions: Any, truth: Any, ontology: Any = None, *, information: Any = None, roots: bool = True
) -> FileScores:
    """CAFA's metrics in each aspect, with the truth and the scores carried up the ontology.

    Args:
        predictions: a file or frame of protein, term and score; or several, in a list or by name.
        truth: a file or frame of protein and term.
        ontology: an OBO file or FunCat scheme; or "none", to take GO terms as they stand.
        information: a file or frame of term and information accretion; by default it comes from the truth.
        roots: whether the ontology's roots count, as they do in `cafaeval` by default.

    Returns:
        The frames `metrics` and `curves`, and in `provenance` what was left out of the files.

    >>> guesses = [("p1", "kinase", 0.9), ("p2", "kinase", 0.2), ("p2", "nuclear", 0.7)]
    >>> score_predictions(guesses, [("p1", "kinase"), ("p2", "nuclear")]).metrics["fmax"].item()
    1.0
    """
    require_polars()
    sheets = [open_sheet(truth, "truth")]
    true = _as_text(read_columns(sheets[0], "protein", "term"))
    guessed = {name: open_sheet(given, "predictions") for name, given in by_name(predictions).items()}
    if ontology is None or (isinstance(ontology, str) and ontology == "none"):
        # Without an ontology a term that only the predictions have is simply wrong.
        stated = pl.concat(
            [true, *(_as_text(read_scores(sheet).drop("score")) for sheet in guessed.values())]
        )
        terms = implied_ontology(sheets[0], stated, Options(), direct=False, insisted=ontology is not None)
    else:
        sheets.append(open_sheet(ontology, "ontology"))
        terms = ontology_in(sheets[-1])
    bits = None
    if information is not None:
        sheets.append(open_sheet(information, "information"))
        bits = _read_information(sheets[-1], terms)
    scorer = _Scorer(current_terms(sheets[0], true, terms), terms, bits, roots)
    metrics, curves = zip(*(scorer.score(name, sheet) for name, sheet in guessed.items()), strict=True)
    logs = [sheet.log for sheet in (*guessed.values(), *sheets)]
    return FileScores(pl.concat(metrics), pl.concat(curves), provenance_of(logs))


def scores_on(data: Dataset, given: Any, logs: list[Log]) -> Sparse:
    """Another tool's scores for a data set's pairs, carried up its hierarchy. A pair not listed scores 0."""
    sheet = open_sheet(given, "predictions")
    logs.append(sheet.log)
    rows = read_scores(sheet)
    proteins = rows_of(data, sheet, rows["protein"].unique())
    hierarchy = data.hierarchy or Hierarchy(sparse.csr_array((len(data.terms),) * 2))
    terms = _numbered("term", data.terms, "column")
    return raised_to_ancestors(score_matrix(sheet, rows, proteins, terms, data.labels.shape), hierarchy)


def by_name(predictions: Any) -> dict[str, Any]:
    """Files are named by their stems, or by their paths where two stems are the same."""
    if isinstance(predictions, Mapping):
        return dict(predictions)
    given = several(predictions)
    paths = [str(item) if is_path(item) else f"predictions {number}" for number, item in enumerate(given, 1)]
    stems = [PurePath(path.removesuffix(".gz")).stem for path in paths]
    return dict(zip(stems if len(set(stems)) == len(stems) else paths, given, strict=True))


class _Scorer:
    """The truth as a matrix over all the ontology's terms, split by aspect."""

    def __init__(self, true: pl.DataFrame, ontology: Ontology, bits: Floats | None, roots: bool) -> None:
        self.ontology, self.hierarchy = ontology, ontology.hierarchy(ontology.terms)
        self.proteins = _numbered("protein", true["protein"].unique().sort().to_list(), "row")
        pairs = true.join(self.proteins, on="protein").select("row", "column").to_numpy().T
        shape = len(self.proteins), len(ontology.terms)
        self.truth = self.hierarchy.with_ancestors(
            sparse.csr_array((np.ones(len(true)), tuple(pairs)), shape)
        )
        aspects = np.array(ontology.aspects)
        counted = (
            np.ones(len(aspects), bool) if roots else ~np.isin(ontology.terms, list(ontology.uninformative))
        )
        annotated, self.columns = np.zeros(len(aspects)), {}
        for aspect in np.unique(aspects).tolist():
            annotated[aspects == aspect] = np.count_nonzero(self.truth @ (aspects == aspect))
            if (self.truth @ (counted & (aspects == aspect))).any():
                self.columns[aspect] = np.flatnonzero(counted & (aspects == aspect))
        self.bits = information_accretion(self.truth, self.hierarchy, annotated) if bits is None else bits

    def score(self, name: str, sheet: Sheet) -> tuple[pl.DataFrame, pl.DataFrame]:
        rows = read_scores(sheet)
        terms = _columns_of(rows, self.ontology)
        scores = raised_to_ancestors(
            score_matrix(sheet, rows, self.proteins, terms, self.truth.shape), self.hierarchy
        )
        metrics, curves = [], []
        for aspect, columns in self.columns.items():
            truth, key = self.truth[:, columns], {"method": name, "aspect": aspect}
            curve = cafa.curve(scores[:, columns], truth, self.bits[columns])
            metrics.append(key | {"proteins": np.count_nonzero(np.diff(truth.indptr))} | cafa.best_of(curve))
            curves.append(pl.DataFrame(key | curve).filter(pl.col("coverage") > 0))
        return pl.DataFrame(metrics), pl.concat(curves)


def _columns_of(rows: pl.DataFrame, ontology: Ontology) -> pl.DataFrame:
    pairs = [
        (term, ontology.position[now]) for term in rows["term"].unique() for now in ontology.current(term)
    ]
    return pl.DataFrame(pairs, {"term": pl.String, "column": pl.Int64}, orient="row")


def _read_information(sheet: Sheet, ontology: Ontology) -> Floats:
    """A term that is not listed weighs nothing."""
    given = dict(read_columns(sheet, "term", "score").select("term", "score").iter_rows())
    bits = np.array([given.get(term, 0.0) for term in ontology.terms])
    if not bits.any():
        raise sheet.error("it gives no weight to any of the terms")
    return bits


def _numbered(name: str, values: Sequence[str], number: str) -> pl.DataFrame:
    return pl.DataFrame({name: values, number: range(len(values))}, {name: pl.String, number: pl.Int64})


def _as_text(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.cast({"protein": pl.String, "term": pl.String})
