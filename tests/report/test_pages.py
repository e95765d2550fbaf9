"""The reports, in headless Chromium."""

import numpy as np
import polars as pl
import pytest

import lnpc
from lnpc.report import evaluation_page, explorer
from lnpc.runs import save_prediction

HOSTILE = [
    "<script>alert(1)</script>",
    "</script><img src=x onerror=alert(2)>",
    '"><svg onload=alert(3)>',
    "{{ 7*7 }} <!-- &amp; \u2028",
]
ROWS = "#prediction-table tbody tr"


@pytest.fixture(scope="module")
def data():
    """Named like yeast, with two networks and two aspects."""
    plain = lnpc.example(proteins=400, terms=24)
    return lnpc.Dataset(
        {"physical": plain.adjacency, "genetic": lnpc.example(400, 3, mean_degree=2, seed=1).adjacency},
        plain.labels,
        [f"YAL{row:03}W" for row in range(400)],
        [f"GO:{column:07}" for column in range(24)],
        aspects="P" * 18 + "C" * 6,
        symbols=[f"GEN{row}" for row in range(400)],
        term_names=plain.term_names,
    )


@pytest.fixture(scope="module")
def run(data, tmp_path_factory):
    return save_prediction(lnpc.predict(data), tmp_path_factory.mktemp("report"))


def saved(folder, data, method, **options):
    return save_prediction(lnpc.predict(data, method), folder, **options).folder / "report.html"


def evaluated(folder, data, **options):
    path = folder / "evaluation.html"
    path.write_text(evaluation_page(lnpc.evaluate(data, folds=2, **options), {}), "utf-8")
    return path


def column(page, style):
    return page.locator(f"{ROWS} .{style} > span:not(.bar), {ROWS} .{style} button > span").all_inner_texts()


def test_the_summary_and_figures_come_from_the_run(visit, run):
    page = visit(run.folder / "report.html")
    leads = page.locator(".lead b").all_inner_texts()
    assert leads == ["400", f"{run.record['counts']['calls']:,}", f"{run.record['expected_precision']:.0%}"]
    assert f"of {len(run.predictions):,} predictions" in page.inner_text("#prediction-table .pager")
    assert page.locator(".chart svg[role=img] :is(polyline, .dots)").count() >= 7
    assert f"{run.record['network_weights']['genetic']:.0%}" in page.inner_text(
        "tr:has(th:text-is('genetic'))"
    )


def test_search_finds_whole_names_and_words(visit, run):
    page = visit(run.folder / "report.html")
    page.fill("#search", "gen3")
    assert set(column(page, "protein")) == {"GEN3"}
    page.fill("#search", "GO:0000002")
    assert set(column(page, "term")) == {"synthetic function 3"}
    term = run.predictions.filter(symbol="GEN399")["term"][0]
    page.fill("#search", f"al399 {term}")
    assert column(page, "protein") == ["GEN399"]
    page.fill("#search", "nothing like it")
    assert "No prediction" in page.inner_text(ROWS)
    assert page.locator("#explanation").is_hidden()


def test_filters_and_sorting(visit, run):
    page = visit(run.folder / "report.html")
    page.check("#called")
    page.select_option("#aspect", label="Cellular component")
    wanted = run.predictions.filter("called", aspect="C")
    assert f"of {len(wanted):,} predictions" in page.inner_text("#prediction-table .pager")
    page.click("#prediction-table th.measure button")
    shown = [float(text.lstrip("<>")) for text in column(page, "measure")]
    assert shown == pytest.approx(wanted["probability"].top_k(12).sort(descending=True).to_list(), abs=0.011)
    page.click("#prediction-table th.protein button")
    assert column(page, "protein")[0] == wanted.sort("protein")["symbol"][0]


def test_a_click_shows_what_explain_says(visit, run):
    page = visit(run.folder / "report.html")
    for place in (1, 5, 11):
        row = page.locator(ROWS).nth(place)
        row.click()
        protein, term = row.locator("small").all_inner_texts()[:2]
        (case,) = lnpc.explain(run, protein, term).terms
        symbols = [one.symbol for one in case.contributors]
        assert page.locator(".contributors th").all_inner_texts() == symbols != []
        assert page.locator(".neighbourhood .contributor text").all_text_contents() == symbols
        ways = page.locator(".contributors td:last-child").all_inner_texts()
        for way, one in zip(ways, case.contributors, strict=True):
            assert (f"direct [{', '.join(one.networks)}]" in way) == bool(one.networks)
            assert all(f"{own.symbol} [{', '.join(own.networks)}]" in way for own in one.through)
        said = page.inner_text("#explanation")
        assert f"{case.partners_with_term} of {case.annotated_partners}" in said
        assert all(f"{other.both} of {other.among}" in said for other in case.correlated[:2])
    assert page.get_attribute("#explanation a:text('SGD')", "href").endswith(
        f"yeastgenome.org/locus/{protein}"
    )
    assert page.get_attribute("#explanation a:text('QuickGO')", "href").endswith(f"/term/{term}")


