"""A bundle's network in ONNX Runtime, on the GPU where there is one that works."""

import contextlib
import ctypes
import io
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from mutemapr.model import bundle
from mutemapr.model.features import Ids

Floats = NDArray[np.float32]

_CUDA, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
_FATAL_ONLY = 4


class Runtime:
    def __init__(self, source: bundle.Bundle) -> None:
        self._table = np.load(io.BytesIO(source.read(bundle.EMBEDDINGS))).astype(np.float32)
        self._encoder = _session(source.read(bundle.ENCODER), _providers())
        # The other two take a fraction of a millisecond a call, less than a trip to the GPU and back.
        self._actions = _session(source.read(bundle.ACTIONS), [_CPU])
        self._decoder = _session(source.read(bundle.DECODER), [_CPU])
        self.device = "cuda" if _CUDA in self._encoder.get_providers() else "cpu"

    def embed(self, bags: Ids) -> Floats:
        """(bags, features) -> (bags, width)"""
        sums: Floats = self._table[bags.T].sum(axis=0)
        return sums

    def encode(self, nodes: Floats, edges: Ids) -> list[Floats]:
        """Each node's state, its score as the faulty statement, and the decoder's memory."""
        with _quietly():
            return _run(self._encoder, nodes=nodes[None], edges=edges)

    def action_vectors(self, actions: Floats, pointed: Floats) -> Floats:
        return _run(self._actions, actions=actions, pointed=pointed)[0]

    def decode(self, steps: Floats, memory: Floats) -> Floats:
        """(derivations, steps, width) -> the state after each step"""
        return _run(self._decoder, steps=steps, memory=memory)[0]


def _run(session: onnxruntime.InferenceSession, **inputs: NDArray[Any]) -> list[Floats]:
    return list(session.run(None, inputs))


def _session(model: bytes, providers: Sequence[str]) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the other cores run the user's tests
    options.log_severity_level = _FATAL_ONLY
    with _quietly():
        return onnxruntime.InferenceSession(model, options, providers=providers)


def _quietly() -> contextlib.AbstractContextManager[object]:
    """It prints each CUDA library that it misses, and an error whenever it falls back on the CPU."""
    return contextlib.redirect_stdout(io.StringIO())


def _providers() -> list[str]:
    """The GPU build lists CUDA on any machine, and is noisy when it then finds no GPU or no libraries."""
    if _CUDA in onnxruntime.get_available_providers() and _has_gpu():
        onnxruntime.set_default_logger_severity(_FATAL_ONLY)
        with _quietly():
            onnxruntime.preload_dlls()
        return [_CUDA, _CPU]
    return [_CPU]


def _has_gpu() -> bool:
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return bool(driver.cuInit(0) == 0)
