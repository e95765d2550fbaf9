"""The ensemble's accuracy and calibration, with its peers on the same folds.

Usage: python benchmarks/accuracy.py [funcat] [go] [lnpc_method] [logistic] [networks] [later] [further]
    [ablation]
"""

import sys
from functools import partial

import numpy as np
import polars as pl
from common import data_folder, prepared, prepared_files, print_table
from scipy import sparse

import lnpc
from lnpc.core.thinning import thin
from lnpc.evaluation.by_term import ranking_quality
from lnpc.evaluation.folds import folds_frame, make_folds
from lnpc.methods import ensemble

SEEDS = 3
LOGISTIC_TERMS = 200
LEAST_PAIRS = 200


def row_of(result, method, **filters):
    return result.metrics.filter(method=method, **filters).row(0, named=True)


def largest_calibration_errors(result):
    """The largest gap between stated and observed rates: for all proteins, then for the poorly linked."""
    repeats = result.folds["repeat"].max()  # each scores the same pairs again
    tenths = result.reliability.filter(pl.col("pairs") >= LEAST_PAIRS * repeats, method="ensemble")
    gaps = (
        tenths.filter(links=links).select((pl.col("stated") - pl.col("observed")).abs().max())
        for links in ("any", "4 or fewer")
    )
    return " / ".join("–" if gap.item() is None else f"{gap.item():.3f}" for gap in gaps)


def funcat():
    def rows():
        for name, folds in (("yeast-physical", 5), ("cascade-1", 2), ("cascade-2", 2), ("cascade-3", 2)):
            methods = ["ensemble", "lnpc", "lnp", "genemania"]
            result = lnpc.evaluate(prepared(name), methods, folds, repeats=SEEDS)
            for method in methods:
                figures = (row_of(result, method)[key] for key in ("precision", "f1", "map"))
                top = f"{100 * row_of(result, method)['accuracy']:.1f}%"
                yield (
                    name,
                    method,
                    *figures,
                    top,
                    largest_calibration_errors(result) if method == "ensemble" else "",
                )

    print_table(("Set", "Method", "Precision", "F1", "MAP", "Top-1", "Maximum calibration error"), rows())


def thinned(data, share=0.85):
    links = sparse.triu(data.adjacency).tocoo()
    links.data = links.data * (np.random.default_rng(0).random(links.nnz) >= share)
    return lnpc.Dataset(links, data.labels, data.proteins, data.terms)


def held_out_precisions(data, folds, terms, scores_of):
    """Each term's average precision, as a mean over the folds in which it has a positive."""
    found = []
    for _, fold in folds.group_by("repeat", "fold"):
        hidden = data.mask_of(fold["protein"])
        training = data.hide(hidden).select_terms(terms)
        truth = data.labels[np.flatnonzero(hidden)][:, terms].astype(bool)
        found.append(ranking_quality(np.ascontiguousarray(scores_of(training)[hidden]), truth)[0])
    return np.nanmean(found, axis=0)


def go_sets():
    for name, repeats in (("yeast-bp", SEEDS), ("human-bp", 1)):
        yield name, prepared(name), repeats
        yield f"{name}, 15% of the links", thinned(prepared(name)), repeats


def go():
    def rows():
        for title, data, repeats in go_sets():
            result = lnpc.evaluate(data, ["ensemble"], repeats=repeats)
            ours, every = row_of(result, "ensemble"), np.arange(len(data.terms))
            theirs = held_out_precisions(
                data, result.folds, every, partial(lnpc.score, method="genemania")
            ).mean()
            peers = f"{theirs:.3f} ({ours['map'] / theirs:.2f} ×)", row_of(result, "naive")["fmax"]
            yield title, ours["map"], ours["fmax"], *peers, largest_calibration_errors(result)

    print_table(
        ("Set", "MAP", "Fmax", "genemania's MAP", "naive's Fmax", "Maximum calibration error"), rows()
    )


def peer(method, count=None):
    """A method's MAP on the folds of `go`, on every term or on a sample."""

    def rows():
        for title, data, repeats in go_sets():
            folds = make_folds(data, 5, repeats, None, 0)
            sample = np.sort(np.random.default_rng(0).permutation(len(data.terms))[:count])
            yield (
                title,
                held_out_precisions(
                    data, folds_frame(data, folds), sample, partial(lnpc.score, method=method)
                ).mean(),
            )

    print_table(("Set", f"{method}'s MAP"), rows())


