"""Learning curves: a table after every validation, and a plot at the end."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

_LABELS = {
    "training": "training loss",
    "edit": "validation: the edit",
    "location": "validation: the location",
}


def write_curves(path: Path, rows: Sequence[Mapping[str, float]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["step", *_LABELS])
        writer.writeheader()
        writer.writerows(rows)


def read_curves(path: Path) -> list[dict[str, float]]:
    with path.open(newline="", encoding="utf-8") as file:
        return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]


def plot_curves(path: Path) -> None:
    from matplotlib.figure import Figure

    rows = read_curves(path)
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="step", ylabel="nats an example")
    for column, label in _LABELS.items():
        axes.plot([row["step"] for row in rows], [row[column] for row in rows], label=label)
    axes.legend()
    figure.savefig(path.with_suffix(".png"))
