"""How well the grades hold on projects that the fit did not see."""

import csv
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from mutemapr.repair.rank.grades import GRADES, grade_of
from mutemapr_training.grade.examples import Example

_BINS = 5


class Graded(NamedTuple):
    example: Example
    confidence: float


def summary(graded: Sequence[Graded]) -> Iterator[str]:
    for benchmark, own in groupby(graded, lambda each: each.example.benchmark):
        bugs = _by_bug(list(own))
        firsts = [_first(each) for each in bugs]
        by_cost = sum(min(each, key=lambda e: e.example.cost).example.is_right for each in bugs)
        by_chance = sum(mean(e.example.is_right for e in each) for each in bugs)
        mendable = sum(any(e.example.is_right for e in each) for each in bugs)
        yield (
            f"{benchmark}: {len(bugs)} bugs with a fix, {mendable} with a right one. "
            f"It is first for {sum(e.example.is_right for e in firsts)} "
            f"({sum(e.example.is_identical for e in firsts)} identical); "
            f"by probability alone for {by_cost}, and by chance for {by_chance:.1f}."
        )
        for grade in GRADES:
            right = [each.example.is_right for each in firsts if grade_of(each.confidence) == grade]
            yield f"  {grade}: {len(right)} first fixes, {sum(right)} right"


def write_table(graded: Sequence[Graded], file: Path) -> None:
    names = sorted({name for each in graded for name in each.example.features})
    with file.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(
            ["benchmark", "bug", "right", "identical", "confidence", "order", "others_fixed", *names]
        )
        for e, confidence in (each for each in graded if each.example.leads_group):
            numbers = [e.is_right, e.is_identical, confidence, e.cost, e.others_fixed]
            numbers += [e.features.get(name, 0) for name in names]
            writer.writerow([e.benchmark, e.bug, *(f"{each:.3g}" for each in numbers)])


def plot_calibration(graded: Sequence[Graded], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="confidence", ylabel="share that is right", xlim=(0, 1), ylim=(0, 1.05))
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
    for label, own in (
        ("all groups", [each for each in graded if each.example.leads_group]),
        ("first fixes", [_first(each) for each in _by_bug(graded)]),
    ):
        bins = [[e for e in own if min(int(e.confidence * _BINS), _BINS - 1) == at] for at in range(_BINS)]
        points = [(mean(e.confidence for e in b), mean(e.example.is_right for e in b)) for b in bins if b]
        axes.plot(*zip(*points, strict=True), marker="o", label=f"{label} ({len(own)})")
    axes.legend()
    figure.savefig(file)


def _by_bug(graded: Sequence[Graded]) -> list[list[Graded]]:
    """Only those that fix the most further failures can come first."""
    bugs = [list(own) for _, own in groupby(graded, lambda each: (each.example.benchmark, each.example.bug))]
    return [
        [e for e in own if e.example.others_fixed == max(o.example.others_fixed for o in own)] for own in bugs
    ]


def _first(graded: Sequence[Graded]) -> Graded:
    return max((each for each in graded if each.example.leads_group), key=lambda each: each.confidence)
