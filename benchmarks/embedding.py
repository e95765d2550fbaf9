"""The sequence engine against its peers: embeddings against `transformers`, homologues against DIAMOND.

python benchmarks/embedding.py embeddings FASTA [--model 8M] [--proteins 200] [--threads 2]
python benchmarks/embedding.py homologues FASTA [--model 8M] [--threads 2]
"""

import argparse
import gzip
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from common import print_table, timed

from lnpc.base.threads import set_threads, thread_count
from lnpc.linalg.components import whitened
from lnpc.sequence import DEFAULT_MODEL, embed, homologues, models
from lnpc.sequence.esm import WINDOW


def sequences_of(path: Path) -> list[str]:
    records = gzip.decompress(path.read_bytes()).decode().split("\n>")
    return ["".join(record.splitlines()[1:]).upper().rstrip("*") for record in records]


def by_transformers(sequences: list[str], name: str) -> np.ndarray:
    """The same windows and layers, a window at a time, so that no time goes on padding."""
    import torch
    from transformers import AutoTokenizer, EsmModel

    tokenizer, model = AutoTokenizer.from_pretrained(name), EsmModel.from_pretrained(name).eval()
    rows = []
    for sequence in sequences:
        windows = []
        for window in np.array_split(list(sequence.replace("*", "X")), -(-len(sequence) // WINDOW)):
            with torch.inference_mode():
                tokens = tokenizer("".join(window), return_tensors="pt")
                states = model(**tokens, output_hidden_states=True).hidden_states
            windows.append([states[layer][0, 1:-1].numpy() for layer in ((len(states) - 1) // 2, -2, -1)])
        layers = np.concatenate(windows, axis=1)
        rows.append(np.r_[layers.mean(axis=1).ravel(), layers[-1].max(axis=0)])
    return np.array(rows)


def correlations(first: np.ndarray, second: np.ndarray) -> list[float]:
    return [float(np.corrcoef(*rows)[0, 1]) for rows in zip(first, second, strict=True)]


def compare_embeddings(sequences: list[str], model: str) -> None:
    name = models.hub_name(model) or model
    by_transformers(["M"], name)  # imports and downloads are not timed
    embed(["M"], model)
    peer_seconds, expected = timed(lambda: by_transformers(sequences, name))
    seconds, found = timed(lambda: embed(sequences, model))
    residues, agreement = sum(map(len, sequences)), correlations(found, expected)
    speeds = round(residues / seconds), round(residues / peer_seconds), peer_seconds / seconds
    print_table(
        ["Model", "Residues a second", "transformers", "Ratio", "Mean correlation", "Lowest"],
        [(model, *speeds, float(np.mean(agreement)), min(agreement))],
    )


def by_diamond(sequences: list[str], scratch: Path) -> np.ndarray:
    """Rows of query, target and bits, without self hits."""
    fasta, table = scratch / "proteins.fasta", scratch / "hits.tsv"
    fasta.write_text("".join(f">{row}\n{sequence}\n" for row, sequence in enumerate(sequences)))
    shared = ["--db", scratch / "proteins", "--threads", str(thread_count()), "--quiet"]
    subprocess.run(["diamond", "makedb", "--in", fasta, *shared], check=True)
    subprocess.run(
        ["diamond", "blastp", "-q", fasta, "--sensitive", "-e", ".001", "-o", table, *shared], check=True
    )
    hits = np.loadtxt(table, usecols=(0, 1, 11))
    return hits[hits[:, 0] != hits[:, 1]]


def compare_homologues(sequences: list[str], model: str, scratch: Path) -> None:
    embedding, embeddings = timed(lambda: embed(sequences, model))
    print(f"Embedding took {embedding:.0f} s")
    vectors = whitened(embeddings)
    cold, hits = timed(lambda: homologues(sequences, vectors))
    warm, _ = timed(lambda: homologues(sequences, vectors))
    peer_seconds, peer = timed(lambda: by_diamond(sequences, scratch))
    peer = peer[np.argsort(-peer[:, 2], kind="stable")]
    best = peer[np.unique(peer[:, 0], return_index=True)[1]]
    found = np.isin(best[:, 0] * len(sequences) + best[:, 1], hits.queries * len(sequences) + hits.targets)
    recalls = float(found.mean()), float(found[best[:, 2] > 100].mean())
    print_table(
        [
            "Cold s",
            "Warm s",
            "DIAMOND s",
            "Its best hits found",
            "Above 100 bits",
            "With a hit",
            "By DIAMOND",
        ],
        [(cold, warm, peer_seconds, *recalls, len(set(hits.queries)), len(best))],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=["embeddings", "homologues"])
    parser.add_argument("fasta", type=Path, help="gzipped")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--proteins", type=int, default=200, help="how many to embed, chosen at random")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    set_threads(arguments.threads)  # PyTorch follows it too
    sequences = sequences_of(arguments.fasta)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LNPC_CACHE"] = scratch
        if arguments.part == "homologues":
            compare_homologues(sequences, arguments.model, Path(scratch))
        else:
            rows = np.random.default_rng(0).permutation(len(sequences))[: arguments.proteins]
            compare_embeddings([sequences[row] for row in rows], arguments.model)


if __name__ == "__main__":
    main()
