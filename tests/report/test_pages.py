"""The reports, in headless Chromium."""

import re
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from scipy import sparse

import lnpc
from lnpc.base.wording import some
from lnpc.core.dataset import NO_LINK_SOURCES
from lnpc.evidence import Domains, Features
from lnpc.prediction import answers
from lnpc.report import evaluation_page, explorer
from lnpc.report.trust import trust
from lnpc.runs import save_prediction
from lnpc.runs.summary import summarize
from lnpc.workflows.rank import rank_into

HOSTILE = [
    "<script>alert(1)</script>",
    "</script><img src=x onerror=alert(2)>",
    '"><svg onload=alert(3)>',
    "{{ 7*7 }} <!-- &amp; \u2028",
]
FILE = {
    "role": "network",
    "name": "links.tab3.txt",
    "format": "biogrid",
    "release": "5.0.1",
    "taxon": "559292",
}
ROWS = "#prediction-table tbody tr"
NOTES = "#prediction-table .notes"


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
        synonyms=pl.DataFrame({"protein": ["YAL007W"] * 2, "name": ["OLD7", "GEN8"], "kind": [2, 2]}),
        link_sources=sources_of(plain.adjacency),
        provenance={"files": [FILE], "circular": ["genetic"]},
    )


def sources_of(links):
    first, second = sparse.triu(links).nonzero()
    first, second = np.repeat([first, second], first % 7 + 1, axis=1)
    frame = {"first": first, "second": second, "publication": [f"PMID:{n}" for n in range(len(first))]}
    filled = pl.DataFrame(frame).with_columns(
        network=pl.lit("physical"), experiment=pl.lit("Two-hybrid"), score=None
    )
    return filled.select(NO_LINK_SOURCES.columns).cast(NO_LINK_SOURCES.schema)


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
    assert leads == ["400", f"{run.record['counts']['specific_calls']:,}", "Not stated"]  # circular links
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
    assert "Not in this run" in page.inner_text(NOTES)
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
        assert page.locator(".neighbourhood .contributor text").all_text_contents()[: len(symbols)] == symbols
        ways = page.locator(".contributors td:last-child").all_inner_texts()
        for way, one in zip(ways, case.contributors, strict=True):
            assert (f"direct link [{', '.join(one.networks)}]" in way) == bool(one.networks)
            assert all(f"{own.symbol} [{', '.join(own.networks)}]" in way for own in one.through)
            assert some(one.experiments, 4) in way and some(one.publications, 4) in way
            assert all(f"{name}: {words}" in way for name, words in one.reasons)
            assert bool(one.publications) == ("physical" in one.networks)
        said = page.inner_text("#explanation")
        assert f"{case.partners_with_term} of {case.annotated_partners}" in said
        assert all(f"{other.both} of {other.among}" in said for other in case.correlated[:2])
    assert page.get_attribute("#explanation a:text('SGD')", "href").endswith(
        f"yeastgenome.org/locus/{protein}"
    )
    assert page.get_attribute("#explanation a:text('QuickGO')", "href").endswith(f"/term/{term}")


def test_the_first_screen_names_the_organism_the_sources_and_the_caveats(visit, run):
    page = visit(run.folder / "report.html")
    assert "Saccharomyces cerevisiae" in page.inner_text("h1")
    summary, said = page.inner_text(".summary"), trust(run.record)
    assert "BioGRID 5.0.1" in summary
    assert said.caveats
    for sentence in (*said.sentences, *said.caveats):
        assert sentence in summary and sentence in summarize(run.data, run)
    methods = (run.folder / "methods.txt").read_text()
    assert (
        "(BioGRID 5.0.1)" in methods
        and "Oughtred" in methods
        and "Ashburner" in methods
        and "STRING" not in methods
    )
    assert page.inner_text("#methods").split() == methods.split()


