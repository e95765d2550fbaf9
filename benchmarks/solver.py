"""`lnp` and `lnpc` against other solvers of the same kind of problem, on every term of a data set.

Usage: python benchmarks/solver.py [DATA SET]
"""

import sys
import warnings

import graphlearning
import numpy as np
from common import prepared, print_table, timed
from scipy import sparse
from scipy.sparse.linalg import cg
from sknetwork.regression import Dirichlet

import lnpc
from lnpc.methods import lnp
from lnpc.methods.lnpc import starting_labels

TOLERANCE = 1e-4
SAMPLED_TERMS = 60
REPEATS = 3


def laplacian_of(data):
    return (sparse.diags_array(data.adjacency.sum(axis=1)) - data.adjacency).tocsr()


def exact_lnpc_product(data, vectors):
    """LNPC's Laplacian times some vectors, with W_L untruncated. Its tiny trace is left in γ's sum."""
    labels, annotated = starting_labels(data), data.annotated[:, None]

    def gram(block):
        by_term = 2 * (labels.T @ block) - block.sum(axis=0)
        return 2 * (labels @ by_term) - by_term.sum(axis=0)

    sums = gram(annotated * gram(np.ones((len(vectors), 1))))
    gamma = data.adjacency.sum() / (sums.sum() * (1 - 1 / len(vectors)))
    return laplacian_of(data) @ vectors + gamma * (sums * vectors - gram(annotated * gram(vectors)))


def worst_residual(products, contrasts):
    return f"{(np.linalg.norm(products - contrasts, axis=0) / np.linalg.norm(contrasts, axis=0)).max():.1e}"


def by_scipy(laplacian, contrasts):
    jacobi = sparse.diags_array(1 / laplacian.diagonal())
    return np.column_stack([cg(laplacian, e, rtol=TOLERANCE, M=jacobi)[0] for e in contrasts.T])


def by_graphlearning(data, terms):
    model, rows = graphlearning.ssl.poisson(sparse.csr_matrix(data.adjacency)), np.flatnonzero(data.annotated)
    return [model.fit(rows, column.astype(int)) for column in data.label_block(terms)[rows].T]


def by_scikit_network(data, terms):
    links = sparse.csr_matrix(data.adjacency)
    seeds = np.where(data.annotated[:, None], data.label_block(terms), -1)
    return [Dirichlet().fit_predict(links, column) for column in seeds.T]


def main(name="human-all"):
    data = prepared(name)
    terms = np.sort(np.random.default_rng(0).permutation(len(data.terms))[:SAMPLED_TERMS])
    contrasts = lnp.fit(data).contrasts(terms).astype(float)
    contrasts -= contrasts.mean(axis=0)  # only rounding; SciPy's singular system needs it exact
    laplacian, scale = laplacian_of(data), len(data.terms) / len(terms)

    def fresh(method):
        return lnpc.score(lnpc.Dataset(data.adjacency, data.labels), method)[:, terms].astype(float)

    contenders = {  # the work, its share of all terms, and the product that checks it
        "LNP by SciPy `cg`, term by term": (lambda: by_scipy(laplacian, contrasts), scale, laplacian.dot),
        "`graphlearning` Poisson learning": (
            lambda: by_graphlearning(data, terms[:10]),
            len(data.terms) / 10,
            None,
        ),
        "scikit-network `Dirichlet`, 10 steps": (lambda: by_scikit_network(data, terms), scale, None),
        '`lnpc.score(data, "lnp")`': (lambda: fresh("lnp"), 1, laplacian.dot),
        '`lnpc.score(data, "lnpc")`': (lambda: fresh("lnpc"), 1, lambda v: exact_lnpc_product(data, v)),
    }
    rounds = [[timed(work) for work, _, _ in contenders.values()] for _ in range(REPEATS)]
    rows = []
    for (title, (_, factor, product)), runs in zip(
        contenders.items(), zip(*rounds, strict=True), strict=True
    ):
        residual = worst_residual(product(runs[0][1]), contrasts) if product else ""
        rows.append((title, factor * min(seconds for seconds, _ in runs), residual))
    print(f"{name}: {data!r}. Best of {REPEATS}; the peers' times are scaled up from a sample of terms.")
    print_table(
        ("Solver", "Seconds", "Worst true residual", "Times faster than SciPy"),
        (
            (title, f"{seconds:.1f}", residual, f"{rows[0][1] / seconds:.1f}")
            for title, seconds, residual in rows
        ),
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # graphlearning's
    main(*sys.argv[1:])
