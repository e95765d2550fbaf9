"""Inputs on which stated confidence is apt to be false.

Usage: python benchmarks/honesty.py [look_alikes] [bait] [stability] [circular]
"""

import sys

import numpy as np
from common import data_folder, prepared, prepared_files, print_table, published_yeast
from scipy import sparse

import lnpc

PROTEASOME = "YER012W YPR103W YJL001W YFR050C YMR314W YOL038W YBL041W YOR362C YOR157C YER094C YGR135W YML092C"


def stated_and_observed(network, labels, hidden):
    result = lnpc.predict(
        lnpc.Dataset(network, labels).hide(hidden), population="typical", new_functions=False
    )
    right = sparse.csr_array(labels).toarray()[hidden][result.calls[hidden]]
    if not len(right):
        return 0, "no better than chance" if result.at_chance else "", ""
    return len(right), result.expected_precision, float(right.mean())


def look_alikes():
    random, yeast = np.random.default_rng(0), prepared("yeast-physical")
    network, labels, size = yeast.adjacency, yeast.labels, len(yeast.proteins)
    fifth = random.random(size) < 0.2
    preys = sparse.coo_array((np.ones(1500), (np.arange(1500), 1500 + np.arange(1500) % 5)), (1505, 1505))
    coins = random.random((1505, 10)) < 0.5

    def doubled(share, labels, *, hidden_too=False):
        rows = np.append(
            np.arange(size), np.flatnonzero((random.random(size) < share) & (~fifth | hidden_too))
        )
        hidden = random.random(len(rows)) < 0.2 if hidden_too else fifth[rows]
        return network[rows][:, rows], labels[rows], hidden

    cases = {
        "A random fifth hidden": (network, labels, fifth),
        "1,500 preys of five baits, coin-flip labels": (preys, coins, random.random(1505) < 0.2),
        "30% of the annotated proteins doubled": doubled(0.3, labels),
        "All doubled, labels shuffled": doubled(1, labels[random.permutation(size)]),
        "All doubled, the hidden too": doubled(1, labels, hidden_too=True),
        "Only those with four links or fewer hidden": (network, labels, yeast.graph.degrees <= 4),
    }
    processes = prepared("yeast-bp")
    few = (processes.graph.degrees <= 4) & processes.annotated
    cases["The same on yeast-bp"] = processes.adjacency, processes.labels, few
    rows = ((title, *stated_and_observed(*case)) for title, case in cases.items())
    print_table(("Case", "Calls", "Stated", "Observed"), rows)


def bait():
    network, labels = prepared_files("yeast-physical")
    data = lnpc.load({"public": network, "mine": [("BAIT", prey) for prey in PROTEASOME.split()]}, labels)
    result = lnpc.predict(data, population="typical")
    best = result.to_frame(2, ["BAIT"], "probability").head(2).select("term", "probability").rows()
    print_table(
        ("Term", "Probability", "Weight of the bait's network"),
        ((*row, result.network_weights["mine"]) for row in best),
    )


def stability():
    """The ensemble draws nothing at random, so the harder test is to list the proteins in another order."""
    data = published_yeast()
    order = np.random.default_rng(0).permutation(len(data.proteins))
    reordered = lnpc.Dataset(
        data.adjacency[order][:, order],
        data.labels[order],
        np.array(data.proteins)[order],
        data.terms,
        aspects=data.aspects,
        annotated={aspect: mask[order] for aspect, mask in data.annotated_in.items()},
        hierarchy=data.hierarchy,
        broad=data.broad,
        dubious=data.dubious[order],
        **{name: getattr(data, name)[order] for name in ("excluded", "stated", "inferred")},
    )

    def answers(data, seed):
        table = lnpc.predict(data, seed=seed).to_frame(1)
        return [
            {*table.filter(**chosen).select("protein", "term").rows()}
            for chosen in ({"called": True}, {"rank": 1})
        ]

    calls, firsts = answers(data, 0)
    others = {"Another seed": answers(data, 1), "Proteins in another order": answers(reordered, 0)}
    print_table(
        ("Change", "Calls in both ÷ in either", "Same first term"),
        (
            (title, len(calls & c) / len(calls | c), len(firsts & f) / len(firsts))
            for title, (c, f) in others.items()
        ),
    )


def circular():
    folder = data_folder()

    def rows():
        for title, kind in (("Experiments", "detailed."), ("Combined score", "")):
            links = folder / f"yeast-go/4932.protein.physical.links.{kind}v12.0.txt.gz"
            data = published_yeast(links, evidence="experimental", aspect="P")
            figures = lnpc.evaluate(data, ["ensemble"], folds=3).metrics.row(0, named=True)
            yield title, figures["precision"], figures["map"], figures["fmax"]

    print_table(("STRING's links", "Precision", "MAP", "Fmax"), rows())


if __name__ == "__main__":
    sections = {section.__name__: section for section in (look_alikes, bait, stability, circular)}
    for chosen in sys.argv[1:] or sections:
        sections[chosen]()
