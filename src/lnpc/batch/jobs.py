"""One job of a batch, as a worker runs it. Polars is imported late, once the worker's threads are set."""

import hashlib
import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from lnpc.base import __version__
from lnpc.base.errors import InputError, LnpcError
from lnpc.base.threads import set_threads


@dataclass(frozen=True)
class Job:
    """A prediction to make. Paths must be absolute, and mean the same on every worker.

    Args:
        name: of its folder.
        inputs: keywords for `lnpc.load`.
        settings: any of method, population, boundary, seed, top, order, proteins and exports.
        problem: why its inputs could not be had. Such a job fails without running.

    Example:
        >>> job = Job("strain-a", {"networks": "/data/a.tsv", "annotations": "/data/a.gaf"}, {"top": 5})
    """

    name: str
    inputs: Mapping[str, Any]
    settings: Mapping[str, Any] = field(default_factory=dict)
    problem: str = ""


@dataclass(frozen=True)
class Outcome:
    """What became of a job."""

    status: Literal["done", "skipped", "failed"]
    record: Mapping[str, Any] = field(default_factory=dict)
    """Its `run.json`, unless it failed."""
    seconds: float | None = None
    error: str = ""

    @classmethod
    def failure(cls, error: Exception) -> "Outcome":
        explained = isinstance(error, LnpcError)
        return cls("failed", error=str(error) if explained else f"{type(error).__name__}: {error}")


def run_job(job: Job, folder: Path, threads: int) -> Outcome:
    """Predict into `folder`, unless it holds the whole result of this very job. No error escapes."""
    start = time.perf_counter()
    try:
        set_threads(threads)
        from lnpc.workflows.predict import check_request, predict_into

        fingerprint = _fingerprint(job)
        if fingerprint and (record := _finished(folder, fingerprint)):
            return Outcome("skipped", record, time.perf_counter() - start)
        check_request(folder, job.inputs, job.settings)
        _, run = predict_into(folder, job.inputs, job.settings, fingerprint)
        return Outcome("done", run.record, time.perf_counter() - start)
    except Exception as error:
        return Outcome.failure(error)


def _finished(folder: Path, fingerprint: str) -> Mapping[str, Any] | None:
    from lnpc.runs.folder import intact_files
    from lnpc.runs.record import read_record

    try:
        record = read_record(folder)
    except InputError:
        return None
    same = record.get("options", {}).get("fingerprint") == fingerprint
    return record if same and len(intact_files(folder, record)) == len(record["outputs"]) else None


def _fingerprint(job: Job) -> str | None:
    """A digest of all that decides the result, or None for objects in memory and a user's method."""
    from lnpc.runs.inputs import recorded

    if ":" in str(job.settings.get("method")):
        return None
    inputs = recorded(job.inputs)
    try:
        text = json.dumps([__version__, _by_content(inputs), _by_content(job.settings)], sort_keys=True)
    except TypeError:
        return None
    return hashlib.sha256(text.encode()).hexdigest()


def _by_content(value: Any) -> Any:
    """Each file as its name and checksum, so that moving or touching it changes nothing."""
    from lnpc.base.files import checksum
    from lnpc.runs.inputs import file_behind

    if isinstance(value, Mapping):
        return {key: _by_content(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_by_content(item) for item in value]
    file = file_behind(value)
    return [Path(value).name, checksum(file)] if file else value
