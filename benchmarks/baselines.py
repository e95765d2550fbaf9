"""`genemania` and `sinksource` against plain SciPy solutions of their equations, and every baseline's time.

Usage: python benchmarks/baselines.py [DATA SET]
"""

import sys

import numpy as np
from common import prepared, print_table, timed
from scipy import sparse
from scipy.sparse.linalg import cg

import lnpc

SAMPLED_TERMS = 200
TOLERANCE = 1e-4  # lnpc's own, on the same right-hand sides
OTHERS = "majority", "chi-square", "hopfield", "functional-flow", "iterative-majority", "fs-weight"


def plain_genemania(data):
    """Returns a function from a term's labels and a tolerance to its scores."""
    scaling = sparse.diags_array(data.adjacency.sum(axis=1) ** -0.5)
    normalised = scaling @ data.adjacency @ scaling
    matrix = (sparse.diags_array(1 + normalised.sum(axis=1)) - normalised).tocsr()

    def solve(labels, tolerance):
        signs = np.where(data.annotated, 2 * labels - 1, (2 * labels[data.annotated] - 1).mean())
        # For y + 1, as lnpc does. On y itself the tolerance is met sooner, with most terms' scores unsettled.
        return converged(*cg(matrix, signs + 1, rtol=tolerance)) - 1

    return solve


def plain_sinksource(data):
    free = np.flatnonzero(~data.annotated)
    links = data.adjacency[free]
    matrix = (sparse.diags_array(links.sum(axis=1) / 0.95) - links[:, free]).tocsr()
    jacobi = sparse.diags_array(1 / matrix.diagonal())

    def solve(labels, tolerance):
        scores = labels.copy()
        scores[free] = converged(*cg(matrix, links @ labels, rtol=tolerance, M=jacobi))
        return scores

    return solve


def converged(solution, status):
    if status:
        sys.exit("SciPy did not converge")
    return solution


def best_of_three(work):
    return min(timed(work)[0] for _ in range(3))


def compare(data, method, plain):
    terms = np.random.default_rng(0).permutation(len(data.terms))[:SAMPLED_TERMS]
    labels = data.label_block(terms).T.astype(np.float64, order="C")
    scores, solve = lnpc.score(data, method)[:, terms].T, plain(data)
    exact = np.array([solve(column, 1e-10) for column in labels])
    errors = [abs(found - exact).max() for found in ([solve(column, TOLERANCE) for column in labels], scores)]
    if errors[1] > 0.01:
        sys.exit(f"{method} is {errors[1]} from the solution of its equation")
    theirs = (
        best_of_three(lambda: [solve(column, TOLERANCE) for column in labels]) / len(terms) * len(data.terms)
    )
    fresh = [lnpc.Dataset(data.adjacency, data.labels) for _ in range(3)]  # with no set-up kept
    ours = best_of_three(lambda: lnpc.score(fresh.pop(), method))
    return method, *(f"{error:.0e}" for error in errors), theirs, ours, f"{theirs / ours:.1f}"


def main(name="human-all"):
    data = prepared(name)
    print(f"{name}: {data!r}. SciPy's time is scaled up from {SAMPLED_TERMS} terms, without its set-up.")
    plain = {"genemania": plain_genemania, "sinksource": plain_sinksource}
    header = "Method", "SciPy's worst error", "lnpc's", "SciPy, term by term (s)", "lnpc (s)", "Times faster"
    print_table(header, (compare(data, *item) for item in plain.items()))
    for method in OTHERS:
        lnpc.score(lnpc.example(100, 4), method)  # compile
    print_table(
        ("Method", "Every term (s)"), ((m, timed(lambda m=m: lnpc.score(data, m))[0]) for m in OTHERS)
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