def logistic():
    peer("logistic", LOGISTIC_TERMS)


def lnpc_method():
    peer("lnpc")


def networks():
    physical, labels = prepared_files("yeast-physical")
    channels = sorted((data_folder() / "yeast-channels").glob("*.tsv.gz"))
    real = prepared("yeast-physical")
    order = np.random.default_rng(0).permutation(len(real.proteins))
    sets = {
        "yeast-physical": real,
        "with a shuffled copy": lnpc.Dataset(
            {"real": real.adjacency, "shuffled": real.adjacency[order][:, order]}, real.labels
        ),
        "with yeast-mixed and three channels": lnpc.load(
            [physical, prepared_files("yeast-mixed")[0], *channels], labels
        ),
    }

    def rows():
        for title, data in sets.items():
            result = lnpc.evaluate(data, ["ensemble", "lnpc"], repeats=SEEDS)
            weights = ", ".join(
                f"{name} {share:.2f}" for name, share in result.network_weights["ensemble"].items()
            )
            yield (
                title,
                row_of(result, "ensemble")["map"],
                row_of(result, "lnpc")["map"],
                weights,
                largest_calibration_errors(result),
            )

    print_table(
        ("Networks", "MAP", "lnpc on their sum", "Learned weights", "Maximum calibration error"), rows()
    )


def later():
    folder, network = data_folder(), prepared_files("human-bp")[0]
    earlier, newer = (
        lnpc.load(
            network,
            folder / f"human/go-experimental-{date}.tsv.gz",
            folder / "go/go-basic.obo.gz",
            aspect="P",
            min_proteins=least,
        )
        for date, least in (("2015-07", 10), ("2018-10", 1))
    )
    metrics = lnpc.evaluate(earlier, ["ensemble", "lnpc", "genemania", "majority"], later=newer).metrics
    columns = "cohort", "proteins", "method", "fmax", "map"
    print_table(columns, metrics.select(columns).sort("cohort", maintain_order=True).iter_rows())


def further():
    """Hide a fifth of yeast's most specific annotations, and see how the probabilities for them come true."""
    whole = lnpc.load(*prepared_files("yeast-bp"), data_folder() / "go/go-basic.obo.gz", min_proteins=1)
    left = thin(whole)[0]
    unlisted = (left.known.toarray() == 0) & left.rows[:, None]
    stated = lnpc.predict(
        lnpc.Dataset(whole.graph, left.known, hierarchy=whole.hierarchy), population="typical"
    ).probabilities
    pairs = pl.DataFrame({"stated": stated[unlisted], "observed": whole.labels.toarray()[unlisted]})
    tenths = pairs.group_by(tenth=(pl.col("stated") * 10).floor()).agg(
        pl.len(), pl.mean("stated", "observed")
    )
    print_table(("Pairs", "Stated", "Observed"), tenths.sort("tenth").drop("tenth").iter_rows())


def ablation():
    """Every variant on one set of folds."""
    variants = {
        "whole": ensemble.fit,
        "sparse path": partial(ensemble.fit, exact=False),
        "without votes": partial(ensemble.fit, without=("votes",)),
        "without correlation": partial(ensemble.fit, without=("correlation",)),
        "kernel regression alone": partial(ensemble.fit, without=("votes", "correlation", "combiner")),
    }
    columns = []
    for title, data in (("yeast-physical", prepared("yeast-physical")), ("yeast-bp", prepared("yeast-bp"))):
        found = lnpc.evaluate(data, variants).metrics["map"][: len(variants)]
        columns.append([title, *(f"{value:.3f} ({value / found[0]:.1%})" for value in found)])
    header, *rows = zip(["MAP", *variants], *columns, strict=True)
    print_table(header, rows)


if __name__ == "__main__":
    sections = {
        section.__name__: section
        for section in (funcat, go, lnpc_method, logistic, networks, later, further, ablation)
    }
    for chosen in sys.argv[1:] or sections:
        sections[chosen]()
