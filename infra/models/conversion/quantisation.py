"""Rewrites a float graph's weight multiplications to int8."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

# Without VNNI, x86 adds two u8 × s8 products into 16 bits, which overflows beyond 2 × 255 × 64.
_LARGEST_WEIGHT = 64


def quantise(model: onnx.ModelProto) -> onnx.ModelProto:
    """Changes the model in place. Weights get a scale for each output, and activations one for each run."""
    graph = model.graph
    matrices = {t.name: t for t in graph.initializer if len(t.dims) == 2 and t.data_type == TensorProto.FLOAT}
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in matrices:
            continue
        matrix = numpy_helper.to_array(matrices[node.input[1]])
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / _LARGEST_WEIGHT
        added = [
            numpy_helper.from_array(np.rint(matrix / scales).astype(np.int8), f"{node.output[0]}_int8"),
            numpy_helper.from_array(scales.astype(np.float32), f"{node.output[0]}_scales"),
        ]
        graph.initializer.extend(added)
        node.op_type, node.domain = "DynamicQuantizeMatMul", "com.microsoft"
        node.input[1:] = [tensor.name for tensor in added]

    used = {name for node in graph.node for name in node.input} | {value.name for value in graph.input}
    for position in reversed(range(len(graph.initializer))):
        name = graph.initializer[position].name
        if name not in used and name in matrices:
            del graph.initializer[position]
    if all(opset.domain != "com.microsoft" for opset in model.opset_import):
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return model
