"""`lnpc rank`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lnpc.base.wording import some
from lnpc.cli import terminal
from lnpc.cli.inputs import add_input_arguments, load_options
from lnpc.cli.predict import add_method_and_seed, add_output

if TYPE_CHECKING:
    from lnpc.workflows.ranking import Ranking

SHOWN = 10


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser)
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
    from lnpc.runs.summary import weight_lines
    from lnpc.workflows.rank import FILES, check_request, rank_into

    settings = {name: getattr(arguments, name) for name in ("genes", "method", "folds", "seed")}
    check_request(arguments.output, vars(arguments), settings)
    inputs = load_options(arguments, annotations_needed=False)
    data, ranking, record = rank_into(arguments.output, inputs, settings)
    lines = [*describe(data), "", *_summary(ranking), *weight_lines(record), *_best(ranking), ""]
    files = (f"  {name:<15} {purpose}" for name, purpose in FILES.items() if name in record["outputs"])
    terminal.say("\n".join([*lines, f"Results are in {arguments.output}:", *files]))
    return 0


def _summary(ranking: Ranking) -> Iterator[str]:
    from lnpc.workflows.ranking import FIRST

    yield f"Genes of the list that were found: {len(ranking.genes):,}."
    if missing := [name for name, _ in ranking.missing]:
        yield f"Not found ({len(missing):,}): {some(missing, SHOWN)}"
    yield from ("", ranking.verdict)
    if ranking.holds_together is not None:
        yield "With some of its genes hidden among the other proteins:"
        for method, average_precision, auroc, found in ranking.metrics.rows():
            figures = f"average precision {average_precision:.3f}, AUROC {auroc:.2f}"
            yield f"  {method:<10}  {figures}, {found:.0%} in the first {FIRST}"
        null = "ranks by number of links alone" if ranking.prediction.data.networks else "can only guess"
        yield f"The null, degree, {null}. Against it, p = {ranking.p_value:.1g}."


def _best(ranking: Ranking) -> Iterator[str]:
    import numpy as np

    from lnpc.report.of_ranking import SIGNIFICANT

    yield from ("", "Most like the list:")
    best = ranking.answers.only(np.arange(min(SHOWN, len(ranking.table))))
    for row, names in zip(ranking.table.head(SHOWN).to_dicts(), best.supporters(), strict=True):
        why = "; ".join(filter(None, [names and f"close to {names}", row["note"]]))
        yield f"  {row['probability']:.3f}  {row['symbol'] or row['protein']:<10}  {why}".rstrip()
    if enriched := ranking.enrichment.filter(ranking.enrichment["fdr"] < SIGNIFICANT).head(SHOWN).to_dicts():
        yield from ("", "Enriched functions:")
    for row in enriched:
        counts = f"{row['overlap']} of {row['listed']}"
        yield f"  FDR {row['fdr']:<7.0e} {counts:>10}  {row['term_name'] or row['term']}"
