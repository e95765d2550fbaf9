"""CAFA's metrics by `lnpc evaluate --truth` and by `cafaeval`, on the same files, as whole commands.

Usage: python benchmarks/cafa.py [DATA SET]

The predictions are held-out `genemania` probabilities for every annotated protein. The ontology is cut down
to the data set's terms and their ancestors, which favours cafaeval: its time grows with the unused terms.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from common import data_folder, prepared_files, print_table, run_command, run_python

import lnpc
from lnpc.base.threads import thread_count
from lnpc.evaluation.ancestry import information_accretion
from lnpc.io.ontology import read_ontology

SPACES = {"P": "biological_process", "F": "molecular_function", "C": "cellular_component"}
CAFAEVAL = """
import sys, warnings
from cafaeval.evaluation import cafa_eval
warnings.simplefilter("ignore")
ontology, predictions, truth, information, threads, output = sys.argv[1:]
cafa_eval(ontology, predictions, truth, ia=information, n_cpu=int(threads))[0].to_csv(output)
"""


def write_ontology(ontology, terms, path):
    with path.open("w") as file:
        for i in ontology.with_ancestors(np.array([ontology.position[term] for term in terms])):
            file.write(
                f"[Term]\nid: {ontology.terms[i]}\nname: x\nnamespace: {SPACES[ontology.aspects[i]]}\n"
            )
            file.writelines(f"is_a: {ontology.terms[parent]}\n" for parent in ontology.parents[[i]].indices)
            file.write("\n")


def write_task(name, folder):
    """Plain files without headers, as CAFA has them."""
    ontology = read_ontology(data_folder() / "go" / "go-basic.obo.gz")
    data = lnpc.load(*prepared_files(name), ontology, min_proteins=1)
    lnpc.evaluate(data, ["genemania"], folds=2, scores_to=folder / "scores")
    write_ontology(ontology, data.terms, folder / "go.obo")
    annotated = [data.annotated_in[aspect].sum() for aspect in data.aspects]
    bits = information_accretion(data.labels, data.hierarchy, annotated)
    scores, truth = (
        pl.read_csv(folder / "scores" / f"{n}.tsv.gz", separator="\t") for n in ("genemania", "truth")
    )
    (folder / "predictions").mkdir()
    tables = {
        "predictions/tool.tsv": scores.select("protein", "term", "probability"),
        "truth.tsv": truth,
        "ia.tsv": pl.DataFrame({"term": data.terms, "bits": bits}),
    }
    for file, table in tables.items():
        table.write_csv(folder / file, separator="\t", include_header=False, float_precision=3)
    print(f"{name}: {len(scores):,} predictions on {data!r}")


def main(name="human-all"):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_task(name, folder)
        ontology, predictions, truth, bits = (
            folder / n for n in ("go.obo", "predictions", "truth.tsv", "ia.tsv")
        )
        options = "--ontology", ontology, "--truth", truth, "--information", bits, "-o", folder / "out"
        ours = min(
            run_command("evaluate", "--predictions", predictions / "tool.tsv", *options) for _ in range(2)
        )
        theirs = run_python(
            "-c", CAFAEVAL, ontology, predictions, truth, bits, thread_count(), folder / "all.csv"
        )
        found = pl.read_csv(folder / "out" / "metrics.tsv", separator="\t").with_columns(
            ns=pl.col("aspect").replace(SPACES)
        )
        wanted = pl.read_csv(folder / "all.csv").group_by("ns").agg(pl.max("f", "f_w"), pl.min("s_w"))
    both = found.join(wanted, on="ns")
    error = abs(
        both.select("fmax", "weighted_fmax", "smin").to_numpy() / both.select("f", "f_w", "s_w").to_numpy()
        - 1
    ).max()
    if len(both) != len(wanted) or error > 1e-5:
        sys.exit(f"the two disagree:\n{both}")
    rows = [("cafaeval", theirs[0], "1.0"), ("lnpc", ours[0], f"{theirs[0] / ours[0]:.1f}")]
    print_table(("Tool", "Seconds", "Times faster"), rows)
    print(f"\nFmax, weighted Fmax and Smin agree to a relative {error:.0e}, in {len(both)} aspects.")


if __name__ == "__main__":
    main(*sys.argv[1:])
