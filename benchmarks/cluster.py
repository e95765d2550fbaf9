"""`lnpc batch` on generated genomes: one worker, two workers, and a second run with nothing changed.

python benchmarks/cluster.py [GENOMES] [--method NAME]
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import print_table, run_command, write_files

import lnpc
from lnpc.methods import DEFAULT_METHOD


def write_manifest(path: Path, names: list[str]) -> Path:
    rows = (f"{name}\t{name}.network.tsv\t{name}.labels.tsv\n" for name in names)
    path.write_text("name\tnetwork\tannotations\n" + "".join(rows))
    return path


def measure(folder: Path, names: list[str], method: str) -> Iterator[tuple[str, ...]]:
    def batch(jobs: list[str], workers: int, output: str) -> float:
        manifest = write_manifest(folder / "jobs.tsv", jobs)
        options = "--method", method, "--workers", workers, "--threads", workers  # one thread a worker
        return run_command("batch", manifest, *options, "-o", folder / output)[0]

    batch(names[:1], 1, "warm")  # so that no timed run compiles
    single = None
    for title, jobs, workers, output in (
        ("1 worker", names[: -(-len(names) // 4)], 1, "a"),  # a quarter is enough for its rate
        ("2 workers", names, 2, "b"),
        ("again, unchanged", names, 2, "b"),
    ):
        seconds = batch(jobs, workers, output)
        rate = len(jobs) / seconds * 3600
        single = single or rate
        yield title, str(len(jobs)), f"{seconds:.1f}", f"{rate:,.0f}", f"{rate / single:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genomes", type=int, nargs="?", default=200)
    parser.add_argument("--proteins", type=int, default=4000)
    parser.add_argument("--terms", type=int, default=100)
    parser.add_argument("--method", default=DEFAULT_METHOD)
    arguments = parser.parse_args()
    names = [f"genome{number}" for number in range(arguments.genomes)]
    with tempfile.TemporaryDirectory() as scratch:
        for seed, name in enumerate(names):
            write_files(Path(scratch), name, lnpc.example(arguments.proteins, arguments.terms, seed=seed))
        print(f"{len(names)} genomes of {arguments.proteins:,} proteins and {arguments.terms} terms")
        header = "Run", "Genomes", "Seconds", "Genomes an hour", "Speed-up"
        print_table(header, measure(Path(scratch), names, arguments.method))


if __name__ == "__main__":
    main()
