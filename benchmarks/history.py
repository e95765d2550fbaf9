"""Back-tests: train on older annotations, and see what came true of the default probabilities.

Usage: python benchmarks/history.py [test] [sequences] [fit]

The GAFs are cut at a PubMed number, and lnpc is told no date. `fit` gives the constants of
lnpc/calibration/population.py.
"""

import gzip
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import (
    EXPERIMENTAL,
    data_folder,
    prepared_files,
    print_table,
    sequence_evidence,
    sequences_of,
    with_evidence,
)

import lnpc
from lnpc.calibration.population import FITTED_FROM, Shift
from lnpc.evaluation import cafa
from lnpc.evaluation.trials import later_trial

TESTS = [("yeast", "P", 20), ("human", "P", 0), ("yeast", "F", 20), ("ecoli", "P", 20)]
# Each with its weight. No history of yeast's or human's processes enters the fit for first functions.
FOR_FIRST = {
    **{("ecoli", aspect, cut): 1 for aspect, cut in (("P", 15), ("P", 20), ("F", 15))},
    **{("yeast", aspect, cut): 0.5 if aspect == "C" else 1 for aspect in "FC" for cut in (15, 20)},
    ("human", "F", 0): 1,
}
# What a protein gains depends on how long one waits, so these are the shorter waits.
FOR_FURTHER = {
    **dict.fromkeys(
        [("yeast", "P", 20), ("yeast", "P", 25), ("human", "P", 0), ("ecoli", "P", 15), ("ecoli", "P", 20)], 1
    ),
    **dict.fromkeys([("yeast", "F", 20), ("yeast", "C", 20), ("human", "F", 0)], 0.4),
}
BINS = (0.1, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 1.01)
LEAST_PAIRS, RARE = 200, 0.01


def history(organism, aspect, millions):
    """The earlier data set and the later one."""
    folder = data_folder()

    def load(annotations, least):
        if organism == "ecoli":
            links = folder / "ecoli/511145.protein.physical.links.full.v12.0.txt.gz"
            aliases = folder / "ecoli/511145.protein.aliases.v12.0.txt.gz"
        else:
            links, aliases = prepared_files(f"{organism}-bp")[0], None
        options = {"aspect": aspect, "min_proteins": least} | ({"evidence": EXPERIMENTAL} if millions else {})
        return lnpc.load(links, annotations, folder / "go/go-basic.obo.gz", aliases, **options)

    if organism == "human":
        earlier, later = (folder / f"human/go-experimental-{date}.tsv.gz" for date in ("2015-07", "2018-10"))
        return load(earlier, 10), load(later, 1)
    later = folder / ("yeast-go/sgd.gaf.gz" if organism == "yeast" else "ecoli/ecoli.gaf.gz")
    with tempfile.TemporaryDirectory() as scratch, gzip.open(later, "rt") as lines:
        papers = ((line, re.search(r"PMID:(\d+)", line)) for line in lines)
        kept = (
            line for line, paper in papers if line[0] == "!" or (paper and int(paper[1]) < millions * 1e6)
        )
        (earlier := Path(scratch, "earlier.gaf")).write_text("".join(kept))
        return load(earlier, 10), load(later, 1)


def cohorts(data, later, population):
    """For the proteins that gained a first label, and then a further one: what was said, and the truth."""
    result = lnpc.predict(data, population=population)
    stated = result.expected_precision, result.further_precision
    for case, precision in zip(later_trial(data, later).cases, stated, strict=True):
        probabilities = case.cut(result.probabilities) * (case.known.toarray() == 0)
        yield case, precision, probabilities, case.cut(result.calls), case.truth.toarray()


def gaps(probabilities, truth):
    chosen = ((probabilities >= low) & (probabilities < high) for low, high in BINS)
    return " ".join(
        f"{probabilities[pairs].mean() - truth[pairs].mean():+.2f}" if pairs.sum() >= LEAST_PAIRS else "–"
        for pairs in chosen
    )


def test(histories=TESTS, *, with_sequences=False):
    def rows():
        for organism, aspect, millions in histories:
            data, later = history(organism, aspect, millions)
            if with_sequences:
                by_name = sequences_of(organism)
                more = sequence_evidence([by_name.get(protein, "") for protein in data.proteins])
                data = with_evidence(data, dict(data.evidence) | more)
            for case, stated, probabilities, calls, truth in cohorts(data, later, "unstudied"):
                rare = data.base_rates < RARE
                curve = cafa.curve(cafa.above_lowest_threshold(probabilities), case.truth, np.ones(len(rare)))
                errors = gaps(probabilities, truth), gaps(probabilities[:, rare], truth[:, rare])
                figures = stated, float(truth[calls].mean()), *errors, cafa.best_of(curve)["fmax"]
                yield f"{organism} {aspect}", case.cohort, len(case.rows), *figures

    print_table(
        ("History", "Cohort", "Proteins", "Stated", "Observed", "Gaps by bin", "Rare terms", "Fmax"), rows()
    )


def sequences():
    test(TESTS[:2], with_sequences=True)


def fit():
    pairs = [], []
    for key in FOR_FIRST | FOR_FURTHER:
        data, later = history(*key)
        found = cohorts(data, later, "typical")
        for own, weights, (_, _, probabilities, _, truth) in zip(
            pairs, (FOR_FIRST, FOR_FURTHER), found, strict=True
        ):
            rows, terms = np.nonzero(probabilities >= FITTED_FROM)
            weight = np.full(len(rows), 1e4 * weights.get(key, 0) / len(rows))
            own.append([probabilities[rows, terms], data.priors[terms], truth[rows, terms], weight])
    shifts = (Shift.fit(*np.hstack(own))[:3] for own in pairs)
    rows = ((name, *shift) for name, shift in zip(("first", "further"), shifts, strict=True))
    print_table(("Functions", "Intercept", "Slope", "Slope on the base rate"), rows)


if __name__ == "__main__":
    for chosen in sys.argv[1:] or ("test", "sequences"):
        {"test": test, "sequences": sequences, "fit": fit}[chosen]()
