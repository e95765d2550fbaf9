"""Many predictions, on this machine or on a Dask cluster."""

from lnpc.batch.jobs import Job, Outcome
from lnpc.batch.running import run_batch

__all__ = ["Job", "Outcome", "run_batch"]
