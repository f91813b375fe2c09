"""The training configurations, and the paper's ablations of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from mutemapr.errors import UserError
from mutemapr_training.network.dimensions import Dimensions


class Pool(StrEnum):
    """Where a phase draws its examples from. Pools overlap."""

    MUTANTS = "mutants"  # one synthetic fault
    THREE = "three"  # three faults, real or added
    TWO = "two"
    ONE = "one"  # one real fault
    REAL = "real"  # any number of faults, all real


@dataclass(frozen=True)
class Phase:
    steps: int
    shares: Mapping[Pool, float]


@dataclass(frozen=True)
class Configuration:
    phases: tuple[Phase, ...]
    dimensions: Dimensions = field(default_factory=Dimensions)
    batch_size: int = 32  # over all processes
    learning_rate: float = 2e-3
    muon: bool = False  # for the layers' matrices, in place of AdamW
    anneal: bool = True  # warm up, then decay to zero
    weight_decay: float = 0.1
    dropout: float = 0
    name_dropout: float = 0.2
    location_share: float = 0.4  # of those examples in an epoch: their head learns what it can early
    semantic_weight: float = 1.0  # at -1, what is left is the cross-entropy under the mask
    fault_labels: float = 1.0  # the share of examples in which the faults to be repaired later are marked
    open_features: int = 3000  # names, sub-words and types in the vocabulary
    validations: int = 12

    @staticmethod
    def of(record: Mapping[str, Any]) -> "Configuration":
        """From the JSON that a run keeps."""
        phases = tuple(
            Phase(each["steps"], {Pool(pool): share for pool, share in each["shares"].items()})
            for each in record["phases"]
        )
        return Configuration(**{**record, "phases": phases, "dimensions": Dimensions(**record["dimensions"])})

    @property
    def steps(self) -> int:
        return sum(phase.steps for phase in self.phases)

    def scaled(self, factor: float) -> "Configuration":
        phases = tuple(replace(phase, steps=max(1, round(phase.steps * factor))) for phase in self.phases)
        return replace(self, phases=phases)


class Name(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"
    SMOKE = "smoke"
    TEAM = "team"


def _whole_method(mixed: int, three: int, two: int, real: int) -> tuple[Phase, ...]:
    return (
        Phase(mixed, {Pool.MUTANTS: 0.55, Pool.REAL: 0.45}),
        Phase(three, {Pool.THREE: 1}),
        Phase(two, {Pool.TWO: 1}),
        Phase(real, {Pool.REAL: 1}),
    )


CONFIGURATIONS = {
    Name.DEFAULT: Configuration(
        phases=(Phase(4500, {Pool.MUTANTS: 0.25, Pool.REAL: 0.75}), Phase(2500, {Pool.REAL: 1})),
        dimensions=Dimensions(width=96, heads=3, dense=True),
        batch_size=48,
        learning_rate=4e-3,
        muon=True,
        dropout=0.1,
        location_share=0.5,
        semantic_weight=-1,
        fault_labels=0,
        validations=10,
    ),
    Name.PAPER: Configuration(
        phases=(Phase(30_000, {Pool.THREE: 1}), Phase(65_000, {Pool.TWO: 1}), Phase(100_000, {Pool.ONE: 1})),
        dimensions=Dimensions(edge_width=256, heads=4, encoder_layers=6),
        batch_size=6,
        learning_rate=2e-4,
        anneal=False,
        weight_decay=0,
        dropout=0.1,
        name_dropout=0,
    ),
    Name.SMOKE: Configuration(
        phases=_whole_method(30, 1, 2, 8),
        dimensions=Dimensions(width=32, encoder_layers=1, decoder_layers=1, dense=True),
        muon=True,
        batch_size=8,
        learning_rate=1e-2,
        validations=4,
    ),
    Name.TEAM: Configuration(
        phases=(Phase(300, {Pool.REAL: 1}),), learning_rate=1e-4, dropout=0.1, fault_labels=0
    ),
}


class Ablation(StrEnum):
    AUGMENTATION = "augmentation"
    FAULT_LABELS = "fault-labels"
    ORDERED_TRAINING = "ordered-training"
    SEMANTIC_FILTER = "semantic-filter"


def without(configuration: Configuration, ablation: Ablation) -> Configuration:
    """The same number of steps, less one part of the method."""
    if (rest := _without(configuration, ablation)) == configuration:
        raise UserError(f"This configuration has no {ablation} to leave out. `--config paper` has.")
    return rest


def _without(configuration: Configuration, ablation: Ablation) -> Configuration:
    match ablation:
        case Ablation.AUGMENTATION:
            return replace(configuration, phases=(Phase(configuration.steps, {Pool.REAL: 1}),))
        case Ablation.FAULT_LABELS:
            return replace(configuration, fault_labels=0)
        case Ablation.ORDERED_TRAINING:
            shares: dict[Pool, float] = {}
            for phase in configuration.phases:
                for pool, share in phase.shares.items():
                    shares[pool] = shares.get(pool, 0) + share * phase.steps / configuration.steps
            return replace(configuration, phases=(Phase(configuration.steps, shares),))
        case Ablation.SEMANTIC_FILTER:
            return replace(configuration, semantic_weight=0)
