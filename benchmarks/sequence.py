"""Accuracy with sequences, beside DiamondScore on real DIAMOND hits, in five folds.

Usage: python benchmarks/sequence.py [yeast-P] [yeast-F] [human-P] [human-F]
"""

import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from common import (
    EXPERIMENTAL,
    data_folder,
    prepared,
    prepared_files,
    print_table,
    sequence_evidence,
    sequences_of,
    with_evidence,
)
from scipy import sparse

import lnpc
from lnpc.core.folds import FEW_LINKS
from lnpc.evaluation import cafa
from lnpc.evaluation.by_term import ranking_quality
from lnpc.evaluation.folds import make_folds
from lnpc.evidence import Homology

ANNOTATIONS = {"yeast": "yeast-go/sgd.gaf.gz", "human": "human/entrez-go.tsv.gz"}


def labelled(organism, aspect):
    if aspect == "P":
        return prepared(f"{organism}-bp")
    files = data_folder() / ANNOTATIONS[organism], data_folder() / "go/go-basic.obo.gz"
    data = lnpc.load(prepared_files(f"{organism}-bp")[0], *files, evidence=EXPERIMENTAL, aspect=aspect)
    return lnpc.Dataset(data.graph, data.labels, data.proteins, data.terms)  # like the prepared sets


@cache
def diamond(sequences):
    """All against all, as `diamond blastp --sensitive -e 0.001` finds them."""
    with tempfile.TemporaryDirectory() as folder:
        fasta, table = Path(folder, "proteins.fasta"), Path(folder, "hits.tsv")
        fasta.write_text("".join(f">{row}\n{own}\n" for row, own in enumerate(sequences) if own))
        options = [
            "--sensitive",
            "--quiet",
            "-e",
            "0.001",
            "--outfmt",
            "6",
            "qseqid",
            "sseqid",
            "bitscore",
            "pident",
            "qcovhsp",
        ]
        subprocess.run(["diamond", "blastp", "-q", fasta, "-d", fasta, "-o", table, *options], check=True)
        queries, targets, bits, identity, coverage = pl.read_csv(
            table, separator="\t", has_header=False, infer_schema_length=None
        )
    measures = bits.to_numpy(), identity.to_numpy() / 100, coverage.to_numpy() / 100
    return Homology(len(sequences), queries.to_numpy(), targets.to_numpy(), *measures)


def figures(data, method, folds, few):
    """The means over folds of MAP, of Fmax, and of MAP among the proteins with few links."""
    found = []
    for fold in np.unique(folds[folds > 0]):
        hidden, training = folds == fold, data.hide(folds == fold)
        if method == "homology":
            scores = lnpc.score(training, method)[hidden]
        else:
            scores = lnpc.predict(training, population="typical", new_functions=False).probabilities[hidden]
        truth = sparse.csr_array(data.labels[hidden], dtype=bool)
        curve = cafa.curve(cafa.above_lowest_threshold(scores), truth, np.ones(len(data.terms)))
        whole, poor = (
            np.nanmean(ranking_quality(scores[rows], truth[rows])[0])
            for rows in (hidden[hidden], few[hidden])
        )
        found.append((whole, cafa.best_of(curve)["fmax"], poor))
    return np.mean(found, axis=0).tolist()


def rows(name):
    organism, aspect = name.split("-")
    data, by_name = labelled(organism, aspect), sequences_of(organism)
    sequences = tuple(by_name.get(protein, "") for protein in data.proteins)
    network, sequence = dict(data.evidence), sequence_evidence(sequences)
    variants = {
        "network and sequence": network | sequence,
        "sequence": sequence,
        "DiamondScore": {"hits": diamond(sequences)},
    }
    if organism == "yeast":  # human takes seven times as long
        shuffled = sequence_evidence(
            np.random.default_rng(0).permutation(np.array(sequences, object)).tolist()
        )
        variants |= {"network": network, "network and shuffled sequences": network | shuffled}
    folds = make_folds(with_evidence(data, network | sequence), 5, 1, None, 0)[0]
    for title, evidence in variants.items():
        method = "homology" if title == "DiamondScore" else "ensemble"
        yield (
            name,
            title,
            *figures(with_evidence(data, evidence), method, folds, data.graph.degrees <= FEW_LINKS),
        )


if __name__ == "__main__":
    names = sys.argv[1:] or ["yeast-P", "yeast-F", "human-P", "human-F"]
    print_table(
        ("Set", "Evidence", "MAP", "Fmax", "MAP, four links or fewer"),
        (row for name in names for row in rows(name)),
    )
