"""`lnpc inspect`: what was read, matched and left out, and why."""

import json
import sys
from argparse import ArgumentParser, Namespace

from lnpc.cli import terminal
from lnpc.cli.inputs import add_input_arguments, load_inputs


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with every unmatched identifier")


def run(arguments: Namespace) -> int:
    data = load_inputs(arguments, annotations_needed=False)
    from lnpc.io.summary import counts, describe

    if arguments.json:
        print(json.dumps(counts(data) | dict(data.provenance), indent=2))
    else:
        terminal.say("\n".join(describe(data)), sys.stdout)
    return 0
