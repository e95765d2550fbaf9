"""Whole runs of `predict`: on the human proteome, and on generated networks up to ten times its size.

Usage: python benchmarks/scale.py [human] [large]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from common import prepared, prepared_files, print_table, run_command, timed, write_files
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

import lnpc

LOGISTIC_TERMS = 100


def logistic_seconds(data):
    """For every term, scaled up from a sample. One BLAS thread is its fastest setting."""
    rows, terms = np.flatnonzero(data.annotated), np.random.default_rng(0).permutation(len(data.terms))
    training, labels = data.adjacency[rows], data.label_block(terms[:LOGISTIC_TERMS])[rows].T
    with threadpool_limits(1):
        seconds, _ = timed(
            lambda: [
                LogisticRegression(max_iter=1000).fit(training, y).predict_proba(data.adjacency)
                for y in labels
            ]
        )
    return seconds * len(data.terms) / LOGISTIC_TERMS


def human(folder):
    network, labels = prepared_files("human-all")
    rows = []
    for method in ("lnpc", "ensemble"):
        seconds, peak = run_command(
            "predict", "-n", network, "-a", labels, "--method", method, "-o", folder / method
        )
        rows.append((f"`lnpc predict --method {method}`", seconds, f"{peak:.1f}"))
    data = prepared("human-all")
    rows.append(("`lnpc.predict(data)`", timed(lambda: lnpc.predict(data))[0], ""))
    peer = logistic_seconds(data)
    rows.append(("scikit-learn's logistic regression, term by term", peer, ""))
    print_table(
        ("human-all", "Seconds", "Peak GB", "Times faster"),
        ((title, f"{seconds:.1f}", peak, f"{peer / seconds:.1f}") for title, seconds, peak in rows),
    )


def large(folder):
    sizes = 50_000, 200_000
    inputs = [write_files(folder, str(size), lnpc.example(size, 1000, mean_degree=35)) for size in sizes]

    def rows():
        for method in ("lnpc", "ensemble"):
            runs = [
                run_command("predict", *words, "--method", method, "-o", folder / "out") for words in inputs
            ]
            cells = (f"{seconds:.0f} s, {peak:.1f} GB" for seconds, peak in runs)
            yield method, *cells, f"{runs[1][0] / runs[0][0] / 4:.2f}"

    header = (
        "Method",
        "50,000 proteins, 875,000 links",
        "200,000 and 3.5 million",
        "Growth in time ÷ in links",
    )
    print_table(header, rows())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        run_command("demo", "-o", Path(scratch) / "demo")  # so that no timed run compiles
        for chosen in sys.argv[1:] or ["large", "human"]:
            {"human": human, "large": large}[chosen](Path(scratch))
