"""ESM-2 (Lin et al., 2023) as an ONNX graph, built from its weights and run on ONNX Runtime."""

import os
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors import SafetensorError, safe_open

from lnpc.base.arrays import Floats, Ints
from lnpc.base.errors import LnpcError
from lnpc.sequence.models import Model, unusable

WINDOW = 1022  # residues: the longest input that ESM-2 was trained on
START, END = 0, 2
RESIDUES = "LAGVSERTIDPKQNFYMHWCXBUZO"  # tokens 4 to 28
UNMASKED_SHARE = 1 - 0.15 * 0.8  # training zeroed the masked tokens, and inference makes up for it
# Weights get seven bits. With eight, sums of products overflow on x86 processors without VNNI.
WEIGHT_LEVELS = 63
FUSED = "com.microsoft"  # the domain of ONNX Runtime's own operators

_TOKENS = np.full(256, 4 + RESIDUES.index("X"))
_TOKENS[list(RESIDUES.encode())] = 4 + np.arange(len(RESIDUES))


class Encoder:
    """Embeds one sequence on the calling thread. Many threads may share it."""

    def __init__(self, model: Model) -> None:
        onnxruntime = _runtime()
        try:
            graph = _Graph(model)
            serialised = graph.serialised()
        except KeyError as error:
            raise unusable(model.name, f"it lacks {error}") from error
        except (SafetensorError, TypeError, ValueError) as error:
            raise unusable(model.name, f"its weights cannot be read ({error})") from error
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for each length
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, graph.matrices.values()))
        options.add_external_initializers(list(graph.matrices), values)
        self._session = onnxruntime.InferenceSession(serialised, options, ["CPUExecutionProvider"])

    def __call__(self, sequence: str) -> Floats:
        """Means over residues of the middle, last but one and last layers, and the maximum of the last."""
        tokens = _TOKENS[list(sequence.encode("ascii", "replace"))]
        sums, maxima = [], []
        # One window a run: activations are quantised by the range of all that is in the run.
        for window in np.array_split(tokens, -(-len(tokens) // WINDOW)):
            layers = self._session.run(None, {"tokens": np.r_[START, window, END][None]})
            sums.append(np.concatenate([layer[0, 1:-1].sum(axis=0) for layer in layers]))
            maxima.append(layers[-1][0, 1:-1].max(axis=0))
        return np.concatenate([np.sum(sums, axis=0) / len(tokens), np.max(maxima, axis=0)])


def _runtime() -> Any:
    # Its official builds report their use to Microsoft, unless this is set before they load.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        import onnxruntime
    except ImportError as error:
        raise LnpcError(
            f"embedding sequences needs ONNX Runtime ({error}). Run `pip install onnxruntime`, "
            "or use Python 3.14 if there is none for this Python yet"
        ) from error
    return onnxruntime


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, model: Model) -> None:
        self.config = model.config
        files = [safe_open(path, "numpy") for path in model.weight_files]
        self.sources = {key.removeprefix("esm."): (file, key) for file in files for key in file.offset_keys()}
        self.matrices: dict[str, Any] = {}  # kept out of the graph, which may not exceed 2 GB
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def serialised(self) -> bytes:
        scale = UNMASKED_SHARE if self.config.get("token_dropout") else 1
        embeddings = self.weight("embeddings.word_embeddings.weight") * np.float32(scale)
        states = [self.node("Gather", embeddings, "tokens")]
        frequencies = self.frequencies()
        angles = np.outer(np.arange(WINDOW + 2), frequencies).astype(np.float32)
        rotation = [self.constant(array) for array in (np.zeros(1, np.int64), np.cos(angles), np.sin(angles))]
        depth = self.config["num_hidden_layers"]
        for layer in range(depth):
            state = self.attention(states[-1], f"encoder.layer.{layer}.attention", rotation)
            states.append(self.feed_forward(state, f"encoder.layer.{layer}"))
        outputs = states[depth // 2], states[-2], self.normalised(states[-1], "encoder.emb_layer_norm_after")
        graph = helper.make_graph(
            self.nodes,
            "esm2",
            [helper.make_tensor_value_info("tokens", TensorProto.INT64, [1, "length"])],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self.constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()

    def weight(self, name: str) -> Floats:
        file, key = self.sources[name]
        return file.get_tensor(key).astype(np.float32, copy=False)

    def frequencies(self) -> Floats:
        """Those of the rotary embedding. Each release of transformers saves them under another name."""
        return self.weight(next((name for name in self.sources if name.endswith("inv_freq")), "inv_freq"))

    def attention(self, state: str, name: str, rotation: list[str]) -> str:
        normal = self.normalised(state, f"{name}.LayerNorm")
        query, key, value = (self.linear(normal, f"{name}.self.{part}") for part in ("query", "key", "value"))
        query, key = (self.node("RotaryEmbedding", part, *rotation, domain=FUSED) for part in (query, key))
        heads = self.config["num_attention_heads"]
        mixed = self.node("MultiHeadAttention", query, key, value, domain=FUSED, num_heads=heads)
        return self.node("Add", state, self.linear(mixed, f"{name}.output.dense"))

    def feed_forward(self, state: str, name: str) -> str:
        wide = self.linear(self.normalised(state, f"{name}.LayerNorm"), f"{name}.intermediate.dense")
        active = self.node("Gelu", wide, domain=FUSED)
        return self.node("Add", state, self.linear(active, f"{name}.output.dense"))

    def linear(self, state: str, name: str) -> str:
        weight, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        scales = abs(weight).max(axis=1, initial=1e-30) / WEIGHT_LEVELS
        levels = self.matrix(name, np.round(weight.T / scales).astype(np.int8, order="C"))
        return self.node("DynamicQuantizeMatMul", state, levels, scales, "", bias, domain=FUSED)

    def normalised(self, state: str, name: str) -> str:
        weight, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.node("LayerNormalization", state, weight, bias, epsilon=self.config["layer_norm_eps"])

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self.constant(given) for given in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, array: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def matrix(self, name: str, levels: Ints) -> str:
        tensor = TensorProto(
            name=name, dims=levels.shape, data_type=TensorProto.INT8, data_location="EXTERNAL"
        )
        tensor.external_data.add(key="location", value="memory")
        self.constants.append(tensor)
        self.matrices[name] = levels
        return name
