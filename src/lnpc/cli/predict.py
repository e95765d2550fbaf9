"""`lnpc predict`."""

from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any

from lnpc.calibration import BOUNDARIES, DEFAULT_BOUNDARY, DEFAULT_POPULATION, POPULATIONS
from lnpc.cli import terminal
from lnpc.cli.inputs import add_input_arguments, load_options
from lnpc.methods import DEFAULT_METHOD, METHODS


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser)
    add_settings(parser)
    add_output(parser)


def add_settings(parser: ArgumentParser) -> None:
    """Add the options that say how to predict and what to write."""
    add = parser.add_argument_group("prediction").add_argument
    add_method_and_seed(add)
    add(
        "--population",
        choices=POPULATIONS,
        default=DEFAULT_POPULATION,
        help=f"whom probabilities are for (default: %(default)s, {POPULATIONS[DEFAULT_POPULATION]})",
    )
    add(
        "--boundary",
        choices=BOUNDARIES,
        default=DEFAULT_BOUNDARY,
        help=f"which predictions are called (default: %(default)s, {BOUNDARIES[DEFAULT_BOUNDARY]})",
    )
    add(
        "--top",
        type=int,
        default=10,
        metavar="N",
        help="beside the calls, list the best N of each protein and each term (default: %(default)s)",
    )
    add(
        "--order",
        choices=("informative", "probability"),
        default="informative",
        help="put specific calls and informative terms first (the default), or just the likeliest",
    )
    add("--proteins", metavar="FILE", help="list only these proteins; all the others are still learned from")
    add(
        "--export",
        dest="exports",
        action="append",
        default=[],
        metavar="LIST",
        help="also write any of gaf,gmt,cafa,cafa-submission,parquet,cytoscape",
    )


def add_method_and_seed(add: Callable[..., Action]) -> None:
    add(
        "--method",
        type=_method,
        default=DEFAULT_METHOD,
        metavar="NAME",
        help=f"one of {', '.join(METHODS)}, or your own as MODULE:NAME (default: %(default)s)",
    )
    add(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="for random folds; the ensemble uses none (default: 0)",
    )


def _method(name: str) -> str:
    if name not in METHODS and ":" not in name:
        raise ArgumentTypeError(
            f"invalid choice: {name!r} (choose from {', '.join(METHODS)}, or MODULE:NAME)"
        )
    return name


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the folder for the results")


def settings(arguments: Namespace) -> dict[str, Any]:
    """The settings for `predict_into`."""
    names = "method", "population", "boundary", "top", "order", "proteins", "seed", "exports"
    return {name: getattr(arguments, name) for name in names}


def run(arguments: Namespace) -> int:
    from lnpc.workflows.predict import check_request

    check_request(arguments.output, vars(arguments), settings(arguments))
    return predict_and_report(arguments, load_options(arguments))


def predict_and_report(arguments: Namespace, inputs: Any) -> int:
    from lnpc.runs.summary import summarize
    from lnpc.workflows.predict import predict_into

    terminal.say("\n".join(summarize(*predict_into(arguments.output, inputs, settings(arguments)))))
    return 0