def test_the_keyboard_reaches_every_row_and_its_evidence(visit, run):
    page = visit(run.folder / "report.html")
    page.focus("#prediction-table th.measure button")
    for key in ("Tab", *["ArrowDown"] * 12):
        page.keyboard.press(key)
    assert page.inner_text("#prediction-table .pager").startswith("13–24")
    assert page.inner_text("#explanation h3 b") == column(page, "protein")[0]
    page.keyboard.press("Enter")
    assert page.locator("#explanation:focus").count() == 1
    page.keyboard.press("Escape")
    assert page.locator(f"{ROWS}:first-child .pick:focus").count() == 1


def test_choosing_a_function_lists_its_predictions(visit, run):
    page = visit(run.folder / "report.html")
    page.fill("#term-search", "GO:0000016")
    page.click("#term-table tbody tr")
    assert set(column(page, "term")) == {"synthetic function 17"}


def test_hostile_names_stay_text_and_a_phone_needs_no_sideways_scrolling(visit, tmp_path):
    plain = lnpc.example(proteins=200, terms=4)
    names = [f"{HOSTILE[row % 4]}{'W' * 300 * (row % 7 == 0)}{row}" for row in range(200)]
    data = lnpc.Dataset(
        dict.fromkeys(HOSTILE[:2], plain.adjacency),
        plain.labels,
        names,
        HOSTILE,
        aspects=[HOSTILE[1], HOSTILE[2]] * 2,
        term_names=HOSTILE[::-1],
        provenance={"notes": HOSTILE},
    )
    page = visit(saved(tmp_path / "run", data, "lnpc"), width=360)
    page.fill("#search", names[1])
    page.click(ROWS)
    assert page.inner_text("#explanation h3 b") == names[1]
    page.fill("#search", "WWW")
    for opened in (page, visit(evaluated(tmp_path, data, methods=["lnp"]), width=360)):
        assert opened.locator("img, [onload], [onerror]").count() == 0
        assert opened.locator("script").count() == 2
        assert HOSTILE[0] in opened.inner_text("#sources")
        assert opened.evaluate("document.documentElement.scrollWidth") <= 360


def test_what_does_not_fit_is_left_to_the_tables_and_the_page_says_so(visit, data, tmp_path, monkeypatch):
    monkeypatch.setattr(explorer, "MOST_BYTES", 40_000)
    monkeypatch.setattr(explorer, "SOLVER_STEPS", 1e6)
    page = visit(saved(tmp_path, data, "lnpc"))
    assert len(page.text_content("#packed")) <= 40_000
    note = page.inner_text("#left-out")
    assert "for 400 proteins. The others are in predictions.tsv" in note
    assert "only annotated neighbours" in note
    assert "influence on the score" in page.inner_text("#explanation")


def test_other_methods_are_labelled_as_context(visit, data, tmp_path):
    assert "Context:" in visit(saved(tmp_path, data, "majority")).inner_text("#explanation")


@pytest.mark.parametrize("top", [0, 3])
def test_a_tiny_run_has_a_page_too(visit, tmp_path, top):
    data = lnpc.Dataset([[0, 1, 0], [1, 0, 0], [0, 0, 0]], [[1], [0], [0]], ["a", "b", "c"])
    page = visit(saved(tmp_path, data, "lnpc", top=top, proteins=["c"]))
    assert ("No network evidence" if top else "No prediction on this page") in page.inner_text("#predictions")
    assert "nan" not in page.inner_text("main").lower().split()


def test_an_evaluation_sets_the_methods_side_by_side(visit, data, tmp_path):
    result = lnpc.evaluate(data, methods=["degree", "lnpc", "majority"], folds=2)
    (tmp_path / "report.html").write_text(evaluation_page(result, {}), "utf-8")
    page = visit(tmp_path / "report.html")
    ranked = result.metrics.sort("map", descending=True)
    shown = page.locator(".methods td:nth-of-type(1) > span:first-child").all_inner_texts()
    assert shown == [f"{value:.3f}" for value in ranked["map"]]
    assert f"for {ranked['method'][0]}" in page.inner_text(".summary")
    page.fill("#term-search", "GO:0000007")
    values = [float(text) for text in page.locator("#term-table td.number").all_inner_texts()[1:]]
    expected = result.by_term.filter(pl.col("term") == "GO:0000007")["average_precision"]
    assert values == pytest.approx(expected.to_list(), abs=0.006)


def test_an_evaluation_on_later_labels_shows_both_cohorts(visit, tmp_path):
    whole = lnpc.example(proteins=300, terms=12)
    earlier = whole.labels.toarray() * (np.random.default_rng(0).random((300, 12)) < 0.5)
    data = lnpc.Dataset(whole.adjacency, earlier)
    page = visit(evaluated(tmp_path, data, methods=["lnp", "naive"], later=whole.labels))
    assert page.locator(".methods").count() == 2
    before = page.inner_text("#term-table tbody")
    page.select_option("#cohort", index=1)
    assert page.inner_text("#term-table tbody") != before
