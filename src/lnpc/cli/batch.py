"""`lnpc batch`. Each row of the manifest is parsed as the options of one `lnpc predict`."""

from __future__ import annotations

from argparse import Action, ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from lnpc.base.errors import InputError
from lnpc.cli import predict, terminal
from lnpc.cli.inputs import add_input_arguments, load_options

if TYPE_CHECKING:
    from lnpc.batch import Job, Outcome

_SWITCHES = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Options of `lnpc predict` that are given here hold for every job whose cell is empty."
    parser.add_argument(
        "manifest",
        metavar="MANIFEST",
        help="a table with a row a job; its columns are name, network, annotations and any other options",
    )
    predict.add_output(parser)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler (default: a local cluster)")
    parser.add_argument(
        "--workers", type=int, metavar="N", help="local jobs at once (default: one for each thread)"
    )
    _add_job_arguments(parser)


def run(arguments: Namespace) -> int:
    from lnpc.batch import run_batch
    from lnpc.batch.running import SUMMARY
    from lnpc.runs.folder import check_writable

    check_writable(arguments.output, "batch", [SUMMARY], vars(arguments))  # before any download
    jobs = [_job(name, options) for name, options in _parsed_rows(arguments)]
    ended = iter(range(1, len(jobs) + 1))

    def tell(name: str, outcome: Outcome) -> None:
        terminal.say(
            f"[{next(ended)}/{len(jobs)}] {name}: {outcome.status}{outcome.error and ': '}{outcome.error}"
        )

    statuses = run_batch(
        jobs,
        arguments.output,
        scheduler=arguments.scheduler,
        workers=arguments.workers,
        threads=arguments.threads if arguments.scheduler else None,
        on_outcome=tell,
    )["status"].to_list()
    done, skipped, failed = map(statuses.count, ("done", "skipped", "failed"))
    summary = Path(arguments.output) / SUMMARY
    terminal.say(f"{done:,} done, {skipped:,} skipped as unchanged, {failed:,} failed. See {summary}")
    return 1 if failed else 0


def _add_job_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser)
    predict.add_settings(parser)


def _job(name: str, options: Namespace) -> Job:
    """Downloads are made here, since a cluster's nodes often cannot reach the publishers."""
    from lnpc.batch import Job

    try:
        return Job(name, load_options(options), predict.settings(options))
    except InputError as error:
        return Job(name, {}, problem=str(error))


def _parsed_rows(arguments: Namespace) -> list[tuple[str, Namespace]]:
    """Each job's name and options. A mistake in any row is refused before a job starts."""
    from lnpc.batch.manifest import read_manifest
    from lnpc.batch.running import check_name
    from lnpc.runs.exports import exports_named

    manifest, parser = Path(arguments.manifest), _RowParser()
    shared = parser.anchored(vars(arguments), Path.cwd())
    parsed = []
    lines: dict[str, int] = {}
    for row in read_manifest(manifest):
        try:
            name = dict(row.cells).get("name", "")
            check_name(name)
            if lines.setdefault(name.casefold(), row.line) != row.line:
                raise InputError(f"the name {name!r} is taken by line {lines[name.casefold()]}")
            own = parser.options([cell for cell in row.cells if cell[0] != "name"])
            options = Namespace(**shared | parser.anchored(own, manifest.absolute().parent))
            exports_named(options.exports)
        except InputError as error:
            raise InputError(f"{manifest}, line {row.line}: {error}") from None
        parsed.append((name, options))
    return parsed


class _RowParser(ArgumentParser):
    """Reads cells as `lnpc predict` reads its options."""

    def __init__(self) -> None:
        super().__init__(add_help=False)
        self.actions: dict[str, Action] = {}
        self.repeatable: set[str] = set()
        _add_job_arguments(self)

    def add_argument_group(self, *titles: Any, **details: Any) -> Any:
        """Groups only arrange the help, and would keep their options from `add_argument` below."""
        return self if hasattr(self, "actions") else super().add_argument_group(*titles, **details)

    def add_argument(self, *names: Any, **details: Any) -> Action:
        action = self.actions[names[-1].removeprefix("--")] = super().add_argument(*names, **details)
        if details.get("action") == "append":
            self.repeatable.add(action.dest)
        return action

    def error(self, message: str) -> NoReturn:
        raise InputError(message)

    def options(self, cells: list[tuple[str, str]]) -> dict[str, Any]:
        """The options that the cells set, and no defaults."""
        given = [(self._action(column), text) for column, text in cells]
        parsed = self.parse_args([word for action, text in given for word in self._words(action, text)])
        return {action.dest: getattr(parsed, action.dest) for action, _ in given}

    def anchored(self, options: dict[str, Any], folder: Path) -> dict[str, Any]:
        """Make paths absolute, for workers that run elsewhere."""

        def absolute(value: str | list[str]) -> Any:
            if isinstance(value, list):
                return list(map(absolute, value))
            return value if value == "none" else str(folder / Path(value).expanduser())

        files = {
            action.dest for action in self.actions.values() if action.metavar == "FILE" or action.nargs == 2
        }
        # These name a subset or a size, unless there is such a file.
        files |= {
            name for name in ("slim", "model") if options.get(name) and Path(absolute(options[name])).exists()
        }
        return options | {name: absolute(options[name]) for name in files if options.get(name)}

    def _action(self, column: str) -> Action:
        for spelling in (column, column.removesuffix("s"), f"{column}s"):
            if spelling in self.actions:
                return self.actions[spelling]
        raise InputError(f"there is no option {column!r}; the columns can be name, {', '.join(self.actions)}")

    def _words(self, action: Action, text: str) -> list[str]:
        option = action.option_strings[-1]
        if action.nargs == 0:
            if text.lower() not in _SWITCHES:
                raise InputError(f"{option} takes yes or no, not {text!r}")
            return [option] * _SWITCHES[text.lower()]
        values = text.split("|") if action.dest in self.repeatable else [text]
        if action.nargs == 2:
            if len(values) % 2:
                raise InputError(f"{option} takes pairs of files, as in ecoli.fasta|ecoli.gaf")
            return [
                word
                for pair in zip(values[::2], values[1::2], strict=True)
                for word in (option, *map(str.strip, pair))
            ]
        return [f"{option}={value.strip()}" for value in values]
