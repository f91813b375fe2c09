"""A figure is a share: so many hits of so many trials."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

Trial = tuple[str, bool]  # the figure's name, and whether this was a hit


class Share(NamedTuple):
    hits: int
    of: int

    @property
    def value(self) -> float:
        return self.hits / self.of

    @property
    def standard_error(self) -> float:
        return math.sqrt(self.value * (1 - self.value) / self.of)

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.hits} of {self.of})"


Figures = Mapping[str, Share]


def tally(trials: Iterable[Trial]) -> dict[str, Share]:
    counts = Counter(trials)
    names = sorted(
        {name for name, _ in counts}, key=lambda name: (name.rstrip("0123456789"), len(name), name)
    )
    return {name: Share(counts[name, True], counts[name, True] + counts[name, False]) for name in names}


def table(figures: Figures) -> str:
    rows = [f"| {name} | {share} |" for name, share in figures.items()]
    return "\n".join(["| Figure | Share |", "| --- | --- |", *rows])
