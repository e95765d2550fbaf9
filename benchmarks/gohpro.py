"""The six tasks of GOHPro (Hu and Zhao 2025), with the labels of all test proteins hidden at once.

    python benchmarks/gohpro.py [yeast-bp yeast-mf yeast-cc human-bp human-mf human-cc]

lnpc gets GOHPro's own network, domains and complexes, and no sequences.
"""

from argparse import ArgumentParser

import numpy as np
import polars as pl
from common import benchmark_table, label_matrix, predicted_matrix, print_table, with_proteins

import lnpc

# GOHPro's program lets each test protein see the others' labels. This is its Fmax when rerun without them.
GOHPRO_HIDDEN = {
    "yeast-bp": 0.245,
    "yeast-mf": 0.316,
    "yeast-cc": 0.162,
    "human-bp": 0.128,
    "human-mf": 0.329,
    "human-cc": 0.206,
}
THRESHOLDS = 1000


def load(species, labels):
    """The training labels as they stand, and the network among the task's proteins."""
    links = benchmark_table(f"gohpro/{species}.network.tsv.gz")
    links = links.filter(pl.all_horizontal(pl.all().is_in(labels["protein"].implode())))
    return lnpc.load(
        with_proteins(links, labels["protein"]),
        labels.filter(split="train").drop("split"),
        ontology="none",
        min_proteins=1,
        domains={
            kind: benchmark_table(f"gohpro/{species}.{kind}.tsv.gz") for kind in ("domains", "complexes")
        },
    )


def micro_fmax(truth, scores):
    """The best F1 of all cells together, at even steps between the lowest score and the highest."""
    thresholds = np.linspace(scores.min(), scores.max(), THRESHOLDS)
    called, right = (len(own) - np.sort(own).searchsorted(thresholds) for own in (scores, scores[truth]))
    return float(np.max(2 * right / (called + truth.sum())))


def measure(task):
    species, aspect = task.split("-")
    labels = benchmark_table(f"gohpro/{task}.cafa3.labels.tsv.gz")
    terms = benchmark_table(f"gohpro/{task}.cafa3.terms.tsv.gz")["term"]
    tested = labels.filter(split="test")["protein"].unique().sort()
    data = load(species, labels)
    truth, scores = label_matrix(labels, tested, terms).ravel(), predicted_matrix(data, tested, terms).ravel()
    published = benchmark_table("gohpro/published.tsv").filter(species=species, aspect=aspect)
    fmax_of = dict(zip(published["method"], published["fmax"].cast(float), strict=True))
    fmax, peers = micro_fmax(truth, scores), (fmax_of["DeepGO-SE"], GOHPRO_HIDDEN[task])
    frequencies = label_matrix(labels, labels.filter(split="train")["protein"].unique(), terms).mean(axis=0)
    naive = micro_fmax(truth, np.tile(frequencies, len(tested)))
    return task, fmax, *peers, f"{fmax / max(peers):.2f}", fmax_of["GOHPro"], naive


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(GOHPRO_HIDDEN))
    options = parser.parse_args()
    peers = "DeepGO-SE", "GOHPro, test labels hidden", "Ratio to the better", "GOHPro as published"
    print_table(
        ("Task", "lnpc", *peers, "Term frequency"),
        (measure(task) for task in options.tasks),
    )
