import dataclasses
import shutil
import zipfile

import pytest

from lnpc.base.threads import thread_count
from lnpc.batch import Job
from lnpc.batch.jobs import run_job


def job_in(folder):
    return Job(
        "g0", {"networks": [folder / "g0.links"], "annotations": folder / "g0.labels"}, {"method": "lnp"}
    )


@pytest.fixture
def status(genomes, tmp_path):
    def status(job):
        return run_job(job, tmp_path / "out", thread_count()).status

    assert status(job_in(genomes)) == "done"
    return status


def test_the_same_files_are_skipped_wherever_they_are(status, genomes, tmp_path):
    moved = shutil.copytree(genomes, tmp_path / "moved", copy_function=shutil.copy)
    assert status(job_in(genomes)) == status(job_in(moved)) == "skipped"


def test_a_changed_input_runs_again(status, genomes):
    shutil.copy2(genomes / "g1.labels", genomes / "g0.labels")
    assert status(job_in(genomes)) == "done"


def test_a_changed_part_of_an_archive_runs_again(status, genomes):
    job = Job("g0", {**job_in(genomes).inputs, "annotations": f"{genomes}/all.zip/labels"}, {"method": "lnp"})
    for name in ("g0.labels", "g1.labels"):
        with zipfile.ZipFile(genomes / "all.zip", "w") as archive:
            archive.write(genomes / name, "labels")
        assert (status(job), status(job)) == ("done", "skipped")


def test_a_changed_option_runs_again(status, genomes):
    assert status(dataclasses.replace(job_in(genomes), settings={"method": "lnp", "top": 2})) == "done"


def test_a_missing_output_runs_again(status, genomes, tmp_path):
    (tmp_path / "out" / "predictions.tsv").unlink()
    assert status(job_in(genomes)) == "done"


def test_a_missing_input_fails_though_a_result_is_there(status, genomes):
    (genomes / "g0.links").unlink()
    assert status(job_in(genomes)) == "failed"
