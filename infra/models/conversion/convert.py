"""Writes the prepared files from the published ones: a float graph for GPUs and an int8 one for CPUs."""

import shutil
from functools import partial
from pathlib import Path

import onnx

from infra.models.conversion.balancing import balance
from infra.models.conversion.bert import build_bert
from infra.models.conversion.checkpoint import SAFETENSORS, Checkpoint, UnsupportedModelError
from infra.models.conversion.quantisation import quantise
from infra.models.runner import open_runner
from infra.models.spec import FLOAT_GRAPH, INT8_GRAPH, TOKENIZER, ModelSpec
from infra.models.tokenizer import ModelTokenizer

_INPUTS = {"input_ids", "token_type_ids", "attention_mask"}


def convert(name: str, folder: Path, output: Path, adapter: Path | None = None) -> None:
    try:
        _convert(Checkpoint(name, folder, adapter), output)
    except (UnsupportedModelError, OSError):
        raise
    except Exception as error:
        # The readers of JSON, safetensors and protobuf share no base class for a damaged file.
        raise UnsupportedModelError(
            name, f"its files are damaged or unusual ({error.__cause__ or error!r})"
        ) from error


def _convert(checkpoint: Checkpoint, output: Path) -> None:
    weights = checkpoint.folder / checkpoint.choose_weights(lambda file: (checkpoint.folder / file).is_file())
    spec = checkpoint.spec(weights)
    shutil.copyfile(checkpoint.folder / TOKENIZER, output / TOKENIZER)
    if weights.name == SAFETENSORS:
        build = partial(build_bert, checkpoint.config, checkpoint.tensors(), spec)
        _save(build(padded=True), output / FLOAT_GRAPH)
        _save(quantise(balance(build(padded=False))), output / INT8_GRAPH)
    else:
        _save(_exported(checkpoint, weights), output / FLOAT_GRAPH)
        _save(quantise(_exported(checkpoint, weights)), output / INT8_GRAPH)
    _try_out(checkpoint, spec, output)
    spec.write(output)


def _try_out(checkpoint: Checkpoint, spec: ModelSpec, output: Path) -> None:
    """Refuses a model that cannot run, so that the first query does not have to."""
    runner = open_runner(output, spec.pad_id, lambda values, _: values, "cpu", threads=1)
    query, expected = ("query", 1) if spec.role == "reranker" else (None, spec.dimensions)
    width = runner.run(ModelTokenizer(output).encode(["text"], spec.max_tokens, query)).shape[-1]
    if width != expected:
        raise UnsupportedModelError(checkpoint.name, f"its output has {width} values, not {expected}")


def _exported(checkpoint: Checkpoint, weights: Path) -> onnx.ModelProto:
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
