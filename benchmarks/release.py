"""The commands on published files, beside an earlier release, and with sequences from a warm cache.

Usage: python benchmarks/release.py PATH/TO/EARLIER/src [yeast] [human]
"""

import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from common import data_folder, prepared_files, print_table, run_command

SHORT = 15  # seconds; such a command gets the best of three


def jobs(folder):
    """Each job's words, and the FASTA that goes with it."""
    data, ontology = data_folder(), ("--ontology", data_folder() / "go/go-basic.obo.gz")
    network, labels = prepared_files("yeast-physical")
    (genes := folder / "genes.txt").write_text(
        "YER095W YML032C YGL163C YDR076W YDR004W YMR224C YNL250W YDR369C"
    )
    (entrez := folder / "entrez.txt").write_text("672 675 5888 5889 5892 79728 83990 4361 10111 4683")
    yeast = (
        "-n",
        data / "yeast-go/4932.protein.physical.links.detailed.v12.0.txt.gz",
        "-a",
        data / "yeast-go/sgd.gaf.gz",
    )
    human = "-n", data / "human/PP-Pathways_ppi.csv.gz", "-a", data / "human/goa_human.gaf.gz"
    yeast += "--aliases", data / "yeast-go/4932.protein.aliases.v12.0.txt.gz", *ontology
    human += "--aliases", data / "human/entrez-uniprot.tsv.gz", *ontology
    return {
        "yeast": {
            "`predict`, yeast's GAF": (("predict", *yeast), data / "sequences/yeast.fasta.gz"),
            "`predict --method lnpc`, the same": (("predict", *yeast, "--method", "lnpc"), None),
            "`inspect`, the same": (("inspect", *yeast), None),
            "`demo`": (("demo",), None),
            "`evaluate`, `yeast-physical`": (("evaluate", "-n", network, "-a", labels), None),
            "`rank`, `yeast-physical`": (("rank", "-n", network, "--genes", genes), None),
        },
        "human": {
            "`predict`, the human GAF": (("predict", *human), data / "sequences/human.fasta.gz"),
            "`rank`, the human network": (("rank", *human[:2], "--genes", entrez), None),
        },
    }


def rows(earlier, chosen, folder):
    def run(*words):
        output = () if words[0] == "inspect" else ("-o", tempfile.mkdtemp(dir=folder))
        return run_command(*words, *output)

    def run_earlier(*words):
        with patch.dict(os.environ, PYTHONPATH=earlier):
            return run(*words)

    for method in ("ensemble", "lnpc"):  # so that no timed run compiles
        run("demo", "--method", method), run_earlier("demo", "--method", method)
    for organism in chosen:
        for title, (words, fasta) in jobs(folder)[organism].items():
            rounds = [(run_earlier(*words), run(*words))]
            rounds += [(run_earlier(*words), run(*words)) for _ in range(2 * (rounds[0][0][0] < SHORT))]
            runs = [
                *map(min, zip(*rounds, strict=True)),
                *([run(*words, "--sequences", fasta)] if fasta else []),
            ]
            yield title, *(f"{seconds:.1f} s, {peak:.1f} GB" for seconds, peak in runs), *[""] * (not fasta)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        found = rows(sys.argv[1], sys.argv[2:] or ["yeast", "human"], Path(scratch))
        print_table(("Command", "Earlier release", "Now", "Now, with sequences"), found)
