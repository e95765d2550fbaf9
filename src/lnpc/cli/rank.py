"""`lnpc rank`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lnpc.cli import terminal
from lnpc.cli.inputs import add_network_arguments, load_options
from lnpc.cli.predict import add_method_and_seed, add_output

if TYPE_CHECKING:
    from lnpc.workflows.ranking import Ranking

SHOWN = 10


def add_arguments(parser: ArgumentParser) -> None:
    add_network_arguments(parser)
    add = parser.add_argument_group("gene list").add_argument
    add(
        "--genes",
        required=True,
        metavar="FILE",
        help="the list, as pasted: on lines, or with commas or spaces",
    )
    add_method_and_seed(add)
    add(
        "--folds",
        type=int,
        default=5,
        metavar="N",
        help="for testing the list; 0 skips the test (default: 5)",
    )
    add_output(parser)


def run(arguments: Namespace) -> int:
    from lnpc.io.summary import describe
    from lnpc.workflows.rank import FILES, check_request, rank_into

    settings = {name: getattr(arguments, name) for name in ("genes", "method", "folds", "seed")}
    check_request(arguments.output, vars(arguments), settings)
    data, ranking = rank_into(arguments.output, load_options(arguments), settings)
    terminal.say(
        "\n".join([*describe(data), "", *_summary(ranking), "", f"Results are in {arguments.output}:"])
    )
    terminal.say("\n".join(f"  {name:<14} {purpose}" for name, purpose in FILES.items()))
    return 0


def _summary(ranking: Ranking) -> Iterator[str]:
    yield f"Genes of the list in the network: {len(ranking.genes):,}."
    if missing := [name for name, _ in ranking.missing]:
        yield f"Not found ({len(missing):,}): {', '.join(missing[:SHOWN])}{', …' * (len(missing) > SHOWN)}"
    yield ""
    yield from _verdict(ranking)
    yield ""
    yield "Most like the list:"
    for row in ranking.table.head(SHOWN).to_dicts():
        others = row["listed_partners"] > row["partners"].count(", ") + 1
        linked = f"linked to {row['partners']}{', …' * others}" if row["partners"] else row["note"]
        yield f"  {row['probability']:.3f}  {row['symbol'] or row['protein']:<10}  {linked}".rstrip()


def _verdict(ranking: Ranking) -> Iterator[str]:
    from lnpc.workflows.ranking import FIRST, LEAST_TO_TEST

    if ranking.holds_together is None:
        yield f"The list was not tested: that takes {LEAST_TO_TEST} genes, and --folds above 0."
        return
    if ranking.holds_together:
        yield "The list holds together on this network."
    else:
        yield "The list does not clearly hold together on this network, so treat the ranking with doubt."
    yield "With some of its genes hidden among the other proteins:"
    for method, average_precision, auroc, found in ranking.metrics.rows():
        figures = f"average precision {average_precision:.3f}, AUROC {auroc:.2f}"
        yield f"  {method:<10}  {figures}, {found:.0%} in the first {FIRST}"
    yield f"The null, degree, ranks by number of links alone. Against it, p = {ranking.p_value:.1g}."
