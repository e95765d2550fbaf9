import os
import time
from functools import partial

import dask
import distributed  # noqa: F401  (its defaults must be loaded before they are changed)
import psutil
import pytest

from lnpc import InputError
from lnpc.batch import Outcome
from lnpc.batch.cluster import connected, outcomes


@pytest.fixture(scope="module")
def client():
    with dask.config.set({"distributed.scheduler.allowed-failures": 0}), connected(None, 1) as client:
        yield client


def test_the_local_cluster_listens_on_loopback_only_and_needs_its_keys(client):
    assert client.scheduler.address.startswith("tls://")
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [socket for process in processes for socket in process.net_connections()]
    assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}


def test_a_job_that_always_kills_its_worker_fails_alone(client):
    def crash():
        time.sleep(0.3)  # until the others wait behind it
        os._exit(1)

    calls = {"crash": crash, "a": partial(Outcome, "done"), "b": partial(Outcome, "done")}
    results = dict(outcomes(client, calls))
    assert "worker died" in results.pop("crash").error
    assert results == {"a": Outcome("done"), "b": Outcome("done")}


def test_a_scheduler_that_does_not_answer_is_named(users_cluster):
    with users_cluster(0) as stopped:
        address = stopped.scheduler_address
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}),
        pytest.raises(InputError, match=f"cannot reach the scheduler at {address}"),
        connected(address, 0),
    ):
        pass
