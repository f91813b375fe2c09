"""All examples as flat tensors on the training device, where batches are cut without a Python loop."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from mutemapr.model.features import PADDING, Ids
from mutemapr.model.focus import NO_NODE
from mutemapr.model.graph import LATER_FAULT
from mutemapr.model.vocabulary import Vocabulary
from mutemapr_training.corpus.dataset import Split
from mutemapr_training.network.network import Batch
from mutemapr_training.train.chunks import BAGS, COLUMNS, FAULTY, ORIGINS, SPLITS, SUSPECT, Chunk
from mutemapr_training.train.configurations import Pool


class Store:
    def __init__(self, chunks: Sequence[Chunk], vocabulary: Vocabulary, device: torch.device) -> None:
        self.device = device
        self._later_fault = vocabulary[LATER_FAULT]
        parts: dict[str, list[Tensor]] = defaultdict(list)
        for chunk in chunks:
            ids = torch.tensor(
                [PADDING, *(vocabulary[f] for f in chunk.features)], dtype=torch.int16, device=device
            )
            for name, array in chunk.arrays().items():
                tensor = torch.from_numpy(array).to(device)
                parts[name].append(ids[tensor.int()] if name in BAGS else tensor)
        self._tensors = {name: _joined(parts.pop(name)) for name in list(parts)}
        table = self._tensors.pop("examples", torch.zeros(0, len(COLUMNS))).cpu().numpy().astype(np.int64)
        self.columns: Mapping[str, Ids] = dict(zip(COLUMNS, table.T, strict=True))
        self._starts = {name: np.cumsum(column) - column for name, column in self.columns.items()}

    def pool(self, pool: Pool, split: Split = "train") -> Ids:
        """The numbers of the examples in a pool."""
        faults = self.columns["faults"]
        real = np.isin(self.columns["origin"], [ORIGINS.index("commit"), ORIGINS.index("hunk")])
        members = {
            Pool.MUTANTS: ~real & (faults == 1),
            Pool.THREE: faults >= 3,
            Pool.TWO: faults == 2,
            Pool.ONE: real & (faults == 1),
            Pool.REAL: real,
        }[pool]
        return np.flatnonzero(members & (self.columns["split"] == SPLITS.index(split)))

    def real(self, split: Split, kind: str) -> Ids:
        """The real examples of a split for which the column `kind` is set."""
        examples = self.pool(Pool.REAL, split)
        chosen: Ids = examples[self.columns[kind][examples] > 0]
        return chosen

    def batch(self, examples: Ids, fault_labels: float = 0) -> Batch:
        """That share of the examples have their later faults marked."""
        size = len(examples)
        nodes, steps = (
            _rounded(int(self.columns[name][examples].max()), unit)
            for name, unit in (("nodes", 8), ("steps", 4))
        )
        node, edge, step, action, option = (
            _Rows(self._starts[name][examples], self.columns[name][examples], self.device)
            for name in ("nodes", "edges", "steps", "actions", "options")
        )
        data = self._tensors
        bags = node.padded(node.of(data["nodes"]), nodes)
        is_unmarked = torch.rand(size, 1, 1, device=self.device) >= fault_labels
        roles = node.padded(node.of(data["roles"]) + 1, nodes)[..., 0] - 1
        edges = edge.of(data["edges"])
        edges[:, :2] += edge.owner[:, None] * nodes
        chosen = step.padded(step.of(data["chosen"]) + option.first[step.owner, None] + 1, steps)[..., 0]
        pointers = action.of(data["pointers"])[:, 0]
        spare = _rounded(len(pointers), 512) - len(pointers)
        options = option.of(data["options"])
        return Batch(
            nodes=bags.masked_fill_(is_unmarked & (bags == self._later_fault), PADDING),
            present=roles >= 0,
            suspect=roles >= SUSPECT,
            faulty=roles == FAULTY,
            edges=edges,
            holes=step.padded(step.of(data["holes"]), steps),
            taken=chosen > 0,
            chosen=(chosen - 1).clamp(min=0),
            actions=pad(action.of(data["actions"]), (0, 0, 0, spare)),
            pointers=pad(
                torch.where(pointers == NO_NODE, size * nodes, pointers + action.owner * nodes), (0, spare)
            ),
            option_action=options[:, 0] + action.first[option.owner],
            option_step=options[:, 1] + option.owner * steps,
            relations=option.of(data["relations"]),
            legal=options[:, 2] > 0,
        )


class _Rows:
    """The rows that the examples of a batch have in one flat tensor, laid end to end."""

    def __init__(self, starts: Ids, counts: Ids, device: torch.device) -> None:
        total = int(counts.sum())
        table = np.stack([starts, counts, np.cumsum(counts) - counts])
        stored, sizes, self.first = torch.from_numpy(table).to(device, non_blocking=True)
        self.owner = torch.repeat_interleave(sizes, output_size=total)
        self._within = torch.arange(total, device=device) - self.first[self.owner]
        self._stored = stored[self.owner] + self._within

    def of(self, tensor: Tensor) -> Tensor:
        return tensor[self._stored].long()

    def padded(self, rows: Tensor, length: int) -> Tensor:
        """(rows, F) -> (examples, length, F), with zeros after each example's last row"""
        result = rows.new_zeros(len(self.first), length, rows.shape[1])
        result[self.owner, self._within] = rows
        return result


def _rounded(count: int, unit: int) -> int:
    """Up. A CPU compiles its bfloat16 kernels anew for every shape, so there should be few."""
    return max(1, -(-count // unit)) * unit


def _joined(parts: Sequence[Tensor]) -> Tensor:
    width = max(part.shape[1] for part in parts)
    return torch.cat([pad(part, (0, width - part.shape[1]), value=PADDING) for part in parts])
