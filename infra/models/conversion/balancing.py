"""Evens out the activations of a built graph, so that int8 loses less. In float it changes nothing.

One int8 scale covers a whole activation matrix, and BERT has a few channels and a few tokens that are far
larger than the rest. Left alone, they spend the range and everything else is rounded coarsely.
"""

import numpy as np
import onnx
from onnx import helper, numpy_helper

# How much of a channel's size moves into the weights, whose own range is only seven bits.
_MIGRATION = 0.7
# GELU's lowest value is -0.17, so a token with no large output still lands within ±1.
_SMALLEST_PEAK = 0.2


def balance(model: onnx.ModelProto) -> onnx.ModelProto:
    """Changes the model in place."""
    graph = model.graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    makers = {node.output[0]: node for node in graph.node}
    nodes: dict[str, onnx.NodeProto] = {}

    def constant(name: str, value: np.ndarray) -> str:
        if name not in constants:
            graph.initializer.append(numpy_helper.from_array(value, name))
            constants[name] = graph.initializer[-1]
        return name

    def emit(kind: str, inputs: list[str], output: str) -> str:
        nodes.setdefault(output, helper.make_node(kind, inputs, [output]))
        return output

    for node in graph.node:
        maker = makers.get(node.input[0]) if node.op_type == "MatMul" and node.input[1] in constants else None
        if maker is not None and maker.op_type == "LayerNormalization":
            # Normalised values lie within about ±3, so the gain and shift give each channel's size.
            value, weight = node.input
            gain, shift = (numpy_helper.to_array(constants[name]) for name in maker.input[1:])
            sizes = np.maximum(3 * np.abs(gain) + np.abs(shift), 1e-3) ** _MIGRATION
            matrix = numpy_helper.to_array(constants[weight]) * sizes[:, None]
            constants[weight].CopyFrom(numpy_helper.from_array(matrix, weight))
            even = emit("Mul", [value, constant(f"{value}_shrink", 1 / sizes)], f"{value}_even")
            emit("MatMul", [even, weight], node.output[0])
        elif maker is not None and maker.op_type == "Gelu":
            # Each token is divided by its own peak, and its product multiplied back.
            value, weight = node.input
            highest = emit("ReduceMax", [value, constant("last_axis", np.array([-1]))], f"{value}_highest")
            floor = constant("smallest_peak", np.array(_SMALLEST_PEAK, np.float32))
            peak = emit("Max", [highest, floor], f"{value}_peak")
            even = emit("Div", [value, peak], f"{value}_even")
            emit("Mul", [emit("MatMul", [even, weight], f"{value}_product"), peak], node.output[0])
        else:
            nodes[node.output[0]] = node
    del graph.node[:]
    graph.node.extend(nodes.values())
    return model