def test_search_takes_aliases_and_lists_and_says_why_it_misses(visit, run):
    page = visit(run.folder / "report.html")
    page.fill("#search", "gen8")  # a protein's own name comes before another's alias
    assert set(column(page, "protein")) == {"GEN8"}
    page.fill("#search", "old7, YAL009W;TP53 gen10")
    assert set(column(page, "protein")) == {"GEN7", "GEN9", "GEN10"}
    assert page.inner_text(NOTES).split("\n\n") == ["old7 is GEN7.", "Not in this run: TP53."]
    uncalled = run.predictions.filter(~pl.col("called").any().over("protein"))["symbol"][0]
    page.fill("#search", uncalled)
    page.check("#called")
    assert f"with all of {uncalled}" in page.inner_text(NOTES)
    assert page.inner_text("#explanation h3") == uncalled
    assert page.locator("#explanation .figures").count() == 0
    page.click(f"{NOTES} button")
    assert not page.is_checked("#called") and set(column(page, "protein")) == {uncalled}


def test_the_address_holds_the_view(visit, run):
    def seen():
        return page.is_checked("#called"), page.input_value("#search"), page.inner_text("#predictions")

    page, views = visit(run.folder / "report.html"), []
    for act in (
        lambda: page.check("#called"),
        lambda: page.type("#search", "gen"),
        lambda: page.click("#prediction-table th.protein button"),
        lambda: page.click("#prediction-table .pager :text('Next')"),
    ):
        views.append(seen())
        act()
    assert page.inner_text("#explanation h3 b") == column(page, "protein")[0]
    page.click("nav a:text('Sources')")
    last = seen()
    page.reload()
    page.wait_for_selector("body[data-ready]")
    assert seen() == last
    for earlier in reversed(views):
        page.go_back()
        page.wait_for_function("location.hash.slice(1) === `${view.values}`")
        assert seen() == earlier != last


def test_a_filtered_list_is_copied_and_downloaded_whole(visit, run):
    page = visit(run.folder / "report.html")
    page.fill("#least", "0.3")
    page.check("#unannotated")
    with page.expect_download() as download:
        page.click("#prediction-table :text('Download')")
    text = download.value.path().read_text()
    taken = pl.read_csv(text.encode(), separator="\t")
    wanted = run.predictions.filter(pl.col("probability") >= 0.3, annotated=False)
    same = "protein", "term", "called", "specific", "evidence"
    assert sorted(taken.select(same).rows()) == sorted(wanted.select(same).rows())
    assert len(taken) > 12
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#prediction-table :text('Copy')")
    page.wait_for_selector("#prediction-table :text('Copied')")
    assert page.evaluate("navigator.clipboard.readText()") == text


def test_a_functions_list_says_where_it_is_cut(visit, run):
    page = visit(run.folder / "report.html")
    page.fill("#search", "GO:0000020")
    page.check("#unannotated")
    every = lnpc.candidates(run, "GO:0000020", top=0, unannotated=True)
    assert column(page, "protein")[0] == every["symbol"][0]
    left_out = every.join(run.predictions, on=["protein", "term"], how="anti")["probability"].max()
    stated = re.search(r"has probability <?(\d\.\d+)", page.inner_text(NOTES))[1]
    assert float(stated) == pytest.approx(left_out, abs=0.011)


def test_the_picture_fills_exactly_the_proteins_that_have_the_function(visit, tmp_path):
    data, small = lnpc.example(proteins=400, terms=24), 0
    page = visit(saved(tmp_path, data, "lnpc"))
    for place in range(12):
        page.locator(ROWS).nth(place).click()
        term = data.term_names.index(column(page, "term")[place])
        members = {data.proteins[row] for row in data.members[[term]].indices}
        filled = set(page.locator(".neighbourhood .contributor title").all_text_contents())
        assert filled <= members and not members & set(page.locator(".partner title").all_text_contents())
        small += len(filled) - page.locator(".contributors tr").count()
    assert small


