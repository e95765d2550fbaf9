"""`evaluate` as a whole: its folds, its tables, later annotations and the intervals."""

from functools import partial

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats
from sklearn import metrics

import lnpc
from lnpc.evaluation import intervals
from lnpc.evaluation.measures import METRICS
from lnpc.methods import chi_square
from lnpc.report import evaluation_page


@pytest.fixture(scope="module")
def data():
    return lnpc.example(proteins=300, terms=8)


@pytest.fixture(scope="module")
def result(data):
    return lnpc.evaluate(data, ["genemania", "majority"], folds=3, repeats=2)


def test_the_nulls_stand_beside_the_methods(result):
    assert result.metrics["method"].to_list() == ["genemania", "majority", "naive", "degree"]
    assert result.metrics.null_count().sum_horizontal().item() == 0
    assert result.metrics.filter(method="naive")["auroc"].item() == 0.5


def test_a_fold_equals_the_same_work_done_by_hand(data, result):
    held = data.mask_of(result.folds.filter(repeat=2, fold=3)["protein"])
    training, truth = data.hide(held), data.labels.toarray()[held]
    scores = lnpc.score(training, "genemania")[held]
    prediction = lnpc.predict(training, "genemania", population="typical")
    calls, probabilities = prediction.calls[held], prediction.probabilities[held]
    row = result.by_fold.filter(method="genemania", repeat=2, fold=3).row(0, named=True)
    wanted = {
        "precision": metrics.precision_score(truth, calls, average="macro", zero_division=0),
        "recall": metrics.recall_score(truth, calls, average="macro"),
        "f1": metrics.f1_score(truth, calls, average="macro"),
        "map": metrics.average_precision_score(truth, scores),
        "auroc": metrics.roc_auc_score(truth, scores),
        "micro_ap": metrics.average_precision_score(truth, probabilities, average="micro"),
        "accuracy": np.mean([t[p == p.max()].mean() for t, p in zip(truth, probabilities, strict=True)]),
    }
    assert {name: row[name] for name in wanted} == pytest.approx(wanted)


def test_figures_are_means_over_folds(result):
    folds, row = result.by_fold.filter(method="majority"), result.metrics.filter(method="majority")
    assert len(folds) == 6
    assert (row["f1"].item(), row["f1_sd"].item()) == pytest.approx((folds["f1"].mean(), folds["f1"].std()))


def test_the_breakdowns_cover_everything_once(data, result):
    def own(table):
        return table.filter(method="majority")

    assert own(result.by_term)["positives"].to_list() == data.term_sizes.tolist()
    assert own(result.metrics)["proteins"].item() == data.annotated.sum()
    assert own(result.by_term_size)["terms"].sum() == len(data.terms)
    assert own(result.by_degree)["proteins"].sum() == data.annotated.sum()
    pairs = dict(own(result.reliability).group_by("links").agg(pl.sum("pairs")).rows())
    few = data.annotated & (data.graph.degrees <= 4)
    assert pairs == {"any": 2 * 8 * data.annotated.sum(), "4 or fewer": 2 * 8 * few.sum()}
    assert own(result.curves)["recall"].is_sorted(descending=True)


def test_the_interval_is_the_corrected_t_interval(result):
    first, second = (result.by_fold.filter(method=name)["map"].to_numpy() for name in ("genemania", "naive"))
    error = np.sqrt(np.var(first - second, ddof=1) * (1 / 6 + 1 / 2))
    row = result.differences.filter(method="genemania", versus="naive", metric="map")
    assert row.select("low", "high").row(0) == pytest.approx(
        stats.t.interval(0.95, 5, np.mean(first - second), error)
    )
    assert row["low"].item() > 0


def test_the_jackknife_of_a_mean_is_the_plain_t_interval():
    def table(values):
        rows = [("a", value) for value in values] + [("b", 0.0)] * len(values)
        frame = pl.DataFrame(rows, ["method", "value"], orient="row")
        return frame.select("method", cohort=pl.lit(""), **dict.fromkeys(METRICS, pl.col("value")))

    values = np.random.default_rng(0).random(10)
    found = intervals.by_jackknife(table([values.mean()]), table((values.sum() - values) / 9))
    wanted = stats.t.interval(0.95, 9, values.mean(), stats.sem(values))
    assert found.select("low", "high").row(0) == pytest.approx(wanted)


