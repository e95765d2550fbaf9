"""`lnpc rank` against GeneMANIA and logistic regression on gene lists.

Each list is a random `yeast-bp` term with a fifth of its proteins hidden in the background. Every method
gets the same lists. Then the human Hallmark sets, given as symbols, are tested on the Entrez network.

    python benchmarks/gene_lists.py [yeast] [verdicts] [hallmark] [--lists 100] [--sets 5]
"""

from argparse import ArgumentParser

import numpy as np
from common import data_folder, prepared, print_table, timed
from sklearn.metrics import average_precision_score

import lnpc
from lnpc.methods import DEFAULT_METHOD
from lnpc.workflows.ranking import gene_list

PEERS = "genemania", "logistic", "degree"


def split_lists(data, count, seed):
    """For some random terms, the proteins given and those hidden."""
    random = np.random.default_rng(seed)
    for term in random.choice(len(data.terms), count, replace=False):
        members = random.permutation(data.members[[term]].indices)
        cut = round(len(members) / 5)
        yield members[cut:], members[:cut]


def without_labels(data):
    """The lists are made from the labels, which `rank` would take as evidence."""
    return data.select_terms(np.array([], int))


def precision_of_rank(data, given, hidden, method):
    table = lnpc.rank(data, [data.proteins[row] for row in given], method=method, folds=0).table
    truth = table["protein"].is_in([data.proteins[row] for row in hidden])
    return average_precision_score(truth, table["probability"])


def precision_of_peer(data, given, hidden, method):
    """A peer ranks by its own scores from the whole list, as its users would."""
    scores = lnpc.score(gene_list(data, given), method)[:, 0]
    others = np.setdiff1d(np.arange(len(scores)), given)
    return average_precision_score(np.isin(others, hidden), scores[others])


def yeast(options):
    data = prepared("yeast-bp")
    lists = list(split_lists(data, options.lists, options.seed))
    data = without_labels(data)

    def measure(precision, method):
        seconds, values = timed(lambda: np.array([precision(data, *split, method) for split in lists]))
        return seconds / len(lists), values

    def rows():
        seconds, own = measure(precision_of_rank, options.method)
        yield f"lnpc rank ({options.method})", own.mean(), "", "", seconds
        for peer in PEERS:
            seconds, values = measure(precision_of_peer, peer)
            lead = own - values
            margin = 1.96 * lead.std(ddof=1) / np.sqrt(len(lead))
            record = f"{(lead > 0).sum()} / {(lead < 0).sum()}"
            yield peer, values.mean(), f"{lead.mean():+.3f} ± {margin:.3f}", record, seconds

    header = "Mean average precision", "Lead of lnpc rank (95%)", "Lists won / lost", "Seconds a list"
    print_table([f"{len(lists)} yeast-bp lists", *header], rows())


def verdicts(options):
    """How often real lists, and lists with nothing in common, are said to hold together."""
    data, random = prepared("yeast-bp"), np.random.default_rng(options.seed)
    count, degrees = options.lists // 10, data.graph.degrees
    terms = random.choice(np.flatnonzero(abs(data.term_sizes - 30) <= 5), count, replace=False)
    kinds = {
        "The proteins of a term": [data.members[[term]].indices for term in terms],
        "Drawn uniformly": [random.choice(len(degrees), 30, False) for _ in terms],
        "Drawn in proportion to links": [
            random.choice(len(degrees), 30, False, degrees / degrees.sum()) for _ in terms
        ],
    }

    data = without_labels(data)

    def holds(rows):
        return lnpc.rank(data, [data.proteins[row] for row in rows], method=options.method).holds_together

    header = "Yeast lists of about 30", "Lists", "Said to hold together"
    print_table(header, ((kind, count, sum(map(holds, lists))) for kind, lists in kinds.items()))


def hallmark(options):
    folder = data_folder()
    aliases = folder / "human/entrez-symbol.tsv.gz"
    data = lnpc.load(folder / "human/PP-Pathways_ppi.csv.gz", aliases=aliases)
    lines = (folder / "formats/gmt/h.all.v7.0.symbols.gmt").read_text().splitlines()

    def row(line):
        name, _, *symbols = line.split("\t")
        seconds, ranking = timed(lambda: lnpc.rank(data, symbols, method=options.method))
        found = f"{len(symbols) - len(ranking.missing)} of {len(symbols)}"
        first = ", ".join(ranking.table["symbol"].head(3))
        return name, found, *ranking.metrics["average_precision"], ranking.holds_together, first, seconds

    header = (
        "Hallmark set",
        "Symbols found",
        "Average precision",
        "Of degree",
        "Holds together",
        "First",
        "Seconds",
    )
    print_table(header, map(row, np.random.default_rng(options.seed).permutation(lines)[: options.sets]))


if __name__ == "__main__":
    parts = {"yeast": yeast, "verdicts": verdicts, "hallmark": hallmark}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--lists", type=int, default=100)
    parser.add_argument("--sets", type=int, default=5)
    parser.add_argument("--method", default=DEFAULT_METHOD)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options)
