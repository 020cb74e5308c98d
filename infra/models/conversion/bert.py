"""Builds a BERT-family encoder's ONNX graph from its weights, so that nothing needs torch."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from infra.models.conversion.families import FAMILIES
from infra.models.conversion.graph import Graph
from infra.models.spec import ModelSpec

Weights = Mapping[str, NDArray[Any]]
_GELUS = {"gelu": "none", "gelu_new": "tanh", "gelu_pytorch_tanh": "tanh"}
_RELATIVE_BIAS = "encoder.relative_attention_bias.weight"


def build_bert(config: dict[str, Any], weights: Weights, spec: ModelSpec, *, padded: bool) -> onnx.ModelProto:
    """Builds a graph that gives token vectors, or a reranker's logits. Only a padded one takes an attention mask."""
    bert = _Bert(config, weights)
    hidden, bias = bert.embeddings(), bert.attention_bias(padded)
    layers = config.get("num_hidden_layers") or config["n_layers"]
    only_first_is_read = spec.role == "reranker" or spec.pooling == "cls"
    for number in range(layers):
        hidden = bert.layer(number, hidden, bias, first_only=only_first_is_read and number == layers - 1)
    output = bert.head(hidden) if spec.role == "reranker" else hidden
    return bert.graph.model(["input_ids", "token_type_ids", *["attention_mask"] * padded], output)


class _Bert:
    def __init__(self, config: dict[str, Any], weights: Weights) -> None:
        self.graph = Graph()
        self.op = self.graph.op
        self.family = FAMILIES[config["model_type"]]
        self.heads = config.get("num_attention_heads") or config["n_heads"]
        self.head_size = (config.get("hidden_size") or config["dim"]) // self.heads
        self.epsilon = config.get("layer_norm_eps", 1e-12)
        self.activation = config.get("hidden_act") or config["activation"]
        self.weights = {_plain_name(name): t.astype(np.float32, copy=False) for name, t in weights.items()}
        self.length = self.op("Shape", "input_ids", start=1)

    def embeddings(self) -> str:
        words = self.op("Gather", self.weights["embeddings.word_embeddings.weight"], "input_ids")
        positions = self.weights["embeddings.position_embeddings.weight"][self.family.first_position :]
        total = self.op("Add", words, self.op("Slice", positions, [0], self.length))
        if (types := self.weights.get("embeddings.token_type_embeddings.weight")) is not None:
            total = self.op(
                "Add", total, self.op("Gather", types, "token_type_ids") if len(types) > 1 else types
            )
        return self._norm("embeddings.LayerNorm", total)

    def attention_bias(self, padded: bool) -> str | None:
        bias = None
        if _RELATIVE_BIAS in self.weights:
            buckets = _distance_buckets(len(self.weights["embeddings.position_embeddings.weight"]))
            buckets_used = self.op("Slice", buckets, [0, 0], self.op("Tile", self.length, [2]))
            bias = self.op(
                "Unsqueeze", self.op("Gather", self.weights[_RELATIVE_BIAS].T, buckets_used, axis=1), [0]
            )
        if padded:
            mask = self.op("Unsqueeze", self.op("Gather", [-1e9, 0.0], "attention_mask"), [1, 2])
            bias = self.op("Add", bias, mask) if bias else mask
        return bias

    def layer(self, number: int, hidden: str, bias: str | None, *, first_only: bool) -> str:
        names, at = self.family, f"{self.family.layer}.{number}."
        keys = self._by_head(self._dense(at + names.key, hidden), [0, 2, 3, 1])
        values = self._by_head(self._dense(at + names.value, hidden), [0, 2, 1, 3])
        if first_only:
            hidden = self.op("Slice", hidden, [0], [1], [1])
            bias = bias and self.op("Slice", bias, [0], [1], [2])
        queries = self._by_head(self._dense(at + names.query, hidden, self.head_size**-0.5), [0, 2, 1, 3])
        scores = self.op("MatMul", queries, keys)
        attention = self.op("Softmax", self.op("Add", scores, bias) if bias else scores, axis=-1)
        context = self.op("Transpose", self.op("MatMul", attention, values), perm=[0, 2, 1, 3])
        attended = self._dense(at + names.attention_output, self.op("Reshape", context, [0, 0, -1]))
        hidden = self._norm(at + names.attention_norm, self.op("Add", attended, hidden))
        expanded = self._activate(self._dense(at + names.expand, hidden))
        contracted = self._dense(at + names.contract, expanded)
        return self._norm(at + names.output_norm, self.op("Add", contracted, hidden))

    def head(self, hidden: str) -> str:
        dense, activation, projection = self.family.head
        # Gemm, unlike MatMul, is left in float: it is one row, and its errors would go straight to the score.
        pooled = self.op("Gemm", self.op("Gather", hidden, 0, axis=1), *self._pair(dense), transB=1)
        return self.op("Gemm", self.op(activation, pooled), *self._pair(projection), transB=1)

    def _dense(self, name: str, value: str, scale: float = 1.0) -> str:
        weight, bias = self._pair(name)
        return self.op("Add", self.op("MatMul", value, weight.T * scale), bias * scale)

    def _norm(self, name: str, value: str) -> str:
        return self.op("LayerNormalization", value, *self._pair(name), epsilon=self.epsilon)

    def _activate(self, value: str) -> str:
        if self.activation == "relu":
            return self.op("Relu", value)
        return self.op("Gelu", value, approximate=_GELUS[self.activation])

    def _by_head(self, value: str, order: list[int]) -> str:
        return self.op("Transpose", self.op("Reshape", value, [0, 0, self.heads, self.head_size]), perm=order)

    def _pair(self, name: str) -> tuple[NDArray[Any], NDArray[Any]]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]


def _plain_name(name: str) -> str:
    prefix, _, rest = name.partition(".")
    name = rest if prefix in FAMILIES else name
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")


def _distance_buckets(positions: int) -> NDArray[np.int64]:
    """Returns MPNet's 16 buckets each way: exact below a distance of 8, then logarithmic up to 128."""
    offset = np.arange(positions)[None, :] - np.arange(positions)[:, None]
    distance = np.abs(offset)
    far = np.minimum(8 + (2 * np.log2(np.maximum(distance, 8) / 8)).astype(np.int64), 15)
    return np.asarray(np.where(distance < 8, distance, far) + 16 * (offset > 0), np.int64)
