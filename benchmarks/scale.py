"""Whole runs of `predict`: on the human proteome, and on generated networks up to ten times its size.

Usage: python benchmarks/scale.py [human] [large] [evidence]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from common import prepared, prepared_files, print_table, run_command, run_python, timed, write_files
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


WITH_EVERY_KIND = """
import sys, numpy as np, lnpc
from scipy import sparse
from lnpc.evidence import Domains, Features

size, random = int(sys.argv[1]), np.random.default_rng(0)
data = lnpc.example(size, 1000, mean_degree=35, sequences=True)
families = sparse.csgraph.connected_components(data.evidence["homology"].neighbours)[1] // 3
membership = sparse.csr_array((np.ones(size), (np.arange(size), families)))
expression = data.labels @ random.normal(size=(1000, 50)) + 3 * random.normal(size=(size, 50))
domains = Domains(membership, list(map(str, range(membership.shape[1]))))
more = {"domains": domains, "expression": Features(expression)}
data = lnpc.Dataset(None, data.labels, evidence=data.evidence | more, hierarchy=data.hierarchy)
lnpc.runs.save_prediction(lnpc.predict(data), sys.argv[2])
"""


def evidence(folder):
    """A network, ready embeddings, hits, domains and expression. The time includes generating them."""
    runs = [
        (size, *run_python("-c", "import lnpc.runs" + WITH_EVERY_KIND, size, folder / "out"))
        for size in (50_000, 200_000)
    ]
    print_table(
        ("Proteins", "Seconds", "Peak GB"), ((f"{n:,}", f"{s:.0f}", f"{peak:.1f}") for n, s, peak in runs)
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        run_command("demo", "-o", Path(scratch) / "demo")  # so that no timed run compiles
        for chosen in sys.argv[1:] or ["large", "human"]:
            {"human": human, "large": large, "evidence": evidence}[chosen](Path(scratch))
