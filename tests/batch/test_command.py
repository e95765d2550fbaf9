import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lnpc.cli.main import main
from lnpc.runs import open_run

HEADER = "name\tnetwork\tannotations\tmethod"
ROWS = [f"g{number}\tg{number}.links\tg{number}.labels\t" for number in range(3)]


def batch(genomes, lines, *options):
    (genomes / "jobs.tsv").write_text("\n".join(lines) + "\n")
    out = str(genomes.parent / "out")
    return main(["batch", str(genomes / "jobs.tsv"), "--method", "lnp", "-o", out, *options])


def summary(genomes):
    return pl.read_csv(genomes.parent / "out" / "summary.tsv", separator="\t")


def assert_equals_single_run(genomes, name, method):
    files = ["-n", str(genomes / f"{name}.links"), "-a", str(genomes / f"{name}.labels")]
    assert main(["predict", *files, "--method", method, "-o", str(genomes / "single")]) == 0
    single, batched = open_run(genomes / "single"), open_run(genomes.parent / "out" / name)
    assert_frame_equal(single.predictions, batched.predictions)


def test_a_bad_genome_fails_alone_and_a_second_run_skips_the_rest(genomes, capsys):
    lines = [HEADER, ROWS[0], "late\tlate.links\tg1.labels\t", ROWS[2] + "lnpc"]
    assert batch(genomes, lines, "--workers", "1") == 1
    first = summary(genomes)
    assert first.select("name", "status", "method").rows() == [
        ("g0", "done", "lnp"),
        ("late", "failed", None),
        ("g2", "done", "lnpc"),
    ]
    assert "late.links" in first["error"][1]
    assert "late: failed: " in capsys.readouterr().err
    assert_equals_single_run(genomes, "g2", "lnpc")

    (genomes / "g1.links").rename(genomes / "late.links")
    assert batch(genomes, lines, "--workers", "1") == 0
    assert summary(genomes)["status"].to_list() == ["skipped", "done", "skipped"]
    assert summary(genomes)["calls"][0] == first["calls"][0] > 0


def test_a_manifest_from_a_spreadsheet_gives_each_job_its_options(genomes, monkeypatch):
    jobs = []
    monkeypatch.setattr(
        "lnpc.batch.run_batch", lambda given, *_, **__: jobs.extend(given) or pl.DataFrame({"status": []})
    )
    monkeypatch.chdir(genomes.parent)
    lines = [
        "\ufeffMy genomes;;;;;\r",
        "Name;Networks;Annotations;Min_proteins;Ontology;Refresh\r",
        'first strain;g0.links | g1.links;"g0.labels";3;none;no\r',
        ";;;;;\r",
        "007;g2.links;g2.labels;;;\r",
    ]
    assert batch(genomes, lines, "--ontology", "go.obo", "--min-proteins", "7") == 0
    assert [job.name for job in jobs] == ["first strain", "007"]
    assert jobs[0].inputs["networks"] == [str(genomes / "g0.links"), str(genomes / "g1.links")]
    assert [(job.inputs["min_proteins"], job.inputs["ontology"]) for job in jobs] == [
        (3, "none"),
        (7, str(genomes.parent / "go.obo")),
    ]


def test_the_job_of_a_killed_worker_runs_again(genomes, users_cluster):
    with users_cluster(2) as cluster, cluster.get_client() as client, ThreadPoolExecutor(1) as killer:
        pids = client.run(os.getpid)

        def kill_a_busy_worker():
            for _ in range(3000):
                running = client.run(lambda dask_worker: [task.key for task in dask_worker.state.executing])
                for address, keys in running.items():
                    if keys:
                        os.kill(pids[address], signal.SIGKILL)
                        return keys[0]
                time.sleep(0.01)

        killed = killer.submit(kill_a_busy_worker)
        assert batch(genomes, [HEADER, *ROWS], "--scheduler", client.scheduler.address) == 0
        key = killed.result()
        story = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.story(key))
        assert sum(step.finish == "processing" for step in story) >= 2
    assert set(summary(genomes)["status"]) == {"done"}
    for name in ("g0", "g1", "g2"):
        assert_equals_single_run(genomes, name, "lnp")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([HEADER], "no job"),
        (ROWS, "needs a header"),
        ([HEADER, ROWS[0] + "lnp\textra"], "line 2: 'extra' is in a column without a heading"),
        (["name network annotations", "g0 g0.labels"], "line 2: with spaces between the columns"),
        ([HEADER + "\tlevel\tlevel", ROWS[0] + "\t1\t2"], "line 2: --level may be given only once"),
        ([HEADER, ROWS[0], "G0" + ROWS[1][2:]], "line 3: the name 'G0' is taken by line 2"),
        ([HEADER, "../" + ROWS[0]], "line 2: '../g0' cannot name"),
        ([HEADER, ROWS[0][2:]], "line 2: every job needs a name"),
        ([HEADER, ROWS[0], ROWS[1] + "magic"], "line 3: argument --method: invalid choice"),
        ([HEADER + "\tcolour", ROWS[0] + "\tred"], "there is no option 'colour'"),
        ([HEADER + "\texport", ROWS[0] + "\texcel"], "line 2: there is no export 'excel'"),
    ],
)
def test_a_mistake_in_the_manifest_is_refused_before_any_job(genomes, capsys, lines, message):
    assert batch(genomes, lines) == 2
    assert message in capsys.readouterr().err
    assert not (genomes.parent / "out").exists()