def test_folds_are_even_seeded_and_the_same_for_any_methods(data, result):
    assert set(result.folds.group_by("repeat", "fold").len()["len"]) == {data.annotated.sum() // 3}
    assert not result.folds.filter(repeat=1)["fold"].equals(result.folds.filter(repeat=2)["fold"])
    again = lnpc.evaluate(data, "majority", folds=3, repeats=2)
    assert_frame_equal(again.metrics, result.metrics[1:])
    assert not lnpc.evaluate(data, [], folds=3, repeats=2, seed=1).folds.equals(result.folds)


def test_methods_take_their_own_names_settings_and_boundaries(data):
    methods = {"vote": "majority", "wide": partial(chi_square.fit, radius=2), "top": "majority"}
    found = lnpc.evaluate(data, methods, folds=2, boundary={"top": "top3"})
    assert list(found.boundaries.values()) == ["f1", "f1", "top3", "f1", "f1"]
    assert found.metrics["map"][0] == found.metrics["map"][2]
    assert found.metrics["f1"][0] != found.metrics["f1"][2]


def test_a_protein_is_scored_only_in_its_annotated_aspects(data):
    labels = data.labels.toarray()
    both = lnpc.Dataset(
        data.graph, np.hstack([labels, labels * (np.arange(300) < 150)[:, None]]), aspects="P" * 8 + "C" * 8
    )
    found = lnpc.evaluate(both, [], folds=2)
    scored = found.reliability.filter(method="naive", links="any")["pairs"].sum()
    assert scored == 8 * (both.annotated_in["P"].sum() + both.annotated_in["C"].sum())
    assert found.metrics["fmax"][0] == pytest.approx(found.by_aspect.filter(method="naive")["fmax"].mean())


def test_a_gene_list_is_scored_against_its_background(data):
    term = data.term_sizes.argmin()
    found = lnpc.evaluate(lnpc.Dataset(data.graph, data.labels[:, [term]]), ["sinksource"], folds=3)
    assert found.metrics.filter(method="naive")["map"].item() == pytest.approx(
        data.term_sizes[term] / 300, abs=0.02
    )
    assert found.metrics["auroc"][0] > 0.65


def test_later_scores_only_new_pairs_in_two_cohorts(data):
    labels, leaf = data.labels.toarray(), data.term_sizes.argmin()
    earlier = labels * (np.arange(300) >= 50)[:, None]
    earlier[:200, leaf] = 0
    training = lnpc.Dataset(data.graph, earlier, data.proteins, data.terms, hierarchy=data.hierarchy)
    backwards = lnpc.Dataset(np.zeros((300, 300)), labels[::-1, ::-1], data.proteins[::-1], data.terms[::-1])
    found = lnpc.evaluate(training, ["genemania"], later=backwards)

    new, probabilities = labels > earlier, lnpc.predict(training, "genemania").probabilities
    for cohort, rows in [
        ("no earlier label", ~training.annotated),
        ("some earlier label", training.annotated),
    ]:
        scored = (rows & new.any(axis=1))[:, None] & (earlier == 0)
        assert set(found.metrics.filter(cohort=cohort)["proteins"]) == {scored.any(axis=1).sum()}
        wanted = metrics.average_precision_score(new[scored], probabilities[scored])
        assert found.metrics.filter(method="genemania", cohort=cohort)["micro_ap"].item() == pytest.approx(
            wanted
        )
    margins = found.differences.filter(metric="micro_ap", method="genemania")
    assert ((margins["low"] < margins["difference"]) & (margins["difference"] < margins["high"])).all()
    assert_frame_equal(found.metrics, lnpc.evaluate(training, ["genemania"], later=labels).metrics)


def test_two_annotated_proteins_are_enough():
    found = lnpc.evaluate(lnpc.Dataset(np.eye(3, k=1), np.eye(3, 2)), ["majority"], folds=2)
    assert found.metrics["map"].is_null().all()  # one protein a fold cannot be ranked
    assert found.metrics["fmax"].is_not_null().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "at least 2"),
        ({"folds": 1000}, "number 240"),
        ({"folds": 2.5}, "folds"),
        ({"repeats": 0}, "repeats"),
        ({"seed": -1}, "seed"),
        ({"methods": ["best"]}, "no method 'best'"),
        ({"methods": [chi_square.fit]}, "a name"),
        ({"boundary": "high"}, "no boundary"),
        ({"boundary": {"lnp": "zero"}}, "not among"),
        ({"later": "later.tsv"}, "lnpc.load"),
        ({"later": np.zeros((300, 8))}, "add no label"),
        ({"later": np.ones((3, 8))}, "shape"),
        ({"later": np.ones((300, 8)), "repeats": 2}, "one split"),
    ],
)
def test_bad_requests_are_refused(data, options, message):
    with pytest.raises(lnpc.InputError, match=message):
        lnpc.evaluate(data, **{"methods": ["majority"], **options})


@pytest.mark.parametrize("seed", range(6))
def test_small_ragged_data_gives_whole_tables_and_a_page(seed):
    """Aspects that few proteins have, terms that all or none have, and proteins without links."""
    rng = np.random.default_rng(seed)
    labels = rng.random((12, 5)) < [0.6, 0.3, 0, 0.1, 0.15]
    labels[:3, 0] = True
    data = lnpc.Dataset(rng.random((12, 12)) < 0.02 * seed, labels, aspects="PPPFC")
    for options in ({"folds": 3}, {"later": rng.random(labels.shape) < 0.2}):
        found = lnpc.evaluate(data, ["majority"], **options)
        assert found.metrics["fmax"].is_between(0, 1).all(ignore_nulls=False)
        assert "majority" in evaluation_page(found, {})


def test_methods_are_named_as_on_the_command_line_and_functions_need_a_name(data):
    assert list(lnpc.evaluate(data, "degree, majority", folds=2).boundaries) == [
        "degree",
        "majority",
        "naive",
    ]
    for unnamed in (print, [print]):
        with pytest.raises(lnpc.InputError, match="give each function a name"):
            lnpc.evaluate(data, unnamed)
