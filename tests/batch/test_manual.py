"""The scripts of docs/cluster.md run as they stand."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from lnpc.runs import open_run


def test_the_slurm_script_with_a_local_cluster_in_its_place(genomes, users_cluster, scripts_in, monkeypatch):
    monkeypatch.chdir(genomes)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    Path("genomes.tsv").write_text("name\tnetwork\tannotations\tmethod\ng0\tg0.links\tg0.labels\tlnp\n")
    with users_cluster(1) as local, pytest.raises(SystemExit, match=r"^0$"):
        slurm = SimpleNamespace(scale=lambda jobs: None, scheduler_address=local.scheduler_address)
        jobqueue = SimpleNamespace(SLURMCluster=lambda **_: nullcontext(slurm))
        monkeypatch.setitem(sys.modules, "dask_jobqueue", jobqueue)
        exec(scripts_in("cluster.md")[0], {})
    assert open_run("out/g0").record["counts"]["calls"] > 0


def test_the_python_script(genomes, scripts_in, monkeypatch):
    monkeypatch.chdir(genomes.parent)
    (genomes / "g0").mkdir()
    (genomes / "g0.links").rename(genomes / "g0" / "links.tsv")
    (genomes / "g0.labels").rename(genomes / "g0" / "eggnog.tsv")
    exec(scripts_in("cluster.md")[1], names := {"__name__": "__main__"})
    assert names["summary"].select("name", "status").rows() == [("g0", "done")]
