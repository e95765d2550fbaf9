"""`lnpc demo`."""

from argparse import ArgumentParser, Namespace

from lnpc.cli import predict, terminal


def add_arguments(parser: ArgumentParser) -> None:
    predict.add_settings(parser)
    predict.add_output(parser)


def run(arguments: Namespace) -> int:
    from lnpc.core.synthetic import example
    from lnpc.workflows.predict import check_request

    check_request(arguments.output, (), predict.settings(arguments), "demo")
    terminal.say(
        "Synthetic example: its proteins, links, hits and functions are generated, and none is real."
    )
    return predict.predict_and_report(arguments, example(sequences=True))
