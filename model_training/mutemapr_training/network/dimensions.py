"""The size of a network. A bundle records it, so that training can go on from its weights."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dimensions:
    width: int = 64
    edge_width: int = 16
    heads: int = 2
    encoder_layers: int = 3
    decoder_layers: int = 2
    dense: bool = False  # edges only bias one attention over the whole graph, and `edge_width` is unused
