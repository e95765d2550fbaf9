"""`lnpc evaluate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from lnpc.base.errors import InputError
from lnpc.calibration import BOUNDARIES, DEFAULT_BOUNDARY
from lnpc.cli import terminal
from lnpc.cli.inputs import add_input_arguments, load_options
from lnpc.cli.predict import add_output
from lnpc.methods import DEFAULT_METHOD, METHODS

_WITH_TRUTH = {"truth", "information", "no_roots"}


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument_group("evaluation").add_argument
    add(
        "--method",
        action="append",
        metavar="A,B,...",
        help=f"any of {', '.join(METHODS)}, or your own as MODULE:NAME (default: {DEFAULT_METHOD}, and "
        "lnpc and homology where they apply); the nulls are always added",
    )
    add(
        "--boundary",
        metavar="RULE",
        help=f"which predictions are called: one of {', '.join(BOUNDARIES)} (default: {DEFAULT_BOUNDARY}), "
        "or a list such as majority=top3,lnp=balanced",
    )
    add(
        "--folds",
        metavar="N|FILE",
        help="their number (default: 5), or a file of proteins and folds; 1 tests the references alone",
    )
    add("--repeats", type=int, metavar="N", help="draw the folds afresh N times (default: 1)")
    add("--groups", metavar="FILE", help="proteins and their groups, such as paralogues, to keep in one fold")
    add("--later", metavar="FILE", help="train on all the annotations, and score what this later file adds")
    add("--seed", type=int, metavar="N", help="the same seed gives the same folds and result (default: 0)")
    add = parser.add_argument_group("scoring another tool").add_argument
    add(
        "--predictions",
        action="append",
        metavar="FILE",
        help="protein, term and a score from 0 to 1, measured beside the methods; may be repeated",
    )
    add(
        "--truth",
        metavar="FILE",
        help="protein and term: score --predictions against this, as CAFA does, with no network",
    )
    add(
        "--information",
        metavar="FILE",
        help="with --truth: each term's information accretion (default: from the truth)",
    )
    add("--no-roots", action="store_const", const=True, help="with --truth: leave out the ontology's roots")
    add_output(parser)


def run(arguments: Namespace) -> int:
    given = {name for name, value in vars(arguments).items() if value not in (None, False, [], "")}
    lines = _score_files(arguments, given) if given & _WITH_TRUTH else _compare_methods(arguments)
    terminal.say("\n".join([*lines, "", f"Results are in {arguments.output}"]))
    return 0


def _compare_methods(arguments: Namespace) -> list[str]:
    from lnpc.evaluation.comparison import boundaries_of, named_methods
    from lnpc.evaluation.summary import summarize
    from lnpc.io import load
    from lnpc.io.summary import describe
    from lnpc.methods import NULLS
    from lnpc.runs.folder import check_writable
    from lnpc.runs.inputs import check_readable, recorded
    from lnpc.workflows.evaluate import evaluate_into, output_names

    if arguments.predictions and not (arguments.annotations or arguments.organism):
        raise InputError("--predictions needs --truth FILE, or the network and annotations to measure it on")
    # Whatever can be refused is refused before any file is read or downloaded.
    asked = ",".join(arguments.method) if arguments.method else None
    methods = named_methods(asked)
    if not methods:
        raise InputError(f"--method names no method; choose from {', '.join(METHODS)}")
    settings = _settings(arguments)
    boundaries_of(settings.get("boundary", DEFAULT_BOUNDARY), [*methods, *NULLS])
    check_writable(arguments.output, "evaluate", output_names(methods), vars(arguments))
    check_readable(settings.get("folds"), arguments.groups, arguments.later, *arguments.predictions or ())

    reading = load_options(arguments)
    data = load(**reading)
    if not data.terms:
        raise InputError("there is nothing to evaluate: give annotations with -a FILE, or use --organism")
    options = recorded(reading) | settings
    if arguments.later:
        every_term: dict[str, Any] = {"min_proteins": 1, "max_proteins": None}
        settings["later"] = load(**reading | every_term | {"annotations": arguments.later})
    evaluation = evaluate_into(arguments.output, data, asked, options=options, **settings)
    return [*describe(data), *summarize(evaluation)]


def _settings(arguments: Namespace) -> dict[str, Any]:
    """The keywords for `evaluate` that were given."""
    from lnpc.runs.inputs import file_behind

    names = "boundary", "folds", "repeats", "groups", "later", "predictions", "seed"
    settings = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    if "later" in settings and settings.keys() & {"folds", "repeats", "groups"}:
        raise InputError("--later makes one split, so --folds, --repeats and --groups do not apply")
    if settings.get("folds", "").removeprefix("-").isdecimal():
        settings["folds"] = int(settings["folds"])
    elif (
        "folds" in settings
        and not Path(settings["folds"]).expanduser().exists()
        and not file_behind(settings["folds"])
    ):
        raise InputError(f"--folds {settings['folds']}: this is neither a whole number nor a file")
    if "=" in settings.get("boundary", ""):
        pairs = (item.partition("=") for item in settings["boundary"].split(",") if item.strip())
        settings["boundary"] = {method.strip(): rule.strip() for method, _, rule in pairs}
    return settings


def _score_files(arguments: Namespace, given: set[str]) -> list[str]:
    from lnpc.evaluation.summary import summarize_scores
    from lnpc.workflows.evaluate import score_into

    if not (arguments.predictions and arguments.truth):
        raise InputError("to score another tool, give both --predictions FILE and --truth FILE")
    if unused := sorted(given - _WITH_TRUTH - {"predictions", "ontology", "output", "threads", "run"}):
        raise InputError(
            f"with --truth the files are scored as they are, so these do not apply: {', '.join(unused)}"
        )
    scores = score_into(
        arguments.output,
        arguments.predictions,
        arguments.truth,
        ontology=arguments.ontology,
        information=arguments.information,
        roots=not arguments.no_roots,
    )
    return summarize_scores(scores)
