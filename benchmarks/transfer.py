"""Annotating a genome from other organisms, against DIAMOND: `python benchmarks/transfer.py [SECTION ...]`.

The labels are experimental, and the target's are hidden. Needs `diamond` on the PATH.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from common import data_folder, print_table, run_command
from scipy import sparse

import lnpc
from lnpc.evaluation import cafa
from lnpc.evaluation.by_term import ranking_quality
from lnpc.io.sequences import read_fasta

ANNOTATIONS = {
    "yeast": "yeast-go/sgd.gaf.gz",
    "ecoli": "ecoli/ecoli.gaf.gz",
    "human": "human/goa_human.gaf.gz",
}
HEADER = (
    "Target ← references",
    "Aspect",
    "DIAMOND",
    "lnpc",
    "Ratio",
    "Fmax gain",
    "Stated / observed precision",
)


def files(organism: str) -> tuple[Path, Path]:
    return data_folder() / f"sequences/{organism}.fasta.gz", data_folder() / ANNOTATIONS[organism]


def ontology() -> Path:
    return data_folder() / "go/go-basic.obo.gz"


def load(target: Sequence[Any], references: Any, network: Any = None, aspect: str = "F,P,C") -> lnpc.Dataset:
    options: dict[str, Any] = {"references": references, "evidence": "experimental", "aspect": aspect}
    return lnpc.load(network, target[1], ontology(), sequences=target[0], **options)


@cache
def diamond_bits(queries: Sequence[str], targets: Sequence[str]) -> sparse.csr_array:
    with tempfile.TemporaryDirectory() as folder:
        for name, sequences in (("queries", queries), ("targets", targets)):
            Path(folder, name).write_text("".join(f">{n}\n{own}\n" for n, own in enumerate(sequences) if own))
        search = (
            "blastp -q queries -d db --sensitive -e 0.001 -k 100 --outfmt 6 qseqid sseqid bitscore -o hits"
        )
        for command in ("makedb --in targets -d db", search):
            subprocess.run(["diamond", *command.split(), "--quiet"], cwd=folder, check=True)
        rows, columns, bits = pl.read_csv(Path(folder, "hits"), separator="\t", has_header=False)
    return sparse.csr_array(
        (bits.to_numpy(), (rows.to_numpy(), columns.to_numpy())), (len(queries), len(targets))
    )


def accuracy(scores: np.ndarray, truth: sparse.csr_array) -> np.ndarray:
    """Mean average precision and Fmax."""
    scores = np.ascontiguousarray(scores, np.float32)
    curve = cafa.curve(cafa.above_lowest_threshold(scores), truth, np.ones(truth.shape[1]))
    return np.array([np.nanmean(ranking_quality(scores, truth)[0]), cafa.best_of(curve)["fmax"]])


def compare(title: str, data: lnpc.Dataset) -> Iterator[list[str]]:
    """On the references' terms. The peer is DiamondScore, with the term's frequency where there is no hit."""
    references: Any = data.evidence["references"]
    library, result = references._library, lnpc.predict(data.hide(data.annotated))
    bits = diamond_bits(tuple(references._sequences), tuple(library.sequences))
    column_of, called, right = {term: column for column, term in enumerate(data.terms)}, 0, 0
    for aspect in data.annotated_in:
        labels = library.labels[:, own := library.columns(aspect)]
        voters = labels.sum(axis=1) > 0
        # Terms that lnpc rules out for the taxon are left out for the peer too, which helps it.
        possible = np.array([library.terms[column] in references.terms for column in own])
        labels, columns = labels[:, possible], [column_of[library.terms[column]] for column in own[possible]]
        rows = np.flatnonzero(data.labels[:, columns].sum(axis=1))
        truth, totals = data.labels[rows][:, columns], (bits[rows] @ voters)[:, None]
        peer = np.where(
            totals > 0, (bits[rows] @ labels).toarray() / totals.clip(1), labels[voters].mean(axis=0)
        )
        chances, calls = (array[rows][:, columns] for array in (result.probabilities, result.calls))
        theirs, ours, hits = accuracy(peer, truth), accuracy(chances, truth), truth.toarray()[calls]
        called, right = called + len(hits), right + hits.sum()
        pairs = (f"{first:.3f} / {second:.3f}" for first, second in (theirs, ours))
        gains = f"{ours[0] / theirs[0]:.2f}", f"{ours[1] - theirs[1]:+.3f}"
        yield [title, aspect, *pairs, *gains, f"{chances[calls].mean():.2f} / {hits.mean():.2f}"]
    yield [title, "all", "", "", "", "", f"{result.expected_precision:.2f} / {right / called:.2f}"]


def distant() -> Iterator[list[str]]:
    yield from compare("Yeast ← human, E. coli", load(files("yeast"), [files("human"), files("ecoli")]))
    yield from compare("E. coli ← yeast, human", load(files("ecoli"), [files("yeast"), files("human")]))


def network() -> Iterator[list[str]]:
    links = data_folder() / "prepared/yeast-string.network.tsv.gz"
    data = load(files("yeast"), [files("human"), files("ecoli")], links, "F,P")
    yield from compare("Yeast ← human, E. coli, with `yeast-string`", data)
    order = np.random.default_rng(0).permutation(len(data.proteins))
    others = data.without_evidence("network").evidence
    about = {"evidence": others, "aspects": data.aspects, "hierarchy": data.hierarchy}
    shuffled = lnpc.Dataset(data.adjacency[order][:, order], data.labels, data.proteins, data.terms, **about)
    yield from compare("The same, shuffled", shuffled)


def single() -> Iterator[list[str]]:
    yield from compare("Yeast ← E. coli", load(files("yeast"), [files("ecoli")]))
    yield from compare("E. coli ← yeast", load(files("ecoli"), [files("yeast")]))


def halves() -> Iterator[list[str]]:
    for organism, taxon in (("yeast", 559292), ("ecoli", 83333)):
        fasta, annotations = files(organism)
        records = read_fasta(fasta).records.select("protein", "sequence").sort("protein").rows()
        first = np.random.default_rng(0).random(len(records)) < 0.5
        target, reference = (
            {f"{name} OX={taxon}": own for (name, own), kept in zip(records, half, strict=True) if kept}
            for half in (first, ~first)
        )
        yield from compare(
            f"Half of {organism} ← the other", load((target, annotations), [(reference, annotations)])
        )


def with_labels() -> None:
    """One fold of five, on the terms that yeast has without the references."""
    links = data_folder() / "prepared/yeast-string.network.tsv.gz"
    data = load(files("yeast"), [files("human"), files("ecoli")], links, "F,P")
    data = data.select_terms(np.flatnonzero(data.term_sizes >= 10))
    hidden, rows = np.random.default_rng(0).random(len(data.proteins)) < 0.2, []
    for name, own in (("without", data.without_evidence("references")), ("with", data)):
        chances = lnpc.predict(own.hide(hidden), population="typical", new_functions=False).probabilities
        for aspect, annotated in data.annotated_in.items():
            scored, terms = np.flatnonzero(hidden & annotated), np.array(data.aspects) == aspect
            whole, rare = (
                accuracy(chances[scored][:, some], data.labels[scored][:, some])
                for some in (terms, terms & (data.term_sizes <= 30))
            )
            rows.append([aspect, name, *whole, rare[0]])
    print_table(["Aspect", "References", "Mean average precision", "Fmax", "Terms of 10 to 30"], sorted(rows))


def write_variants(path: Path, count: int) -> None:
    """E. coli's proteins over and over, each with a tenth of its residues changed, so that none is cached."""
    proteins, random = read_fasta(files("ecoli")[0]).records["sequence"], np.random.default_rng()
    with path.open("w") as file:
        for number in range(count):
            residues = np.array(list(proteins[number % len(proteins)]))
            changed = random.random(len(residues)) < 0.1
            residues[changed] = random.choice(list("ACDEFGHIKLMNPQRSTVWY"), changed.sum())
            file.write(f">protein{number}\n{''.join(residues)}\n")


def speed() -> None:
    references = [word for own in ("yeast", "human") for word in ("--reference", *files(own))]
    options = *references, "--taxon", 83333, "--ontology", ontology()

    def run(fasta: Path, folder: Path) -> str:
        return "{:.0f} s, {:.1f} GB".format(
            *run_command("predict", "--sequences", fasta, *options, "-o", folder)
        )

    def row(count: int, folder: Path) -> tuple[str, ...]:
        write_variants(fasta := folder / f"{count}.fasta", count)
        return f"{count:,}", run(fasta, folder / "cold"), run(fasta, folder / "warm")

    with tempfile.TemporaryDirectory() as scratch:
        run(files("ecoli")[0], Path(scratch, "prepare"))
        print_table(
            ["Proteins", "First run", "Again"], (row(count, Path(scratch)) for count in (4352, 60_000))
        )


if __name__ == "__main__":
    tables = {section.__name__: section for section in (distant, network, single, halves)}
    for name in sys.argv[1:] or [*tables, "with_labels", "speed"]:
        if name in tables:
            print_table(HEADER, tables[name]())
        else:
            {"with_labels": with_labels, "speed": speed}[name]()
