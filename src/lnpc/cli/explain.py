"""`lnpc explain`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from lnpc.cli import terminal


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", help="the folder that `lnpc predict` or `lnpc rank` wrote")
    add("protein", metavar="PROTEIN", help="an identifier or a symbol")
    add("term", metavar="TERM", nargs="*", help="an identifier or a name (default: the best predictions)")
    add("--top", type=int, default=3, metavar="N", help="without TERM, explain N terms (default: 3)")
    add("--contributors", type=int, default=6, metavar="N", help="name N proteins for each (default: 6)")
    add("--json", action="store_true", help="print JSON instead of text")


def run(arguments: Namespace) -> int:
    from lnpc.workflows.explain import explain

    term = " ".join(arguments.term) if arguments.term else None  # a name needs no quotes
    answer = explain(
        arguments.folder, arguments.protein, term, top=arguments.top, contributors=arguments.contributors
    )
    terminal.say(json.dumps(asdict(answer), indent=2) if arguments.json else str(answer), sys.stdout)
    return 0