def test_printing_keeps_columns_and_rows_and_the_dark_theme_is_dark(visit, run):
    page = visit(run.folder / "report.html", width=500)
    page.emulate_media(color_scheme="dark")
    background = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(background) == "rgb(18, 23, 28)"
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(background) == "rgb(255, 255, 255)"
    assert page.locator(ROWS).count() == 300
    assert page.locator("#term-table tbody tr").count() == 24
    assert page.locator("#term-table th:visible").count() == 6
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator(ROWS).count() == 12


def test_a_run_without_a_network_names_each_kind_and_what_it_says(visit, tmp_path):
    plain = lnpc.example(proteins=300, terms=12)
    random, labels = np.random.default_rng(0), plain.labels.toarray()
    evidence = {
        "domains": Domains(labels * (random.random(labels.shape) < 0.6), [f"PF{n}" for n in range(12)]),
        "features": Features(labels + random.normal(size=labels.shape) / 2),
    }
    data = lnpc.Dataset(None, labels, plain.proteins, plain.terms, evidence=evidence).hide(range(60))
    page = visit(saved(tmp_path, data, "ensemble"))
    (case,) = lnpc.explain(tmp_path, column(page, "protein")[0], column(page, "term")[0]).terms
    assert [text.split()[0] for text in page.locator(".kinds li").all_inner_texts()] == [
        name for name, _ in case.evidence
    ]
    said = page.inner_text("#explanation")
    assert "domains: shares PF" in said and "features: similarity 0." in said
    assert page.locator(".neighbourhood .alike").count() > 0
    assert "link" not in said + page.inner_text(".summary") + page.inner_text("#accuracy")


def test_a_gene_list_has_a_picture_candidates_and_enriched_functions(visit, tmp_path):
    plain = lnpc.example(proteins=400, terms=24)
    links = [(plain.proteins[a], plain.proteins[b]) for a, b in zip(*plain.adjacency.nonzero(), strict=True)]
    labels = [(plain.proteins[a], plain.terms[b]) for a, b in zip(*plain.labels.nonzero(), strict=True)]
    genes = [name for name, term in labels if term == plain.terms[23]]
    (tmp_path / "genes.txt").write_text("\n".join(genes))
    settings = {"genes": tmp_path / "genes.txt", "method": "lnpc", "folds": 2, "seed": 0}
    _, ranking, _ = rank_into(tmp_path / "out", {"networks": links, "annotations": labels}, settings)
    page = visit(tmp_path / "out" / "report.html")
    best = ranking.table.filter(note="")["protein"].head(20).to_list()
    assert column(page, "protein") == ranking.table["protein"].head(12).to_list()
    assert page.locator(".subnetwork .subject text").all_text_contents() == best
    assert set(page.locator(".subnetwork .contributor text").all_text_contents()) <= set(genes)
    assert page.inner_text("#term-table tbody td span") == plain.terms[23]
    page.click(f".subnetwork a[data-name={best[3]}]")
    assert page.inner_text("#explanation h3") == best[3]
    (case,) = lnpc.explain(tmp_path / "out", best[3]).terms
    assert (
        page.locator(".contributors th").all_inner_texts() == [one.protein for one in case.contributors] != []
    )
    page.click("#gene-table tbody tr")
    assert "On the list" in page.inner_text(NOTES)
    assert plain.terms[23] in page.inner_text("#explanation .known")


