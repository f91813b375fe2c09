"""What training minimises."""

from typing import NamedTuple

import torch
from torch import Tensor

from mutemapr_training.network.network import Batch

_NEVER = -1e9  # -inf would make gradients NaN where a whole row is masked


class Losses(NamedTuple):
    """One value an example. An example has either a derivation or a location, and zero for the other."""

    cross_entropy: Tensor  # of the derivation, over the whole grammar
    semantic: Tensor  # KL(masked || raw), which comes to -log of the probability of the legal actions
    location: Tensor

    @property
    def masked(self) -> Tensor:
        """The derivation's -log probability under the mask, as the search sees it."""
        return self.cross_entropy - self.semantic


def losses(batch: Batch, logits: Tensor, locations: Tensor) -> Losses:
    everything = _log_sum_by_step(logits, batch)
    legal = _log_sum_by_step(logits.masked_fill(~batch.legal, _NEVER), batch)
    right = torch.nn.functional.pad(logits, (0, 1))[batch.chosen]
    where = locations.masked_fill(~batch.suspect, _NEVER).log_softmax(-1)
    return Losses(
        cross_entropy=(everything - right).masked_fill(~batch.taken, 0).sum(-1),
        semantic=(everything - legal).masked_fill(~batch.taken, 0).sum(-1),
        location=-where.masked_fill(~batch.faulty, 0).sum(-1) / batch.faulty.sum(-1).clamp(min=1),
    )


def _log_sum_by_step(logits: Tensor, batch: Batch) -> Tensor:
    """(O,) -> (B, T)"""
    zeros = logits.new_zeros(batch.taken.numel())
    top = (zeros + _NEVER).scatter_reduce(0, batch.option_step, logits.detach(), "amax")
    sums = zeros.index_add(0, batch.option_step, (logits - top[batch.option_step]).exp())
    return (top + sums.clamp(min=1e-9).log()).view_as(batch.taken)
