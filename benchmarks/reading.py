"""Reading published files: agreement with a prepared set, time and memory, and the gain of evidence weights.

Usage: python benchmarks/reading.py [agreement] [speed] [weights]
"""

import gzip
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from common import data_folder, prepared, print_table, run_command, run_python

import lnpc

STRING_ROWS, STRING_PROTEINS = 14_000_000, 19_700  # as in all of human STRING
CHANNEL_SHARES = {  # of the links with evidence in each
    "neighborhood": 0.05,
    "fusion": 0.01,
    "cooccurence": 0.02,
    "coexpression": 0.6,
    "experimental": 0.4,
    "database": 0.06,
    "textmining": 0.8,
}
WEIGHTS = {"1": pl.lit(1.0), "square root": pl.col("len").sqrt(), "count": pl.col("len")}


def agreement():
    folder = data_folder()
    published = lnpc.load(
        folder / "yeast-go/4932.protein.physical.links.detailed.v12.0.txt.gz",
        folder / "yeast-go/sgd.gaf.gz",
        folder / "go/go-basic.obo.gz",
        aspect="P",
        evidence="experimental",
        min_proteins=10,
    )
    ours, theirs = (
        (data.links, len(data.terms), data.annotated.sum()) for data in (published, prepared("yeast-bp"))
    )
    rows = zip(("links", "terms", "annotated proteins"), ours, theirs, strict=True)
    print_table(
        ["count", "from the published files", "yeast-bp", "difference (within 1% wanted)"],
        ([name, f"{one:,}", f"{other:,}", f"{one / other - 1:+.2%}"] for name, one, other in rows),
    )


def write_string_file(path):
    """Random links in both directions, sorted by their first protein, with STRING's detailed columns."""
    chance = np.random.default_rng(0)
    names = pl.Series([f"9606.ENSP{number:011}" for number in chance.choice(500_000, STRING_PROTEINS, False)])
    count = STRING_ROWS // 2
    a, b = chance.integers(STRING_PROTEINS, size=(2, count), dtype=np.int32)
    links = pl.DataFrame({"protein1": a, "protein2": b})
    for channel, share in CHANNEL_SHARES.items():
        scores = np.minimum(42 + chance.exponential(120, count), 999) * (chance.random(count) < share)
        links = links.with_columns(pl.Series(channel, scores.astype(np.int16)))
    links = links.with_columns(combined_score=pl.max_horizontal(*CHANNEL_SHARES, 150))
    both = pl.concat([links, links.with_columns(protein1="protein2", protein2="protein1")]).sort("protein1")
    with gzip.open(path, "wb", compresslevel=1) as file:
        for number, block in enumerate(both.iter_slices(1_000_000)):
            named = block.with_columns(
                names.gather(block[end]).alias(end) for end in ("protein1", "protein2")
            )
            file.write(named.write_csv(separator=" ", include_header=not number).encode())


def speed():
    folder = data_folder()
    ontology = "--ontology", folder / "go/go-basic.obo.gz"
    human = "-n", folder / "human/PP-Pathways_ppi.csv.gz", "-a", folder / "human/goa_human.gaf.gz", *ontology
    human += "--aliases", folder / "human/entrez-uniprot.tsv.gz"
    yeast = "-n", folder / "yeast-go/4932.protein.physical.links.detailed.v12.0.txt.gz", *ontology
    yeast += (
        "-a",
        folder / "yeast-go/sgd.gaf.gz",
        "--aliases",
        folder / "yeast-go/4932.protein.aliases.v12.0.txt.gz",
    )
    evidence = "--sequences", folder / "sequences/yeast.fasta.gz"
    evidence += "--features", folder / "yeast-expression/gasch2000.tsv.gz"
    with tempfile.TemporaryDirectory() as scratch:
        string = Path(scratch) / "9606.protein.links.detailed.txt.gz"
        # In a process of its own, since a child's peak memory starts from its parent's.
        run_python(__file__, "write", string)
        jobs = [
            ("human: edge list, GAF, aliases, GO", human, 3, "3 s"),
            ("yeast: STRING, GAF, aliases, GO", yeast, 3, ""),
            ("the same, with sequences and expression", (*yeast, *evidence), 3, ""),
            (f"generated STRING file, {STRING_ROWS:,} rows", ("-n", string), 1, "15 s, 3 GB"),
        ]
        print_table(
            ["`lnpc inspect` on", "seconds", "peak GB", "wanted"],
            (
                [name, *min(run_command("inspect", *words) for _ in range(repeats)), wanted]
                for name, words, repeats, wanted in jobs
            ),
        )


def weights():
    """The file keeps BioGRID's rows but not their methods and papers, so a row counts as one experiment."""
    folder = data_folder() / "yeast-funcat"
    rows = pl.read_csv(
        folder / "biogrid-physical.tsv", separator="\t", has_header=False, new_columns=["a", "b"]
    )
    counted = rows.group_by(source=pl.min_horizontal("a", "b"), target=pl.max_horizontal("a", "b")).len()
    methods = ["majority", "genemania", "lnpc", "ensemble"]

    def scores(level, weight):
        network = counted.select("source", "target", weight=weight)
        data = lnpc.load(network, folder / "funcat.tsv", folder / "funcat-2.1_scheme", level=level)
        found = dict(lnpc.evaluate(data, methods).metrics.select("method", "map").iter_rows())
        return [found[method] for method in methods]

    print_table(
        ["FunCat level", "weight of a repeated link", *(f"MAP, {method}" for method in methods)],
        ([level, name, *scores(level, weight)] for level in (1, 2) for name, weight in WEIGHTS.items()),
    )


if __name__ == "__main__":
    if sys.argv[1:2] == ["write"]:
        write_string_file(sys.argv[2])
    else:
        for part in (speed, agreement, weights):
            if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                part()
