"""Every method, command and public function on inputs of awkward shapes, to find the slowest corner.

Usage: python benchmarks/everywhere.py [methods] [commands] [functions] [SHAPE ...]
"""

import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from common import prepared, print_table, run_command, timed, write_files
from scipy import sparse

import lnpc
from lnpc.methods import METHODS
from lnpc.runs import open_run, save_prediction


def chains():
    """Four chains of 5,000 proteins, with functions that run along them."""
    size, random = 20_000, np.random.default_rng(0)
    links = sparse.diags_array(np.arange(1, size) % 5000 > 0, offsets=1, dtype=float)
    labels = np.eye(64)[random.integers(64, size=size // 20).repeat(20)] * (random.random((size, 1)) < 0.7)
    return lnpc.Dataset(links, labels, [f"P{row}" for row in range(size)], [f"T{term}" for term in range(64)])


SHAPES = {
    "tiny": lambda: lnpc.example(60, 5),
    "yeast": lambda: prepared("yeast-physical"),
    "dense": lambda: lnpc.example(6000, 200, mean_degree=300, seed=1),
    "sparse": lambda: lnpc.example(8000, 200, mean_degree=1.5, seed=2),
    "chains": chains,
    "one-term": lambda: lnpc.example(20_000, 1, seed=3),
    "20000-terms": lambda: lnpc.example(3000, 20_000, seed=4),
    "human": lambda: prepared("human-all"),
}
YEAST_ONLY = "iterative-majority", "hopfield", "logistic"


@cache
def shape(name):
    return SHAPES[name]()


def methods(name, folder):
    """Seconds for `lnpc.score`."""
    for method in (name for name in METHODS if name != "homology"):
        wanted = name in ("tiny", "yeast") or method not in YEAST_ONLY
        data = lnpc.Dataset(shape(name).adjacency, shape(name).labels)  # with no set-up kept
        yield method, timed(lambda: lnpc.score(data, method))[0] if wanted else None  # noqa: B023


def commands(name, folder):
    """Seconds for each command, with the default method; `evaluate` has two folds, and `lnpc` on human."""
    data, out = shape(name), folder / name
    inputs = *write_files(folder, name, data), "--min-proteins", 1
    (folder / "genes.txt").write_text("\n".join(gene_list(data)))
    yield "--help", run_command("--help")[0]
    yield "demo", run_command("demo", "-o", out / "demo")[0] if name == "tiny" else None
    yield "inspect", run_command("inspect", *inputs)[0]
    yield "predict", run_command("predict", *inputs, "-o", out / "run")[0]
    yield "explain", run_command("explain", out / "run", gene_list(data)[0])[0]
    yield "candidates", run_command("candidates", out / "run", data.terms[0])[0]
    chosen = ("--method", "lnpc") if name == "human" else ()
    yield "evaluate", run_command("evaluate", *inputs, *chosen, "--folds", 2, "-o", out / "evaluation")[0]
    yield "rank", run_command("rank", *inputs[:2], "--genes", folder / "genes.txt", "-o", out / "rank")[0]


def functions(name, folder):
    """Seconds for each function, with the method `lnpc` where there is a choice."""
    _, network, _, labels = write_files(folder, name, shape(name))
    seconds, data = timed(lambda: lnpc.load(network, labels, min_proteins=1))
    yield "load", seconds
    seconds, result = timed(lambda: lnpc.predict(data, "lnpc"))
    yield "predict", seconds
    yield "to_frame", timed(result.to_frame)[0]
    yield "save_prediction", timed(lambda: save_prediction(result, folder / name / "saved"))[0]
    yield "open_run", timed(lambda: open_run(folder / name / "saved").data)[0]
    yield "explain", timed(lambda: lnpc.explain(folder / name / "saved", gene_list(data)[0]))[0]
    yield "candidates", timed(lambda: lnpc.candidates(result, data.terms[0]))[0]
    yield "rank", timed(lambda: lnpc.rank(data, gene_list(data), method="lnpc"))[0]
    yield "evaluate", timed(lambda: lnpc.evaluate(data, "lnpc", folds=2))[0]


def gene_list(data):
    linked = data.labels.multiply((data.graph.degrees > 0)[:, None]).T.tocsr()
    return [data.proteins[row] for row in linked[[np.argmax(linked.sum(axis=1))]].nonzero()[1][:30]]


def main(words):
    sections = [section for section in (methods, commands, functions) if section.__name__ in words]
    names = [name for name in SHAPES if name in words] or list(SHAPES)
    with tempfile.TemporaryDirectory() as scratch:
        for section in sections or (methods, commands, functions):
            list(section("tiny", Path(scratch)))  # compile
            columns = [dict(section(name, Path(scratch))) for name in names]
            rows = ([f"`{key}`", *(f"{c[key]:.2f}" if c[key] else "" for c in columns)] for key in columns[0])
            print_table((section.__doc__, *names), rows)


if __name__ == "__main__":
    main(sys.argv[1:])
