import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax

from lnpc.base import threads
from lnpc.base.errors import InputError, LnpcError
from lnpc.sequence import embed, esm, models

VOCABULARY = ["<cls>", "<pad>", "<eos>", "<unk>", *"LAGVSERTIDPKQNFYMHWCXBUZO"]
UBIQUITIN = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"


def forward(folder, sequence):
    """The embedding by a plain forward pass, in double precision."""
    weights = load_file(Path(folder, "model.safetensors"))
    config = json.loads(Path(folder, "config.json").read_text())

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def rotated(x):
        angles = np.tile(np.outer(range(x.shape[1]), 10000 ** -np.arange(0, 1, 2 / x.shape[2])), 2)
        first, second = np.split(x, 2, axis=2)
        return x * np.cos(angles) + np.dstack([-second, first]) * np.sin(angles)

    tokens = [VOCABULARY.index(token) for token in ["<cls>", *sequence, "<eos>"]]
    x = weights["esm.embeddings.word_embeddings.weight"][tokens].astype(float) * 0.88
    states = []
    for layer in (f"esm.encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
        query, key, value = (
            linear(norm(x, f"{layer}.attention.LayerNorm"), f"{layer}.attention.self.{part}")
            .reshape(len(x), config["num_attention_heads"], -1)
            .swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attention = softmax(rotated(query) @ rotated(key).mT / np.sqrt(key.shape[2]), axis=2)
        x = x + linear(np.hstack(attention @ value), f"{layer}.attention.output.dense")
        wide = linear(norm(x, f"{layer}.LayerNorm"), f"{layer}.intermediate.dense")
        x = x + linear(wide * (1 + erf(wide / np.sqrt(2))) / 2, f"{layer}.output.dense")
        states.append(x[1:-1])
    last = norm(states[-1], "esm.encoder.emb_layer_norm_after")
    return np.r_[states[len(states) // 2 - 1].mean(0), states[-2].mean(0), last.mean(0), last.max(0)]


def relative_error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def embed_elsewhere(model, sequences, **variables):
    """Start a process that prints its embeddings' sum, and whether it loaded ONNX Runtime."""
    code = (
        "import sys; from lnpc.sequence import embed;"
        "print(embed(sys.argv[2:], sys.argv[1]).sum(), 'onnxruntime' in sys.modules)"
    )
    command = [sys.executable, "-c", code, model, *sequences]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=os.environ | variables, text=True, **pipes)


@pytest.fixture
def encoded(monkeypatch):
    """The sequences that reach the model. It is interrupted at the sequence KILL."""
    seen, call = [], esm.Encoder.__call__

    def recording(self, sequence):
        if sequence == "KILL":
            raise KeyboardInterrupt
        seen.append(sequence)
        return call(self, sequence)

    monkeypatch.setattr(esm.Encoder, "__call__", recording)
    return seen


@pytest.fixture
def copy(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "copy")


def test_embeddings_match_a_plain_forward_pass(tiny_model, protein):
    sequences = ["M", "MXUBZO", protein(20), protein(300)]
    found = embed(sequences, tiny_model)
    assert (found.shape, found.dtype) == ((4, 128), np.float32)
    for row, sequence in zip(found, sequences, strict=True):
        assert relative_error(row, forward(tiny_model, sequence)) < 0.04


def test_the_real_model_matches_a_plain_forward_pass():
    if not (model := os.environ.get("LNPC_MODEL")):
        pytest.skip("LNPC_MODEL is not set")
    expected = forward(models.find(model).weight_files[0].parent, UBIQUITIN)
    assert np.corrcoef(embed([UBIQUITIN], model)[0], expected)[0, 1] > 0.995


def test_a_long_protein_is_read_whole_in_windows(tiny_model, protein):
    pieces = [protein(1000) for _ in range(35)]
    whole, *parts = embed(["".join(pieces), *pieces], tiny_model)
    assert np.allclose(whole, np.r_[np.mean(parts, axis=0)[:96], np.max(parts, axis=0)[96:]], atol=0.01)


def test_unknown_letters_count_as_x(tiny_model):
    first, *others = embed(["MXK", "MJK", "M*K", "MéK"], tiny_model)
    assert (first == others).all()


def test_no_sequences_give_no_rows_and_an_empty_one_an_error(tiny_model):
    assert embed([], tiny_model).shape == (0, 128)
    with pytest.raises(InputError, match="empty sequence"):
        embed(["MK", ""], tiny_model)


def test_a_row_depends_on_its_sequence_alone(tiny_model, protein, cold_cache, monkeypatch):
    sequences = [protein(length) for length in range(5, 200, 20)]
    together = embed(sequences, tiny_model)
    assert (embed(sequences[::-1], tiny_model) == together[::-1]).all()
    shutil.rmtree(cold_cache)
    monkeypatch.setattr(threads, "_limit", 1)
    assert (embed(sequences[3:5], tiny_model) == together[3:5]).all()


def test_only_new_sequences_are_embedded(tiny_model, copy, encoded):
    embed(["MK", "MA", "MK"], tiny_model)
    embed(["MA", "MW"], str(copy))
    assert sorted(encoded) == ["MA", "MK", "MW"]


def test_an_interrupted_run_keeps_its_work(tiny_model, protein, encoded):
    sequences = [protein(30) for _ in range(40)]
    with pytest.raises(KeyboardInterrupt):
        embed([*sequences, "KILL"], tiny_model)
    assert encoded
    embed(sequences, tiny_model)
    assert sorted(encoded) == sorted(sequences)


def test_changed_weights_are_another_model(copy):
    before = embed([UBIQUITIN], str(copy))
    weights = load_file(copy / "model.safetensors")
    save_file({name: -array for name, array in weights.items()}, copy / "model.safetensors")
    assert relative_error(embed([UBIQUITIN], str(copy)), before) > 0.5


def test_weights_may_be_in_half_precision_and_in_several_files(tiny_model, copy):
    weights = load_file(copy / "model.safetensors")
    (copy / "model.safetensors").unlink()
    for part in 0, 1:
        halved = {name: weights[name].astype("f2") for name in list(weights)[part::2]}
        save_file(halved, copy / f"model-{part}.safetensors")
    assert relative_error(embed([UBIQUITIN], str(copy)), embed([UBIQUITIN], tiny_model)) < 0.04


def test_a_folder_saved_by_a_newer_transformers_gives_the_same(tiny_model, copy):
    weights = {
        name.removeprefix("esm."): array for name, array in load_file(copy / "model.safetensors").items()
    }
    frequencies = [weights.pop(name) for name in list(weights) if name.endswith("inv_freq")]
    weights["encoder.layer.*.attention.self.rotary_embeddings.inv_freq"] = frequencies[0]
    save_file(weights, copy / "model.safetensors")
    assert (embed([UBIQUITIN], str(copy)) == embed([UBIQUITIN], tiny_model)).all()


def test_telemetry_is_off_before_onnx_runtime_loads(tiny_model, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)  # as if it were not installed
    with pytest.raises(LnpcError, match="pip install onnxruntime"):
        embed(["MK"], tiny_model)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_processes_share_a_cache(tiny_model, protein, encoded):
    sequences = [protein(50) for _ in range(50)]
    processes = [embed_elsewhere(tiny_model, sequences) for _ in range(2)]
    sums = {process.communicate()[0].split()[0] for process in processes}
    assert sums == {str(embed(sequences, tiny_model).sum())}
    assert not encoded


def test_offline_a_warm_cache_is_enough_and_a_cold_one_gets_advice(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr(models, "_fetched", lambda name, file: Path(tiny_model, file))
    expected = embed(["MK"], "8m").sum()
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    warm, cold = (embed_elsewhere("8M", [sequence], **offline) for sequence in ("MK", "MA"))
    assert warm.communicate()[0].split() == [str(expected), "False"]
    assert "InputError: cannot download the model facebook/esm2_t6_8M_UR50D" in cold.communicate()[1]


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", None, "config.json"),
        ("config.json", '{"model_type": "bert"}', "another kind of model"),
        ("config.json", json.dumps(models.ESM2), "lacks '"),
        ("model.safetensors", None, "no .safetensors file"),
        ("model.safetensors", "version https://git-lfs.github.com/spec/v1", "cannot be read"),
    ],
)
def test_a_folder_that_is_no_esm2_is_refused(copy, file, content, cause):
    (copy / file).write_text(content) if content else (copy / file).unlink()
    with pytest.raises(InputError, match=f"as an ESM-2 model: .*{cause}"):
        embed(["MK"], str(copy))


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="absent is not a size"):
        embed(["MK"], str(tmp_path / "absent"))


def test_a_damaged_cache_is_named(tiny_model, cold_cache):
    embed(["MK"], tiny_model)
    next(cold_cache.rglob("embeddings-*")).write_text("damaged " * 100)
    with pytest.raises(InputError, match=r"cannot use the cache .*embeddings-.*Delete"):
        embed(["MK"], tiny_model)
