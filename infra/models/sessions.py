"""Opens a prepared model in ONNX Runtime, on the device that was asked for."""

import ctypes
import os
from pathlib import Path

import structlog

from infra.models.source import Device
from infra.models.spec import FLOAT_GRAPH, INT8_GRAPH
from schemas.errors import PrivityError

# ONNX Runtime reads this when it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

CUDA = "CUDAExecutionProvider"


def open_session(folder: Path, device: Device) -> onnxruntime.InferenceSession:
    if device == "cpu":
        return cpu_session(folder / INT8_GRAPH)
    if not has_gpu():
        if device == "cuda":
            raise PrivityError("The device is cuda, but no NVIDIA GPU was found. Set it to auto or cpu.")
        return cpu_session(folder / INT8_GRAPH)
    try:
        return _cuda_session(folder / FLOAT_GRAPH)
    except PrivityError as error:
        if device == "cuda":
            raise
        structlog.get_logger().warning("gpu_unused", cause=str(error))
        return cpu_session(folder / INT8_GRAPH)


def has_gpu() -> bool:
    # The driver is asked, because ONNX Runtime logs errors when it looks for a GPU and finds none.
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    count = ctypes.c_int()
    return bool(driver.cuInit(0) == 0 and driver.cuDeviceGetCount(ctypes.byref(count)) == 0 and count.value)


def cpu_session(graph: Path) -> onnxruntime.InferenceSession:
    options = _options()
    # The arena never gives back what the longest texts needed, and malloc is as fast.
    options.enable_cpu_mem_arena = False
    try:
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except Exception as error:
        # ONNX Runtime's exceptions share no base class.
        raise PrivityError(
            f"The model in {graph.parent} does not load ({error}). Delete that folder to prepare it again."
        ) from error


def half_precision(graph: Path) -> bytes:
    """Returns the float graph in fp16, with the same inputs and outputs."""
    import onnx
    from onnxruntime.transformers.float16 import convert_float_to_float16

    return bytes(convert_float_to_float16(onnx.load(graph), keep_io_types=True).SerializeToString())


def _cuda_session(graph: Path) -> onnxruntime.InferenceSession:
    advice = "There is a GPU, but CUDA did not start. Install privity[cuda], or set the device to cpu."
    if CUDA not in onnxruntime.get_available_providers():
        raise PrivityError(advice)
    try:
        onnxruntime.preload_dlls()
        session = onnxruntime.InferenceSession(half_precision(graph), _options(), providers=[CUDA])
    except Exception as error:
        raise PrivityError(f"{advice} ({error})") from error
    # When CUDA's libraries are missing, ONNX Runtime carries on with the CPU.
    if CUDA not in session.get_providers():
        raise PrivityError(advice)
    session.disable_fallback()
    return session


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    # Each run stays on its caller's thread, so there is no pool to spin or to contend for.
    options.intra_op_num_threads = 1
    # A memory pattern is kept for every input shape, and texts come in hundreds of lengths.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return options
