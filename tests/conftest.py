import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from safetensors.numpy import save_file

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets that LNPC_DATA names."""
    if not os.environ.get("LNPC_DATA"):
        pytest.skip("LNPC_DATA is not set")
    return Path(os.environ["LNPC_DATA"])


@pytest.fixture(scope="session")
def scripts_in():
    """Gives the Python examples of a page of the manual that are scripts, and so no doctests."""
    docs = Path(__file__).parent.parent / "docs"
    return lambda page: re.findall(r"```python\n(?!>>>)(.*?)```", (docs / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture(scope="session", autouse=True)
def temporary_cache(tmp_path_factory):
    """No test touches the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LNPC_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """The folder, as a string, of an ESM-2 with four layers of width 32 and random weights."""
    width, heads, depth = 32, 4, 4
    random = np.random.default_rng(0)
    weights = {"embeddings.word_embeddings.weight": random.normal(size=(33, width))}
    shapes = {"encoder.emb_layer_norm_after": (width,)}
    for layer in (f"encoder.layer.{number}" for number in range(depth)):
        shapes |= {f"{layer}.{name}": (width,) for name in ("LayerNorm", "attention.LayerNorm")}
        for name in "self.query", "self.key", "self.value", "output.dense":
            shapes[f"{layer}.attention.{name}"] = width, width
        shapes[f"{layer}.intermediate.dense"] = 4 * width, width
        shapes[f"{layer}.output.dense"] = width, 4 * width
        frequencies = 10000 ** -np.arange(0, 1, 2 * heads / width)
        weights[f"{layer}.attention.self.rotary_embeddings.inv_freq"] = frequencies
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = random.normal(len(shape) == 1, shape[-1] ** -0.5, shape)
        weights[f"{name}.bias"] = random.normal(0, 0.1, shape[0])
    folder = tmp_path_factory.mktemp("tiny-model")
    weights = {f"esm.{name}": array.astype("f4") for name, array in weights.items()}
    save_file(weights, folder / "model.safetensors")
    config = {"model_type": "esm", "position_embedding_type": "rotary", "vocab_size": 33}
    config |= {"hidden_size": width, "num_attention_heads": heads, "num_hidden_layers": depth}
    (folder / "config.json").write_text(json.dumps({**config, "layer_norm_eps": 1e-5, "token_dropout": True}))
    return str(folder)
