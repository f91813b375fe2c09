"""The layers. B: graphs or derivations, N: nodes, E: edges, T: steps, W: width."""

import torch
from torch import Tensor, nn
from torch_geometric.nn import Aggregation, TransformerConv

from mutemapr.model.graph import EDGE_KINDS
from mutemapr_training.network.dimensions import Dimensions

_HIDDEN = -1e4
_REACH = 12  # nodes that are further apart in source order share one bias
_BIAS_SCALE = 4  # an edge has to outweigh a hundred other nodes, and soon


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

    def forward(self, x: Tensor, keys_values: Tensor, bias: Tensor) -> Tensor:
        """x (B, T, W), keys_values (B, N, 2W), bias up to (B * heads, T, N) -> (B, T, W)"""
        query, key, value = (
            part.unflatten(-1, (self.heads, -1)).transpose(1, 2).flatten(0, 1)
            for part in (self.query(x), *keys_values.chunk(2, -1))
        )
        # Spelt out, since torch's fused attention is five times slower on a CPU in bfloat16.
        scores = torch.baddbmm(bias, query, key.transpose(1, 2), alpha=query.shape[-1] ** -0.5)
        mixed = (scores.softmax(-1) @ value).unflatten(0, (-1, self.heads))
        result: Tensor = self.out(mixed.transpose(1, 2).flatten(2))
        return result


def hiding_padding(present: Tensor | None, heads: int, like: Tensor) -> Tensor:
    """present (B, N) -> a bias (B * heads, 1, N)"""
    if present is None:
        return like.new_zeros(1)
    return (~present * _HIDDEN).to(like.dtype).repeat_interleave(heads, 0)[:, None]


class SelfAttention(nn.Module):
    def __init__(self, size: Dimensions) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(size.width)
        self.key_value = nn.Linear(size.width, 2 * size.width)
        self.attention = Attention(size)

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        normed = self.norm(x)
        result: Tensor = self.attention(normed, self.key_value(normed), bias)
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

    def forward(self, x: Tensor, ends: Tensor, kinds: Tensor, padding: Tensor) -> Tensor:
        """x (B, N, W), ends (2, E) into the B * N nodes, kinds (E, edge width)"""
        messages = self.near(self.near_norm(x).flatten(0, 1), ends, kinds)
        x = x + self.dropout(self.near_out(messages).view_as(x))
        x = x + self.dropout(self.far(x, padding))
        return torch.add(x, self.dropout(self.feed_forward(x)))


class DenseEncoderLayer(nn.Module):
    """Each node attends to the whole graph, and each head prefers some kinds of edge and some neighbours."""

    def __init__(self, size: Dimensions, dropout: float) -> None:
        super().__init__()
        self.edge_bias = nn.Parameter(torch.randn(size.heads * EDGE_KINDS) * 0.5 + 0.4)
        self.order_bias = nn.Parameter(torch.zeros(size.heads * (2 * _REACH + 1)))
        self.attention = SelfAttention(size)
        self.feed_forward = feed_forward(size.width)
        self.dropout = nn.Dropout(dropout)
        self.heads = size.heads

    def forward(self, x: Tensor, ends: Tensor, kinds: Tensor, padding: Tensor) -> Tensor:
        """x (B, N, W), ends (2, E) into the B * N nodes, kinds (E,)"""
        graphs, nodes, heads = x.shape[0], x.shape[1], torch.arange(self.heads, device=x.device)[:, None]
        by_edge, by_order = (
            (each * _BIAS_SCALE).view(self.heads, -1) for each in (self.edge_bias, self.order_bias)
        )
        order = torch.arange(nodes, device=x.device)
        apart = (order - order[:, None]).clamp(-_REACH, _REACH) + _REACH
        by_order = by_order.index_select(1, apart.flatten()).view(-1, nodes, nodes).to(x.dtype)
        bias = (by_order.repeat(graphs, 1, 1) + padding).flatten()
        source, target = order.repeat(graphs)[ends]  # within their graph
        cells = (((ends[1] - target) * self.heads + heads * nodes + target) * nodes + source).flatten()
        bias = bias.scatter_add(0, cells, by_edge.index_select(1, kinds).flatten().to(x.dtype))
        x = x + self.dropout(self.attention(x, bias.view(-1, nodes, nodes)))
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

    def forward(self, x: Tensor, memory: Tensor, padding: Tensor) -> Tensor:
        """x (B, T, W); memory (B, N, 2W), or (1, N, 2W) when all derivations share a graph"""
        future = x.new_full((x.shape[1], x.shape[1]), _HIDDEN).triu(1)
        x = x + self.dropout(self.past(x, future))
        by_graph = self.graph_norm(x).reshape(memory.shape[0], -1, x.shape[2])
        x = x + self.dropout(self.graph(by_graph, memory, padding).view_as(x))
        return torch.add(x, self.dropout(self.feed_forward(x)))
