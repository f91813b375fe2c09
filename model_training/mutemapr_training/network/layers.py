"""The layers. B: graphs or derivations, N: nodes, E: edges, T: steps, W: width."""

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from torch_geometric.nn import Aggregation, TransformerConv

from mutemapr_training.network.dimensions import Dimensions


def feed_forward(width: int) -> nn.Sequential:
    return nn.Sequential(
        nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
    )


class Attention(nn.Module):
    def __init__(self, size: Dimensions) -> None:
        super().__init__()
        self.heads = size.heads
        self.query = nn.Linear(size.width, size.width)
        self.out = nn.Linear(size.width, size.width)

    def forward(self, x: Tensor, keys_values: Tensor, present: Tensor | None, causal: bool = False) -> Tensor:
        """x (B, T, W), keys_values (B, N, 2W), present (B, N) -> (B, T, W)"""
        query, key, value = (
            part.unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for part in (self.query(x), *keys_values.chunk(2, -1))
        )
        mask = None if present is None else present[:, None, None]
        mixed = scaled_dot_product_attention(query, key, value, mask, is_causal=causal)
        result: Tensor = self.out(mixed.transpose(1, 2).flatten(2))
        return result


class SelfAttention(nn.Module):
    def __init__(self, size: Dimensions) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(size.width)
        self.key_value = nn.Linear(size.width, 2 * size.width)
        self.attention = Attention(size)

    def forward(self, x: Tensor, present: Tensor | None, causal: bool = False) -> Tensor:
        normed = self.norm(x)
        result: Tensor = self.attention(normed, self.key_value(normed), present, causal)
        return result


class RowSum(Aggregation):  # type: ignore[misc]
    """Adds whole rows. The usual sum scatters number by number, which is slow in ONNX Runtime."""

    def forward(self, x: Tensor, index: Tensor, ptr: Tensor | None, dim_size: int, dim: int) -> Tensor:
        return x.new_zeros(dim_size, *x.shape[1:]).index_add(0, index, x)


class EncoderLayer(nn.Module):
    """Each node attends along its typed edges, then to the whole graph."""

    def __init__(self, size: Dimensions, dropout: float) -> None:
        super().__init__()
        self.near_norm = nn.LayerNorm(size.width)
        message = size.width // 2  # there are six edges to a node, so what travels along them is narrow
        self.near = TransformerConv(
            size.width,
            message // size.heads,
            size.heads,
            edge_dim=size.edge_width,
            root_weight=False,
            aggr=RowSum(),
        )
        del self.near.lin_skip  # made even without root_weight, and DDP refuses unused parameters
        self.near_out = nn.Linear(message, size.width)
        self.far = SelfAttention(size)
        self.feed_forward = feed_forward(size.width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor, ends: Tensor, kinds: Tensor, present: Tensor | None) -> Tensor:
        """x (B, N, W), ends (2, E) into the B * N nodes, kinds (E, edge width)"""
        messages = self.near(self.near_norm(x).flatten(0, 1), ends, kinds)
        x = x + self.dropout(self.near_out(messages).view_as(x))
        x = x + self.dropout(self.far(x, present))
        return torch.add(x, self.dropout(self.feed_forward(x)))


class DecoderLayer(nn.Module):
    """Each step attends to the earlier ones, then to the graph."""

    def __init__(self, size: Dimensions, dropout: float) -> None:
        super().__init__()
        self.past = SelfAttention(size)
        self.graph_norm = nn.LayerNorm(size.width)
        self.graph = Attention(size)
        self.feed_forward = feed_forward(size.width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor, memory: Tensor, present: Tensor | None) -> Tensor:
        """x (B, T, W); memory (B, N, 2W), or (1, N, 2W) when all derivations share a graph"""
        x = x + self.dropout(self.past(x, None, causal=True))
        by_graph = self.graph_norm(x).reshape(memory.shape[0], -1, x.shape[2])
        x = x + self.dropout(self.graph(by_graph, memory, present).view_as(x))
        return torch.add(x, self.dropout(self.feed_forward(x)))
