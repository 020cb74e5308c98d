"""Runs a BERT encoder in torch with a low-rank adapter on each linear layer, which is all that training changes."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import snapshot_download
from more_itertools import chunked
from safetensors.torch import load_file, save_file
from torch.nn import functional

from infra.models.tokenizer import ModelTokenizer

RANK = 16
_LONGEST, _TEXTS_A_RUN, _DROPOUT = 256, 16, 0.1


class Encoder:
    def __init__(self, model: str) -> None:
        files = ["config.json", "tokenizer.json", "model.safetensors"]
        folder = Path(snapshot_download(model, allow_patterns=files))
        self._config = json.loads((folder / "config.json").read_bytes())
        self._tokenizer = ModelTokenizer(folder)
        self._weights = load_file(folder / "model.safetensors")
        self._prefix = "bert." if "classifier.weight" in self._weights else ""
        self.adapter = {}
        for name, weight in self._weights.items():
            if "encoder.layer" in name and weight.ndim == 2:
                outputs, inputs = weight.shape
                self.adapter[f"{name}.down"] = torch.randn(RANK, inputs) / inputs**0.5
                self.adapter[f"{name}.up"] = torch.zeros(outputs, RANK)
                self._weights[name] = weight.bfloat16()
        for each in self.adapter.values():
            each.requires_grad_()

    def save(self, path: Path) -> None:
        save_file({name: each.detach().half() for name, each in self.adapter.items()}, path)

    def embed(self, texts: Sequence[str]) -> torch.Tensor:
        def pooled(states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
            return functional.normalize((states * mask[..., None]).sum(1).float(), dim=1)

        return self._by_length(self._tokenizer.encode(texts, _LONGEST), pooled, first_only=False)

    def score(self, pairs: Iterable[tuple[str, str]]) -> torch.Tensor:
        def logit(states: torch.Tensor, _: torch.Tensor) -> torch.Tensor:
            pooled = self._linear(states[:, 0].float(), f"{self._prefix}pooler.dense").tanh()
            return self._linear(pooled, "classifier")[:, 0]

        encodings = [self._tokenizer.encode([text], _LONGEST, query)[0] for query, text in pairs]
        return self._by_length(encodings, logit, first_only=True)

    def _by_length(self, encodings: list, reduce, first_only: bool) -> torch.Tensor:
        """Runs texts of like length together, so that little of the work is padding."""
        order, rows = np.argsort([len(each) for each in encodings]), []
        for some in chunked(order, _TEXTS_A_RUN):
            ids = torch.zeros(len(some), len(encodings[some[-1]]), dtype=torch.long)
            types, mask = torch.zeros_like(ids), torch.zeros_like(ids, dtype=torch.bool)
            for row, each in enumerate(encodings[at] for at in some):
                ids[row, : len(each)] = torch.tensor(list(each.ids))
                types[row, : len(each)] = torch.tensor(list(each.type_ids))
                mask[row, : len(each)] = True
            rows.append(reduce(self._states(ids, types, mask, first_only), mask))
        return torch.cat(rows)[np.argsort(order)]

    def _states(self, ids: torch.Tensor, types: torch.Tensor, mask: torch.Tensor, first_only: bool):
        def table(name: str) -> torch.Tensor:
            return self._weights[f"{self._prefix}embeddings.{name}_embeddings.weight"]

        summed = table("word")[ids] + table("token_type")[types] + table("position")[: ids.shape[1]]
        states = self._norm(summed, f"{self._prefix}embeddings")
        layers = self._config["num_hidden_layers"]
        for number in range(layers):
            asking = states[:, :1] if first_only and number == layers - 1 else states
            states = self._layer(f"{self._prefix}encoder.layer.{number}", asking, states, mask)
        return states

    def _layer(
        self, name: str, asking: torch.Tensor, states: torch.Tensor, mask: torch.Tensor
    ) -> torch.Tensor:
        heads = self._config["num_attention_heads"]
        query, key, value = (
            self._linear(source, f"{name}.attention.self.{part}").unflatten(2, (heads, -1)).transpose(1, 2)
            for source, part in ((asking, "query"), (states, "key"), (states, "value"))
        )
        mixed = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        attended = self._linear(mixed.transpose(1, 2).flatten(2), f"{name}.attention.output.dense")
        states = self._norm(asking + attended, f"{name}.attention.output")
        wide = functional.gelu(self._linear(states, f"{name}.intermediate.dense"))
        return self._norm(states + self._linear(wide, f"{name}.output.dense"), f"{name}.output")

    def _linear(self, values: torch.Tensor, name: str) -> torch.Tensor:
        weight = self._weights[f"{name}.weight"]
        values = values.to(weight.dtype)
        result = functional.linear(values, weight, self._weights[f"{name}.bias"].to(weight.dtype))
        if (down := self.adapter.get(f"{name}.weight.down")) is None:
            return result
        narrow = functional.dropout(values @ down.bfloat16().T, _DROPOUT, torch.is_grad_enabled())
        return result + narrow @ self.adapter[f"{name}.weight.up"].bfloat16().T

    def _norm(self, values: torch.Tensor, name: str) -> torch.Tensor:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(
            values.float(), scale.shape, scale, shift, self._config["layer_norm_eps"]
        )
