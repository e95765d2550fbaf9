import dataclasses
import resource
import shutil
import signal
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lnpc import InputError, LnpcError
from lnpc.runs import open_run, save_prediction, stored
from lnpc.runs.folder import intact_files, new_run
from lnpc.runs.saving import output_names
from lnpc.runs.summary import summarize


def read_tsv(path):
    return pl.read_csv(path.read_bytes(), separator="\t")


def test_the_data_set_comes_back_whole(prediction, run):
    given, read = prediction.data, run.data
    for name in ("proteins", "terms", "aspects", "symbols", "term_names"):
        assert getattr(read, name) == getattr(given, name)
    assert list(read.networks) == list(given.networks)
    matrices = [
        (*data.networks.values(), data.labels, data.excluded, data.stated, data.hierarchy.ancestors)
        for data in (read, given)
    ]
    assert all(left.nnz and not (left != right).nnz for left, right in zip(*matrices, strict=True))
    np.testing.assert_equal(dict(read.annotated_in), dict(given.annotated_in))
    np.testing.assert_equal(read.dubious, given.dubious)
    assert read.provenance["unmatched"] == given.provenance["unmatched"]


def test_the_prediction_comes_back(prediction, run):
    for row in (0, 1, 57, 199):
        by_name = run.probabilities_of(prediction.data.proteins[row])
        np.testing.assert_allclose(by_name, prediction.probabilities[row], atol=5.1e-5)
        np.testing.assert_equal(run.probabilities_of(row), by_name)
    np.testing.assert_equal(run.calls.toarray(), prediction.calls)
    np.testing.assert_equal(vars(run.quality), vars(prediction.quality))
    np.testing.assert_equal(dict(run.has_evidence), dict(prediction.has_evidence))
    assert_frame_equal(run.predictions, prediction.to_frame(3))
    for absent in ("nobody", 200, -1):
        with pytest.raises(InputError, match="has no protein"):
            run.probabilities_of(absent)


def test_the_tables_and_the_record_agree_with_the_prediction(prediction, run):
    table, terms = read_tsv(run.folder / "predictions.tsv"), read_tsv(run.folder / "terms.tsv")
    np.testing.assert_allclose(table["probability"], prediction.to_frame(3)["probability"], rtol=1e-5)
    assert table["protein"][0] == "'=1+1"
    np.testing.assert_allclose(terms["average_precision"], prediction.quality.average_precision, rtol=1e-5)
    counts = run.record["counts"]
    assert counts["calls"] == table["called"].sum() == terms["calls"].sum() == prediction.calls.sum() > 0
    assert counts["calls_for_unannotated"] == prediction.calls[~prediction.data.annotated].sum()
    assert run.record["expected_precision"] == prediction.expected_precision
    assert run.record["network_weights"] == prediction.network_weights
    assert read_tsv(run.folder / "unmatched.tsv").rows() == [("'=lost", "a.gaf", "not in the network")]


def test_every_file_is_announced_for_the_early_check(run):
    assert set(run.record["outputs"]) == set(output_names("cafa,parquet,cytoscape"))


def test_the_summary_tells_precision_weights_and_the_models_notes(prediction, tmp_path):
    (part, model), note = prediction.models[0], "A coarser kernel was used."
    noted = SimpleNamespace(score=model.score, notes=(note,))
    other = dataclasses.replace(prediction, method="custom", models=((part, noted),) * 2)
    text = "\n".join(summarize(other.data, save_prediction(other, tmp_path)))
    assert text.count(note) == 1
    assert f"about {prediction.expected_precision:.0%}" in text
    assert "physical 50%, other/kind 50%" in text


@pytest.mark.parametrize("size", [100, 2_000, 6_000, 20_000, 100_000])
def test_a_full_disk_gives_one_message_and_keeps_the_earlier_run(prediction, run, tmp_path, size):
    folder = shutil.copytree(run.folder, tmp_path / "out")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with pytest.raises(LnpcError, match=r"cannot write.*too large"):
            save_prediction(prediction, folder, top=0, proteins=range(8, 60), exports="parquet,cytoscape")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert intact_files(folder, open_run(folder).record) == list(run.record["outputs"])
    assert not list(folder.glob(".*"))


@pytest.mark.parametrize("name", stored.FILES)
def test_a_damaged_file_is_named(run, tmp_path, name):
    folder = shutil.copytree(run.folder, tmp_path / "out")
    (folder / name).write_bytes((folder / name).read_bytes()[:20])
    damaged = open_run(folder)
    with pytest.raises(InputError, match=f"{name} is missing or damaged"):
        damaged.data, damaged.predictions, damaged.quality, damaged.evidence, damaged.probabilities_of(0)


def test_only_a_prediction_opens(tmp_path):
    with pytest.raises(InputError, match=r"has no run\.json"):
        open_run(tmp_path)
    with new_run(tmp_path, {"command": "evaluate"}):
        pass
    with pytest.raises(InputError, match="holds no predictions"):
        open_run(tmp_path)
