"""What the benchmarks share: the data folder, clocks, and Markdown tables."""

import gzip
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl
from scipy import sparse

import lnpc
from lnpc.evidence import Embeddings, Homology

Result = TypeVar("Result")

EXPERIMENTAL = "EXP,IDA,IMP,IGI,IEP,HTP,HDA,HMP,HGI,HEP,TAS,IC"
NETWORK_OF = {
    "yeast-physical": "yeast-physical",
    "yeast-mixed": "yeast-mixed",
    "cascade-1": "cascade",
    "cascade-2": "cascade",
    "cascade-3": "cascade",
    "yeast-bp": "yeast-string",
    "human-bp": "human",
    "human-all": "human",
}


def data_folder() -> Path:
    if "LNPC_DATA" not in os.environ:
        sys.exit("Set LNPC_DATA to the folder of data sets that docs/benchmarks.md describes.")
    return Path(os.environ["LNPC_DATA"])


def prepared_files(name: str) -> tuple[Path, Path]:
    folder = data_folder() / "prepared"
    return folder / f"{NETWORK_OF[name]}.network.tsv.gz", folder / f"{name}.labels.tsv.gz"


def prepared(name: str) -> lnpc.Dataset:
    """A prepared set with all its terms, as they are listed."""
    return lnpc.load(*prepared_files(name), min_proteins=1)


def published_yeast(links: Path | None = None, **options: Any) -> lnpc.Dataset:
    """STRING's, SGD's and GO's files as they come."""
    folder = data_folder() / "yeast-go"
    return lnpc.load(
        links or folder / "4932.protein.physical.links.detailed.v12.0.txt.gz",
        folder / "sgd.gaf.gz",
        data_folder() / "go/go-basic.obo.gz",
        [folder / "4932.protein.aliases.v12.0.txt.gz", folder / "SGD_features.tab.gz"],
        **options,
    )


def sequences_of(organism: str) -> dict[str, str]:
    """Yeast's by ORF, or human's by Entrez gene: the first of a gene's accessions that the proteome holds."""
    with gzip.open(data_folder() / f"sequences/{organism}.fasta.gz", "rt") as file:
        records = (record.partition("\n") for record in file.read()[1:].split("\n>"))
    by_name = {header.split()[0]: "".join(lines.split()).upper().rstrip("*") for header, _, lines in records}
    if organism == "yeast":
        return by_name
    by_accession = {name.split("|")[1]: sequence for name, sequence in by_name.items()}
    genes = pl.read_csv(data_folder() / "human/entrez-uniprot.tsv.gz", separator="\t", infer_schema=False)
    return {gene: by_accession[name] for gene, name in reversed(genes.rows()) if name in by_accession}


def with_evidence(data: lnpc.Dataset, evidence: dict[str, lnpc.Evidence]) -> lnpc.Dataset:
    """The same labels, with just this evidence."""
    about_terms = {"aspects": data.aspects, "annotated": data.annotated_in, "hierarchy": data.hierarchy}
    return lnpc.Dataset(None, data.labels, data.proteins, data.terms, evidence=evidence, **about_terms)


def sequence_evidence(sequences: Sequence[str]) -> dict[str, lnpc.Evidence]:
    embeddings = Embeddings.of_sequences(sequences)
    return {"embedding": embeddings, "homology": Homology.by_alignment(embeddings)}


def benchmark_table(name: str) -> pl.DataFrame:
    """A table of a published benchmark. Every cell stays text, as FunCat's codes and Entrez ids must."""
    return pl.read_csv(data_folder() / "benchmarks" / name, separator="\t", infer_schema=False)


def with_proteins(links: pl.DataFrame, proteins: pl.Series) -> pl.DataFrame:
    """The links, and one from each of these proteins to itself, which keeps it in the data without any."""
    return pl.concat([links, pl.DataFrame(dict.fromkeys(links.columns, proteins.unique().sort()))])


def label_matrix(labels: pl.DataFrame, proteins: Sequence[str], terms: Sequence[str]) -> np.ndarray:
    """Whether each of these proteins has each of these terms."""
    places = labels.select(
        pl.col(column).cast(pl.Enum(names), strict=False).to_physical()
        for column, names in (("protein", proteins), ("term", terms))
    )
    matrix = np.zeros((len(proteins), len(terms)), bool)
    matrix[*places.drop_nulls().to_numpy().T] = True
    return matrix


def predicted_matrix(data: lnpc.Dataset, proteins: Sequence[str], terms: Sequence[str]) -> np.ndarray:
    """`predict` for a benchmark's test proteins and terms, none of which may be left out.

    A protein that lnpc could not be told of gets each term's frequency. A term without an example gets 0.
    """
    assert not set(proteins) & set(np.compress(data.annotated, data.proteins)), "a test label was given"
    result = lnpc.predict(data, new_functions=False)  # further functions concern only annotated proteins
    padded = np.pad(np.vstack([result.probabilities, data.base_rates], dtype=np.float32), ((0, 0), (0, 1)))
    rows, columns = (
        pl.Series(wanted).replace_strict(known, range(len(known)), default=-1)
        for wanted, known in ((proteins, data.proteins), (terms, data.terms))
    )
    return padded[np.ix_(rows, columns)]


def write_files(folder: Path, name: str, data: lnpc.Dataset) -> tuple[str | Path, ...]:
    """Write a network and its labels; return the command's words for them."""
    proteins, terms = pl.Series(data.proteins), pl.Series(data.terms)
    first, second, weights = sparse.find(sparse.triu(data.adjacency))
    rows, columns = data.labels.nonzero()
    tables = {
        "network": {"a": proteins.gather(first), "b": proteins.gather(second), "weight": weights},
        "labels": {"protein": proteins.gather(rows), "term": terms.gather(columns)},
    }
    for kind, table in tables.items():
        pl.DataFrame(table).write_csv(folder / f"{name}.{kind}.tsv", separator="\t", include_header=False)
    return "-n", folder / f"{name}.network.tsv", "-a", folder / f"{name}.labels.tsv"


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def run_python(*words: Any) -> tuple[float, float]:
    """Run Python in a new process; return its seconds and peak gigabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, words)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {words}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9


def run_command(*words: Any) -> tuple[float, float]:
    """Run `lnpc` in a new process; return its seconds and peak gigabytes."""
    return run_python("-m", "lnpc", *words)


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print each row as soon as it is ready."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
