"""The report's size and time to interactive, the time of `lnpc explain`, and how faithful its evidence is.

    python benchmarks/report.py [human] [large] [faithful] [--method NAME]

It needs `chromium` on PATH.
"""

import shutil
import statistics
import tempfile
from argparse import ArgumentParser
from functools import partial
from pathlib import Path

import numpy as np
from common import prepared, print_table, run_command, timed
from playwright.sync_api import sync_playwright

import lnpc
from lnpc.methods import DEFAULT_METHOD, ensemble
from lnpc.prediction.shortlist import shortlist
from lnpc.report import prediction_page
from lnpc.runs import save_prediction

REPEATS = 3
TYPE_AND_TIME = """(text) => {
  const box = document.getElementById("search"), start = performance.now();
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  return performance.now() - start;
}"""


def browser_seconds(path, query):
    """From asking for the file until the first explanation is drawn, and then for a first search."""
    with sync_playwright() as playwright:
        browser, times = playwright.chromium.launch(executable_path=shutil.which("chromium")), []
        for _ in range(REPEATS):
            page = browser.new_page()
            page.goto(path.as_uri())
            ready = page.wait_for_selector("body[data-ready]").get_attribute("data-ready")
            times.append((int(ready) / 1000, page.evaluate(TYPE_AND_TIME, query) / 1000))
            page.close()
    return np.median(times, axis=0)


def page_and_explain(name, data, method):
    prediction = lnpc.predict(data, method)
    answers = shortlist(prediction, 10)
    with tempfile.TemporaryDirectory() as folder:
        run = save_prediction(prediction, folder)
        writing, page = timed(lambda: prediction_page(prediction, answers, run.record))
        protein = run.predictions.filter("called")["protein"][0]
        ready, search = browser_seconds(Path(folder) / "report.html", protein)
        explaining = statistics.median(run_command("explain", folder, protein)[0] for _ in range(REPEATS))
    measures = {
        "Megabytes of report.html": len(page.encode()) / 1e6,
        "Seconds to write it": writing,
        "Seconds until it is interactive": ready,
        "Seconds for a search": search,
        "Seconds for `lnpc explain`": explaining,
    }
    print_table([f"{name}, {method}", "Measured"], measures.items())


def human(method):
    page_and_explain("human-all", prepared("human-all"), method)


def large(method):
    page_and_explain("Synthetic, 200,000 × 1,000", lnpc.example(200_000, 1000, mean_degree=35), method)


def faithful(method):
    hide_contributors(method, method)
    if method == "ensemble":  # whose combiner is trained anew by each fit, which adds noise
        hide_contributors(
            "its linear estimate", partial(ensemble.fit, without=("votes", "correlation", "combiner"))
        )


def hide_contributors(name, method, proteins=60, hidden=3):
    """Hide the top contributors of many predictions at once, or as many of their other neighbours."""
    whole, random = prepared("yeast-bp"), np.random.default_rng(0)
    data = whole.hide(random.random(len(whole.proteins)) < 0.2)
    prediction, scores = lnpc.predict(data, method), lnpc.score(data, method)
    firsts = (
        prediction.to_frame(1, ~data.annotated)
        .filter("called", rank=1)
        .sample(fraction=1, shuffle=True, seed=0)
    )
    cells, choices = [], []
    for protein, term in firsts.select("protein", "term").rows():
        (case,) = lnpc.explain(prediction, protein, term, contributors=hidden).terms
        row, column = data.proteins.index(protein), data.terms.index(term)
        top = [data.proteins.index(one.protein) for one in case.contributors]
        others = np.setdiff1d(data.adjacency[[row]].indices, top)
        pools = top, np.intersect1d(others, data.members[[column]].indices), others[data.annotated[others]]
        if min(map(len, pools)) >= hidden:
            cells.append((row, column))
            choices.append([random.permutation(pool)[:hidden] for pool in pools])
        if len(cells) == proteins:
            break
    at = tuple(np.transpose(cells))
    falls = [
        scores[at] - lnpc.score(data.hide(np.ravel(rows)), method)[at] for rows in zip(*choices, strict=True)
    ]
    names = "Top contributors", "Other partners with the term", "Other annotated partners"
    rows = [
        (name, f"{fall.mean():.3g}", f"{(falls[0] > fall).mean():.0%}" * (fall is not falls[0]))
        for name, fall in zip(names, falls, strict=True)
    ]
    print_table(
        [
            f"{hidden} hidden for each of {len(cells)} yeast-bp calls: {name}",
            "Mean fall of the score",
            "Top contributors' fall is larger",
        ],
        rows,
    )


if __name__ == "__main__":
    parts = {"human": human, "large": large, "faithful": faithful}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["human", "faithful"])
    parser.add_argument("--method", default=DEFAULT_METHOD)
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options.method)
