"""The size of a network. A bundle records it, so that training can go on from its weights."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dimensions:
    width: int = 128
    edge_width: int = 16
    heads: int = 4
    encoder_layers: int = 6
    decoder_layers: int = 2