def test_the_paths_of_a_biologist_on_the_publishers_yeast_files(visit, real_data, tmp_path):
    folder = real_data / "yeast-go"
    files = folder / "4932.protein.physical.links.detailed.v12.0.txt.gz", folder / "sgd.gaf.gz"
    aliases = folder / "4932.protein.aliases.v12.0.txt.gz"
    data = lnpc.load(*files, real_data / "go/go-basic.obo.gz", aliases, aspect="P,F")
    page = visit(saved(tmp_path, data, "ensemble"))
    assert "Saccharomyces cerevisiae" in page.inner_text("h1") and "STRING 12.0" in page.inner_text(
        ".summary"
    )
    assert set(page.locator(f"{ROWS} .measure small").all_inner_texts()) == {"called"}
    page.fill("#search", "YKR095W")
    assert set(column(page, "protein")) == {"MLP1"}
    page.fill("#search", "cdk1")
    assert "kinase activity" in page.inner_text("#explanation .known")
    page.fill("#search", "YCR043C glycosylation")
    page.click(f"{ROWS}:has(span:text-is('protein glycosylation'))")
    assert "ANP1" not in page.locator(".partner title").all_text_contents()
    page.fill("#search", "DNA repair")
    page.check("#unannotated")
    best = lnpc.candidates(tmp_path, "DNA repair", top=3, unannotated=True)
    shown = page.locator(f"{ROWS} .protein").all_inner_texts()
    assert all(any(name in text for text in shown[:4]) for name in best["protein"])
    assert len(shown) >= 10 and "This list is cut" in page.inner_text(NOTES)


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
    cells = page.evaluate("names => names.map(asCell)", ["=1", "a\tb", 'say "a"'])
    assert cells == ["'=1", "a\\tb", '"say ""a"""']
    page.fill("#search", "WWW")
    for opened in (page, visit(evaluated(tmp_path, data, methods=["lnp"]), width=360)):
        assert opened.locator("img, [onload], [onerror]").count() == 0
        assert opened.locator("script").count() == 2
        assert HOSTILE[0] in opened.inner_text("#sources")
        assert opened.evaluate("document.documentElement.scrollWidth") <= 360


def test_what_does_not_fit_is_left_to_the_tables_and_the_page_says_so(visit, data, tmp_path, monkeypatch):
    monkeypatch.setattr(explorer, "MOST_BYTES", 80_000)
    monkeypatch.setattr(answers, "SOLVER_STEPS", 1e6)
    page = visit(saved(tmp_path, data, "lnpc"))
    assert len(page.text_content("#packed")) <= 80_000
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
    assert ("No evidence" if top else "No prediction matches") in page.inner_text("#predictions")
    assert "nan" not in page.inner_text("main").lower().split()


def test_an_evaluation_sets_the_methods_side_by_side(visit, data, tmp_path):
    result = lnpc.evaluate(data, methods=["degree", "lnpc", "majority"], folds=2)
    (tmp_path / "report.html").write_text(evaluation_page(result, {}), "utf-8")
    page = visit(tmp_path / "report.html")
    ranked = result.metrics.sort("map", descending=True)
    shown = page.locator(".methods td:nth-of-type(1) > span:first-child").all_inner_texts()
    assert shown == [f"{value:.3f}" for value in ranked["map"]]
    assert f"for {ranked['method'][0]}" in page.inner_text(".summary")
    leads = [float(text) for text in page.locator(".pairs td span").all_inner_texts()]
    assert leads == pytest.approx([a - b for a, b in combinations(ranked["map"], 2)], abs=6e-4)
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


def test_an_address_that_makes_no_sense_still_opens(visit, run):
    page = visit(run.folder / "report.html")
    page.goto(f"{page.url}#least=-3&prediction-row=-9e99&prediction-sort=77&term-row=1e9&search=,;")
    page.wait_for_function("view.get('least')")
    assert page.inner_text("#prediction-table .pager").startswith(f"1–12 of {len(run.predictions):,}")
    page.fill("#search", "nothing")
    with page.expect_download() as download:
        page.click("#prediction-table :text('Download')")
    assert download.value.path().read_text().count("\n") == 1


def test_the_first_screen_states_the_precision(visit, tmp_path):
    result = lnpc.predict(lnpc.example(proteins=400, terms=12), "lnp")
    page = visit(save_prediction(result, tmp_path).folder / "report.html")
    assert page.locator(".lead b").all_inner_texts()[2] == f"{result.expected_precision:.0%}"
