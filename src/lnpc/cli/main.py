"""The `lnpc` command: choose a subcommand, run it, and turn its errors into one message."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from lnpc.base import __version__
from lnpc.base.errors import InputError, LnpcError
from lnpc.cli import terminal

# Each is a module of this package with `add_arguments(parser)` and `run(arguments) -> int`.
COMMANDS = {
    "demo": "predict on the built-in synthetic example, offline",
    "predict": "predict functions, with probabilities and calls",
    "evaluate": "compare methods on held-out proteins",
    "inspect": "show what was read, matched and left out, and why",
    "explain": "show the evidence for a prediction",
    "candidates": "list the proteins that are likeliest to have a function",
    "rank": "find more proteins like those of a gene list",
    "fetch": "download and cache an organism's public data",
    "batch": "run a table of jobs, on this machine or a cluster",
}
LIBRARY_BYTES = 900_000_000  # the address space that NumPy, SciPy, Numba and Polars take before any work


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    # The libraries bring many lasting objects, and searching those for garbage slows a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    words = list(sys.argv[1:] if argv is None else argv)
    arguments = _parser(words[0] if words else None).parse_args(words)
    try:
        from lnpc.base.memory import require_address_space
        from lnpc.base.threads import set_threads

        require_address_space(LIBRARY_BYTES, "loading the numerical libraries")
        set_threads(arguments.threads)
        with terminal.progress_shown():
            status = int(arguments.run(arguments))
        sys.stdout.flush()
        return status
    except LnpcError as error:
        terminal.say(f"lnpc: {error}")
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        terminal.say("lnpc: interrupted")
        return 130
    except BrokenPipeError:  # as after `| head`; Python would fail again on flushing at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except MemoryError:
        terminal.say("lnpc: out of memory; keep fewer terms with --aspect, --min-proteins or --slim")
        return 1


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    # Not Click or Typer: they take 3 and 6 times as long to import, and an option is one call in all three.
    parser = argparse.ArgumentParser(
        prog="lnpc", description="Predict what proteins do from their interactions and sequences."
    )
    parser.add_argument("--version", action="version", version=f"lnpc {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if name == chosen:
            module = import_module(f"lnpc.cli.{name}")
            module.add_arguments(command)
            command.add_argument(
                "--threads", type=int, metavar="N", help="use at most N threads (default: all allowed)"
            )
            command.set_defaults(run=module.run)
    return parser
