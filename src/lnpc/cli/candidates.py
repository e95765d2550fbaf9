"""`lnpc candidates`."""

import sys
from argparse import ArgumentParser, Namespace

from lnpc.base.wording import many
from lnpc.cli import terminal


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", help="the folder that `lnpc predict` wrote")
    add("term", metavar="TERM", nargs="+", help="an identifier or a name")
    add("--top", type=int, default=20, metavar="N", help="list N proteins, or all with 0 (default: 20)")
    add("--unannotated", action="store_true", help="only proteins with no annotation in the term's aspect")
    add("--min-probability", type=float, default=0, metavar="P", help="leave out the less likely")


def run(arguments: Namespace) -> int:
    from lnpc.explanation import term_candidates
    from lnpc.io.writing import tsv_text
    from lnpc.runs import open_run

    wanted = arguments.top, arguments.unannotated, arguments.min_probability
    table, rest = term_candidates(open_run(arguments.folder), " ".join(arguments.term), *wanted)
    terminal.say(tsv_text(table).removesuffix("\n"), sys.stdout)
    if len(rest):
        cut = f"{many(len(rest), 'more candidate')}, of probability up to {rest.max():.2g}"
        terminal.say(f"The list is cut: --top 0 adds {cut}.")
    elif table.is_empty():
        terminal.say("No protein is such a candidate.")
    return 0
