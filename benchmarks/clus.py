"""The yeast `seq` sets of Clus, as split for C-HMCNN: fit on `train` and `valid`, and score `test`.

    python benchmarks/clus.py [funcat] [go] [--network]

lnpc gets the proteome's sequences and, with --network, `yeast-string` too.
"""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from common import benchmark_table, data_folder, label_matrix, predicted_matrix, prepared_files, print_table
from sklearn.metrics import average_precision_score

import lnpc

C_HMCNN = {"funcat": 0.292, "go": 0.446}  # from the README of its repository
ROOTS = ["root", "GO:0003674", "GO:0005575", "GO:0008150"]


def as_obo(hierarchy):
    """One ontology without aspects, since the benchmark counts every missing label as a negative."""
    return "format-version: 1.2\n" + "".join(
        f"\n[Term]\nid: {term}\n" + "".join(f"is_a: {parent}\n" for parent in parents if parent not in ROOTS)
        for term, parents in hierarchy.group_by("child", maintain_order=True).agg("parent").rows()
    )


def load(labels, hierarchy, with_network):
    with TemporaryDirectory() as folder:
        ontology = Path(folder, "hierarchy.obo")
        ontology.write_text(as_obo(hierarchy))
        return lnpc.load(
            prepared_files("yeast-bp")[0] if with_network else None,
            labels,
            ontology,
            sequences=data_folder() / "sequences/yeast.fasta.gz",
            min_proteins=1,
        )


def measure(name, with_network):
    proteins, labels, hierarchy = (
        benchmark_table(f"clus-yeast/{name}.{table}.tsv.gz") for table in ("proteins", "labels", "hierarchy")
    )
    hierarchy = hierarchy.filter(~pl.col("child").is_in(ROOTS))
    terms = hierarchy["child"].unique().sort()
    tested, training = (
        proteins.filter((pl.col("split") == "test") == own)["protein"] for own in (True, False)
    )
    data = load(labels.filter(pl.col("protein").is_in(training.implode())), hierarchy, with_network)
    truth, scores = label_matrix(labels, tested, terms), predicted_matrix(data, tested, terms)
    frequencies = np.broadcast_to(label_matrix(labels, training, terms).mean(axis=0), truth.shape)
    own, naive = (average_precision_score(truth.ravel(), some.ravel()) for some in (scores, frequencies))
    named = tested.is_in(data.proteins).to_numpy()
    of_named = average_precision_score(truth[named].ravel(), scores[named].ravel())
    return name, own, C_HMCNN[name], naive, f"{of_named:.3f} ({named.sum():,} of {len(tested):,})"


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(C_HMCNN))
    parser.add_argument("--network", action="store_true")
    options = parser.parse_args()
    print_table(
        ("Set", "lnpc", "C-HMCNN", "Term frequency", "lnpc, on the test proteins that it knows"),
        (measure(name, options.network) for name in options.sets),
    )
