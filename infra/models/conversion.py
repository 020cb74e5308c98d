"""Writes the prepared files from the published ones: a float graph for GPUs and an int8 one for CPUs."""

import shutil
from pathlib import Path

import onnx
from safetensors.numpy import load_file

from infra.models.bert import build_bert
from infra.models.checkpoint import SAFETENSORS, Checkpoint, UnsupportedModelError
from infra.models.quantisation import quantise
from infra.models.spec import FLOAT_GRAPH, INT8_GRAPH, TOKENIZER, ModelSpec
from infra.models.tokenizer import ModelTokenizer
from schemas.errors import PrivityError

_INPUTS = {"input_ids", "token_type_ids", "attention_mask"}


def convert(name: str, folder: Path, output: Path) -> None:
    try:
        _convert(Checkpoint(name, folder), output)
    except (PrivityError, OSError):
        raise
    except Exception as error:
        # The readers of JSON, safetensors and protobuf share no base class for a damaged file.
        raise UnsupportedModelError(name, f"its files are damaged or unusual ({error!r})") from error


def _convert(checkpoint: Checkpoint, output: Path) -> None:
    weights = checkpoint.folder / checkpoint.choose_weights(lambda file: (checkpoint.folder / file).is_file())
    spec = checkpoint.spec(weights)
    shutil.copyfile(checkpoint.folder / TOKENIZER, output / TOKENIZER)
    ModelTokenizer(output)
    _save(_graph(checkpoint, weights, spec, padded=True), output / FLOAT_GRAPH)
    _save(quantise(_graph(checkpoint, weights, spec, padded=False)), output / INT8_GRAPH)
    spec.write(output)


def _graph(checkpoint: Checkpoint, weights: Path, spec: ModelSpec, *, padded: bool) -> onnx.ModelProto:
    if weights.name == SAFETENSORS:
        return build_bert(checkpoint.config, load_file(weights), spec, padded=padded)
    model = onnx.load(weights)
    constants = {tensor.name for tensor in model.graph.initializer}
    if unknown := {value.name for value in model.graph.input} - constants - _INPUTS:
        raise UnsupportedModelError(checkpoint.name, f"its graph needs {', '.join(sorted(unknown))}")
    return model


def _save(model: onnx.ModelProto, path: Path) -> None:
    # ONNX Runtime maps external weights: processes share them, and unused words never enter memory.
    data = path.with_suffix(".data")
    # Made here, since onnx would make it readable by its owner alone.
    data.touch()
    onnx.save(model, path, save_as_external_data=True, location=data.name)
