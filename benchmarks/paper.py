"""Rebuild Tables 1 to 3 and Figures 1 to 3 of Wang, Huang and Ding (IJCAI 2013).

Usage: python benchmarks/paper.py [-n NETWORK -a FUNCAT [--scheme FILE]] [-o FOLDER]

Without -n it uses yeast-physical and yeast-mixed from LNPC_DATA. The tables are printed as Markdown, and
the figures are saved in the folder.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import polars as pl
from common import data_folder, prepared_files, print_table, run_command

import lnpc
from lnpc.methods import chi_square
from lnpc.methods.lnpc import fit as fit_lnpc

CELL_FATE = "40"

# From the paper: Table 1's class sizes, and the precision and F1 of Tables 2 and 3, rounded.
PUBLISHED_SIZES = {
    "01": 1397, "02": 336, "10": 981, "11": 1009, "12": 476, "14": 1125, "16": 1019, "18": 246, "20": 995,
    "30": 231, "32": 515, "34": 446, "38": 59, "40": 268, "41": 67, "42": 827, "43": 437,
}  # fmt: skip
TABLE_2 = [
    ("majority", "top3", 0.301, 0.286),
    ("iterative-majority", "top3", 0.309, 0.217),
    ("chi-square", "top3", 0.138, 0.073),
    ("functional-flow", "share", 0.180, 0.182),
    ("lnpc", "balanced", 0.492, 0.437),
    ("lnpc", "f1", None, None),
    ("chi-square, unsigned", "top3", None, None),
    *(
        (method, "f1", None, None)
        for method in ("majority", "iterative-majority", "chi-square", "functional-flow")
    ),
    ("naive", "f1", None, None),
    ("degree", "f1", None, None),
]
TABLE_3 = [
    ("lnp", "balanced", 0.332, 0.362),
    ("lnpc", "balanced", 0.488, 0.425),
    ("lnpc, constant W_L", "balanced", None, None),
    *((method, "f1", None, None) for method in ("lnp", "lnpc", "lnpc, constant W_L")),
]
VARIANTS = {
    "chi-square, unsigned": partial(chi_square.fit, signed=False),
    "lnpc, constant W_L": partial(fit_lnpc, constant_affinity=True),
}
PAPER_RULES = "majority=top3,iterative-majority=top3,chi-square=top3,functional-flow=share"
SIX_METHODS = "lnpc,lnp,majority,iterative-majority,chi-square,functional-flow"


def label(method, rule):
    return f"{method} ({rule})"


def evaluate(data):
    rows = [(method, rule) for method, rule, *_ in TABLE_2 + TABLE_3]
    methods = {label(method, rule): VARIANTS.get(method, method) for method, rule in rows}
    return lnpc.evaluate(data, methods, boundary={label(method, rule): rule for method, rule in rows})


def class_names(scheme):
    lines = Path(scheme).read_text(encoding="latin-1").splitlines() if scheme else []
    pairs = (line.split(maxsplit=1) for line in lines if line[:2].isdigit())
    return {code: " ".join(name.split()).capitalize().replace(" dna ", " DNA ") for code, name in pairs}


def print_classes(sets, names):
    print("\nTable 1: the proteins in each class")
    sizes = [dict(zip(data.terms, data.term_sizes.tolist(), strict=True)) for data in sets.values()]
    codes = sorted(set(PUBLISHED_SIZES).union(*sizes))
    rows = (
        [code, names.get(code, ""), *(own.get(code, 0) for own in (PUBLISHED_SIZES, *sizes))]
        for code in codes
    )
    print_table(("Class", "Name", "Paper", *sets), rows)


def print_results(title, table, results):
    def cells(method, rule):
        for result in results.values():
            row = result.metrics.filter(method=label(method, rule)).row(0, named=True)
            yield f"{row['precision']:.3f} / {row['f1']:.3f} / {row['map']:.3f}"

    print(f"\n{title}: precision / F1 / average precision, as means over classes and five folds")
    rows = (
        [method, rule, f"{precision:.3f} / {f1:.3f}" if f1 else "", *cells(method, rule)]
        for method, rule, precision, f1 in table
    )
    print_table(("Method", "Boundary", "Paper", *results), rows)


def print_margins(results):
    def cells(versus, metric):
        for result in results.values():
            pair = {label("lnpc", "f1"), label(*versus)}
            row = result.differences.filter(
                pl.col("method").is_in(pair), pl.col("versus").is_in(pair), metric=metric
            )
            sign = 1 if row["method"].item() == label("lnpc", "f1") else -1
            low, middle, high = sorted(
                sign * value for value in row.select("low", "difference", "high").row(0)
            )
            yield f"{middle:+.3f} ({low:+.3f} to {high:+.3f})"

    print("\nThe lead of lnpc (f1), with paired 95% intervals")
    pairs = [(row[:2], "f1") for row in TABLE_2[:4]] + [
        ((m, "f1"), "map") for m in ("lnp", "lnpc, constant W_L")
    ]
    print_table(("Over", "Metric", *results), ([label(*pair[0]), pair[1], *cells(*pair)] for pair in pairs))


def draw_overlap(data, path):
    labels = data.labels.toarray()
    with_fate = labels[labels[:, data.terms.index(CELL_FATE)] > 0].sum(axis=0)
    figure, axes = plt.subplots(figsize=(8, 4), layout="constrained")
    axes.bar_label(axes.bar(data.terms, with_fate))
    axes.set(
        xlabel="FunCat class",
        ylabel="Proteins",
        title="Figure 1: the classes of the proteins in Cell Fate (40)",
    )
    figure.savefig(path)


def draw_correlations(data, path):
    labels = data.labels.toarray()
    figure, panels = plt.subplots(1, 2, figsize=(14, 6), layout="constrained")
    for axes, coding, vectors in zip(
        panels, ("±1, as used", "0 and 1"), (2 * labels - 1, labels), strict=True
    ):
        units = vectors / np.linalg.norm(vectors, axis=0)
        figure.colorbar(axes.imshow(units.T @ units))
        axes.set_xticks(range(len(data.terms)), data.terms)
        axes.set_yticks(range(len(data.terms)), data.terms)
        axes.set_title(f"Labels of {coding}")
    figure.suptitle("Figure 2: the cosine similarity C between FunCat classes (Eq. 11)")
    figure.savefig(path)


def draw_by_class(result, path):
    figure, grid = plt.subplots(2, 2, figsize=(14, 7), layout="constrained", sharey=True)
    places = np.arange(len(result.data.terms))
    for row, rule in zip(grid, ("balanced", "f1"), strict=True):
        for axes, metric in zip(row, ("precision", "f1"), strict=True):
            for offset, method in ((-0.2, "lnp"), (0.2, "lnpc")):
                values = result.by_term.filter(method=label(method, rule))[metric].fill_null(0)
                axes.bar(places + offset, values, 0.4, label=method.upper())
            axes.set_xticks(places, result.data.terms)
            axes.set(xlabel="FunCat class", ylabel=metric.capitalize(), title=f"Boundary: {rule}")
    grid[1, 1].legend()
    figure.suptitle("Figure 3: LNP and LNPC in each class")
    figure.savefig(path)


def print_class_counts(results):
    def wins(result, rule, metric):
        first, second = (result.by_term.filter(method=label(m, rule))[metric] for m in ("lnpc", "lnp"))
        return f"{(first > second).sum()} of {len(first)}"

    print("\nFigure 3 in numbers: the classes in which LNPC is ahead of LNP")
    cases = ("balanced", "precision"), ("balanced", "f1"), ("f1", "f1"), ("f1", "average_precision")
    print_table(
        ("Boundary", "Metric", *results), ([*c, *(wins(r, *c) for r in results.values())] for c in cases)
    )


def print_command_times(files):
    def row(name, network, annotations):
        with tempfile.TemporaryDirectory() as folder:
            inputs = "-n", network, "-a", annotations, "--level", 1, "--min-proteins", 1
            settings = "--method", SIX_METHODS, "--boundary", PAPER_RULES
            seconds, gigabytes = run_command("evaluate", *inputs, *settings, "-o", folder)
            f1 = dict(pl.read_csv(Path(folder) / "metrics.tsv", separator="\t").select("method", "f1").rows())
        return name, seconds, gigabytes, f1["lnpc"], max(f1[method] for method, *_ in TABLE_2[:4])

    print("\n`lnpc evaluate` with the paper's six methods and five folds, as a whole command")
    header = (
        "Set",
        "Seconds",
        "Peak GB",
        "F1 of lnpc (f1)",
        "Best F1 of the four baselines (the paper's rules)",
    )
    print_table(header, (row(name, *pair) for name, pair in files.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("-n", "--network")
    parser.add_argument("-a", "--annotations", help="FunCat annotations, of any depth")
    parser.add_argument("--scheme", help="the FunCat scheme, for the names of the classes")
    parser.add_argument("-o", "--output", type=Path, default=Path(tempfile.gettempdir()) / "lnpc-paper")
    arguments = parser.parse_args()
    if bool(arguments.network) != bool(arguments.annotations):
        parser.error("give both -n and -a, or neither")
    if arguments.network:
        files, scheme = {"given": (arguments.network, arguments.annotations)}, arguments.scheme
    else:
        files = {name: prepared_files(name) for name in ("yeast-physical", "yeast-mixed")}
        scheme = data_folder() / "yeast-funcat" / "funcat-2.1_scheme"

    sets = {name: as_in_the_paper(lnpc.load(*pair, level=1, min_proteins=1)) for name, pair in files.items()}
    for name, data in sets.items():
        print(f"{name}: {data!r}")
    print_classes(sets, class_names(scheme))
    results = {name: evaluate(data) for name, data in sets.items()}
    print_results("Table 2", TABLE_2, results)
    print_results("Table 3", TABLE_3, results)
    print_margins(results)
    print_class_counts(results)
    print_command_times(files)
    arguments.output.mkdir(parents=True, exist_ok=True)
    for name, result in results.items():
        draw_overlap(result.data, arguments.output / f"{name}-figure-1.png")
        draw_correlations(result.data, arguments.output / f"{name}-figure-2.png")
        draw_by_class(result, arguments.output / f"{name}-figure-3.png")
    print(f"\nThe figures are in {arguments.output}")


def as_in_the_paper(data):
    """The paper's classes, and the largest connected component of the proteins that have one."""
    data = data.select_terms(np.flatnonzero(np.isin(data.terms, list(PUBLISHED_SIZES))))
    if CELL_FATE not in data.terms:
        raise SystemExit("These are not yeast's FunCat annotations: no protein is in class 40, Cell Fate.")
    data = among(data, np.flatnonzero(data.labels.sum(axis=1)))
    return among(data, np.flatnonzero(data.graph.components == np.bincount(data.graph.components).argmax()))


def among(data, rows):
    return lnpc.Dataset(
        data.adjacency[rows][:, rows], data.labels[rows], np.array(data.proteins)[rows], data.terms
    )


if __name__ == "__main__":
    main()
