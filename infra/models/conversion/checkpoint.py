"""Reads a model's files as Transformers and Sentence Transformers publish them."""

import hashlib
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from infra.models.conversion.families import FAMILIES
from infra.models.spec import TOKENIZER, ModelSpec, Pooling
from schemas.errors import PrivityError

SAFETENSORS = "model.safetensors"
_ONNX = ("onnx/model.onnx", "model.onnx")
_POOLINGS: dict[str, Pooling] = {"mean_tokens": "mean", "cls_token": "cls", "max_tokens": "max"}
# The E5 models need their prefixes, but declare them only in the prose of their model card.
_E5_NAME = re.compile(r"(?:^|/)(?:multilingual-)?e5-(?:small|base|large)(?:-v2|-unsupervised)?$")
_E5_CARD = b'should start with "query: " or "passage: "'


class UnsupportedModelError(PrivityError):
    def __init__(self, name: str, reason: str) -> None:
        super().__init__(
            f"The model {name} cannot be used: {reason}. Choose an embedder or a cross-encoder that has "
            f"config.json, {TOKENIZER}, and either BERT-family weights in {SAFETENSORS} or {_ONNX[0]}."
        )


class Checkpoint:
    def __init__(self, name: str, folder: Path, adapter: Path | None = None) -> None:
        self.name, self._adapters = name, [adapter] if adapter else []
        self.folder = folder
        for required in ("config.json", TOKENIZER):
            if not (folder / required).is_file():
                raise UnsupportedModelError(name, f"it has no {required}")
        self.config: dict[str, Any] = self._json("config.json")

    def choose_weights(self, exists: Callable[[str], bool]) -> str:
        kind = self.config.get("model_type")
        buildable = kind in FAMILIES and self.config.get("position_embedding_type", "absolute") == "absolute"
        for candidate in (SAFETENSORS, *_ONNX) if buildable else _ONNX:
            if exists(candidate):
                return candidate
        reason = "it has no weights" if buildable else f"its architecture, {kind}, needs an ONNX export"
        raise UnsupportedModelError(self.name, reason)

    def tensors(self) -> dict[str, NDArray[np.float32]]:
        """Returns the weights. An adapter adds the product of two thin matrices to each that it names."""
        weights = load_file(self.folder / SAFETENSORS)
        for thin in map(load_file, self._adapters):
            for name in {key.rpartition(".")[0] for key in thin}:
                # In doubles these sums are all but exact, so every machine makes the same weights.
                change = thin[f"{name}.up"].astype(np.float64) @ thin[f"{name}.down"].astype(np.float64)
                weights[name] = weights[name] + change.astype(np.float32)
        return weights

    def spec(self, weights: Path) -> ModelSpec:
        scores = any(a.endswith("ForSequenceClassification") for a in self.config.get("architectures") or ())
        if scores and len(self.config.get("id2label", range(2))) != 1:
            raise UnsupportedModelError(self.name, "it is a classifier, and a reranker must give one score")
        pooling, prefixes = self._pooling(), self._prefixes()
        digest = hashlib.sha256(json.dumps([pooling, *prefixes]).encode())
        for path in (
            *sorted(weights.parent.glob(f"{weights.name}*")),
            self.folder / TOKENIZER,
            *self._adapters,
        ):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return ModelSpec(
            identity=digest.hexdigest()[:16],
            role="reranker" if scores else "embedder",
            dimensions=self.config.get("hidden_size") or self.config["dim"],
            max_tokens=self._max_tokens(),
            pad_id=self.config.get("pad_token_id") or 0,
            pooling=pooling,
            query_prefix=prefixes[0],
            passage_prefix=prefixes[1],
        )

    def _max_tokens(self) -> int:
        family = FAMILIES.get(self.config.get("model_type", ""))
        limits = (
            self.config.get("max_position_embeddings", 512) - (family.first_position if family else 0),
            self._json("sentence_bert_config.json").get("max_seq_length"),
            self._json("tokenizer_config.json").get("model_max_length"),
        )
        return int(min(limit for limit in limits if limit))

    def _pooling(self) -> Pooling:
        for module in self._json("modules.json"):
            kind = module["type"].rpartition(".")[2]
            if kind not in ("Transformer", "Pooling", "Normalize"):
                raise UnsupportedModelError(self.name, f"it has a {kind} module")
        settings = self._json("1_Pooling/config.json")
        flags = [key.removeprefix("pooling_mode_") for key, on in settings.items() if on is True]
        modes = [settings["pooling_mode"]] if "pooling_mode" in settings else flags
        mode = " and ".join(m for m in modes if m != "include_prompt") or "mean"
        if settings.get("include_prompt") is False:
            raise UnsupportedModelError(self.name, "its pooling leaves the prompt out")
        for flag, pooling in _POOLINGS.items():
            if mode in (flag, pooling):
                return pooling
        raise UnsupportedModelError(self.name, f"it pools by {mode}")

    def _prefixes(self) -> tuple[str, str]:
        prompts = self._json("config_sentence_transformers.json").get("prompts") or {}
        query = prompts.get("query") or ""
        passage = prompts.get("document") or prompts.get("passage") or prompts.get("corpus") or ""
        card = self.folder / "README.md"
        is_e5 = _E5_NAME.search(self.name) or (card.is_file() and _E5_CARD in card.read_bytes())
        return ("query: ", "passage: ") if is_e5 and not (query or passage) else (query, passage)

    def _json(self, name: str) -> Any:
        path = self.folder / name
        return json.loads(path.read_bytes()) if path.is_file() else {}
