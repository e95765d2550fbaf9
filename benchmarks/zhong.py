"""The gene-level tasks of Zhong and others (2025): each term is a two-class problem of its own.

    python benchmarks/zhong.py [go] [go-after-2024] [omim] [--annotations] [--every 1]

lnpc gets the `human` network and the proteome's sequences and, with --annotations, the GO annotations of
2022 too. With --every N, each Nth term is run, and the published means are of those same terms.
"""

from argparse import ArgumentParser

import numpy as np
import polars as pl
from common import benchmark_table, data_folder, prepared_files, print_table, with_proteins
from sklearn.metrics import average_precision_score, roc_auc_score

import lnpc

TASKS = "go", "go-after-2024", "omim"
PEERS = {"ProtT5": "T5", "Mashup": "MASHUP", "GenePT": "GENEPT-MODEL3"}


def load(with_annotations):
    folder = data_folder()
    links = pl.read_csv(prepared_files("human-all")[0], separator="\t", has_header=False, infer_schema=False)
    annotations = folder / "human/entrez-go.tsv.gz", folder / "go/go-basic.obo.gz"
    return lnpc.load(
        with_proteins(links, benchmark_table("zhong-2025/common-genes.tsv.gz")["gene"]).rows(),
        *annotations if with_annotations else (),
        aliases=folder / "human/entrez-uniprot.tsv.gz",
        sequences=folder / "sequences/human.fasta.gz",
    )


def measure_term(data, genes):
    """AUROC and average precision on the holdout.

    Terms cannot share a fit, as a gene that is held out for one may be a training gene for another.
    """
    row = pl.col("gene").replace_strict(data.proteins, range(len(data.proteins)))
    genes = genes.with_columns(row=row, positive=pl.col("label") == "1")
    training = genes.filter(pl.col("split").str.starts_with("fold"))
    holdout = genes.filter(split="holdout")
    labels = data.mask_of(training.filter("positive")["row"])[:, None]
    scores = lnpc.score(data.with_labels(labels, annotated=data.mask_of(training["row"])))[holdout["row"], 0]
    return roc_auc_score(holdout["positive"], scores), average_precision_score(holdout["positive"], scores)


def with_error(differences):
    return f"{differences.mean():+.3f} ± {differences.std(ddof=1) / len(differences) ** 0.5:.3f}"


def measure(data, task, every):
    splits = benchmark_table(f"zhong-2025/{task}.splits.tsv.gz")
    terms = splits["term"].unique().sort()
    chosen = terms.gather_every(every)
    auroc, precision = np.transpose([measure_term(data, splits.filter(term=term)) for term in chosen])
    published = benchmark_table("zhong-2025/published-per-term.tsv.gz").filter(task=task).sort("term")
    published = published.filter(pl.col("term").is_in(chosen.implode()))
    peers = [published.filter(method=method)["auroc"].cast(float).to_numpy() for method in PEERS.values()]
    cells = (f"{peer.mean():.3f} ({with_error(auroc - peer)})" for peer in peers)
    return task, f"{len(chosen)} of {len(terms)}", auroc.mean(), *cells, precision.mean()


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*")
    parser.add_argument("--annotations", action="store_true")
    parser.add_argument("--every", type=int, default=1)
    options = parser.parse_args()
    if options.annotations and "go" in options.tasks:
        parser.error("the annotations hold the answers to the task `go`")
    data = load(options.annotations)
    tasks = options.tasks or [task for task in TASKS if task != "go" or not options.annotations]
    print_table(
        ("Task", "Terms", "lnpc", *(f"{peer} (lnpc's lead)" for peer in PEERS), "lnpc's AUPRC"),
        (measure(data, task, options.every) for task in tasks),
    )
