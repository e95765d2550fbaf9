"""`run_batch`: run the jobs, and write one table of what became of them."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from lnpc.base import progress
from lnpc.base.errors import InputError
from lnpc.base.threads import thread_count
from lnpc.base.wording import many
from lnpc.batch.cluster import connected, outcomes
from lnpc.batch.jobs import Job, Outcome, run_job

if TYPE_CHECKING:
    import polars as pl

SUMMARY = "summary.tsv"

_COUNTS = "proteins", "links", "terms", "annotated", "unmatched", "calls", "calls_for_unannotated"


def run_batch(
    jobs: Sequence[Job],
    path: str | os.PathLike[str],
    *,
    scheduler: str | None = None,
    workers: int | None = None,
    threads: int | None = None,
    on_outcome: Callable[[str, Outcome], None] = lambda name, outcome: None,
) -> pl.DataFrame:
    """Run each job into its own folder under `path`, and write `summary.tsv`.

    A job that fails does not stop the others, and one whose folder is up to date is skipped.

    Args:
        jobs: each with a name of its own.
        path: the folder for all the results.
        scheduler: the address of a Dask scheduler; by default a cluster is started on this machine.
        workers: the processes of that local cluster; by default one for each allowed thread.
        threads: for each job; by default one on a scheduler, and an equal share on this machine.
        on_outcome: called as each job ends.

    Returns:
        A row for each job, with its status, counts and any error.

    Example:
        >>> job = Job("a", {"networks": "/data/a.tsv", "annotations": "/data/a.gaf"})
        >>> run_batch([job], "out")["status"].to_list()  # doctest: +SKIP
        ['done']
    """
    from lnpc.base.signals import unwinding_on_termination
    from lnpc.io.writing import write_tsv
    from lnpc.runs.folder import check_writable, new_run
    from lnpc.runs.record import folder_at

    _check(jobs, scheduler, workers)
    check_writable(path, "batch", [SUMMARY])
    folder = folder_at(path).absolute()
    folder.mkdir(parents=True, exist_ok=True)  # here, since a job that fails removes the folders it made
    workers = min(workers or thread_count(), len(jobs))
    threads = threads or (1 if scheduler else max(1, thread_count() // workers))
    calls = {job.name: partial(run_job, job, folder / job.name, threads) for job in jobs if not job.problem}
    results = {job.name: Outcome("failed", error=job.problem) for job in jobs if job.problem}
    for name, outcome in results.items():
        on_outcome(name, outcome)
    with (
        unwinding_on_termination(),
        connected(scheduler, workers) as client,
        progress.step(f"Running {many(len(calls), 'job')}", len(calls)) as advance,
    ):
        rounds = (outcomes(client, {name: calls[name] for name in names}) for names in _rounds(jobs))
        for name, outcome in chain.from_iterable(rounds):
            results[name] = outcome
            on_outcome(name, outcome)
            advance()
    table = _summary({job.name: results[job.name] for job in jobs})
    counts = {"jobs": len(jobs), "done": 0, "skipped": 0, "failed": 0, **Counter(table["status"])}
    with new_run(path, {"command": "batch", "counts": counts}) as staging:
        write_tsv(table, staging / SUMMARY)
    return table


def _rounds(jobs: Sequence[Job]) -> tuple[list[str], list[str]]:
    """One job prepares each set of references, and the others then find that work in the cache."""
    ready, seen = [job for job in jobs if not job.problem], dict[str, str]()
    for job in ready:
        if job.inputs.get("references"):
            seen.setdefault(
                repr([job.inputs.get(key) for key in ("references", "model", "evidence")]), job.name
            )
    return list(seen.values()), [job.name for job in ready if job.name not in seen.values()]


def check_name(name: str) -> None:
    """A job's name must be fit for a folder of its own, on any system."""
    if not name:
        raise InputError("every job needs a name, for its folder")
    if not re.fullmatch(r"\w([\w .+,=@()-]{0,98}[\w+)-])?", name) or name.casefold() in (SUMMARY, "run.json"):
        raise InputError(
            f"{name!r} cannot name a job's folder: use up to 100 letters, digits, spaces, dots, - and _"
        )


def _check(jobs: Sequence[Job], scheduler: str | None, workers: int | None) -> None:
    if not jobs:
        raise InputError("there is no job to run")
    for job in jobs:
        check_name(job.name)
    name, count = Counter(job.name.casefold() for job in jobs).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} jobs are named {name!r}, but each needs a folder of its own")
    if workers is not None and scheduler:
        raise InputError("--workers sizes a local cluster, so it cannot go with --scheduler")
    if workers is not None and workers < 1:
        raise InputError(f"the number of workers must be at least 1, not {workers}")


def _summary(results: Mapping[str, Outcome]) -> pl.DataFrame:
    import polars as pl

    schema = pl.Schema(
        {"name": pl.String, "status": pl.String, "method": pl.String}
        | dict.fromkeys(_COUNTS, pl.Int64)
        | {"expected_precision": pl.Float64, "seconds": pl.Float64, "error": pl.String}
    )
    rows = [
        {**outcome.record, **outcome.record.get("counts", {}), **vars(outcome), "name": name}
        for name, outcome in results.items()
    ]
    table = pl.DataFrame([[row.get(column) for column in schema] for row in rows], schema, orient="row")
    return table.with_columns(pl.selectors.float().round(3))
