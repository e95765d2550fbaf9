"""Refusing, before any work, a job that cannot fit in memory."""

from pathlib import Path

import psutil

from lnpc.base.errors import InputError
from lnpc.base.memory import address_space_left
from lnpc.base.threads import thread_count
from lnpc.core.dataset import Dataset

BYTES_PER_PAIR = 15  # three float32 arrays of proteins × terms, one of float16, and the calls
BYTES_PER_LINK = 300
BYTES_PER_PROTEIN_AND_THREAD = 6000  # the blocks that a solver or the combiner works on
BYTES_FOR_WRITING = 300_000_000  # of address space: compiled kernels, BLAS's buffers, the tables and the page
# Where a container or a scheduler states its limit: control groups, versions 2 and 1.
GROUP_LIMITS = {"": "/sys/fs/cgroup{}/memory.max", "memory": "/sys/fs/cgroup/memory{}/memory.limit_in_bytes"}


def bytes_needed(data: Dataset) -> int:
    proteins, terms = data.labels.shape
    working = BYTES_PER_PROTEIN_AND_THREAD * thread_count()
    return proteins * (terms * BYTES_PER_PAIR + working) + data.links * BYTES_PER_LINK


def bytes_allowed() -> int:
    """The machine's memory, the limit of the control group, or what `ulimit -v` leaves: the least."""
    limits = [psutil.virtual_memory().total, *_group_limits()]
    if (left := address_space_left()) is not None:
        limits.append(max(left - BYTES_FOR_WRITING, 0))
    return int(min(limits))


def require_room(data: Dataset) -> None:
    needed, allowed = bytes_needed(data), bytes_allowed()
    if needed > allowed:
        raise InputError(
            f"{len(data.proteins):,} proteins × {len(data.terms):,} terms need about {needed / 1e9:,.1f} GB "
            f"of memory, more than the {allowed / 1e9:,.2f} GB that are left to this process; "
            "raise its limit, or keep fewer terms with --aspect, --min-proteins or --slim"
        )


def _group_limits() -> list[int]:
    membership = Path("/proc/self/cgroup")
    files = []
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controller, group = line.split(":", 2)
        if controller in GROUP_LIMITS:
            files += [Path(GROUP_LIMITS[controller].format(level)) for level in (group, *Path(group).parents)]
    values = [file.read_text().strip() for file in files if file.exists()]
    return [int(value) for value in values if value.isdigit()]
