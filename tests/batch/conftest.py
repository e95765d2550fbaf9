import pytest
from scipy import sparse

import lnpc


@pytest.fixture
def users_cluster():
    """Starts a scheduler and workers on loopback, to be given with --scheduler."""
    from distributed import LocalCluster

    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    return lambda workers: LocalCluster(n_workers=workers, threads_per_worker=1, **loopback)


@pytest.fixture
def genomes(tmp_path):
    """A folder with the files of three small genomes, g0 to g2."""
    folder = tmp_path / "genomes"
    folder.mkdir()
    for seed in range(3):
        data = lnpc.example(proteins=150, terms=6, seed=seed)
        links = zip(*sparse.find(sparse.triu(data.adjacency)), strict=True)
        labels = zip(*data.labels.nonzero(), strict=True)
        names = data.proteins
        (folder / f"g{seed}.links").write_text("".join(f"{names[a]}\t{names[b]}\t{w}\n" for a, b, w in links))
        (folder / f"g{seed}.labels").write_text("".join(f"{names[p]}\t{data.terms[t]}\n" for p, t in labels))
    return folder
