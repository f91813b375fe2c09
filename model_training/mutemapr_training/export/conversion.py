"""The network's three parts as ONNX models whose sizes are free."""

import io
import logging
import warnings
from collections.abc import Sequence

import numpy as np
import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from torch import Tensor, nn
from torch.export import Dim

from mutemapr.model import bundle
from mutemapr_training.network.network import Network


def convert(network: Network) -> dict[str, bytes]:
    """The files that the server runs, by name."""
    network.eval()
    width = network.table.embedding_dim
    nodes, edges = torch.zeros(1, 7, width), torch.zeros(11, 3, dtype=torch.int64)
    memory = torch.zeros(1, 7, network.encoder.memory.out_features)
    table = io.BytesIO()
    np.save(table, network.table.weight.detach().half().numpy())
    return {
        bundle.EMBEDDINGS: table.getvalue(),
        bundle.ENCODER: _onnx(network.encoder, nodes=(nodes, [1]), edges=(edges, [0])),
        bundle.ACTIONS: _onnx(
            network.actions, actions=(torch.zeros(5, width), [0]), pointed=(torch.zeros(5, width), [0])
        ),
        bundle.DECODER: _onnx(
            network.decoder, steps=(torch.zeros(3, 5, width), [0, 1]), memory=(memory, [1])
        ),
    }


def _onnx(module: nn.Module, **inputs: tuple[Tensor, Sequence[int]]) -> bytes:
    """Each input is an example and its free axes."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # notes on operators that are not used here
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module,
            tuple(example for example, _ in inputs.values()),
            input_names=list(inputs),
            dynamic_shapes=tuple(dict.fromkeys(axes, Dim.DYNAMIC) for _, axes in inputs.values()),
            opset_version=18,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    ClearMetadataAndDocStringPass()(program.model)  # stack traces, with the paths of this machine
    content: bytes = program.model_proto.SerializeToString()
    return content
